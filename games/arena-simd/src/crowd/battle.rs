//! One battle's blocks: how they are filled, kept dense, and kept in an order that spares a search most of them.

use std::ops::Range;

use super::block::{Block, LANES, NO_TEAM, NOBODY, Place, lanes, mode};
use super::rules::CrowdRules;
use super::stalemate::Watch;
use super::{Crowds, Outcome, Recruit};

/// A battle of more blocks than this keeps its units sorted along the board's longer side.
const UNSORTED_BLOCKS: usize = 16;
/// The frames between two sorts. A unit moves one tile a frame at most, so a search allows for that many.
pub(super) const SORT_FRAMES: u64 = 4;

#[derive(Default)]
pub(super) struct Battle {
    pub blocks: Vec<Block>,
    pub living: usize,
    pub frame: u64,
    pub outcome: Outcome,
    pub watch: Watch,
    /// If the units are sorted: for each row or column, how many lay before it at the last sort. Else it is empty.
    starts: Vec<u32>,
    sorted_frame: u64,
    // These keep their memory from one use to the next.
    recruits: Vec<Recruit>,
    spare_blocks: Vec<Block>,
    order: Vec<(u64, Place)>,
}

impl Battle {
    pub(super) fn spawn(&mut self, rules: &CrowdRules, number: u64, crowds: &mut dyn Crowds) {
        self.recruits.clear();
        crowds.spawn(number, &mut self.recruits);
        let (count, outcome) = (self.recruits.len(), &mut self.outcome);
        (self.living, self.frame, outcome.last_damage_frame, outcome.unfinished) = (count, 0, 0, false);
        outcome.kinds.clear();
        outcome.kinds.extend(self.recruits.iter().map(|unit| unit.kind));
        refill(&mut outcome.hp, count);
        refill(&mut outcome.dealt, count);
        refill(&mut outcome.kills, count);
        refill(&mut self.blocks, count.div_ceil(LANES));
        self.starts.clear();
        self.watch.forget();
        for (id, unit) in self.recruits.iter().enumerate() {
            let (block, lane, kind) = (&mut self.blocks[id / LANES], id % LANES, &rules.kinds[usize::from(unit.kind)]);
            for (axis, coordinate) in [unit.x, unit.y].into_iter().enumerate() {
                (block.at[axis][lane], block.home[axis][lane]) = (coordinate as i16, coordinate as i16);
            }
            outcome.unfinished |= unit.team.is_some_and(|team| team >= u32::from(NOBODY as u16));
            block.team[lane] = unit.team.map_or(NO_TEAM, |team| team as i16);
            (block.id[lane], block.kind[lane], block.hp[lane]) = (id as u32, unit.kind, unit.hp);
            block.traits[lane] = kind.traits;
            block.modes[lane] = if kind.stats.shield { mode::SHIELDED } else { 0 };
            (block.cooldown[lane], block.pause[lane]) = (kind.stats.cooldown as u16, kind.stats.move_every as u16 - 1);
            block.fuse[lane] = if kind.stats.triggered { unit.steps } else { 1 };
            block.detect[lane] = if kind.stats.detects { unit.detect } else { u32::MAX };
            block.living |= 1 << lane;
            block.watchers |= u16::from(kind.watches) << lane;
            block.triggered |= u16::from(kind.stats.triggered) << lane;
        }
    }

    #[inline(always)]
    pub(super) fn survivors(&self) -> impl Iterator<Item = (&Block, usize)> {
        self.blocks.iter().flat_map(|block| lanes(block.living).map(move |lane| (block, lane)))
    }

    /// Writes each survivor's HP into the outcome.
    pub(super) fn note_hp(&mut self) {
        for block in &self.blocks {
            lanes(block.living).for_each(|lane| self.outcome.hp[block.id[lane] as usize] = block.hp[lane]);
        }
    }

    #[inline(always)]
    pub(super) fn has_one_side_at_most(&self) -> bool {
        let mut survivors = self.survivors();
        let allies = survivors.next().map_or(NOBODY, |(block, lane)| block.allies(lane));
        survivors.all(|(block, lane)| block.team[lane] == allies)
    }

    /// Drops the dead if that saves a block, and sorts a large battle when that is due.
    #[inline(always)]
    pub(super) fn regroup(&mut self, rules: &CrowdRules, has_deaths: bool) {
        if self.blocks.len() > UNSORTED_BLOCKS || !self.starts.is_empty() {
            if self.frame.is_multiple_of(SORT_FRAMES) {
                self.sort(rules);
            }
        } else if has_deaths && self.living.div_ceil(LANES) < self.blocks.len() {
            self.close_gaps();
        }
    }

    /// Moves the survivors of the last blocks into the empty lanes of the others.
    fn close_gaps(&mut self) {
        let (kept, emptied) = self.blocks.split_at_mut(self.living.div_ceil(LANES));
        let mut movers = emptied.iter().flat_map(|block| lanes(block.living).map(move |lane| (block, lane)));
        for block in &mut *kept {
            lanes(!block.living).zip(&mut movers).for_each(|(lane, (other, from))| block.adopt(lane, other, from));
        }
        drop(movers);
        self.blocks.truncate(self.living.div_ceil(LANES));
    }

    /// Equal states get equal orders, which the proof of a stalemate needs.
    fn sort(&mut self, rules: &CrowdRules) {
        let axis = rules.long_axis();
        self.order.clear();
        refill(&mut self.starts, rules.last[axis] as usize + 2);
        for (index, block) in self.blocks.iter().enumerate() {
            for lane in lanes(block.living) {
                let line = block.at[axis][lane] as usize;
                self.order.push(((line as u64) << 32 | u64::from(block.id[lane]), Place { block: index, lane }));
                self.starts[line + 1] += 1;
            }
        }
        (1..self.starts.len()).for_each(|line| self.starts[line] += self.starts[line - 1]);
        self.order.sort_by_key(|&(key, _)| key);
        refill(&mut self.spare_blocks, self.living.div_ceil(LANES));
        for (rank, (_, from)) in self.order.iter().enumerate() {
            self.spare_blocks[rank / LANES].adopt(rank % LANES, &self.blocks[from.block], from.lane);
        }
        std::mem::swap(&mut self.blocks, &mut self.spare_blocks);
        self.sorted_frame = self.frame;
    }

    /// The blocks that may hold a unit within `reach` of a tile.
    #[inline(always)]
    pub(super) fn near(&self, rules: &CrowdRules, centre: [i16; 2], reach: i16) -> Range<usize> {
        if self.starts.is_empty() {
            return 0..self.blocks.len();
        }
        let (axis, reach) = (rules.long_axis(), reach + (self.frame - self.sorted_frame) as i16);
        let [first, last] = [(centre[axis] - reach).max(0), (centre[axis] + reach).min(rules.last[axis])];
        self.starts[first as usize] as usize / LANES..(self.starts[last as usize + 1] as usize).div_ceil(LANES)
    }
}

fn refill<T: Clone + Default>(list: &mut Vec<T>, count: usize) {
    list.clear();
    list.resize(count, T::default());
}
