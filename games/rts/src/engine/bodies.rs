//! An index of the units' boxes, which answers for sixteen at a time.
//!
//! Units are kept in blocks of sixteen, sorted now and then by team and place, and each block has a box around it in
//! a second level of the same form. No answer depends on that order, so it is no part of a game's state.

use wide::i16x16;

use crate::engine::order::UnitId;
use crate::geometry::Rect;

const LANES: usize = 16;
/// Up to this many blocks, looking at each is quicker than asking the second level.
const FEW_BLOCKS: usize = 3;

/// What a body is. The low eight bits say which teams may attack it.
pub(crate) type Tags = u16;
pub(crate) const GROUND: Tags = 1 << 8;
pub(crate) const AIR: Tags = 1 << 9;
/// Ground units walk around it.
pub(crate) const SOLID: Tags = 1 << 10;
/// A mine wakes for it.
pub(crate) const BAIT: Tags = 1 << 11;

// The largest map's pixels fit a lane.
const _: () = assert!(sandtable_core::limits::BOARD_SIDE as i32 * crate::geometry::TILE - 1 <= i16::MAX as i32);

/// For each lane, a vector with all ones in it alone.
static ONLY_LANE: [i16x16; LANES] = {
    let mut masks = [i16x16::splat(0); LANES];
    let mut lane = 0;
    while lane < LANES {
        masks[lane].as_mut_array()[lane] = -1;
        lane += 1;
    }
    masks
};

#[derive(Clone)]
struct Boxes {
    left: i16x16,
    top: i16x16,
    right: i16x16,
    bottom: i16x16,
    tags: i16x16,
}

/// One box in every lane.
struct Probe([i16x16; 4]);

impl Probe {
    /// `body` is on the map.
    #[inline]
    fn new(body: Rect) -> Self {
        let splat = |edge: i32| i16x16::splat(edge as i16);
        Self([splat(body.left), splat(body.top), splat(body.right), splat(body.bottom)])
    }
}

impl Boxes {
    /// Each lane is inside out, so it overlaps nothing and widens no bounds.
    const EMPTY: Self = {
        let (high, low) = (i16x16::splat(i16::MAX), i16x16::splat(0));
        Self { left: high, top: high, right: low, bottom: low, tags: low }
    };

    #[inline]
    fn place(&mut self, lane: usize, body: Rect) {
        // Whole vectors are written, since a load of one stalls behind a narrower store.
        let (only, Probe([left, top, right, bottom])) = (ONLY_LANE[lane % LANES], Probe::new(body));
        for (edges, edge) in
            [(&mut self.left, left), (&mut self.top, top), (&mut self.right, right), (&mut self.bottom, bottom)]
        {
            *edges ^= (*edges ^ edge) & only;
        }
    }

    #[inline]
    fn body(&self, lane: usize) -> Rect {
        let edge = |edges: &i16x16| i32::from(edges.as_array()[lane]);
        Rect { left: edge(&self.left), top: edge(&self.top), right: edge(&self.right), bottom: edge(&self.bottom) }
    }

    /// All ones in the lanes that have none of these tags.
    #[inline]
    fn lacking(&self, tags: Tags) -> i16x16 {
        (self.tags & i16x16::splat(tags as i16)).simd_eq(i16x16::splat(0))
    }

    /// On each axis, one more than the empty pixels in between, and 0 or less where they overlap.
    #[inline]
    fn apart(&self, Probe([left, top, right, bottom]): &Probe) -> (i16x16, i16x16) {
        ((self.left - *right).max(*left - self.right), (self.top - *bottom).max(*top - self.bottom))
    }

    /// A bit for each lane that overlaps the probe and has one of the tags.
    #[inline]
    fn overlapping(&self, probe: &Probe, tags: Tags) -> u32 {
        let (x, y) = self.apart(probe);
        !(x.max(y).simd_gt(i16x16::splat(0)) | self.lacking(tags)).to_bitmask() & 0xffff
    }

    /// The larger and the smaller gap.
    #[inline]
    fn gaps(&self, probe: &Probe) -> (i16x16, i16x16) {
        let (x, y) = self.apart(probe);
        let one = i16x16::splat(1);
        (x.max(y).max(one) - one, x.min(y).max(one) - one)
    }

    /// [`Rect::distance`], but no more than one below [`i16::MAX`], which stands for "none".
    #[inline]
    fn distances(&self, probe: &Probe) -> i16x16 {
        let (long, short) = self.gaps(probe);
        let slant = short.mul_keep_high(i16x16::splat(3 << 13));
        let slanted = (long - (long >> 4_u32) - (long >> 6_u32)).saturating_add(slant + (slant >> 5_u32));
        let is_slanted = short.simd_gt(long >> 2_u32);
        ((slanted & is_slanted) | (long & !is_slanted)).min(i16x16::splat(i16::MAX - 1))
    }
}

#[inline]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// `values`, with [`i16::MAX`] in the lanes that are all ones in `mask`. No value is negative.
#[inline]
fn without(values: i16x16, mask: i16x16) -> i16x16 {
    values | (mask & i16x16::splat(i16::MAX))
}

#[derive(Clone)]
struct Block {
    boxes: Boxes,
    ids: [UnitId; LANES],
    used: usize,
    /// Every tag that a lane has had.
    tags: Tags,
}

/// Whom to look for: a body that has one of `layers`, that `team` may attack, and that is not too near.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quarry {
    pub(crate) team: u8,
    pub(crate) layers: Tags,
    pub(crate) min_range: i32,
}

#[derive(Clone)]
pub(crate) struct Bodies {
    map: Rect,
    blocks: Vec<Block>,
    /// A lane for each block: a box that holds its bodies until the next [`Bodies::refit`].
    bounds: Vec<Boxes>,
    /// The most pixels that a body moves between two refits.
    slack: i32,
    /// Each unit's block and lane, as one number.
    slots: Vec<u32>,
    sorting: Vec<(u64, UnitId, Rect, Tags)>,
}

impl Bodies {
    pub(crate) fn new(map: Rect, slack: i32) -> Self {
        Self { map, blocks: Vec::new(), bounds: Vec::new(), slack, slots: Vec::new(), sorting: Vec::new() }
    }

    #[inline]
    fn slot(&self, id: UnitId) -> (usize, usize) {
        let slot = self.slots[id.index()] as usize;
        (slot / LANES, slot % LANES)
    }

    pub(crate) fn insert(&mut self, id: UnitId, body: Rect, tags: Tags) {
        self.append(id, body, tags, false);
        self.fit(self.blocks.len() - 1);
        if self.blocks.len() == FEW_BLOCKS + 1 {
            // The second level has not been kept up until now.
            self.refit();
        }
    }

    fn append(&mut self, id: UnitId, body: Rect, tags: Tags, in_new_block: bool) {
        if in_new_block || self.blocks.last().is_none_or(|block| block.used == LANES) {
            self.blocks.push(Block { boxes: Boxes::EMPTY, ids: [id; LANES], used: 0, tags: 0 });
            self.bounds.resize(self.blocks.len().div_ceil(LANES), Boxes::EMPTY);
        }
        let index = self.blocks.len() - 1;
        let block = &mut self.blocks[index];
        self.slots.resize(self.slots.len().max(id.index() + 1), 0);
        self.slots[id.index()] = (index * LANES + block.used) as u32;
        block.ids[block.used] = id;
        block.used += 1;
        self.place(id, body);
        self.tag(id, tags);
    }

    #[inline]
    pub(crate) fn place(&mut self, id: UnitId, body: Rect) {
        let (block, lane) = self.slot(id);
        self.blocks[block].boxes.place(lane, body);
    }

    pub(crate) fn tag(&mut self, id: UnitId, tags: Tags) {
        let (index, lane) = self.slot(id);
        let block = &mut self.blocks[index];
        block.boxes.tags.as_mut_array()[lane] = tags as i16;
        block.tags |= tags;
        self.bounds[index / LANES].tags.as_mut_array()[index % LANES] = block.tags as i16;
    }

    pub(crate) fn remove(&mut self, id: UnitId) {
        self.tag(id, 0);
        self.place(id, Boxes::EMPTY.body(0));
    }

    fn fit(&mut self, index: usize) {
        let Boxes { left, top, right, bottom, .. } = self.blocks[index].boxes;
        let [left, top, right, bottom] =
            [left.reduce_min(), top.reduce_min(), right.reduce_max(), bottom.reduce_max()].map(i32::from);
        let around = Rect { left, top, right, bottom }.grown(self.slack).within(self.map);
        self.bounds[index / LANES].place(index % LANES, around);
    }

    /// To be called once a frame.
    #[inline]
    pub(crate) fn refit(&mut self) {
        if self.blocks.len() > FEW_BLOCKS {
            (0..self.blocks.len()).for_each(|index| self.fit(index));
        }
    }

    /// Whether sorting would gain anything.
    pub(crate) fn is_large(&self) -> bool {
        self.blocks.len() > FEW_BLOCKS
    }

    /// Puts near neighbours of one team into one block, and drops the dead.
    pub(crate) fn sort(&mut self, team_of: impl Fn(UnitId) -> u8) {
        let mut sorting = std::mem::take(&mut self.sorting);
        for block in self.blocks.drain(..) {
            for lane in lanes(!block.boxes.lacking(Tags::MAX).to_bitmask() & 0xffff) {
                let (id, body) = (block.ids[lane], block.boxes.body(lane));
                let key = u64::from(team_of(id)) << 32 | spread_bits(body.left) | spread_bits(body.top) << 1;
                sorting.push((key, id, body, block.boxes.tags.as_array()[lane] as Tags));
            }
        }
        self.bounds.clear();
        sorting.sort_unstable_by_key(|entry| entry.0);
        let mut last_team = None;
        for (key, id, body, tags) in sorting.drain(..) {
            self.append(id, body, tags, last_team.replace(key >> 32) != Some(key >> 32));
        }
        self.sorting = sorting;
        (0..self.blocks.len()).for_each(|index| self.fit(index));
    }

    /// Visits every body that overlaps `area` and has one of the tags, in no set order.
    #[inline]
    pub(crate) fn each_in(&self, area: Rect, tags: Tags, mut visit: impl FnMut(UnitId, Rect)) {
        let probe = Probe::new(area.within(self.map));
        let mut search = |block: &Block| {
            lanes(block.boxes.overlapping(&probe, tags))
                .for_each(|lane| visit(block.ids[lane], block.boxes.body(lane)));
        };
        if self.blocks.len() <= FEW_BLOCKS {
            return self.blocks.iter().for_each(search);
        }
        for (bounds, blocks) in self.bounds.iter().zip(self.blocks.chunks(LANES)) {
            lanes(bounds.overlapping(&probe, tags)).for_each(|lane| search(&blocks[lane]));
        }
    }

    pub(crate) fn any_in(&self, area: Rect, tags: Tags) -> bool {
        let mut found = false;
        self.each_in(area, tags, |_, _| found = true);
        found
    }

    /// The distance to the nearest quarry, and which it is. Ties go to the lowest id.
    #[inline]
    pub(crate) fn nearest(&self, from: Rect, quarry: Quarry) -> Option<(i32, UnitId)> {
        let probe = Probe::new(from);
        let foes: Tags = 1 << quarry.team;
        let mut best = (i16::MAX, UnitId(0));
        let search = |block: &Block, best: &mut (i16, UnitId)| {
            let distances = block.boxes.distances(&probe);
            let too_near = i16x16::splat(quarry.min_range as i16).simd_gt(distances);
            let distances =
                without(distances, block.boxes.lacking(foes) | block.boxes.lacking(quarry.layers) | too_near);
            let least = distances.reduce_min();
            if least <= best.0 && least < i16::MAX {
                for lane in lanes(distances.simd_eq(i16x16::splat(least)).to_bitmask()) {
                    *best = (least, block.ids[lane]).min(*best);
                }
            }
        };
        if self.blocks.len() <= FEW_BLOCKS {
            self.blocks.iter().filter(|block| block.tags & foes != 0).for_each(|block| search(block, &mut best));
        } else {
            for (bounds, blocks) in self.bounds.iter().zip(self.blocks.chunks(LANES)) {
                let floors = without(bounds.gaps(&probe).0, bounds.lacking(foes) | bounds.lacking(quarry.layers));
                let least = floors.reduce_min();
                if least > best.0 || least == i16::MAX {
                    continue;
                }
                let first = floors.simd_eq(i16x16::splat(least)).to_bitmask().trailing_zeros() as usize;
                search(&blocks[first], &mut best);
                let hopeless = floors.simd_gt(i16x16::splat(best.0.min(i16::MAX - 1))).to_bitmask();
                lanes(!(hopeless | 1 << first) & 0xffff).for_each(|lane| search(&blocks[lane], &mut best));
            }
        }
        (best.0 < i16::MAX).then_some((best.0.into(), best.1))
    }
}

/// Puts a zero between each two bits, for a Z-order curve.
fn spread_bits(coordinate: i32) -> u64 {
    let steps = [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
    steps.into_iter().fold(coordinate as u64, |bits, (shift, mask)| (bits | bits << shift) & mask)
}

#[cfg(test)]
mod tests {
    use sandtable_core::random::Stream;

    use super::*;
    use crate::geometry::Point;

    #[test]
    fn the_index_answers_as_a_plain_search_does() {
        for seed in 0..120 {
            let mut random = Stream::new(seed, "bodies");
            let (side, count) =
                ([200, 2000, 32_768][seed as usize % 3], 1 + random.index([20, 600][seed as usize % 2]));
            let map = Rect::sized(Point::ZERO, Point::new(side, side));
            let mut point =
                |low: i32, high: i32| Point::from([0; 2].map(|_| random.between(low.into(), high.into()) as i32));
            let tags = |index: usize| (0xff ^ 1 << (index % 3)) | [GROUND, AIR][index % 5 / 4];
            let mut plain: Vec<_> = (0..count)
                .map(|index| {
                    (UnitId(index as u32), Rect::sized(point(0, side), point(1, 60)).kept_in(map), tags(index))
                })
                .collect();
            let mut bodies = Bodies::new(map, 9);
            plain.iter().for_each(|&(id, body, tags)| bodies.insert(id, body, tags));
            for round in 0..24 {
                if round % 8 == 3 {
                    bodies.sort(|id| (id.0 % 3) as u8);
                }
                bodies.refit();
                for (id, body, _) in &mut plain {
                    *body = body.shifted(point(-9, 9)).kept_in(map);
                    bodies.place(*id, *body);
                }
                plain.pop().into_iter().for_each(|(id, ..)| bodies.remove(id));
                for index in (0..3).map(|born| count + 3 * usize::from(round) + born) {
                    let born = (UnitId(index as u32), Rect::from(point(0, side - 1)), tags(index));
                    bodies.insert(born.0, born.1, born.2);
                    plain.push(born);
                }
                let from = Rect::sized(point(0, side), point(1, 150)).kept_in(map);
                let quarry = Quarry {
                    team: round % 3,
                    layers: [GROUND, AIR][round as usize % 2],
                    min_range: [0, 64][round as usize / 16],
                };
                let in_layer = plain.iter().filter(|(.., tags)| tags & quarry.layers != 0);
                let foes = in_layer.clone().filter(|(.., tags)| tags & 1 << quarry.team != 0);
                let distances = foes.map(|&(id, body, _)| (from.distance(body).min(32_766), id));
                assert_eq!(
                    bodies.nearest(from, quarry),
                    distances.filter(|&(d, _)| d >= quarry.min_range).min(),
                    "seed {seed}"
                );
                let mut found = Vec::new();
                bodies.each_in(from, quarry.layers, |id, _| found.push(id));
                found.sort();
                let expected = in_layer.filter(|(_, body, _)| body.overlaps(from)).map(|&(id, ..)| id);
                assert_eq!(found, Vec::from_iter(expected), "seed {seed}");
            }
        }
    }
}
