//! A few duels of one pair, played again on the reference engine to see why they end as they do.
//!
//! They are played when a report is made, and only for the pairs that it explains, so no study has to keep them.

use std::sync::Arc;

use sandtable_core::random::Stream;

use super::lineup;
use super::slowdown::slowdown;
use crate::engine::conduct::{Conduct, Count, Observer};
use crate::engine::stalemate::Stalemate;
use crate::engine::{Battle, Placement};
use crate::geometry::Tile;
use crate::rules::Rules;

/// The size of each of the two samples, for duels of the usual length.
const DUELS: u64 = 64;
const DUELS_MIN: u64 = 8;
/// No further duel of a pair starts once this many frames are played, since nothing can interrupt a report.
const FRAMES_MAX: u64 = 20_000;

/// Each array of two has the first kind of the pair and then the second.
#[derive(Default)]
pub(super) struct CloseLook {
    /// How many duels each of the two samples has.
    pub duels: u64,
    /// Over duels that start within the longer vision of the two, since from most other placements they never meet.
    pub conduct: [Conduct; 2],
    /// For each of the two, the conduct of both over those of these duels that it lost.
    pub defeats: [[Conduct; 2]; 2],
    /// For each of [`Stalemate::ALL`], its count in duels from anywhere on the board.
    pub stalemates: [u64; 3],
}

impl CloseLook {
    /// The second sample is played only if the pair `has_stalemates`.
    pub(super) fn new(rules: &Rules, pair: [usize; 2], seed: u64, has_stalemates: bool) -> Self {
        let rules = Arc::new(rules.only(&pair));
        let duels = (DUELS / slowdown(&rules, rules.kinds.iter())).max(DUELS_MIN);
        // Where every placement is played, no figure of the duels depends on the seed.
        let seed = if lineup::all_placements(rules.board).is_some() { 0 } else { seed };
        let (mut look, mut stream) = (Self::default(), Stream::new(seed, "close look"));
        let (mut battle, mut observer) = (Battle::new(rules.clone()), Observer::new(&rules));
        let vision = rules.kinds.iter().map(|kind| kind.stats.vision).fold(1, u32::max);
        let mut frames = 0;
        while look.duels < duels && frames < FRAMES_MAX {
            battle.restart(placement(&rules, vision, &mut stream));
            observer.start(&battle);
            while battle.end().is_none() {
                observer.step(&mut battle, &mut |_| {});
            }
            look.add(observer.conduct());
            look.duels += 1;
            frames += battle.frame();
            if has_stalemates {
                battle.restart(placement(&rules, rules.board.span(), &mut stream));
                battle.play(None, &mut |_| {});
                frames += battle.frame();
                Stalemate::of(&battle).into_iter().for_each(|why| look.stalemates[why as usize] += 1);
            }
        }
        look
    }

    fn add(&mut self, units: &[Conduct]) {
        let loser = (0..2).find(|&side| units[side][Count::Deaths] > units[1 - side][Count::Deaths]);
        for (side, unit) in units.iter().enumerate() {
            unit.add_to(&mut self.conduct[side].0);
            loser.into_iter().for_each(|loser| unit.add_to(&mut self.defeats[loser][side].0));
        }
    }
}

/// One unit anywhere, and the other within `reach` of it.
fn placement(rules: &Rules, reach: u32, stream: &mut Stream) -> [Placement; 2] {
    let mut tile_within = |centre: Tile, reach: u32| {
        let [first, last] = rules.board.square(centre, reach);
        let mut between = |low: i32, high: i32| low + stream.below((high - low + 1) as u64) as i32;
        Tile::new(between(first.x, last.x), between(first.y, last.y))
    };
    let first = tile_within(Tile::default(), rules.board.span());
    [Placement::new(0, first), Placement::new(1, tile_within(first, reach))]
}
