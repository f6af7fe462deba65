//! What the duel looks like. A picture's y runs down.

use sandtable_core::Ending;
use sandtable_core::names::printable;
use sandtable_core::picture::{Figure, Ink, Inspection, Layout, Mark, Picture, Piece, Point};

use crate::engine::Flight;
use crate::{Aim, Battle, Fixed, Vector};

const SHOT_MS: u32 = 500;
const DRIVE_MS: u32 = 120;
/// The arrows of the wind gauge at the strongest wind.
const GAUGE: usize = 5;
/// The line of aim is as long as this many ticks of straight flight.
const BARREL_TICKS: i64 = 14;
/// A trail keeps every so many of a flight's points.
const TRAIL_STEP: usize = 3;
const TEXT_SIZE: [i32; 2] = [80, 20];

fn point(battle: &Battle, at: Vector) -> Point {
    [at.x.floor(), battle.rules().height as i32 - 1 - at.y.floor()]
}

fn symbol(tank: usize) -> char {
    char::from_digit(tank as u32, 16).unwrap_or('T').to_ascii_uppercase()
}

fn path(battle: &Battle, flight: &Flight) -> Vec<Point> {
    let end = flight.blast.unwrap_or_else(|| flight.shell.after(flight.ticks));
    flight.shell.path().take(flight.ticks as usize).chain([end]).map(|at| point(battle, at)).collect()
}

fn trail(battle: &Battle, flight: &Flight) -> Mark {
    let path = path(battle, flight);
    Mark::line(path.iter().step_by(TRAIL_STEP).chain(path.last()).copied().collect::<Vec<_>>(), Ink::Path)
}

fn wind_gauge(battle: &Battle) -> String {
    let wind = battle.wind().to_f64();
    let strongest = battle.rules().max_wind.max(wind.abs()).max(f64::MIN_POSITIVE);
    let arrows = (wind.abs() / strongest * GAUGE as f64).ceil() as usize;
    let [left, right] = if wind < 0.0 { [arrows, 0] } else { [0, arrows] };
    format!("{:.>GAUGE$}|{:.<GAUGE$} {wind:+.4}", "<".repeat(left), ">".repeat(right))
}

fn status(battle: &Battle) -> Vec<(String, String)> {
    let standing = match battle.winner() {
        Some(tank) => ("winner", format!("tank {tank}")),
        None if battle.is_over() => ("winner", "none".into()),
        None => ("next", format!("tank {}", battle.active())),
    };
    let shots = format!("{}/{}", battle.turn(), battle.rules().turn_limit);
    [("wind", wind_gauge(battle)), ("shots", shots), standing].map(|(label, value)| (label.into(), value)).into()
}

pub(super) fn picture(battle: &Battle, just_fired: Option<usize>) -> Picture {
    let (rules, tanks) = (battle.rules(), battle.tanks());
    let skyline = battle.terrain().heights().iter().map(|&height| rules.height as i32 - i32::from(height)).collect();
    let piece = |tank: usize| Piece {
        id: tank as u32,
        name: battle.scenario().kinds[tanks[tank].kind].0.clone(),
        kind: battle.scenario().kinds[tanks[tank].kind].0.clone(),
        symbol: symbol(tank).into(),
        ink: Ink::Side(tank as u8),
        at: point(battle, battle.centre(tanks[tank].x)),
        size: [2 * rules.tank_radius; 2],
        hp: Some([tanks[tank].hp, battle.gunner(tank).hp].map(f64::from)),
        note: String::new(),
    };
    let fired = just_fired.and_then(|tank| tanks[tank].last_flight);
    // The tank that is about to aim is shown its own last shot too.
    let own = tanks[battle.active()].last_flight.filter(|_| just_fired != Some(battle.active()));
    let own = own.map(|flight| Mark { ink: Ink::Side(battle.active() as u8), ..trail(battle, &flight) });
    let fired_trail =
        just_fired.zip(fired).map(|(tank, flight)| Mark { ink: Ink::Side(tank as u8), ..trail(battle, &flight) });
    let mut marks: Vec<Mark> = own.into_iter().chain(fired_trail).collect();
    let blast = fired.and_then(|flight| flight.blast);
    marks.extend(blast.map(|at| Mark::circle(point(battle, at), rules.blast_radius, Ink::Attack)));
    Picture {
        layout: Layout::Plane,
        width: rules.width,
        height: rules.height,
        ground: vec![Mark { figure: Figure::Skyline(skyline), ink: Ink::Earth }],
        pieces: battle.living().map(piece).collect(),
        marks,
        flight: fired.map(|flight| path(battle, &flight)).unwrap_or_default(),
        status: status(battle),
        frame_ms: if fired.is_some() { SHOT_MS } else { DRIVE_MS },
    }
}

pub(super) fn ending(battle: &Battle) -> Option<Ending> {
    let Some(winner) = battle.winner() else {
        let cause = if battle.living().next().is_none() { "no tank is left" } else { "the turn limit is reached" };
        return battle.is_over().then(|| Ending::undecided(format!("A draw: {cause}.")));
    };
    let gunner = &battle.scenario().kinds[battle.tanks()[winner].kind].0;
    Some(Ending::won(Ink::Side(winner as u8), format!("Tank {winner} ({gunner}) wins.")))
}

/// The active tank's line of aim.
pub(super) fn barrel(battle: &Battle, aim: Aim) -> Mark {
    let centre = battle.centre(battle.tanks()[battle.active()].x);
    let tip = centre + aim.velocity(battle.max_speed()).share(BARREL_TICKS, 1);
    Mark::line([point(battle, centre), point(battle, tip)], Ink::Attack)
}

/// Where the active tank's last shell came down, as against its nearest enemy.
pub(super) fn last_miss(battle: &Battle) -> Option<String> {
    let (own, enemy) = (&battle.tanks()[battle.active()], &battle.tanks()[battle.nearest_enemy(battle.active())?]);
    let Some(blast) = own.last_flight?.blast else { return Some("last shot: off the field".into()) };
    let beyond = (blast.x.floor() - enemy.x as i32) * if enemy.x < own.x { -1 } else { 1 };
    Some(match beyond {
        _ if beyond.unsigned_abs() <= battle.rules().tank_radius => "last shot: on target".into(),
        ..0 => format!("last shot: {} px short", -beyond),
        _ => format!("last shot: {beyond} px too far"),
    })
}

/// The aim that points the active tank's barrel at a point of the picture.
pub(super) fn aim_at(battle: &Battle, [x, y]: Point) -> Aim {
    let [from_x, from_y] = point(battle, battle.centre(battle.tanks()[battle.active()].x));
    let [x, y] =
        [x.saturating_sub(from_x), from_y.saturating_sub(y).max(0)].map(|px| Fixed::whole(px.clamp(-9999, 9999)));
    Aim::along(Vector { x, y })
}

pub(super) fn inspect(battle: &Battle, tank: usize) -> Option<Inspection> {
    let record = battle.tanks().get(tank).filter(|tank| tank.hp > 0)?;
    let mut inspection = Inspection::default();
    inspection.lines.push(format!("{} of {} shots hit, for {} HP", record.hits, record.shots, record.damage_dealt));
    if let Some(intent) = battle.intent(tank).filter(|_| tank == battle.active() && !battle.is_over()) {
        let (aim, arc) =
            (Aim::along(intent.shot.velocity), if intent.is_clear { "clear arc to" } else { "nearest landing by" });
        inspection.lines.push(format!(
            "{arc} tank {}: angle {:.1}, power {:.2}",
            intent.target,
            aim.degrees(),
            aim.power()
        ));
        let shell = intent.problem.shell(intent.shot.velocity);
        let flight = Flight { shell, ticks: intent.shot.ticks, blast: Some(intent.shot.end) };
        inspection.marks.push(Mark { ink: Ink::Zone, ..trail(battle, &flight) });
    }
    Some(inspection)
}

/// The field in characters, under a line of status.
pub(super) fn text(battle: &Battle, just_fired: Option<usize>) -> String {
    let [columns, rows] = TEXT_SIZE;
    let (width, height) = (battle.rules().width as i32, battle.rules().height as i32);
    let cell = |column: i32, row: i32| {
        let ground = battle.terrain().heights()[((2 * column + 1) * width / (2 * columns)) as usize];
        if height - (2 * row + 1) * height / (2 * rows) <= ground.into() { '#' } else { ' ' }
    };
    let mut cells: Vec<Vec<char>> =
        (0..rows).map(|row| (0..columns).map(|column| cell(column, row)).collect()).collect();
    let mut put = |[x, y]: Point, symbol: char| {
        if (0..width).contains(&x) && (0..height).contains(&y) {
            cells[(y * rows / height) as usize][(x * columns / width) as usize] = symbol;
        }
    };
    if let Some(flight) = just_fired.and_then(|tank| battle.tanks()[tank].last_flight) {
        path(battle, &flight).into_iter().for_each(|at| put(at, '.'));
        flight.blast.into_iter().for_each(|at| put(point(battle, at), '*'));
    }
    for tank in battle.living() {
        let [x, y] = point(battle, battle.centre(battle.tanks()[tank].x));
        put([x, y.max(0)], symbol(tank));
    }
    let tanks = battle.tanks().iter().enumerate();
    let tanks = tanks.map(|(index, tank)| {
        format!("{}: {} {} HP", symbol(index), printable(&battle.scenario().kinds[tank.kind].0), tank.hp)
    });
    let status: Vec<String> =
        status(battle).iter().map(|(label, value)| format!("{label} {value}")).chain(tanks).collect();
    let lines: Vec<String> = cells.iter().map(|row| String::from_iter(row).trim_end().to_owned()).collect();
    format!("{}\n{}\n\n", status.join("  "), lines.join("\n"))
}
