//! Internal to sandtable, with no stable API: the terminal player.
//!
//! A [`Player`] knows no game, clock or file. It is given keys and elapsed time, draws to any buffer, and saves
//! through a [`Store`]. [`run`] connects one to the real terminal.

mod controls;
mod keys;
mod player;
mod prompt;
mod terminal;
mod timeline;
mod view;

pub use player::{Mode, Player};
pub use prompt::{Saving, Store};
pub use terminal::{Exit, run};
pub use view::Theme;
