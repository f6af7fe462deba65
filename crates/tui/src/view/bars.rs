//! The rows that span the screen: the title, the game's status, the timeline or a message, and the keys.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use sandtable_core::game::Until;
use serde_json::Value;

use super::text::{Pen, take_rows, width, wrap};
use super::{Scene, Target};
use crate::player::{Mode, Notice};

const GAP: u16 = 2;
const SAVE: (&str, &str) = ("^S", "save");

pub(super) fn title(scene: &Scene, row: Rect, buffer: &mut Buffer) {
    let Scene { player, theme, .. } = *scene;
    let state = match () {
        () if player.goal.is_some() => "jumping".into(),
        () if scene.controls.is_some() => "your move".into(),
        () if player.flight.is_none() && player.game().is_over() => ending(&player.game().outcome(Until::End)),
        () if player.flight.is_none() && player.is_finished() => "end of the replay".into(),
        () if player.playing => "playing".into(),
        () => "paused".to_owned(),
    };
    let state = format!(" {state} ");
    let clock = format!("  frame {}  {}× ", player.game().frame(), player.speed());
    let name = format!("{}{}", player.title, if player.unsaved_edits { " (edited)" } else { "" });
    buffer.set_style(row, theme.title());
    let mut pen = Pen::new(buffer, row);
    pen.write(&format!(" {} ", player.document.game().name()), theme.badge()).skip(1);
    let room = pen.room().saturating_sub(width(&state).saturating_add(width(&clock)));
    pen.column(&name, room, Style::new()).write(&state, theme.badge()).write(&clock, Style::new());
}

/// The end of a battle in a few words, such as `over: win, winner 1`.
fn ending(outcome: &Value) -> String {
    let winner = match &outcome["winner"] {
        Value::String(name) => format!(", winner {name}"),
        Value::Number(side) => format!(", winner {side}"),
        _ => String::new(),
    };
    format!("over: {}{winner}", outcome["end"].as_str().unwrap_or_default())
}

/// The rows that the status needs.
pub(super) fn status_rows(scene: &Scene, columns: u16) -> u16 {
    status_places(scene, columns).last().map_or(0, |(_, row)| row + 1)
}

fn status_places(scene: &Scene, columns: u16) -> Vec<(u16, u16)> {
    let (mut x, mut y) = (1_u16, 0);
    let place = |(label, value): &(String, String)| {
        let needed = width(label).saturating_add(width(value)).saturating_add(1);
        if x > 1 && x.saturating_add(needed) > columns {
            (x, y) = (1, y + 1);
        }
        let next = x.saturating_add(needed).saturating_add(GAP);
        (std::mem::replace(&mut x, next), y)
    };
    scene.picture.status.iter().map(place).collect()
}

pub(super) fn status(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    for ((label, value), (x, y)) in scene.picture.status.iter().zip(status_places(scene, area.width)) {
        if let Some(row) = area.rows().nth(y.into()) {
            Pen::new(buffer, row).skip(x).write(label, scene.theme.quiet()).skip(1).write(value, scene.theme.strong());
        }
    }
}

/// A question or a notice if there is one, else the timeline. A long notice grows upwards over `above`.
pub(super) fn message(scene: &Scene, row: Rect, above: Rect, buffer: &mut Buffer, targets: &mut Vec<(Rect, Target)>) {
    let Scene { player, theme, .. } = *scene;
    if let Some(prompt) = &player.prompt {
        let (question, typed) = prompt.text();
        let mut pen = Pen::new(buffer, row);
        pen.skip(1).write(&question, theme.accent()).skip(1);
        if let Some(typed) = typed {
            let mut tails = typed.char_indices().map(|(start, _)| &typed[start..]);
            let tail = tails.find(|tail| width(tail) < pen.room()).unwrap_or_default();
            pen.write(tail, theme.strong()).write(" ", theme.cursor());
        }
    } else if let Some(notice) = &player.notice {
        let (text, style) = match notice {
            Notice::Hint(text) => (text, theme.accent()),
            Notice::Warning(text) => (text, theme.warning()),
        };
        let lines = wrap(text, row.width - 2);
        let extra = (lines.len() - 1).min(above.height.into()) as u16;
        let mut area = Rect { y: row.y - extra, height: extra + 1, ..row };
        super::clear(area, theme, buffer);
        for line in &lines {
            Pen::new(buffer, take_rows(&mut area, 1)).skip(1).write(line, style);
        }
    } else {
        timeline(scene, row, buffer, targets);
    }
}

fn timeline(scene: &Scene, row: Rect, buffer: &mut Buffer, targets: &mut Vec<(Rect, Target)>) {
    let Scene { player, theme, .. } = *scene;
    let steps = player.timeline.steps();
    let Some(last) = steps.last().map(|step| step.frame.to_string()) else { return };
    let span = row.width.saturating_sub(width(&last) + 6).max(1);
    let played = (player.timeline.position() * usize::from(span) / steps.len()) as u16;
    let mut pen = Pen::new(buffer, row);
    pen.write(" 0 ", theme.quiet()).repeat("━", played, theme.accent()).write("●", theme.strong());
    pen.repeat("─", span - played, theme.faint()).skip(1).write(&last, theme.quiet());
    targets.extend((0..=span).map(|cell| {
        let position = (usize::from(cell) * steps.len() + usize::from(span / 2)) / usize::from(span);
        (Rect::new(row.x + 3 + cell, row.y, 1, 1), Target::Position(position))
    }));
}

/// As many of the keys that matter now as fit, and always the way to help and out.
pub(super) fn keys(scene: &Scene, row: Rect, buffer: &mut Buffer) {
    let Scene { player, theme, .. } = *scene;
    let (keys, always) = match (&player.prompt, &scene.controls) {
        (Some(prompt), _) => (prompt.keys(), &[][..]),
        (_, controls) => {
            let mut keys = controls.as_ref().map(|controls| controls.keys.clone()).unwrap_or_default();
            if controls.is_some() {
                keys.extend([("u", "undo"), SAVE, ("[ ]", "select"), (", .", "step")]);
            } else {
                let toggle = match player.playing {
                    _ if player.flight.is_some() && player.mode == Mode::Play => "skip",
                    true => "pause",
                    false => "play",
                };
                keys.push(if player.is_finished() { ("enter", "again") } else { ("space", toggle) });
                keys.extend([(", .", "step"), ("+ -", "speed"), ("[ ]", "select"), (":", "jump")]);
                if player.mode == Mode::Play && player.timeline.last_move().is_some() {
                    keys.push(("u", if player.unsaved_moves { "undo" } else { "back" }));
                }
                keys.extend([("z Z", "zoom"), SAVE]);
            }
            if player.unsaved_edits {
                keys.retain(|&key| key != SAVE);
            }
            (keys, &[SAVE, ("?", "help"), ("q", "quit")][usize::from(!player.unsaved_edits)..])
        }
    };
    let needed = |(key, effect): &(&str, &str)| width(key) + 1 + width(effect) + GAP;
    let mut room = (row.width + GAP - 1).saturating_sub(always.iter().map(needed).sum());
    let fitting = keys.iter().filter(|key| room.checked_sub(needed(key)).map(|left| room = left).is_some());
    let mut pen = Pen::new(buffer, row);
    pen.skip(1);
    for (key, effect) in fitting.chain(always) {
        pen.write(key, theme.strong()).skip(1).write(effect, theme.quiet()).skip(GAP);
    }
}
