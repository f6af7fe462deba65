//! Internal to sandtable, with no stable API: the terminal player.
//!
//! A [`Player`] knows no game, clock or file. It is given keys and elapsed time, draws to any buffer, and saves
//! through a [`Store`]. [`run`] connects one to the real terminal, and [`choose`] does that for a [`Menu`].

mod controls;
mod keys;
mod menu;
mod mouse;
mod player;
mod prompt;
mod sitting;
mod terminal;
mod timeline;
mod view;

pub use menu::{Answer, Entry, Menu};
pub use player::{Mode, Player};
pub use prompt::{Saving, Store};
pub use terminal::{Exit, choose, run};
pub use view::Theme;
