//! One battle's blocks: how they are filled, and kept dense.

use super::block::{Block, LANES, NO_TEAM, NOBODY, lanes, mode, refill};
use super::rules::CrowdRules;
use super::stalemate::Watch;
use super::strips::{SORT_FRAMES, Strips, UNSORTED_BLOCKS};
use super::{Crowds, Outcome, Recruit};

#[derive(Default)]
pub(super) struct Battle {
    pub blocks: Vec<Block>,
    pub living: usize,
    pub frame: u64,
    pub outcome: Outcome,
    pub watch: Watch,
    pub strips: Strips,
    /// It keeps its memory from one battle to the next.
    recruits: Vec<Recruit>,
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
        self.strips.clear();
        self.watch.forget();
        let mut passive = 0;
        for (id, unit) in self.recruits.iter().enumerate() {
            // Units that never act go to the back, where they may fill a block that most of a frame can skip.
            let kind = &rules.kinds[usize::from(unit.kind)];
            passive += usize::from(!kind.acts);
            let place = if kind.acts { id - passive } else { count - passive };
            let (block, lane) = (&mut self.blocks[place / LANES], place % LANES);
            for (axis, coordinate) in [unit.x, unit.y].into_iter().enumerate() {
                (block.at[axis][lane], block.home[axis][lane]) = (coordinate as i16, coordinate as i16);
            }
            outcome.unfinished |= unit.team.is_some_and(|team| team >= u32::from(NOBODY as u16));
            [block.team[lane], block.allies[lane]] = unit.team.map_or([NO_TEAM, NOBODY], |team| [team as i16; 2]);
            (block.id[lane], block.kind[lane], block.hp[lane]) = (id as u32, unit.kind, unit.hp);
            (block.traits[lane], block.vision[lane]) = (kind.traits, kind.vision);
            (block.sees[lane], block.leads[lane]) =
                (if kind.is_tabled { kind.sees } else { 0 }, -i16::from(kind.stats.leads));
            block.modes[lane] = if kind.stats.shield { mode::SHIELDED } else { 0 };
            (block.cooldown[lane], block.pause[lane]) = (kind.stats.cooldown as u16, kind.stats.move_every as u16 - 1);
            block.fuse[lane] = if kind.stats.triggered { unit.steps } else { 1 };
            block.detect[lane] = if kind.stats.detects { unit.detect } else { u32::MAX };
            block.living |= 1 << lane;
            block.actors |= u16::from(kind.acts) << lane;
            block.visible |= u16::from(!kind.stats.hidden) << lane;
            block.scouts |= u16::from(kind.scouts()) << lane;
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
        let allies = survivors.next().map_or(NOBODY, |(block, lane)| block.allies[lane]);
        survivors.all(|(block, lane)| block.team[lane] == allies)
    }

    /// Drops the dead if that saves a block, and sorts a large battle when that is due.
    #[inline(always)]
    pub(super) fn regroup(&mut self, rules: &CrowdRules, has_deaths: bool) {
        if self.blocks.len() > UNSORTED_BLOCKS || self.strips.is_sorted() {
            if self.frame.is_multiple_of(SORT_FRAMES) {
                self.strips.sort(&mut self.blocks, rules);
            }
            self.strips.age += 1;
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
}
