//! Writes a recording as JSON in which each frame holds only what differs from the one before.

use std::borrow::Cow;
use std::collections::BTreeMap;

use sandtable_core::names::printable;
use sandtable_core::picture::{Ink, Inspection, Layout, Mark, Piece, Point};
use serde::Serialize;

use super::frames::{Frame, Recording};

type Text<'a> = Cow<'a, str>;

#[derive(Serialize)]
struct Stored<'a> {
    stride: usize,
    inspected: bool,
    ending: Text<'a>,
    winner: Option<Ink>,
    frames: Vec<Vec<Change<'a>>>,
}

/// `assets/recording.js` applies these.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Change<'a> {
    /// How far the frame number moves on, and how long the frame before is shown.
    After(u64, u64),
    Board(Layout, u32, u32),
    Ground(&'a [Mark]),
    Marks(&'a [Mark]),
    Flight(&'a [Point]),
    Status(Vec<[Text<'a>; 2]>),
    /// Each event's age in frames, its kind, its piece and its text, and then how many events were left out.
    Log(Vec<(u64, &'a str, Option<u32>, Text<'a>)>, usize),
    Gone(Vec<u32>),
    /// Each piece's number, name, kind, symbol, ink and size.
    Looks(Vec<(u32, Text<'a>, Text<'a>, Text<'a>, Ink, [u32; 2])>),
    /// How far each piece has moved. Moves repeat, so they compress better than positions do.
    Moves(Vec<(u32, i64, i64)>),
    Hp(Vec<(u32, Option<[f64; 2]>)>),
    Notes(Vec<(u32, Text<'a>)>),
    Thoughts(Vec<(u32, Vec<Text<'a>>)>),
    Reach(Vec<(u32, &'a [Mark])>),
}

pub(super) fn json(recording: &Recording) -> Vec<u8> {
    let befores = std::iter::once(None).chain(recording.frames.iter().map(Some));
    let frames = befores.zip(&recording.frames).map(|(before, frame)| changes(before, frame)).collect();
    let Recording { stride, inspected, ref ending, .. } = *recording;
    let stored = Stored { stride, inspected, ending: printable(&ending.words), winner: ending.winner, frames };
    serde_json::to_vec(&stored).expect("a recording holds only lists, text and numbers")
}

fn changes<'a>(before: Option<&'a Frame>, frame: &'a Frame) -> Vec<Change<'a>> {
    let (picture, old) = (&frame.picture, before.map(|before| &before.picture));
    let shown_ms = before.map_or(0, |before| u64::from(before.picture.frame_ms) * (frame.step - before.step) as u64);
    let mut changes =
        vec![Change::After(frame.number.saturating_sub(before.map_or(0, |before| before.number)), shown_ms)];
    if old.is_none_or(|old| (old.layout, old.width, old.height) != (picture.layout, picture.width, picture.height)) {
        changes.push(Change::Board(picture.layout, picture.width, picture.height));
    }
    if frame.has_new_ground(before) {
        changes.push(Change::Ground(&frame.ground));
    }
    if old.is_none_or(|old| old.marks != picture.marks) {
        changes.push(Change::Marks(&picture.marks));
    }
    if old.is_none_or(|old| old.status != picture.status) {
        let status = picture.status.iter().map(|(label, value)| [printable(label), printable(value)]);
        changes.push(Change::Status(status.collect()));
    }
    if !picture.flight.is_empty() {
        changes.push(Change::Flight(&picture.flight));
    }
    let events = frame.log.events.iter();
    let events = events
        .map(|(number, event)| (frame.number.saturating_sub(*number), event.what, event.piece, printable(&event.text)));
    changes.extend(any(events, |events| Change::Log(events, frame.log.omitted)));
    changes.extend(piece_changes(before, frame).into_iter().flatten());
    changes
}

fn piece_changes<'a>(before: Option<&'a Frame>, frame: &'a Frame) -> [Option<Change<'a>>; 7] {
    static NO_THOUGHTS: Inspection = Inspection { lines: Vec::new(), marks: Vec::new() };
    let inspected = |frame: &'a Frame| {
        frame.picture.pieces.iter().zip(frame.inspections.iter().chain(std::iter::repeat(&NO_THOUGHTS)))
    };
    let mut olds: BTreeMap<u32, _> = before.into_iter().flat_map(inspected).map(|old| (old.0.id, old)).collect();
    let blank = Piece::default();
    let (mut looks, mut moves, mut hp, mut notes, mut thoughts, mut reach) =
        (vec![], vec![], vec![], vec![], vec![], vec![]);
    for (piece, why) in inspected(frame) {
        let id = piece.id;
        let known = olds.remove(&id);
        let (old, old_why) = known.unwrap_or((&blank, &NO_THOUGHTS));
        if known.is_none()
            || (&old.name, &old.kind, &old.symbol, old.ink, old.size)
                != (&piece.name, &piece.kind, &piece.symbol, piece.ink, piece.size)
        {
            let [name, kind, symbol] = [&piece.name, &piece.kind, &piece.symbol].map(|text| printable(text));
            looks.push((id, name, kind, symbol, piece.ink, piece.size));
        }
        let moved = |axis: usize| i64::from(piece.at[axis]) - i64::from(old.at[axis]);
        moves.extend((old.at != piece.at).then(|| (id, moved(0), moved(1))));
        hp.extend((tenths(old.hp) != tenths(piece.hp)).then(|| (id, tenths(piece.hp))));
        notes.extend((old.note != piece.note).then(|| (id, printable(&piece.note))));
        thoughts
            .extend((old_why.lines != why.lines).then(|| (id, why.lines.iter().map(|line| printable(line)).collect())));
        reach.extend((old_why.marks != why.marks).then_some((id, why.marks.as_slice())));
    }
    [
        any(olds.into_keys(), Change::Gone),
        any(looks, Change::Looks),
        any(moves, Change::Moves),
        any(hp, Change::Hp),
        any(notes, Change::Notes),
        any(thoughts, Change::Thoughts),
        any(reach, Change::Reach),
    ]
}

/// Rounded up, so that a living piece never shows 0 HP. Without rounding, slow healing would change it in every frame.
fn tenths(hp: Option<[f64; 2]>) -> Option<[f64; 2]> {
    hp.map(|hp| hp.map(|value| (value * 10.0 - 1e-9).ceil() / 10.0 + 0.0))
}

fn any<'a, T>(items: impl IntoIterator<Item = T>, change: impl FnOnce(Vec<T>) -> Change<'a>) -> Option<Change<'a>> {
    let items: Vec<T> = items.into_iter().collect();
    (!items.is_empty()).then(|| change(items))
}
