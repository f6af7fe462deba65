//! The parts of the page that another page can embed.

use sandtable_core::Diagnostic;
use sandtable_core::report::Section;

use super::views::Part;
use super::{PAGE_BYTES, PROSE_BYTES, fit, shorten};
use crate::Highlight;

/// The colours, and the styles of the sections and the viewer.
pub const SHARED_STYLE: &str = concat!(
    include_str!("../../assets/base.css"),
    include_str!("../../assets/tables.css"),
    include_str!("../../assets/plots.css"),
    include_str!("../../assets/viewer.css"),
);

/// It does nothing when it loads. A page's own script follows it in the same module, and calls `wireSections`,
/// `wireTheme`, `wireCells` and `new Viewer`, as `assets/page.js` does.
pub const SHARED_SCRIPT: &str = concat!(
    include_str!("../../assets/dom.js"),
    include_str!("../../assets/theme.js"),
    include_str!("../../assets/tips.js"),
    include_str!("../../assets/tables.js"),
    include_str!("../../assets/filter.js"),
    include_str!("../../assets/sections.js"),
    include_str!("../../assets/recording.js"),
    include_str!("../../assets/markers.js"),
    include_str!("../../assets/board.js"),
    include_str!("../../assets/screen.js"),
    include_str!("../../assets/panels.js"),
    include_str!("../../assets/dialog.js"),
    include_str!("../../assets/viewer.js"),
);

/// What goes in the element with the id `stage`, which is a `dialog` or a `div`.
pub const VIEWER_HTML: &str = include_str!("../../assets/viewer.html");

/// One `section` element, as the page has it. Every cell that has a study is a button, with that study in its
/// `data-study`. A section that is too large for a page is cut, and says so.
pub fn section_html(section: &Section) -> String {
    let shown = shorten::section(section, PROSE_BYTES, &|_| true);
    Part::new(&shown.section, &|_| true).to_string()
}

/// The recordings of these battles as the page embeds them, which is as `script` elements that hold only data. A
/// battle that is too large for a page of its own is missing.
///
/// # Errors
/// If a battle cannot be started, or its game refuses a step.
pub fn battles_html(highlights: &[Highlight]) -> Result<String, Diagnostic> {
    Ok(fit::record(highlights, PAGE_BYTES)?.iter().map(ToString::to_string).collect())
}
