//! How many seeds to put in a request. A battle may take a microsecond or a minute, and differ as much between two
//! settings, so each setting starts small and grows by what its last request took.

use std::time::Duration;

/// A request of this length wastes little on the pipe, and keeps the progress bar moving.
const USUAL_REQUEST: Duration = Duration::from_millis(50);
/// It keeps a request near 11 kB, which suits a simulator that reads into a buffer of a fixed size.
const MOST_SEEDS: u64 = 1000;
const MOST_GROWTH: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pace {
    /// The seeds in a setting's first request.
    pub first: u64,
    /// How long a request should take.
    aim: Duration,
}

impl Pace {
    /// `timings` are the sizes and times of some requests, the smallest first.
    pub(crate) fn new(timings: &[(u64, Duration)], timeout: Option<Duration>) -> Self {
        let longest = timeout.map_or(Duration::MAX, |timeout| timeout / 10);
        let usual = Self { first: 1, aim: USUAL_REQUEST.min(longest) };
        let quickest = timings.iter().map(|&(_, time)| time).min().unwrap_or_default();
        match timings.last() {
            // More seeds hardly took longer, so the time goes on the request itself, as when it loads a level.
            Some(&(seeds @ 4.., time)) if time < 2 * quickest && 4 * quickest > USUAL_REQUEST && time < longest => {
                Self { first: seeds, aim: (4 * quickest).min(longest) }
            }
            _ => usual,
        }
    }

    /// The size of the request that follows one of so many seeds, which took so long.
    pub(crate) fn next(self, seeds: u64, took: Duration) -> u64 {
        let fitting = u128::from(seeds) * self.aim.as_nanos() / took.as_nanos().max(1);
        fitting.clamp(1, u128::from((seeds * MOST_GROWTH).min(MOST_SEEDS))) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sizes of a setting's first requests, if a request and a battle take so many microseconds.
    fn sizes(request: u64, battle: u64, timeout: u64) -> Vec<u64> {
        let time = |seeds: u64| Duration::from_micros(request + seeds * battle);
        let pace = Pace::new(&[1, 4].map(|seeds| (seeds, time(seeds))), Some(Duration::from_secs(timeout)));
        std::iter::successors(Some(pace.first), |&seeds| Some(pace.next(seeds, time(seeds)))).take(5).collect()
    }

    #[test]
    fn requests_grow_for_quick_battles_and_stay_single_for_slow_ones() {
        assert_eq!(sizes(30, 1, 300), [1, 16, 256, 1000, 1000]);
        assert_eq!(sizes(0, 5000, 300), [1, 10, 10, 10, 10]);
        assert_eq!(sizes(0, 60_000_000, 300), [1; 5]);
    }

    #[test]
    fn a_costly_request_is_made_to_pay_but_never_to_time_out() {
        assert_eq!(sizes(1_000_000, 1, 300), [4, 15, 59, 235, 939]);
        assert_eq!(sizes(1_000_000, 1, 2), [1; 5]);
    }
}
