//! Internal to sandtable, with no stable API: results and replays as text, CSV and one offline page.
//!
//! It draws core's `Report` and `Picture`, and knows no game. Another page can show the same sections and the same
//! viewer: see [`SHARED_SCRIPT`].

mod axis;
mod csv;
mod highlight;
mod page;
mod recording;
mod text;

pub use self::csv::csv;
pub use highlight::{Highlight, linked_studies};
pub use page::{
    Footer, Page, SHARED_SCRIPT, SHARED_STYLE, VIEWER_HTML, battle_page, battles_html, page, prose_html, section_html,
};
pub use text::{Terminal, text, text_within};
