//! Chooses each unit's target, from a table of `ratings` if its sight is short enough for one.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{Block, LANES, ROWS_IN_A_WORD, lanes, load, pairs, stance};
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
    // For each candidate of one block that is seen at all: by whom, where in their tables, and its standing.
    let (mut watchers, mut places, mut standings) = ([0; LANES], [[0; LANES]; LANES], [0; LANES]);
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
            // The pairs are gathered first and rated after, since a short loop for each candidate is hard to predict.
            let (own_bit, mut found) = (u16::from(other_index == index), 0);
            for other in lanes(others.visible) {
                let dx = i16x16::splat(simd, others.at[0][other]) - x;
                let dy = i16x16::splat(simd, others.at[1][other]) - y;
                let is_blind = dx.abs().max(dy.abs()).simd_gt(vision)
                    | (sees & others.traits[other]).simd_eq(0)
                    | team.simd_eq(others.allies[other]);
                let seen_by = !(is_blind.to_bitmask() as u16 | own_bit << other) & own.living;
                let mut place = (dy << ROW_SHIFT) + dx;
                let mut standing =
                    ratings::standing(rules.standings[usize::from(others.kind[other])], others.hp[other]);
                if rules.keeps_moves {
                    let lead = [others.lead[0][other], others.lead[1][other]];
                    place += leads & ((lead[1] << ROW_SHIFT) + lead[0]);
                    standing |= ratings::lead_order(lead);
                }
                let slot = found % LANES;
                (watchers[slot], places[slot], standings[slot]) = (seen_by, *place, standing);
                found += usize::from(seen_by != 0);
                any_seen |= seen_by;
            }
            for first in (0..found).step_by(ROWS_IN_A_WORD) {
                let row = |row: usize| if first + row < found { watchers[(first + row) % LANES] } else { 0 };
                for (row, lane) in pairs(std::array::from_fn(row)) {
                    let (slot, table) = ((first + row) % LANES, &rules.ratings[usize::from(own.kind[lane])]);
                    best[lane] = best[lane].min(table.of(places[slot][lane], standings[slot]));
                    seen[lane] += 1;
                }
            }
        }
        let own = &mut blocks[index];
        for lane in lanes(any_seen) {
            let pick = Rating(best[lane]);
            let mut goal = rules.offsets[pick.rank()];
            let mut stance = stance::SEES | (i16::from(pick.is_in_zone()) * stance::IN_ZONE);
            if rules.has_ambushes && !pick.is_in_zone() {
                let kind = &rules.kinds[usize::from(own.kind[lane])];
                let lead = if kind.stats.leads { pick.lead() } else { [0; 2] };
                let ambush = kind.ambush(&rules.kinds[pick.kind()], [goal[0] - lead[0], goal[1] - lead[1]]);
                (stance, goal) = ambush.unwrap_or((stance, goal));
            }
            own.resolve(lane, seen[lane], stance, goal);
        }
    }
}
