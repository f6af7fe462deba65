//! A frame for people: as text, as a picture, and one unit explained.

use std::fmt::Write;

use sandtable_core::names::printable;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece};
use sandtable_core::report::counted;
use sandtable_core::{Ending, Sort, Symbol};

use crate::bots::{Intent, World};
use crate::engine::damage::ltd_with_hits;
use crate::engine::order::UnitId;
use crate::engine::{Battle, End, Stage, Task, Unit};
use crate::geometry::{ONE, Point, Rect, TILE};
use crate::rules::spec::Trait;
use crate::session::Session;

const FRAME_MS: u32 = 42;
/// With more units than this under a bot's command, their ranges are drawn only on request.
const RANGES_DRAWN: usize = 6;
/// A skirmish with up to this many units lists them under its text picture.
const UNITS_LISTED: usize = 12;
/// The fog is drawn in squares of this many tiles, which change less often.
const FOG_TILES: i32 = 2;

/// Rounded up to a tenth, so that a living unit never shows none.
pub(super) fn amount(in_256ths: i32) -> f64 {
    (f64::from(in_256ths) * 10.0 / f64::from(ONE)).ceil() / 10.0
}

fn filled(area: Rect, ink: Ink) -> Mark {
    Mark::rect(area.corner().into(), [area.size().x as u32, area.size().y as u32], ink)
}

pub(super) fn line(from: Point, to: Point, ink: Ink) -> Mark {
    Mark::line([from.into(), to.into()], ink)
}

/// A circle for a distance that counts from the edge of a unit.
pub(super) fn ring(unit: &Unit, distance: i32, ink: Ink) -> Mark {
    Mark::circle(unit.at().into(), (distance + unit.body.size().reach() / 2) as u32, ink)
}

/// The time that has passed, in minutes and seconds.
pub(super) fn clock(battle: &Battle) -> String {
    let seconds = battle.frame() * FRAME_MS / 1000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The name of the controller that plays a team, if one does.
fn leader(session: &Session, team: u8) -> Option<&'static str> {
    let controller = session.battle.battlefield().controllers[usize::from(team)];
    session.seats.follows_controller(team).then(|| controller.name())
}

fn status(session: &Session) -> Vec<(String, String)> {
    let (battle, seats) = (&session.battle, &session.seats);
    let side = |team: u8| match (seats.person(), leader(session, team)) {
        (Some(own), _) => {
            let shown = battle.active().filter(|&(id, unit)| unit.team() == Some(team) && seats.shows(battle, id));
            let label = match battle.teams() {
                _ if team == own => "you".into(),
                2 => "enemy".into(),
                _ => format!("team {team}"),
            };
            (label, counted(shown.count() as u64, "unit"))
        }
        (None, Some(leader)) => (format!("team {team} {leader}"), brief(battle, team)),
        (None, None) => (format!("team {team}"), brief(battle, team)),
    };
    [("time".to_owned(), clock(battle))].into_iter().chain((0..battle.teams()).map(side)).collect()
}

/// The map with one character for each tile, and then a line for each team.
pub(super) fn text(battle: &Battle) -> String {
    let (map, catalog) = (&battle.battlefield().map, battle.catalog());
    let mut tiles = vec!['.'; map.walls.tile_count()];
    map.wall_runs.iter().flat_map(|run| run.points()).for_each(|tile| tiles[map.walls.index(tile)] = '#');
    let (fixtures, others): (Vec<_>, Vec<_>) =
        battle.units().iter().filter(|unit| unit.present).partition(|unit| catalog[unit.kind].is_fixture());
    for unit in fixtures.into_iter().chain(others) {
        let kind = &catalog[unit.kind];
        let symbol = Symbol::parse_any(&kind.symbol()).map_or('?', Symbol::printable);
        let covered = if kind.is_fixture() { unit.body } else { unit.at().into() };
        covered.tiles().points().for_each(|tile| tiles[map.walls.index(tile)] = symbol);
    }
    let mut text = format!("frame {}\n", battle.frame());
    for row in tiles.chunks(map.walls.tiles().size().x as usize) {
        text.extend(row.iter().chain(&['\n']));
    }
    for team in 0..battle.teams() {
        _ = writeln!(
            text,
            "team {team} ({}): {}",
            battle.battlefield().controllers[usize::from(team)].name(),
            summary(battle, team)
        );
        for (id, unit) in
            battle.active().filter(|(_, unit)| battle.active_count() <= UNITS_LISTED && unit.team() == Some(team))
        {
            let Point { x, y } = unit.at();
            _ = writeln!(
                text,
                "  {} at [{x}, {y}]: {}, {}",
                battle.title(id),
                health(battle, unit),
                doing(battle, unit)
            );
        }
    }
    text + "\n"
}

fn summary(battle: &Battle, team: u8) -> String {
    let count = battle.active().filter(|(_, unit)| unit.team() == Some(team)).count();
    let units = counted(count as u64, "unit");
    if !battle.battlefield().has_buildings() {
        return units;
    }
    let stock = battle.view(team).stock();
    format!(
        "{units}, {} minerals, {} gas, supply {}/{}",
        stock.minerals,
        stock.gas,
        stock.supply_used.div_ceil(2),
        stock.supply_provided / 2
    )
}

/// A [`summary`] that fits a status line.
fn brief(battle: &Battle, team: u8) -> String {
    if !battle.battlefield().has_buildings() {
        return summary(battle, team);
    }
    let stock = battle.view(team).stock();
    format!("{}m {}g {}/{}", stock.minerals, stock.gas, stock.supply_used.div_ceil(2), stock.supply_provided / 2)
}

fn health(battle: &Battle, unit: &Unit) -> String {
    let kind = &battle.catalog()[unit.kind];
    let hp = format!("{}/{} hp", amount(unit.health.hp), kind.spec.hp);
    if kind.shields == 0 { hp } else { format!("{hp}, {}/{} shields", amount(unit.health.shields), kind.spec.shields) }
}

/// What a unit is doing, in a few words.
fn doing(battle: &Battle, unit: &Unit) -> String {
    let name = |kind| printable(&battle.catalog()[kind].name);
    let kind = &battle.catalog()[unit.kind];
    match unit.task {
        _ if kind.is_resource() => format!("{} left", unit.deposit.amount),
        _ if !unit.is_finished() => format!("{}% built", 100 - 100 * unit.unbuilt / kind.spec.build_frames),
        _ if battle.cooldown(unit) > 0 => format!("reloading {}", battle.cooldown(unit)),
        Task::Attack(_) => "attacking".into(),
        _ if unit.target.is_some() => "engaging".into(),
        Task::Idle => "idle".into(),
        Task::Move(_) => "moving".into(),
        Task::AttackMove(_) => "advancing".into(),
        Task::Gather { stage: Stage::Returning { .. }, .. } => "carrying".into(),
        Task::Gather { .. } => "gathering".into(),
        Task::Build { kind, .. } => format!("to build {}", name(kind)),
        Task::Construct(site) => format!("building {}", name(battle.units()[site.index()].kind)),
        Task::Train { kind, .. } => format!("training {}", name(kind)),
        Task::Research { .. } => "researching".into(),
        Task::Lay(_) => "laying a mine".into(),
        Task::Arming { .. } => "arming".into(),
        Task::Hidden => "hidden".into(),
        Task::Chase(_) => "chasing".into(),
    }
}

/// What the bot means a unit to do. A person who plays against it is not told.
fn intent(session: &Session, id: UnitId, unit: &Unit) -> Option<Intent> {
    let team =
        unit.team().filter(|&team| session.seats.follows_controller(team) && session.seats.person().is_none())?;
    session.bot(team)?.intent(id).filter(|intent| session.battle.units()[intent.target.index()].present)
}

/// The bot's target, and where it flees to.
fn intent_marks(battle: &Battle, unit: &Unit, intent: Intent) -> impl Iterator<Item = Mark> {
    let aim = line(unit.at(), battle.units()[intent.target.index()].at(), Ink::Zone);
    let on_map = |to: Point| Rect::from(to).kept_in(battle.battlefield().map.walls.bounds()).corner();
    [Some(aim), intent.flight.map(|to| line(unit.at(), on_map(to), Ink::Path))].into_iter().flatten()
}

/// What a team has never seen, in runs along the rows.
fn fog(battle: &Battle, team: u8) -> Vec<Mark> {
    let (view, map) = (battle.view(team), battle.battlefield().map.walls.tiles());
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
    runs.order_by_key(|run| (run.left, run.right, run.top));
    runs.dedup_by(|below, above| {
        let joins = (above.left, above.right, above.bottom + 1) == (below.left, below.right, below.top);
        above.bottom = if joins { below.bottom } else { above.bottom };
        joins
    });
    runs.into_iter()
}

pub(super) fn picture(session: &Session) -> Picture {
    let (battle, catalog) = (&session.battle, session.battle.catalog());
    let battlefield = battle.battlefield();
    let mut ground = if battlefield.mode.fog { fog(battle, session.seats.person().unwrap_or(0)) } else { Vec::new() };
    ground.extend(merged(&battlefield.map.wall_runs).map(|run| filled(run.pixels(), Ink::Wall)));

    let present =
        (0..).zip(battle.units()).filter(|&(id, unit)| unit.present && session.seats.shows(battle, UnitId(id)));
    let pieces = present.map(|(id, unit)| {
        let (kind, size) = (&catalog[unit.kind], unit.body.size());
        Piece {
            id,
            name: format!("{} {id}", kind.name),
            kind: kind.name.clone(),
            symbol: kind.symbol(),
            ink: unit.team().map_or(Ink::Prize, Ink::Side),
            at: unit.body.centre().into(),
            size: [size.x as u32, size.y as u32],
            hp: unit.team().map(|_| [amount(unit.health.total()), amount(kind.hp + kind.shields)]),
            note: doing(battle, unit),
        }
    });

    let mut marks = Vec::new();
    let fighting: Vec<_> = battle.active().filter_map(|(id, unit)| Some((unit, intent(session, id, unit)?))).collect();
    for &(unit, intent) in &fighting {
        let weapon = catalog[unit.kind].weapon_against(&catalog[battle.units()[intent.target.index()].kind]);
        marks.extend(
            weapon.filter(|_| fighting.len() <= RANGES_DRAWN).map(|weapon| ring(unit, weapon.range, Ink::Zone)),
        );
        marks.extend(intent_marks(battle, unit, intent));
    }
    for shot in battle.shots().iter().filter(|shot| session.seats.shows(battle, shot.target)) {
        let [attacker, target] = [shot.attacker, shot.target].map(|id| &battle.units()[id.index()]);
        let kind = &catalog[attacker.kind];
        marks.push(line(attacker.at(), target.at(), Ink::Attack));
        let blast = kind.weapon_against(&catalog[target.kind]).and_then(|weapon| weapon.splash);
        let centre = if kind.is(Trait::Suicide) { attacker.at() } else { target.at() };
        marks.extend(blast.map(|radii| Mark::circle(centre.into(), radii[2] as u32, Ink::Attack)));
    }

    let size = battlefield.map.walls.tiles().size().times(TILE);
    let (width, height) = (size.x as u32, size.y as u32);
    Picture {
        layout: Layout::Plane,
        width,
        height,
        ground,
        pieces: pieces.collect(),
        marks,
        status: status(session),
        frame_ms: FRAME_MS,
        ..Picture::default()
    }
}

pub(super) fn inspect(session: &Session, id: UnitId) -> Option<Inspection> {
    let (battle, catalog) = (&session.battle, session.battle.catalog());
    let unit = battle.units().get(id.index()).filter(|unit| unit.present)?;
    let (kind, Point { x, y }) = (&catalog[unit.kind], unit.at());
    let mut lines = vec![format!("{} at [{x}, {y}]: {}", battle.title(id), doing(battle, unit))];
    let Some(team) = unit.team() else { return Some(Inspection { lines, marks: Vec::new() }) };
    let mut marks = vec![ring(unit, kind.spec.sight as i32, Ink::Vision)];
    lines.push(format!("{}, armor {}", health(battle, unit), kind.spec.armor));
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
    let bot = session.bot(team).filter(|_| session.seats.follows_controller(team));
    lines.extend(bot.and_then(|bot| bot.job(id)).map(|job| format!("job: {job:?}").to_lowercase()));
    if let Task::Move(goal) | Task::AttackMove(goal) | Task::Lay(goal) | Task::Build { stand: goal, .. } = unit.task {
        let way = [Some(unit.at()), unit.route.waypoint, Some(goal)];
        marks.push(Mark::line(Vec::from_iter(way.into_iter().flatten().map(Into::into)), Ink::Path));
    }
    let intent = intent(session, id, unit);
    if let Some(target) = intent.map(|intent| intent.target).or(unit.target) {
        let foe = &battle.units()[target.index()];
        let threat = ltd_with_hits(&catalog[foe.kind], kind);
        lines.push(format!(
            "target: {}, {} px away, dealing {threat:.2} a frame",
            battle.title(target),
            unit.body.distance(foe.body)
        ));
        marks.push(line(unit.at(), foe.at(), Ink::Attack));
    }
    if let Some(intent) = intent {
        let plan = if intent.flight.is_some() { "flees" } else { "attacks" };
        lines.push(format!(
            "priority {}; {plan}: cooldown {}, turns at {}",
            intent.priority,
            battle.cooldown(unit),
            intent.wait
        ));
        marks.extend(intent_marks(battle, unit, intent));
    }
    Some(Inspection { lines, marks })
}

pub(super) fn ending(session: &Session) -> Option<Ending> {
    let battle = &session.battle;
    Some(match battle.end()? {
        End::Win(team) => {
            let side =
                leader(session, team).map_or_else(|| format!("Team {team}"), |name| format!("Team {team} ({name})"));
            // A mine is a weapon of the unit that laid it, and does not make an army a mixed one.
            let units = battle.units().iter().filter_map(|unit| Some((&battle.catalog()[unit.kind], unit.team()?)));
            let units = units.filter(|(kind, _)| !kind.is(Trait::Mine));
            Ending::of_side(Ink::Side(team), &side, units.map(|(kind, own)| (kind.name.as_str(), own == team)))
        }
        End::Draw => Ending::undecided("A draw: the last units fall together."),
        End::FrameLimit => Ending::undecided("A draw: time runs out."),
    })
}
