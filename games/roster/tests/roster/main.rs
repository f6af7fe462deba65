//! The roster game, tested through its files and its traits.

mod cases;
mod engines;
mod errors;
mod field;
mod formulas;
mod guess;
mod prices;
mod random;
mod studies;
mod support;
mod weapons;
