//! The values of arguments, as people type them. Each error says what to write instead.

use std::time::Duration;

pub use sandtable_formats::assignment::whole_number;
use sandtable_lab::Threads;

use crate::Engine;
use crate::lab::battles::{PRECISION_ADVICE, PRECISIONS};

pub const ENGINES: [(&str, Engine); 3] =
    [("auto", Engine::Auto), ("fast", Engine::Fast), ("reference", Engine::Reference)];

/// A whole number, 1 or more.
pub fn count<N: TryFrom<u64>>(text: &str) -> Result<N, String> {
    match whole_number(text) {
        Ok(number @ 1..) => N::try_from(number).map_err(|_| "it is too large".to_owned()),
        _ => Err("write a whole number, 1 or more".to_owned()),
    }
}

pub fn threads(text: &str) -> Result<usize, String> {
    let most = Threads::MOST;
    count(text).ok().filter(|&count| count <= most).ok_or_else(|| format!("write a whole number from 1 to {most}"))
}

/// The width of an interval, as a share or a percentage.
pub fn precision(text: &str) -> Result<f64, String> {
    sandtable_lab::number(text).filter(|width| PRECISIONS.contains(width)).ok_or_else(|| PRECISION_ADVICE.to_owned())
}

/// A time in seconds, which may end in `s`.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').trim().parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| "write a number of seconds above 0, such as 30".to_owned())
}

/// A wall of the artillery game: `X,TOP`.
pub fn wall(text: &str) -> Result<[f64; 2], String> {
    let numbers = text.split_once(',').and_then(|(x, top)| Some([x.trim().parse().ok()?, top.trim().parse().ok()?]));
    numbers.ok_or_else(|| "write two numbers, X,TOP, such as 150,80".to_owned())
}

/// One of some named choices, in any letter case.
pub fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    let names = || Vec::from_iter(choices.iter().map(|(name, _)| *name)).join(", ");
    found.map(|&(_, choice)| choice).ok_or_else(|| format!("write one of: {}", names()))
}
