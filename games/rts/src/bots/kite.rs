//! The arithmetic of firing and backing off.

use crate::geometry::{ONE, Point};

const FLEE_PIXELS: i32 = 64;
/// The latencies, in frames, that Brood War's settings give.
const LATENCIES: [u32; 7] = [2, 5, 7, 9, 14, 19, 24];

/// The cooldown at which it is time to turn and attack. `speed` is in 256ths.
pub fn wait(distance: i32, range: i32, speed: i32, latency: u32) -> u32 {
    ((distance - range).max(0) * ONE / speed.max(1)) as u32 + 2 * latency
}

/// The number that the original bot uses as the latency, which is really its rank among Brood War's latencies.
pub fn latency_rank(latency: u32) -> u32 {
    LATENCIES.iter().rposition(|&frames| frames <= latency).unwrap_or(0) as u32
}

/// Where the original bot flees, given the offset from the target's centre to our own.
pub fn flee_vector(offset: Point) -> Point {
    offset.with_length(FLEE_PIXELS)
}
