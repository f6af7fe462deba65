//! The cost of a frame of 100,000 units against one of 10,000, at one unit to 10.5 tiles.
//!
//!     cargo bench -p sandtable-arena --bench large_battle

use std::time::{Duration, Instant};

use sandtable_arena::Scenario;
use sandtable_arena::engine::{Battle, Placement, Search};
use sandtable_arena::geometry::Tile;
use sandtable_core::random::Stream;
use serde_json::json;

const FRAMES: usize = 10;

fn crowd(units: usize, side: u64, search: Search) -> Battle {
    let arena =
        Scenario::load(&json!({"rules": {"width": side, "height": side}})).expect("the board is within the limit");
    let (mut battle, mut stream) = (arena.battle().searching(search), Stream::new(0, "large battle"));
    // The destroyer, which comes last, would leave nobody to measure.
    let kinds = arena.rules.kinds.len() - 1;
    let mut unit =
        || Placement::new(stream.index(kinds), Tile::new(stream.below(side) as i32, stream.below(side) as i32));
    battle.restart((0..units).map(|_| unit()));
    battle
}

/// The mean over the first frames of each one's quickest run, which leaves out what other programs took.
fn frame_time(start: &Battle, frames: usize, runs: usize) -> Duration {
    let mut quickest = vec![Duration::MAX; frames];
    for _ in 0..runs {
        let mut battle = start.clone();
        for time in &mut quickest {
            let begun = Instant::now();
            battle.step_unchecked(&[], &mut |_| {});
            *time = begun.elapsed().min(*time);
        }
    }
    quickest.iter().sum::<Duration>() / frames as u32
}

fn main() {
    let small = frame_time(&crowd(10_000, 324, Search::Auto), FRAMES, 20);
    let large = frame_time(&crowd(100_000, 1024, Search::Auto), FRAMES, 20);
    let scanned = frame_time(&crowd(10_000, 324, Search::Scan), 1, 3);
    println!("10,000 units: {small:.2?} a frame ({scanned:.2?} with no index)");
    println!("100,000 units: {large:.2?} a frame, {:.1} times as long", large.div_duration_f64(small));
}
