//! Chooses each unit's target. A candidate's *rating* is one number, and the lowest is the best.

use fearless_simd::prelude::*;

use super::battle::Battle;
use super::block::{Block, Place, Search, lanes, stance, trait_bit};
use super::rules::{Area, CrowdKind, CrowdRules, Zone};
use crate::{Kind, Targeting};

/// The greatest vision for which a kind gets [`Ratings`].
const TABLE_REACH: i16 = 15;
const TABLE_SIDE: usize = 32;

// The fields of a rating from a table, from the least weighty. Below them is the offset itself, a byte for each axis.
const CLOCKWISE_SHIFT: u32 = 16;
const HP_SHIFT: u32 = 26;
const DISTANCE_SHIFT: u32 = 42;
const SECOND_LAYER_SHIFT: u32 = 48;
const OUT_OF_ZONE: u64 = 1 << 49;

/// For each offset in sight, all of a rating but the candidate's own HP and layer.
#[derive(Clone, Debug)]
pub(super) struct Ratings {
    by_offset: Box<[u64; TABLE_SIDE * TABLE_SIDE]>,
    /// The [`trait_bit`] of the layer that it picks last, or 0.
    second_layer: i16,
}

impl Ratings {
    pub(super) fn new(kind: &Kind, vision: i16, zone: &Zone) -> Option<Self> {
        let mut offsets = Vec::from_iter(
            (vision <= TABLE_REACH)
                .then_some(-vision..=vision)?
                .flat_map(|dy| (-vision..=vision).map(move |dx| [dx, dy])),
        );
        offsets.sort_by_key(|&offset| clockwise(offset));
        let mut by_offset = Box::new([0; TABLE_SIDE * TABLE_SIDE]);
        // The HP is xor-ed in, so ones in its place turn its order round.
        let hp = if kind.targeting == Targeting::Strongest { u64::from(u16::MAX) << HP_SHIFT } else { 0 };
        for (rank, [dx, dy]) in offsets.into_iter().enumerate() {
            let far = if zone.contains([dx, dy]) { 0 } else { OUT_OF_ZONE | manhattan([dx, dy]) << DISTANCE_SHIFT };
            let offset = u16::from_le_bytes([dx as u8, dy as u8]);
            by_offset[table_index([dx, dy])] = far | hp | (rank as u64) << CLOCKWISE_SHIFT | u64::from(offset);
        }
        Some(Self { by_offset, second_layer: if kind.prefers_air { trait_bit::GROUND } else { 0 } })
    }
}

#[inline(always)]
fn table_index([dx, dy]: [i16; 2]) -> usize {
    (dy * TABLE_SIDE as i16 + dx) as usize % (TABLE_SIDE * TABLE_SIDE)
}

#[inline(always)]
fn manhattan([dx, dy]: [i16; 2]) -> u64 {
    (dx.abs() + dy.abs()) as u64
}

/// A number of 36 bits that grows clockwise from north, and at one angle with the distance. The own tile has 0.
#[inline(always)]
fn clockwise([dx, dy]: [i16; 2]) -> u64 {
    // This runs from -1 in the north to 1 in the south. Two such fractions of a board differ by over 2^-22, and a
    // division is exact to the last bit on every machine, so equal ones stay equal and others stay apart.
    let southness = f64::from(dy) / f64::from((dx.abs() + dy.abs()).max(1));
    let angle = if dx >= 0 { 1.0 + southness } else { 3.0 - southness };
    let distance = dx.abs().max(dy.abs()) as u64;
    if distance == 0 { 0 } else { u64::from((angle * f64::from(1 << 23)) as u32) << 10 | distance }
}

/// What a unit has made of those in sight.
#[derive(Clone, Copy)]
struct Choice {
    seen: u32,
    stance: i16,
    goal: [i16; 2],
}

/// One unit that looks around.
struct Watcher<'a, S: Simd> {
    kind: &'a CrowdKind,
    at: [i16; 2],
    search: Search<S>,
    blocks: &'a [Block],
    /// The index of the first of `blocks`.
    first: usize,
}

/// Sets each unit's stance and goal, and marks those that detect enough units.
#[inline(always)]
pub(super) fn look<S: Simd>(simd: S, battle: &mut Battle, rules: &CrowdRules, area: Area) {
    for index in 0..battle.blocks.len() {
        for lane in lanes(battle.blocks[index].watchers) {
            let block = &battle.blocks[index];
            let (kind, at) = (&rules.kinds[usize::from(block.kind[lane])], block.tile(lane));
            let near = battle.near(rules, at, kind.vision);
            let search =
                Search::new(simd, Place { block: index, lane }, at, kind.vision, kind.sees, block.allies(lane));
            let watcher = Watcher { kind, at, search, first: near.start, blocks: &battle.blocks[near] };
            let mut choice = match &kind.ratings {
                Some(ratings) => watcher.pick_by_table(ratings),
                None => watcher.pick(rules),
            };
            if block.hp[lane] < kind.stats.steady_hp
                && let Some(goal) = watcher.escape(rules, area)
            {
                choice = Choice { stance: stance::FLEES, goal, ..choice };
            }
            let block = &mut battle.blocks[index];
            let detonates = choice.seen >= block.detect[lane];
            block.exploding |= u16::from(detonates) << lane;
            block.stance[lane] = if detonates { stance::DETONATES } else { choice.stance };
            [block.goal[0][lane], block.goal[1][lane]] = choice.goal;
        }
    }
}

impl<S: Simd> Watcher<'_, S> {
    /// As [`Self::pick`], for a kind with plain tactics.
    #[inline(always)]
    fn pick_by_table(&self, ratings: &Ratings) -> Choice {
        let (mut best, mut seen) = (u64::MAX, 0);
        for (index, block) in self.blocks.iter().enumerate() {
            let found = self.search.finds(self.first + index, block);
            seen += found.count_ones();
            for lane in lanes(found) {
                let layer = (block.traits[lane] & ratings.second_layer) as u64;
                let own = layer << SECOND_LAYER_SHIFT | u64::from(block.hp[lane]) << HP_SHIFT;
                best = best.min(ratings.by_offset[table_index(block.offset(lane, self.at))] ^ own);
            }
        }
        let stance = i16::from(seen > 0) * stance::SEES + i16::from(best < OUT_OF_ZONE) * stance::IN_ZONE;
        Choice { seen, stance, goal: [(best as i8).into(), ((best >> 8) as i8).into()] }
    }

    #[inline(always)]
    fn pick(&self, rules: &CrowdRules) -> Choice {
        let (stats, mut seen) = (&self.kind.stats, 0);
        let mut best: Option<(u128, [i16; 2], &Block, usize)> = None;
        for (index, block) in self.blocks.iter().enumerate() {
            for lane in lanes(self.search.finds(self.first + index, block)) {
                seen += 1;
                let (tile, other) = (block.tile(lane), &rules.kinds[usize::from(block.kind[lane])]);
                let lead = |axis: usize| match stats.leads {
                    true => (tile[axis] + block.last_move[axis][lane]).clamp(0, rules.last[axis]) - tile[axis],
                    false => 0,
                };
                let lead = [lead(0), lead(1)];
                let offset = [tile[0] + lead[0] - self.at[0], tile[1] + lead[1] - self.at[1]];
                let (threat, hp) = match stats.targeting {
                    Targeting::Weakest => (0, block.hp[lane]),
                    Targeting::Strongest => (0, !block.hp[lane]),
                    Targeting::Threat => (!other.threat_to(self.kind), block.hp[lane]),
                    Targeting::Harmless => (other.threat_to(self.kind), block.hp[lane]),
                };
                let far = if self.kind.zone.contains(offset) { 0 } else { 1 << 12 | manhattan(offset) };
                let class = far | u64::from(stats.prefers_air && !other.stats.flies) << 11;
                // Of the units that are expected on one tile, an ambusher minds the kind, and then where each is now.
                let identity = u64::from(block.kind[lane]) << 4 | ((1 - lead[1]) << 2 | (1 - lead[0])) as u64;
                let rating = u128::from(class << 32 | u64::from(threat)) << 64
                    | u128::from(u64::from(hp) << 48 | clockwise(offset) << 12 | identity);
                if best.is_none_or(|(least, ..)| rating < least) {
                    best = Some((rating, offset, block, lane));
                }
            }
        }
        let Some((_, goal, block, lane)) = best else { return Choice { seen, stance: 0, goal: [0; 2] } };
        let ambushes =
            stats.ambushes && self.expects(&rules.kinds[usize::from(block.kind[lane])], block.offset(lane, self.at));
        let stance = stance::SEES
            | (i16::from(self.kind.zone.contains(goal)) * stance::IN_ZONE)
            | (i16::from(ambushes) * stance::AMBUSHES);
        Choice { seen, stance, goal }
    }

    /// Whether an enemy of that kind, at that offset, will come by itself. Of two ambushers, the western one does.
    #[inline(always)]
    fn expects(&self, enemy: &CrowdKind, [dx, dy]: [i16; 2]) -> bool {
        let is_seen = enemy.sees & self.kind.traits != 0 && dx.abs().max(dy.abs()) <= enemy.vision;
        is_seen && enemy.stats.chases && (!enemy.stats.ambushes || (dx, -dy) < (0, 0))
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
