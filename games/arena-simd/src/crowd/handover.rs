//! Gives the rest of a battle to the lane kernel, which is several times as fast, once few enough units are left.

use std::collections::HashMap;

use super::battle::Battle;
use super::{CrowdKernel, Crowds, Outcome};
use crate::Progress;
use crate::{Battles, Finished, Job, MAX_UNITS, Unit};

#[inline(always)]
pub(super) fn fits_lanes(battle: &Battle) -> bool {
    battle.living <= MAX_UNITS && battle.survivors().all(|(block, lane)| block.fuse[lane] <= u8::MAX.into())
}

/// To the lane kernel, it is a source of small battles that are already under way.
pub(super) struct Handover<'a> {
    kernel: &'a CrowdKernel,
    job: &'a Job,
    crowds: &'a mut dyn Crowds,
    battle: Battle,
    progress: Progress,
    /// For each battle in the lanes: its outcome so far, and the id of each survivor. It is never walked.
    begun: HashMap<u64, (Outcome, [u32; MAX_UNITS])>,
    spare_outcomes: Vec<Outcome>,
}

impl<'a> Handover<'a> {
    pub(super) fn new(kernel: &'a CrowdKernel, job: &'a Job, crowds: &'a mut dyn Crowds) -> Self {
        let (battle, progress) = Default::default();
        Self { kernel, job, crowds, battle, progress, begun: HashMap::new(), spare_outcomes: Vec::new() }
    }
}

impl Battles for Handover<'_> {
    fn spawn(&mut self, number: u64, units: &mut [Unit; MAX_UNITS]) -> Option<usize> {
        let Self { battle, progress, .. } = self;
        if self.kernel.begin(battle, self.job, number, self.crowds, true) {
            self.crowds.finish(number, &battle.outcome);
            return None;
        }
        let (mut ids, mut allies) = ([0; MAX_UNITS], [0; MAX_UNITS]);
        for (slot, (block, lane)) in battle.survivors().take(MAX_UNITS).enumerate() {
            (ids[slot], allies[slot]) = (block.id[lane], block.allies[lane]);
            let first_ally = || allies[..slot].iter().position(|&team| team == block.team[lane]);
            units[slot] = Unit {
                kind: block.kind[lane],
                x: block.at[0][lane] as u8,
                y: block.at[1][lane] as u8,
                steps: block.fuse[lane] as u8,
                detect: block.detect[lane].min(u8::MAX.into()) as u8,
                side: self.job.teams.then(first_ally).flatten().unwrap_or(slot) as u8,
                hp: block.hp[lane],
            };
            progress.modes[slot] = block.modes[lane] as u8;
            (progress.home_x[slot], progress.home_y[slot]) = (block.home[0][lane] as u8, block.home[1][lane] as u8);
            (progress.reload[slot], progress.rest[slot]) = (block.reload[lane] as u8, block.rest[lane] as u8);
        }
        progress.frames = battle.frame;
        let outcome = std::mem::replace(&mut battle.outcome, self.spare_outcomes.pop().unwrap_or_default());
        self.begun.insert(number, (outcome, ids));
        Some(battle.living)
    }

    fn progress(&self) -> Option<&Progress> {
        Some(&self.progress)
    }

    fn finish(&mut self, finished: &Finished<'_>) {
        let (mut outcome, ids) = self.begun.remove(&finished.battle).expect("each battle in the lanes was begun here");
        for (slot, &hp) in finished.hp.iter().enumerate() {
            let id = ids[slot] as usize;
            outcome.hp[id] = hp;
            outcome.dealt[id] = outcome.dealt[id].saturating_add(finished.dealt[slot]);
            outcome.kills[id] += u32::from(finished.kills[slot]);
        }
        outcome.last_damage_frame = outcome.last_damage_frame.max(finished.last_damage_frame);
        outcome.unfinished = finished.unfinished;
        self.crowds.finish(finished.battle, &outcome);
        self.spare_outcomes.push(outcome);
    }
}
