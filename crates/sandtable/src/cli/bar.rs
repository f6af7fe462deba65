//! The progress bar.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

/// A bar on stderr.
pub(super) fn bar(label: &str) -> ProgressBar {
    let time = |state: &ProgressState, text: &mut dyn Write| {
        _ = text.write_str(&time(state.pos(), state.len().unwrap_or(0), state.eta(), state.elapsed()));
    };
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {time}");
    ProgressBar::new(1)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()).with_key("time", time))
        .with_message(label.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// The time left, or the time so far if there is no forecast. There is none before the first piece of work is done, and
/// none worth giving near the end of what is planned, since a search may plan more.
fn time(done: u64, total: u64, forecast: Duration, elapsed: Duration) -> String {
    if (1..total).contains(&done) && forecast >= Duration::from_secs(1) {
        format!("{:#} left", HumanDuration(forecast))
    } else {
        format!("{:#} so far", HumanDuration(elapsed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_given_only_if_it_is_known() {
        let shown = |done, forecast| time(done, 10, Duration::from_millis(forecast), Duration::from_secs(8));
        assert_eq!(shown(4, 12_000), "12s left");
        for (done, forecast) in [(0, 0), (0, 5000), (10, 0), (9, 300)] {
            assert_eq!(shown(done, forecast), "8s so far");
        }
    }
}
