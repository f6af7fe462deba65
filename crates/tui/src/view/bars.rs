//! The rows that span the screen: the title, the game's status, and the timeline or a message.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::text::{Pen, take_rows, width, wrap};
use super::{Scene, Target};
use crate::player::{Mode, Notice};

pub(super) const GAP: u16 = 2;

pub(super) fn title(scene: &Scene, row: Rect, buffer: &mut Buffer) {
    let Scene { player, theme, .. } = *scene;
    let is_real_time = scene.controls.as_ref().is_some_and(|controls| controls.real_time.is_some());
    let state = match () {
        () if player.goal.is_some() => "jumping",
        () if scene.controls.is_some() && !player.timeline.is_at_end() => "looking back",
        () if scene.controls.is_some() && !is_real_time => "your move",
        () if player.flight.is_none() && player.game().is_over() => "over",
        () if player.flight.is_none() && player.is_finished() => "end of the replay",
        () if player.playing => "playing",
        () if is_real_time && player.timeline.position() == 0 => "give an order to start",
        () => "paused",
    };
    let seed =
        (player.mode == Mode::Play && player.sitting.is_chancy).then(|| format!("seed {}", player.document.seed()));
    let frame = (!scene.is_immersed).then(|| format!("frame {}", player.game().frame()));
    let speed = (!scene.is_immersed || player.speed() != 1.0).then(|| format!("{}×", player.speed()));
    let facts: String = [seed, frame, speed].into_iter().flatten().map(|fact| format!(" {fact} ")).collect();
    let state = format!(" {state} ");
    let name = format!("{}{}", player.title, if player.unsaved_edits { " (edited)" } else { "" });
    buffer.set_style(row, theme.title());
    let mut pen = Pen::new(buffer, row);
    pen.write(&format!(" {} ", player.document.game().name()), theme.badge()).skip(1);
    let room = pen.room().saturating_sub(width(&state).saturating_add(width(&facts)));
    pen.column(name.trim_start(), room, Style::new()).write(&state, theme.badge()).write(&facts, Style::new());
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

/// A question or a notice if there is one, else the timeline. A long notice grows upwards over `above`. Returns false
/// if the row is left free.
pub(super) fn message(
    scene: &Scene,
    row: Rect,
    above: Rect,
    buffer: &mut Buffer,
    targets: &mut Vec<(Rect, Target)>,
) -> bool {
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
    } else if scene.is_immersed {
        return false;
    } else {
        timeline(scene, row, buffer, targets);
    }
    true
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
