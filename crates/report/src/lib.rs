//! Internal to sandtable, with no stable API: results and replays as text, CSV and one offline page.
//!
//! It draws core's `Report` and `Picture`, and knows no game.

mod axis;
mod clip;
mod film;
mod page;
mod sheet;
mod text;

pub use clip::{Clip, linked_studies};
pub use page::{Footer, Page, battle_page, page};
pub use sheet::csv;
pub use text::{Terminal, text};
