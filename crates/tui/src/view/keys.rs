//! The keys that matter now, at the foot of the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::bars::GAP;
use super::text::{Pen, width};
use super::{Scene, Theme};
use crate::player::{Cover, Mode};

/// A key and its effect.
pub(super) type Key = (&'static str, &'static str);

const SAVE: Key = ("^S", "save");
const NEW_GAME: Key = ("n", "new game");

/// The bottom row has the most useful keys that fit, and always the way to help and out. The `spare` row has the next.
pub(super) fn draw(scene: &Scene, row: Rect, spare: Option<Rect>, buffer: &mut Buffer) {
    let player = scene.player;
    let (mut keys, always) = match &player.prompt {
        Some(prompt) => (prompt.keys(), &[][..]),
        None => (useful(scene), &[SAVE, ("?", "help"), ("q", "quit")][usize::from(!player.unsaved_edits)..]),
    };
    keys.retain(|key| !always.contains(key));
    let mut first = take_fitting(&mut keys, row.width.saturating_sub(always.iter().map(needed).sum()));
    first.extend(always);
    write(&first, row, scene.theme, buffer);
    if let Some(spare) = spare.filter(|_| keys != [SAVE]) {
        write(&take_fitting(&mut keys, spare.width), spare, scene.theme, buffer);
    }
}

/// The most useful first.
fn useful(scene: &Scene) -> Vec<Key> {
    let player = scene.player;
    let undo = ("u", if player.unsaved_moves || scene.controls.is_some() { "undo" } else { "back" });
    let can_undo = player.mode == Mode::Play && player.timeline.last_move().is_some();
    let mut keys = Vec::new();
    match &scene.controls {
        _ if player.cover == Some(Cover::Setback) => keys.extend([("enter", "try again"), NEW_GAME, undo]),
        Some(_) if !player.timeline.is_at_end() => {
            keys.extend([("end", "to the last move"), ("v", "view on"), (", .", "step"), ("[ ]", "inspect"), SAVE]);
        }
        Some(controls) => {
            keys.extend(&controls.keys);
            keys.extend(controls.real_time.is_some().then_some(("+ -", "speed")));
            keys.extend([undo, SAVE]);
        }
        None if player.is_finished() && player.flight.is_none() && player.mode == Mode::Play => {
            keys.push(NEW_GAME);
            keys.extend(player.sitting.is_chancy.then_some(("b", "begin it again")));
            keys.extend(player.sitting.has_menu.then_some(("m", "menu")));
            keys.extend([("v", "view it"), SAVE]);
            keys.extend(can_undo.then_some(undo));
            return keys;
        }
        None => {
            keys.push(match player.playing {
                _ if (player.flight.is_some() && player.mode == Mode::Play) || player.is_under_fire() => {
                    ("space", "skip")
                }
                _ if player.is_finished() => ("enter", "again"),
                true => ("space", "pause"),
                false => ("space", "play"),
            });
            keys.push(("+ -", "speed"));
            if !scene.is_immersed {
                keys.extend([(", .", "step"), ("[ ]", "inspect"), (":", "jump"), ("z Z", "zoom"), SAVE]);
            }
            keys.extend(can_undo.then_some(undo));
        }
    }
    keys.extend(player.sitting.has_menu.then_some(("m", "menu")));
    keys
}

fn needed((key, effect): &Key) -> u16 {
    width(key) + 1 + width(effect) + GAP
}

/// Takes each key that still fits in a row, and leaves the others.
fn take_fitting(keys: &mut Vec<Key>, columns: u16) -> Vec<Key> {
    let mut room = columns + GAP - 1;
    keys.extract_if(.., |key| room.checked_sub(needed(key)).map(|left| room = left).is_some()).collect()
}

pub(super) fn write(keys: &[Key], row: Rect, theme: Theme, buffer: &mut Buffer) {
    let mut pen = Pen::new(buffer, row);
    pen.skip(1);
    for (key, effect) in keys {
        pen.write(key, theme.strong()).skip(1).write(effect, theme.quiet()).skip(GAP);
    }
}
