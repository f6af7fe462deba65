//! Drives the player on a test backend, with a small game of its own.

mod contest;
mod drawing;
mod driver;
mod menu;
mod playing;
mod race;
#[cfg(unix)]
mod terminal;
mod watching;
