//! A spatial index of the units' boxes, which tests sixteen of them at once.
//!
//! Units are kept in blocks of sixteen, and are sorted now and then by team and position. A second level holds a box
//! around each block, again sixteen to a vector. No answer depends on the order of the units, so the index is not
//! part of a game's state.

use fearless_simd::prelude::*;

use super::vector::{LANES, Mask, Vector, bits, only_lane, splat};
use crate::engine::order::UnitId;
use crate::geometry::Rect;

/// Up to this many blocks, looking at each is quicker than asking the second level.
const FEW_BLOCKS: usize = 3;

/// What a body is. The low eight bits say which teams may attack it.
pub(crate) type Tags = u16;
pub(crate) const GROUND: Tags = 1 << 8;
pub(crate) const AIR: Tags = 1 << 9;
/// Ground units walk around it.
pub(crate) const SOLID: Tags = 1 << 10;
/// It sets off mines.
pub(crate) const BAIT: Tags = 1 << 11;

// The largest map's pixels fit a lane.
const _: () = assert!(sandtable_core::limits::BOARD_SIDE as i32 * crate::geometry::TILE - 1 <= i16::MAX as i32);

#[derive(Clone)]
struct Boxes {
    left: Vector,
    top: Vector,
    right: Vector,
    bottom: Vector,
    tags: Vector,
}

/// The box that a query asks about, with each edge repeated in every lane.
struct Probe([Vector; 4]);

impl Probe {
    /// `body` must be on the map, so that its edges fit a lane.
    #[inline]
    fn new(body: Rect) -> Self {
        let splat = |edge: i32| splat(edge as i16);
        Self([splat(body.left), splat(body.top), splat(body.right), splat(body.bottom)])
    }
}

impl Boxes {
    /// Each box has its left edge past its right edge, so it overlaps nothing and widens no bounds.
    fn empty() -> Self {
        let (high, low) = (splat(i16::MAX), splat(0));
        Self { left: high, top: high, right: low, bottom: low, tags: low }
    }

    #[inline]
    fn place(&mut self, lane: usize, body: Rect) {
        // Whole vectors are written, since loading a vector just after storing one of its lanes stalls the CPU.
        let (only, Probe([left, top, right, bottom])) = (only_lane(lane % LANES), Probe::new(body));
        for (edges, edge) in
            [(&mut self.left, left), (&mut self.top, top), (&mut self.right, right), (&mut self.bottom, bottom)]
        {
            *edges ^= (*edges ^ edge) & only;
        }
    }

    #[inline]
    fn body(&self, lane: usize) -> Rect {
        let edge = |edges: &Vector| i32::from(edges.as_array()[lane]);
        Rect { left: edge(&self.left), top: edge(&self.top), right: edge(&self.right), bottom: edge(&self.bottom) }
    }

    /// The lanes that have none of these tags.
    #[inline]
    fn lacking(&self, tags: Tags) -> Mask {
        (self.tags & splat(tags as i16)).simd_eq(splat(0))
    }

    /// For each axis, the empty pixels between each box and the probe, plus 1. That is 0 or less for an overlap.
    #[inline]
    fn apart(&self, Probe([left, top, right, bottom]): &Probe) -> (Vector, Vector) {
        ((self.left - *right).max(*left - self.right), (self.top - *bottom).max(*top - self.bottom))
    }

    /// A bit for each lane that overlaps the probe and has one of the tags.
    #[inline]
    fn overlapping(&self, probe: &Probe, tags: Tags) -> u32 {
        let (x, y) = self.apart(probe);
        !bits(x.max(y).simd_gt(0) | self.lacking(tags)) & 0xffff
    }

    /// The larger and the smaller of the two gaps, along x and y, between each box and the probe.
    #[inline]
    fn gaps(&self, probe: &Probe) -> (Vector, Vector) {
        let (x, y) = self.apart(probe);
        let one = splat(1);
        (x.max(y).max(one) - one, x.min(y).max(one) - one)
    }

    /// [`Rect::distance`], but no more than one below [`i16::MAX`], which stands for "none".
    #[inline]
    fn distances(&self, probe: &Probe) -> Vector {
        let (long, short) = self.gaps(probe);
        // This is 3/8 of `short`, rounded down. The sum may need the sign bit, so it is shifted as unsigned.
        let slant = ((short + (short >> 1)).cast_unsigned() >> 2).cast_signed();
        let slanted = (long - (long >> 4) - (long >> 6)).saturating_add(slant + (slant >> 5));
        let is_slanted = short.simd_gt(long >> 2);
        is_slanted.select(slanted, long).min(splat(i16::MAX - 1))
    }
}

/// The lanes whose bits are set.
#[inline]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// `values`, with [`i16::MAX`] in the lanes that are set in `mask`. No value is negative.
#[inline]
fn without(values: Vector, mask: Mask) -> Vector {
    values | (mask.to_vector() & splat(i16::MAX))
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
            // The second level is not maintained while there are few blocks.
            self.refit();
        }
    }

    fn append(&mut self, id: UnitId, body: Rect, tags: Tags, in_new_block: bool) {
        if in_new_block || self.blocks.last().is_none_or(|block| block.used == LANES) {
            self.blocks.push(Block { boxes: Boxes::empty(), ids: [id; LANES], used: 0, tags: 0 });
            self.bounds.resize(self.blocks.len().div_ceil(LANES), Boxes::empty());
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
        self.place(id, Boxes::empty().body(0));
    }

    fn fit(&mut self, index: usize) {
        let Boxes { left, top, right, bottom, .. } = self.blocks[index].boxes;
        let [left, top, right, bottom] =
            [left.reduce_min(), top.reduce_min(), right.reduce_max(), bottom.reduce_max()].map(i32::from);
        let around = Rect { left, top, right, bottom }.grown(self.slack).within(self.map);
        self.bounds[index / LANES].place(index % LANES, around);
    }

    /// Brings the second level up to date. It must be called once a frame.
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
            for lane in lanes(!bits(block.boxes.lacking(Tags::MAX)) & 0xffff) {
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

    /// Of the bodies that [`Bodies::each_in`] visits, the one with the least key. Ties go to the lowest id.
    #[inline]
    pub(crate) fn least_in<Key: Ord + Copy>(
        &self,
        area: Rect,
        tags: Tags,
        mut key: impl FnMut(UnitId, Rect) -> Option<Key>,
    ) -> Option<UnitId> {
        let mut least = None;
        self.each_in(area, tags, |id, body| least = least.into_iter().chain(key(id, body).map(|key| (key, id))).min());
        least.map(|(_, id)| id)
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
            let too_near = splat(quarry.min_range as i16).simd_gt(distances);
            let distances =
                without(distances, block.boxes.lacking(foes) | block.boxes.lacking(quarry.layers) | too_near);
            let least = distances.reduce_min();
            if least <= best.0 && least < i16::MAX {
                for lane in lanes(bits(distances.simd_eq(least))) {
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
                let first = bits(floors.simd_eq(least)).trailing_zeros() as usize;
                search(&blocks[first], &mut best);
                let hopeless = bits(floors.simd_gt(best.0.min(i16::MAX - 1)));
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
