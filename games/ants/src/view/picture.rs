//! The board as a picture. A tunnel is two rows, bees above ants, so that neither hides the other. The base is the
//! first column and the hive the last.

use sandtable_core::Ending;
use sandtable_core::picture::{Ink, Inspection, Mark, Picture, Piece, Point};

use super::words::{amount, ending};
use crate::{Ant, Battle, Bee, Blow, Board, End, Happening, Insect, Kind, Side, Spot, Stage};

const ANTS: Ink = Ink::Side(0);
const BEES: Ink = Ink::Side(1);
const FRAME_MS: u32 = 500;
/// Bees, ants, and the earth below them.
const ROWS_A_TUNNEL: u32 = 3;

pub(super) fn tile(at: Spot, side: Side) -> Point {
    [at.step as i32 + 1, (at.tunnel * ROWS_A_TUNNEL) as i32 + i32::from(side == Side::Ant)]
}

/// The place that a tile shows, if any.
pub(super) fn spot(board: Board, [x, y]: Point) -> Option<Spot> {
    let (column, row) = (u32::try_from(x).ok()?, u32::try_from(y).ok()?);
    let at = Spot { tunnel: row / ROWS_A_TUNNEL, step: column.checked_sub(1)? };
    (row % ROWS_A_TUNNEL < 2 && board.contains(at)).then_some(at)
}

pub(super) fn draw(battle: &Battle, happenings: &[Happening]) -> Picture {
    let stage = battle.stage();
    let board = stage.board;
    let (width, height) = (board.length + 2, board.tunnels * ROWS_A_TUNNEL - 1);
    let water = (0..board.length).filter(|&step| board.is_water(step));
    let mut ground: Vec<Mark> = water.map(|step| Mark::rect([step as i32 + 1, 0], [1, height], Ink::Water)).collect();
    let earth = (1..board.tunnels).map(|tunnel| (tunnel * ROWS_A_TUNNEL) as i32 - 1);
    ground.extend(earth.map(|y| Mark::rect([1, y], [board.length, 1], Ink::Earth)));
    ground.push(Mark::rect([0, 0], [1, height], Ink::Goal));
    ground.push(Mark::rect([width as i32 - 1, 0], [1, height], Ink::Prize));

    let ants = battle.ants().map(|(at, ant)| ant_piece(battle, at, ant));
    let pieces = ants.chain(battle.bees().map(|bee| bee_piece(stage, bee))).collect();
    let mut status = vec![
        // The turn on which a game ended has been counted as played.
        ("turn".into(), battle.turn().saturating_sub(battle.end().is_some().into()).to_string()),
        ("food".into(), format!("{} (+{})", battle.food(), battle.income())),
        ("bees to come".into(), battle.hive().len().to_string()),
    ];
    let (label, value) = battle.end().map_or(("defend", "the base, on the left"), |end| ("result", ending(end)));
    status.push((label.into(), value.into()));
    let marks = happenings.iter().filter_map(|happening| mark(stage, happening)).collect();
    Picture { width, height, ground, pieces, marks, status, frame_ms: FRAME_MS, ..Picture::default() }
}

pub(super) fn announce(end: End) -> Ending {
    match end {
        End::Won => Ending::won(ANTS, "The ants win."),
        End::Lost => Ending::won(BEES, "The bees win."),
        End::Unfinished => Ending::undecided("Nobody wins: the turn limit is reached."),
    }
}

fn mark(stage: &Stage, happening: &Happening) -> Option<Mark> {
    let tile_of = |insect: Insect| tile(insect.at, stage.kind(insect.kind).side);
    // A shot flies along the bees' row.
    let shot = |by: Insect, target: Insect, ink| Mark::line([tile(by.at, Side::Bee), tile(target.at, Side::Bee)], ink);
    match *happening {
        Happening::Hurt { by, target, blow: Blow::Throw | Blow::Beam, .. } => Some(shot(by, target, Ink::Attack)),
        Happening::Hurt { target, .. } => Some(Mark::tile(tile_of(target), Ink::Attack)),
        Happening::Slowed { by, target } | Happening::Scared { by, target } => Some(shot(by, target, Ink::Path)),
        Happening::ReachedBase(bee) => Some(Mark::tile([0, tile_of(bee)[1]], Ink::Attack)),
        _ => None,
    }
}

fn notes<const N: usize>(notes: [Option<String>; N]) -> String {
    notes.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn ant_piece(battle: &Battle, at: Spot, ant: &Ant) -> Piece {
    let kind = battle.stage().kind(ant.kind);
    let cover = battle.place(at).container.filter(|cover| cover.id != ant.id);
    Piece {
        id: ant.id,
        name: kind.name.clone(),
        kind: kind.name.clone(),
        symbol: kind.symbol.clone(),
        ink: ANTS,
        at: tile(at, Side::Ant),
        hp: Some([ant.health, kind.ant_health()]),
        note: notes([
            cover.map(|cover| format!("in {}", battle.stage().kind(cover.kind).name)),
            (ant.chewing > 0).then(|| format!("chewing {}", ant.chewing)),
            (ant.damage != kind.damage).then(|| format!("damage {}", amount(ant.damage))),
            (ant.beam_hits > 0).then(|| format!("{} hits fired", ant.beam_hits)),
        ]),
        ..Piece::default()
    }
}

pub(super) fn bee_piece(stage: &Stage, bee: &Bee) -> Piece {
    let kind = stage.kind(bee.kind);
    Piece {
        id: bee.id,
        name: kind.name.clone(),
        kind: kind.name.clone(),
        symbol: kind.symbol.clone(),
        ink: BEES,
        at: tile(bee.at, Side::Bee),
        hp: Some([bee.health, stage.arrivals[bee.id as usize].health]),
        note: notes([
            (bee.slow > 0).then(|| format!("slowed {}", bee.slow)),
            (bee.fear > 0).then(|| format!("scared {}", bee.fear)),
        ]),
        ..Piece::default()
    }
}

/// The places in which an ant of this kind would hit bees from `at`.
pub(super) fn reach(stage: &Stage, kind: &Kind, at: Spot) -> Option<Mark> {
    let ahead = stage.board.length - 1 - at.step;
    let (near, far) = match kind {
        _ if kind.beam => (0, ahead),
        _ if kind.throws => (kind.min_range, kind.max_range.unwrap_or(ahead).min(ahead)),
        _ if kind.sweeps || kind.bites || kind.burns => (0, 0),
        _ => return None,
    };
    let first = tile(Spot { step: at.step + near, ..at }, Side::Bee);
    (near <= far).then(|| Mark::rect(first, [far - near + 1, 1], Ink::Zone))
}

pub(super) fn inspect(battle: &Battle, piece: u32) -> Option<Inspection> {
    let stage = battle.stage();
    if let Some((at, ant)) = battle.ants().find(|(_, ant)| ant.id == piece) {
        let kind = stage.kind(ant.kind);
        let mut lines = vec![at.to_string(), kind.effect()];
        if kind.throws {
            let nearest = battle.nearest_bees(Spot { step: at.step + kind.min_range, ..at });
            lines.push(match nearest.filter(|bees| kind.max_range.is_none_or(|max| bees.step - at.step <= max)) {
                Some(bees) => format!("the nearest bees in range are at step {}", bees.step),
                None => "no bee is in range".into(),
            });
        }
        return Some(Inspection { lines, marks: reach(stage, kind, at).into_iter().collect() });
    }
    let bee = battle.bees().find(|bee| bee.id == piece)?;
    let kind = stage.kind(bee.kind);
    let blocker = battle.place(bee.at).outer().map(|ant| stage.kind(ant.kind)).filter(|ant| ant.blocks);
    let next = match blocker.filter(|_| !kind.unblockable) {
        _ if bee.slow > 0 && battle.turn() % 2 == 1 => "waits: it is slowed, and the turn is odd".into(),
        Some(ant) => format!("stings the {} that blocks it", ant.name),
        None if bee.fear > 0 => "backs away: it is scared".into(),
        None if bee.at.step == 0 => "enters the base".into(),
        None => "flies on towards the base".into(),
    };
    let way = Mark::line([tile(bee.at, Side::Bee), [0, tile(bee.at, Side::Bee)[1]]], Ink::Path);
    Some(Inspection { lines: vec![bee.at.to_string(), kind.effect(), format!("next it {next}")], marks: vec![way] })
}
