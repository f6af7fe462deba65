//! The goal, the rules, the pieces and every key, in pages over the rest of the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Widget};

use super::keys::Key;
use super::text::{Pen, width, wrap};
use super::{Scene, Theme};
use crate::player::{Cover, Mode};

const OF_ANY_BATTLE: [Key; 14] = [
    ("space", "pause or play"),
    ("+ -", "faster, slower"),
    (", .", "step back, forward"),
    ("← → ↑ ↓", "step, speed if watching"),
    (":", "jump to a frame"),
    ("pgup pgdn", "a tenth back, forward"),
    ("home end", "the start, the end"),
    ("v", "view the battle again"),
    ("[ ] esc", "inspect a unit, or none"),
    ("z Z wheel", "zoom in, out"),
    ("shift+arrow", "scroll the board"),
    ("ctrl+s", "save"),
    ("q", "quit"),
    ("ctrl+c", "quit without asking"),
];
const OF_PLAY: [Key; 2] = [("ctrl+n", "new game"), ("b", "begin this game again")];
const WIDEST: u16 = 80;
/// Lists whose entries are no wider than this stand in two columns.
const COLUMN: u16 = 38;

/// Pieces of text, each at its column.
type Line = Vec<(u16, String, Style)>;

pub(super) fn draw(scene: &Scene, page: usize, screen: Rect, buffer: &mut Buffer) {
    let (theme, columns) = (scene.theme, screen.width.min(WIDEST));
    let pages = paginate(sections(scene, columns - 4), usize::from(screen.height - 2));
    let (page, count) = (page % pages.len(), pages.len());
    let rows = pages[page].len() as u16 + 2;
    let area = Rect::new(screen.x + (screen.width - columns) / 2, screen.y + (screen.height - rows) / 2, columns, rows);
    super::clear(screen, theme, buffer);

    let way_out = if scene.player.cover == Some(Cover::Opening) { "enter starts" } else { "esc closes this" };
    let more = if count > 1 { format!(" · ? next page ({} of {count})", page + 1) } else { String::new() };
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme.quiet())
        .title_style(theme.accent())
        .title(format!(" {} ", scene.player.document.game().name()))
        .title_bottom(format!(" {way_out}{more} "))
        .render(area, buffer);
    for (line, row) in pages[page].iter().zip(area.inner(Margin::new(2, 1)).rows()) {
        for (column, text, style) in line {
            Pen::new(buffer, row).skip(*column).write(text, *style);
        }
    }
}

fn sections(scene: &Scene, columns: u16) -> Vec<Vec<Line>> {
    let Scene { player, theme, .. } = *scene;
    let mut sections = Vec::new();
    if let Some(briefing) = &player.briefing {
        sections.push(wrap(&briefing.goal, columns).into_iter().map(|text| vec![(0, text, theme.strong())]).collect());
        let rules = briefing.rules.iter().flat_map(|rule| entry("•", rule, 2, columns, theme));
        sections.push(rules.collect());
    }
    let controls = player.game().controls().filter(|_| player.mode == Mode::Play);
    if let Some(controls) = &controls {
        sections.push(list(&controls.keys, columns, theme));
    }
    if let Some(briefing) = &player.briefing {
        let legend = Vec::from_iter(briefing.legend.iter().map(|(name, about)| (name.as_str(), about.as_str())));
        sections.push(list(&legend, columns, theme));
    }
    let mut keys = Vec::from(OF_ANY_BATTLE);
    let is_real_time = controls.as_ref().is_some_and(|controls| controls.real_time.is_some());
    let is_contest = player.is_contest();
    keys.extend((!is_real_time).then_some(("right click", "inspect that unit")));
    keys.extend((is_contest || controls.is_some()).then_some(("u", "undo a move or edit")));
    keys.extend(OF_PLAY.into_iter().filter(|_| player.mode == Mode::Play));
    keys.extend(player.sitting.has_menu.then_some(("m", "menu of games")));
    let mut last = list(&keys, columns, theme);
    if is_contest && !is_real_time {
        let remark = wrap("When it is your turn, a step forward with . lets a bot make your move.", columns);
        last.extend(remark.into_iter().map(|text| vec![(0, text, Style::new())]));
    }
    sections.push(last);
    sections
}

/// A term, and beside it, from the column `indent`, what it means.
fn entry(term: &str, meaning: &str, indent: u16, columns: u16, theme: Theme) -> Vec<Line> {
    let meaning = wrap(meaning, columns.saturating_sub(indent));
    let mut lines = Vec::from_iter(meaning.into_iter().map(|text| vec![(indent, text, Style::new())]));
    if width(term) >= indent {
        lines.insert(0, Vec::new());
    }
    lines[0].push((0, term.to_owned(), theme.accent()));
    lines
}

fn list(entries: &[(&str, &str)], columns: u16, theme: Theme) -> Vec<Line> {
    let widest = entries.iter().map(|(term, _)| width(term)).max().unwrap_or(0);
    let indent = widest.saturating_add(2).min(columns / 2);
    let mut lines =
        Vec::from_iter(entries.iter().flat_map(|(term, meaning)| entry(term, meaning, indent, columns, theme)));
    if columns >= 2 * COLUMN && entries.iter().all(|(_, meaning)| width(meaning) < COLUMN.saturating_sub(indent)) {
        let right = lines.split_off(lines.len().div_ceil(2));
        for (line, beside) in lines.iter_mut().zip(right) {
            line.extend(beside.into_iter().map(|(column, text, style)| (column + COLUMN, text, style)));
        }
    }
    lines
}

/// A section that does not fit on a page goes to the next, and is split only if it is longer than a page.
fn paginate(sections: Vec<Vec<Line>>, rows: usize) -> Vec<Vec<Line>> {
    let mut pages: Vec<Vec<Line>> = Vec::new();
    for part in sections.iter().flat_map(|section| section.chunks(rows)) {
        match pages.last_mut().filter(|page| page.len() + 1 + part.len() <= rows) {
            Some(page) => page.extend([Line::new()].iter().chain(part).cloned()),
            None => pages.push(part.to_vec()),
        }
    }
    pages
}
