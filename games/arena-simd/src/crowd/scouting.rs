//! The rarer ways to look around, one unit at a time: with a sight too long for a table, and for a way to flee.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::block::{Block, Place, Search, lanes, stance};
use super::ratings::{clockwise, lead_order, manhattan};
use super::rules::{Area, CrowdKind, CrowdRules};
use super::strips::Strips;
use crate::Targeting;

/// Does for the far-sighted what `sight` does for the others, and then lets the wounded flee.
#[simd]
pub(super) fn scout<S: Simd>(simd: S, blocks: &mut [Block], strips: &Strips, rules: &CrowdRules, area: Area) {
    for index in 0..blocks.len() {
        for lane in lanes(blocks[index].scouts) {
            let (block, kind) = (&blocks[index], &rules.kinds[usize::from(blocks[index].kind[lane])]);
            let is_wounded = block.hp[lane] < kind.stats.steady_hp;
            if !is_wounded && !kind.is_far_sighted {
                continue;
            }
            let at = block.tile(lane);
            let near = strips.near(at, kind.vision, blocks.len());
            let search =
                Search::new(simd, Place { block: index, lane }, at, kind.vision, kind.sees, block.allies[lane]);
            let scout = Scout { kind, at, search, first: near.start, blocks: &blocks[near] };
            let pick = if kind.is_far_sighted { scout.pick(rules) } else { None };
            let escape = if is_wounded { scout.escape(rules, area) } else { None };
            let block = &mut blocks[index];
            if let Some((seen, stance, goal)) = pick {
                block.resolve(lane, seen, stance, goal);
            }
            if let Some(step) = escape.filter(|_| block.stance[lane] != stance::DETONATES) {
                block.resolve(lane, 0, stance::FLEES, step);
            }
        }
    }
}

/// One unit that looks around.
struct Scout<'a, S: Simd> {
    kind: &'a CrowdKind,
    at: [i16; 2],
    search: Search<S>,
    blocks: &'a [Block],
    /// The index of the first of `blocks`.
    first: usize,
}

impl<S: Simd> Scout<'_, S> {
    /// If it sees any units: how many, its stance and its goal. It rates them in the order that a table does.
    #[inline(always)]
    fn pick(&self, rules: &CrowdRules) -> Option<(u32, i16, [i16; 2])> {
        let (stats, mut seen) = (&self.kind.stats, 0);
        let mut best: Option<(u128, [i16; 2], &Block, usize)> = None;
        for (index, block) in self.blocks.iter().enumerate() {
            for lane in lanes(self.search.finds(self.first + index, block)) {
                seen += 1;
                let ([dx, dy], other) = (block.offset(lane, self.at), &rules.kinds[usize::from(block.kind[lane])]);
                let lead = if stats.leads { [block.lead[0][lane], block.lead[1][lane]] } else { [0; 2] };
                let offset = [dx + lead[0], dy + lead[1]];
                let (threat, hp) = match stats.targeting {
                    Targeting::Weakest => (0, block.hp[lane]),
                    Targeting::Strongest => (0, !block.hp[lane]),
                    Targeting::Threat => (!other.threat_to(self.kind), block.hp[lane]),
                    Targeting::Harmless => (other.threat_to(self.kind), block.hp[lane]),
                };
                let (is_far, is_second) = (!self.kind.zone.contains(offset), stats.prefers_air && !other.stats.flies);
                let class = (u64::from(is_far) << 1 | u64::from(is_second)) << 32 | u64::from(threat);
                let distance = if is_far { manhattan(offset) } else { 0 };
                let identity = u64::from(block.kind[lane]) << 4 | lead_order(lead);
                let rating = u128::from(class << 12 | distance) << 64
                    | u128::from(u64::from(hp) << 48 | clockwise(offset) << 12 | identity);
                if best.is_none_or(|(least, ..)| rating < least) {
                    best = Some((rating, offset, block, lane));
                }
            }
        }
        let (_, goal, block, lane) = best?;
        if self.kind.zone.contains(goal) {
            return Some((seen, stance::SEES | stance::IN_ZONE, goal));
        }
        let ambush = self.kind.ambush(&rules.kinds[usize::from(block.kind[lane])], block.offset(lane, self.at));
        let (stance, goal) = ambush.unwrap_or((stance::SEES, goal));
        Some((seen, stance, goal))
    }

    /// The step away from the nearest unit that can hurt it, unless it is cornered.
    #[inline(always)]
    fn escape(&self, rules: &CrowdRules, area: Area) -> Option<[i16; 2]> {
        let mut nearest = (u64::MAX, [0; 2]);
        for (index, block) in self.blocks.iter().enumerate() {
            for lane in lanes(self.search.finds(self.first + index, block)) {
                let offset = block.offset(lane, self.at);
                if rules.kinds[usize::from(block.kind[lane])].threat_to(self.kind) > 0 {
                    nearest = nearest.min((manhattan(offset) << 36 | clockwise(offset), offset));
                }
            }
        }
        let away = |axis: usize| match -nearest.1[axis].signum() {
            -1 if self.at[axis] > area.first[axis] => -1,
            1 if self.at[axis] < area.last[axis] => 1,
            _ => 0,
        };
        Some(if away(1) != 0 { [0, away(1)] } else { [away(0), 0] }).filter(|&step| step != [0; 2])
    }
}
