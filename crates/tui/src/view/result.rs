//! The banner that says how a battle ended.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use sandtable_core::briefing::{Debriefing, Fortune};

use super::Scene;
use super::text::{Pen, width, wrap};

fn lines(Debriefing { result, words }: &Debriefing, columns: u16) -> Vec<String> {
    let headline = match result {
        Fortune::Won => Some("You win!"),
        Fortune::Lost => Some("You lose."),
        Fortune::Neither => None,
    };
    headline.map(String::from).into_iter().chain(wrap(words, columns.saturating_sub(4))).collect()
}

/// The rows at the foot of `body` that the banner takes, which are none while there is no result. Someone who only
/// watches keeps more of the log.
pub(super) fn place(scene: &Scene, body: Rect) -> Rect {
    let padding = if scene.is_immersed { 2 } else { 0 };
    let rows = scene.result.as_ref().map_or(0, |result| lines(result, body.width).len() + padding);
    let height = rows.min(body.height.into()) as u16;
    Rect { y: body.bottom() - height, height, ..body }
}

pub(super) fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let Some(result) = &scene.result else { return };
    let (lines, style) = (lines(result, area.width), scene.theme.banner(result.result));
    super::clear(area, scene.theme, buffer);
    buffer.set_style(area, style);
    let margin = usize::from(area.height).saturating_sub(lines.len()) / 2;
    for (index, (line, row)) in lines.iter().zip(area.rows().skip(margin)).enumerate() {
        let style = if index == 0 || result.result == Fortune::Neither { style.bold() } else { style };
        Pen::new(buffer, row).skip(row.width.saturating_sub(width(line)) / 2).write(line, style);
    }
}
