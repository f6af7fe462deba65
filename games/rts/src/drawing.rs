//! A frame for people: as text, as a picture, and one unit explained.

use std::fmt::Write;

use sandtable_core::names::printable;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece};

use crate::bots::{Intent, World};
use crate::damage::ltd_with_hits;
use crate::engine::{Battle, Stage, Task, Unit};
use crate::geometry::{ONE, Point, Rect, TILE};
use crate::order::UnitId;
use crate::session::Session;
use crate::spec::Trait;

const FRAME_MS: u32 = 42;
/// With more units than this under a bot's command, their ranges are drawn only on request.
const RANGES_DRAWN: usize = 6;
/// A skirmish with up to this many units lists them under its text picture.
const UNITS_LISTED: usize = 12;
/// The fog is drawn in squares of this many tiles, which change less often.
const FOG_TILES: i32 = 2;

/// Rounded up to a tenth, so that a living unit never shows none.
fn amount(in_256ths: i32) -> f64 {
    (f64::from(in_256ths) * 10.0 / f64::from(ONE)).ceil() / 10.0
}

fn filled(area: Rect, ink: Ink) -> Mark {
    Mark::rect(area.corner().into(), [area.size().x as u32, area.size().y as u32], ink)
}

fn line(from: Point, to: Point, ink: Ink) -> Mark {
    Mark::line([from.into(), to.into()], ink)
}

/// A circle for a distance that counts from the edge of a unit.
fn ring(unit: &Unit, distance: i32, ink: Ink) -> Mark {
    Mark::circle(unit.at().into(), (distance + unit.body.size().reach() / 2) as u32, ink)
}

/// The map at a character a tile, then a line for each team.
pub(crate) fn text(sim: &Battle) -> String {
    let (map, catalog) = (&sim.battlefield().map, sim.catalog());
    let mut tiles = vec!['.'; map.walls.tile_count()];
    map.wall_runs.iter().flat_map(|run| run.points()).for_each(|tile| tiles[map.walls.index(tile)] = '#');
    let (fixtures, others): (Vec<_>, Vec<_>) =
        sim.units().iter().filter(|unit| unit.present).partition(|unit| catalog[unit.kind].is_fixture());
    for unit in fixtures.into_iter().chain(others) {
        let kind = &catalog[unit.kind];
        let symbol =
            kind.symbol().chars().next().filter(|&symbol| printable(&symbol.to_string()).len() == symbol.len_utf8());
        let covered = if kind.is_fixture() { unit.body } else { unit.at().into() };
        covered.tiles().points().for_each(|tile| tiles[map.walls.index(tile)] = symbol.unwrap_or('?'));
    }
    let mut text = format!("frame {}\n", sim.frame());
    for row in tiles.chunks(map.walls.tiles().size().x as usize) {
        text.extend(row.iter().chain(&['\n']));
    }
    for team in 0..sim.teams() {
        _ = writeln!(
            text,
            "team {team} ({}): {}",
            sim.battlefield().controllers[usize::from(team)].name(),
            summary(sim, team)
        );
        for (id, unit) in
            sim.active().filter(|(_, unit)| sim.active_count() <= UNITS_LISTED && unit.team() == Some(team))
        {
            let Point { x, y } = unit.at();
            _ = writeln!(text, "  {} at [{x}, {y}]: {}, {}", sim.title(id), health(sim, unit), doing(sim, unit));
        }
    }
    text + "\n"
}

fn summary(sim: &Battle, team: u8) -> String {
    let count = sim.active().filter(|(_, unit)| unit.team() == Some(team)).count();
    let units = format!("{count} unit{}", if count == 1 { "" } else { "s" });
    if !sim.battlefield().has_buildings() {
        return units;
    }
    let stock = sim.view(team).stock();
    format!(
        "{units}, {} minerals, {} gas, supply {}/{}",
        stock.minerals,
        stock.gas,
        stock.supply_used.div_ceil(2),
        stock.supply_provided / 2
    )
}

/// A [`summary`] that fits a status line.
fn brief(sim: &Battle, team: u8) -> String {
    if !sim.battlefield().has_buildings() {
        return summary(sim, team);
    }
    let stock = sim.view(team).stock();
    format!("{}m {}g {}/{}", stock.minerals, stock.gas, stock.supply_used.div_ceil(2), stock.supply_provided / 2)
}

fn health(sim: &Battle, unit: &Unit) -> String {
    let kind = &sim.catalog()[unit.kind];
    let hp = format!("{}/{} hp", amount(unit.health.hp), kind.spec.hp);
    if kind.shields == 0 { hp } else { format!("{hp}, {}/{} shields", amount(unit.health.shields), kind.spec.shields) }
}

/// A few words.
fn doing(sim: &Battle, unit: &Unit) -> String {
    let name = |kind| printable(&sim.catalog()[kind].name);
    let kind = &sim.catalog()[unit.kind];
    match unit.task {
        _ if kind.is_resource() => format!("{} left", unit.deposit.amount),
        _ if !unit.is_finished() => format!("{}% built", 100 - 100 * unit.unbuilt / kind.spec.build_frames),
        _ if sim.cooldown(unit) > 0 => format!("reloading {}", sim.cooldown(unit)),
        Task::Attack(_) => "attacking".into(),
        _ if unit.target.is_some() => "engaging".into(),
        Task::Idle => "idle".into(),
        Task::Move(_) => "moving".into(),
        Task::AttackMove(_) => "advancing".into(),
        Task::Gather { stage: Stage::Returning { .. }, .. } => "carrying".into(),
        Task::Gather { .. } => "gathering".into(),
        Task::Build { kind, .. } => format!("to build {}", name(kind)),
        Task::Construct(site) => format!("building {}", name(sim.units()[site.index()].kind)),
        Task::Train { kind, .. } => format!("training {}", name(kind)),
        Task::Research { .. } => "researching".into(),
        Task::Lay(_) => "laying a mine".into(),
        Task::Arming { .. } => "arming".into(),
        Task::Hidden => "hidden".into(),
        Task::Chase(_) => "chasing".into(),
    }
}

fn intent(battle: &Session, id: UnitId, unit: &Unit) -> Option<Intent> {
    battle.bot(unit.team()?)?.intent(id).filter(|intent| battle.sim.units()[intent.target.index()].present)
}

/// The bot's target, and where it flees to.
fn intent_marks(sim: &Battle, unit: &Unit, intent: Intent) -> impl Iterator<Item = Mark> {
    let aim = line(unit.at(), sim.units()[intent.target.index()].at(), Ink::Zone);
    let on_map = |to: Point| Rect::from(to).kept_in(sim.battlefield().map.walls.bounds()).corner();
    [Some(aim), intent.flight.map(|to| line(unit.at(), on_map(to), Ink::Path))].into_iter().flatten()
}

/// What team 0 has never seen, in runs along the rows.
fn fog(sim: &Battle) -> Vec<Mark> {
    let (view, map) = (sim.view(0), sim.battlefield().map.walls.tiles());
    let mut runs: Vec<Rect> = Vec::new();
    let squares = Rect { right: map.right / FOG_TILES, bottom: map.bottom / FOG_TILES, ..map };
    for square in squares.points() {
        let tiles = Rect::sized(square.times(FOG_TILES), Point::new(FOG_TILES, FOG_TILES)).within(map);
        match runs.last_mut() {
            _ if tiles.points().any(|tile| view.is_explored(tile)) => {}
            Some(run) if (run.top, run.right) == (tiles.top, tiles.left - 1) => run.right = tiles.right,
            _ => runs.push(tiles),
        }
    }
    merged(&runs).map(|run| filled(run.pixels(), Ink::Fog)).collect()
}

/// Joins each run to one of the same width just above it.
fn merged(runs: &[Rect]) -> impl Iterator<Item = Rect> {
    let mut runs = runs.to_vec();
    runs.sort_by_key(|run| (run.left, run.right, run.top));
    runs.dedup_by(|below, above| {
        let joins = (above.left, above.right, above.bottom + 1) == (below.left, below.right, below.top);
        above.bottom = if joins { below.bottom } else { above.bottom };
        joins
    });
    runs.into_iter()
}

pub(crate) fn picture(battle: &Session) -> Picture {
    let (sim, catalog) = (&battle.sim, battle.sim.catalog());
    let battlefield = sim.battlefield();
    let mut ground = if battlefield.mode.fog { fog(sim) } else { Vec::new() };
    ground.extend(merged(&battlefield.map.wall_runs).map(|run| filled(run.pixels(), Ink::Wall)));

    let present = (0..).zip(sim.units()).filter(|(_, unit)| unit.present);
    let pieces = present.map(|(id, unit)| {
        let (kind, size) = (&catalog[unit.kind], unit.body.size());
        Piece {
            id,
            name: format!("{} {id}", kind.name),
            symbol: kind.symbol(),
            ink: unit.team().map_or(Ink::Prize, Ink::Side),
            at: unit.body.centre().into(),
            size: [size.x as u32, size.y as u32],
            hp: unit.team().map(|_| [amount(unit.health.total()), amount(kind.hp + kind.shields)]),
            note: doing(sim, unit),
        }
    });

    let mut marks = Vec::new();
    let fighting: Vec<_> = sim.active().filter_map(|(id, unit)| Some((unit, intent(battle, id, unit)?))).collect();
    for &(unit, intent) in &fighting {
        let weapon = catalog[unit.kind].weapon_against(&catalog[sim.units()[intent.target.index()].kind]);
        marks.extend(
            weapon.filter(|_| fighting.len() <= RANGES_DRAWN).map(|weapon| ring(unit, weapon.range, Ink::Zone)),
        );
        marks.extend(intent_marks(sim, unit, intent));
    }
    for shot in sim.shots() {
        let [attacker, target] = [shot.attacker, shot.target].map(|id| &sim.units()[id.index()]);
        let kind = &catalog[attacker.kind];
        marks.push(line(attacker.at(), target.at(), Ink::Attack));
        let blast = kind.weapon_against(&catalog[target.kind]).and_then(|weapon| weapon.splash);
        let centre = if kind.is(Trait::Suicide) { attacker.at() } else { target.at() };
        marks.extend(blast.map(|radii| Mark::circle(centre.into(), radii[2] as u32, Ink::Attack)));
    }

    let seconds = sim.frame() * FRAME_MS / 1000;
    let mut status = vec![("time".to_owned(), format!("{}:{:02}", seconds / 60, seconds % 60))];
    status.extend(
        (0..)
            .zip(&battlefield.controllers)
            .map(|(team, controller)| (format!("team {team} {}", controller.name()), brief(sim, team))),
    );
    let size = battlefield.map.walls.tiles().size().times(TILE);
    let (width, height) = (size.x as u32, size.y as u32);
    Picture {
        layout: Layout::Plane,
        width,
        height,
        ground,
        pieces: pieces.collect(),
        marks,
        status,
        frame_ms: FRAME_MS,
        ..Picture::default()
    }
}

pub(crate) fn inspect(battle: &Session, id: UnitId) -> Option<Inspection> {
    let (sim, catalog) = (&battle.sim, battle.sim.catalog());
    let unit = sim.units().get(id.index()).filter(|unit| unit.present)?;
    let (kind, Point { x, y }) = (&catalog[unit.kind], unit.at());
    let mut lines = vec![format!("{} at [{x}, {y}]: {}", sim.title(id), doing(sim, unit))];
    let Some(team) = unit.team() else { return Some(Inspection { lines, marks: Vec::new() }) };
    let mut marks = vec![ring(unit, kind.spec.sight as i32, Ink::Vision)];
    lines.push(format!("{}, armor {}", health(sim, unit), kind.spec.armor));
    for (layer, weapon) in ["ground", "air"].into_iter().zip(kind.weapons) {
        let Some(weapon) = weapon else { continue };
        lines.push(format!(
            "{layer}: {} x {} every {} frames, range {}",
            weapon.hits, weapon.damage, weapon.cooldown, weapon.range
        ));
        marks.push(ring(unit, weapon.range, Ink::Zone));
    }
    lines.extend(kind.is(Trait::Healer).then(|| format!("{} energy", unit.energy / ONE)));
    lines.extend((unit.mines > 0).then(|| format!("{} mines", unit.mines)));
    lines.extend(battle.bot(team).and_then(|bot| bot.job(id)).map(|job| format!("job: {job:?}").to_lowercase()));
    if let Task::Move(goal) | Task::AttackMove(goal) | Task::Lay(goal) | Task::Build { stand: goal, .. } = unit.task {
        let way = [Some(unit.at()), unit.route.waypoint, Some(goal)];
        marks.push(Mark::line(Vec::from_iter(way.into_iter().flatten().map(Into::into)), Ink::Path));
    }
    let intent = intent(battle, id, unit);
    if let Some(target) = intent.map(|intent| intent.target).or(unit.target) {
        let foe = &sim.units()[target.index()];
        let threat = ltd_with_hits(&catalog[foe.kind], kind);
        lines.push(format!(
            "target: {}, {} px away, dealing {threat:.2} a frame",
            sim.title(target),
            unit.body.distance(foe.body)
        ));
        marks.push(line(unit.at(), foe.at(), Ink::Attack));
    }
    if let Some(intent) = intent {
        let plan = if intent.flight.is_some() { "flees" } else { "attacks" };
        lines.push(format!(
            "priority {}; {plan}: cooldown {}, turns at {}",
            intent.priority,
            sim.cooldown(unit),
            intent.wait
        ));
        marks.extend(intent_marks(sim, unit, intent));
    }
    Some(Inspection { lines, marks })
}
