//! Chooses each unit's target, from a table of `ratings` if its sight is short enough for one.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{Block, LANES, lanes, load, stance};
use super::ratings::{self, ROW_SHIFT, Rating};
use super::rules::CrowdRules;
use super::strips::Strips;

/// Sets the stance and the goal of each unit that sees another, a block of such *watchers* at a time.
///
/// ```text
/// for (watcher, other) in ordered_pairs.filter(watcher.sees(other)) {
///     let tile = if watcher.leads { other.at + other.lead } else { other.at };
///     watcher.best = min(watcher.best, watcher.rating(tile - watcher.at, other));
/// }
/// ```
#[simd]
pub(super) fn look<S: Simd>(simd: S, blocks: &mut [Block], strips: &Strips, rules: &CrowdRules) {
    for index in 0..blocks.len() {
        let own = &blocks[index];
        if own.actors == 0 {
            continue;
        }
        let (x, y, team) = (load(simd, &own.at[0]), load(simd, &own.at[1]), load(simd, &own.team));
        let (vision, sees, leads) = (load(simd, &own.vision), load(simd, &own.sees), load(simd, &own.leads));
        let (mut best, mut seen, mut any_seen) = ([u64::MAX; LANES], [0; LANES], 0);
        let near = strips.near_block(simd, own, rules.tabled_vision, blocks.len());
        for (other_index, others) in near.clone().zip(&blocks[near]) {
            let own_bit = u16::from(other_index == index);
            for other in lanes(others.visible) {
                let (dx, dy) =
                    (i16x16::splat(simd, others.at[0][other]) - x, i16x16::splat(simd, others.at[1][other]) - y);
                let is_blind = dx.abs().max(dy.abs()).simd_gt(vision)
                    | (sees & others.traits[other]).simd_eq(0)
                    | team.simd_eq(others.allies[other]);
                let watchers = !(is_blind.to_bitmask() as u16 | own_bit << other) & own.living;
                if watchers == 0 {
                    continue;
                }
                let mut places = (dy << ROW_SHIFT) + dx;
                let mut standing =
                    ratings::standing(rules.standings[usize::from(others.kind[other])], others.hp[other]);
                if rules.keeps_moves {
                    let lead = [others.lead[0][other], others.lead[1][other]];
                    places += leads & ((lead[1] << ROW_SHIFT) + lead[0]);
                    standing |= ratings::lead_order(lead);
                }
                let places = *places;
                any_seen |= watchers;
                for lane in lanes(watchers) {
                    best[lane] = best[lane].min(rules.ratings[usize::from(own.kind[lane])].of(places[lane], standing));
                    seen[lane] += 1;
                }
            }
        }
        let own = &mut blocks[index];
        for lane in lanes(any_seen) {
            let pick = Rating(best[lane]);
            let goal = rules.offsets[pick.rank()];
            let mut stance = stance::SEES | (i16::from(pick.is_in_zone()) * stance::IN_ZONE);
            if rules.has_ambushes {
                let kind = &rules.kinds[usize::from(own.kind[lane])];
                let lead = if kind.stats.leads { pick.lead() } else { [0; 2] };
                stance |= kind.ambush(&rules.kinds[pick.kind()], [goal[0] - lead[0], goal[1] - lead[1]]);
            }
            own.resolve(lane, seen[lane], stance, goal);
        }
    }
}
