//! Drives the player on a test backend, with a small game of its own.

mod drawing;
mod driver;
mod playing;
mod race;
mod watching;
