//! A frame as a picture, and what one unit sees and means to do.

use sandtable_core::Ending;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Picture, Piece};

use super::words;
use crate::Scenario;
use crate::engine::stalemate::Stalemate;
use crate::engine::{Battle, End, OpenArea, Order, Placement, Unit};
use crate::file::GlobalRules;
use crate::geometry::Tile;

const FRAME_MS: u32 = 300;

pub(super) fn picture(scenario: &Scenario, battle: &Battle, stalemate: Option<Stalemate>, editing: bool) -> Picture {
    let board = scenario.rules.board;
    let mut marks = closed_rings(board, battle.frame());
    for attack in battle.attacks() {
        let (from, stats) = (battle.units()[attack.by].at, &battle.kind_of(attack.by).stats);
        marks.push(square(board, attack.at, if stats.annihilates { board.span() } else { stats.aoe }, Ink::Attack));
        if from != attack.at {
            marks.push(Mark::line([from.into(), attack.at.into()], Ink::Attack));
        }
    }
    let mut status = vec![("alive".to_owned(), format!("{} of {}", battle.living().count(), battle.units().len()))];
    status.extend(
        verdict(scenario, battle, stalemate).filter(|_| !editing).map(|verdict| ("result".to_owned(), verdict)),
    );
    let piece = |(id, unit): (usize, &Unit)| {
        let full = battle.kind_of(id).stats.hp;
        Piece {
            hp: Some([unit.hp.into(), full.into()]),
            note: note(scenario, unit),
            ..piece(scenario, id, &unit.placed, unit.at)
        }
    };
    Picture {
        layout: Layout::Tiles,
        width: board.width,
        height: board.height,
        pieces: battle.living().map(piece).collect(),
        marks,
        status,
        frame_ms: FRAME_MS,
        ..Picture::default()
    }
}

/// The tiles on which the ring hurts, as a strip along each edge.
fn closed_rings(board: GlobalRules, frame: u64) -> Vec<Mark> {
    let OpenArea { corners: [first, last], is_gone } = OpenArea::in_frame(board, frame);
    let (margin, rows) = (first.x as u32, (last.y - first.y + 1) as u32);
    let strips = match is_gone {
        true => vec![([0, 0], [board.width, board.height])],
        false if margin == 0 => Vec::new(),
        false => vec![
            ([0, 0], [board.width, margin]),
            ([0, last.y + 1], [board.width, margin]),
            ([0, first.y], [margin, rows]),
            ([last.x + 1, first.y], [margin, rows]),
        ],
    };
    strips.into_iter().map(|(corner, size)| Mark::rect(corner, size, Ink::Fog)).collect()
}

fn ink(scenario: &Scenario, unit: &Placement) -> Ink {
    match unit.team {
        Some(team) => Ink::Side(team as u8),
        None if scenario.teams.is_empty() => Ink::Side(unit.kind as u8),
        None => Ink::Neutral,
    }
}

fn piece(scenario: &Scenario, id: usize, unit: &Placement, at: Tile) -> Piece {
    let symbol = scenario.rules.kinds[unit.kind].stats.symbol.clone();
    Piece {
        id: id as u32,
        name: words::name(scenario, id),
        kind: scenario.rules.kinds[unit.kind].name.clone(),
        symbol,
        ink: ink(scenario, unit),
        at: at.into(),
        size: [1, 1],
        ..Piece::default()
    }
}

fn note(scenario: &Scenario, unit: &Unit) -> String {
    let stats = &scenario.rules.kinds[unit.placed.kind].stats;
    let notes = [
        scenario.team(&unit.placed).map(|team| format!("team {team}")),
        unit.sieged.then(|| "sieged".into()),
        unit.shielded.then(|| "shield".into()),
        stats.triggered.then(|| format!("steps {}/{}", unit.count, unit.placed.steps)),
        stats.detects.then(|| format!("detect {}", unit.placed.detect)),
        (unit.reload_frames > 0).then(|| format!("cooldown {}", unit.reload_frames)),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn verdict(scenario: &Scenario, battle: &Battle, stalemate: Option<Stalemate>) -> Option<String> {
    Some(match battle.end()? {
        End::Win => {
            let (id, unit) = battle.living().next()?;
            scenario.team(&unit.placed).map_or_else(|| words::name(scenario, id), |team| format!("team {team}"))
                + " wins"
        }
        End::Stalemate => format!("stalemate, period {}, {}", battle.period()?, stalemate?.label()),
        End::Draw => "draw".into(),
        End::Limit => "frame limit".into(),
    })
}

pub(super) fn ending(scenario: &Scenario, battle: &Battle, stalemate: Option<Stalemate>) -> Option<Ending> {
    Some(match battle.end()? {
        End::Win => {
            let (winner, Unit { placed, .. }) = battle.living().next()?;
            let side = match scenario.team(placed) {
                Some(team) => format!("Team {team}"),
                None => format!("Unit {winner} ({})", scenario.rules.kinds[placed.kind].name),
            };
            let units = battle.units().iter().enumerate().map(|(id, unit)| {
                let has_won = id == winner || (placed.team.is_some() && unit.placed.team == placed.team);
                (scenario.rules.kinds[unit.placed.kind].name.as_str(), has_won)
            });
            Ending::of_side(ink(scenario, placed), &side, units)
        }
        End::Stalemate => {
            Ending::undecided(format!("Nobody wins: it is a stalemate, as those left {}.", stalemate?.predicate()))
        }
        End::Draw => Ending::undecided("A draw: no unit is left alive."),
        End::Limit => Ending::undecided("Nobody wins: time runs out."),
    })
}

pub(super) fn inspect(scenario: &Scenario, battle: &Battle, id: usize) -> Inspection {
    let (board, at, kind) = (scenario.rules.board, battle.units()[id].at, battle.kind_of(id));
    let (intent, lines) = battle.survey(|scene| {
        let intent = scene.intent(id);
        (intent, words::explain(scenario, scene, id, intent))
    });
    let mut marks = vec![square(board, at, kind.stats.vision, Ink::Vision)];
    let aimable = board.around(at, kind.zone.reach().unwrap_or(0).min(kind.stats.vision));
    let zone: Vec<Tile> = aimable.filter(|&tile| kind.zone.contains(tile - at)).collect();
    let runs = zone.chunk_by(|&a, &b| b - a == Tile::new(1, 0));
    marks.extend(runs.map(|run| Mark::rect(run[0].into(), [run.len() as u32, 1], Ink::Zone)));
    match intent.order {
        Order::Attack(tile) => marks.push(Mark::tile(tile.into(), Ink::Attack)),
        Order::Step(way) => marks.push(Mark::tile((at + way.offset()).into(), Ink::Path)),
        _ => {}
    }
    Inspection { lines: lines.into(), marks }
}

fn square(board: GlobalRules, centre: Tile, reach: u32, ink: Ink) -> Mark {
    let [first, last] = board.square(centre, reach);
    Mark::rect(first.into(), [(last.x - first.x + 1) as u32, (last.y - first.y + 1) as u32], ink)
}
