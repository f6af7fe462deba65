//! Internal to sandtable, with no stable API: results and replays as text, CSV and one offline page.
//!
//! It draws core's `Report` and `Picture`, and knows no game.

mod axis;
mod csv;
mod highlight;
mod page;
mod recording;
mod text;

pub use self::csv::csv;
pub use highlight::{Highlight, linked_studies};
pub use page::{Footer, Page, battle_page, page};
pub use text::{Terminal, text};
