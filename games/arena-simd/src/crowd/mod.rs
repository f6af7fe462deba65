//! The crowd kernel, which plays one battle at a time, with its units in the lanes. It takes any rules and any size.
//!
//! Sixteen units make a `block`. A search tests a whole block at once, and gives a bit for each unit that it finds.
//! Those are few, so what follows from them is plain code: `sight` rates them as targets, and `strike` hurts them.
//! `act` then decides and moves for a whole block at once.

mod act;
mod battle;
mod block;
mod handover;
mod ratings;
mod rules;
mod scouting;
mod sight;
mod stalemate;
mod strike;
mod strips;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use sandtable_isa::Isa;

use self::battle::Battle;
use self::rules::CrowdRules;
use crate::{FRAME_LIMIT, Job, LaneKernel, Rules};

/// A unit as it is placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recruit {
    pub kind: u8,
    pub x: u16,
    pub y: u16,
    /// What it starts with, from 1 to its kind's HP.
    pub hp: u16,
    pub steps: u32,
    pub detect: u32,
    pub team: Option<u32>,
}

/// A battle at its end. Each list has an entry for each unit, in spawn order, and means what it does in
/// [`Finished`](crate::Finished).
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub kinds: Vec<u8>,
    pub hp: Vec<u16>,
    pub dealt: Vec<u32>,
    pub kills: Vec<u32>,
    pub last_damage_frame: u64,
    /// It reached the frame limit, or has more teams than a lane can number, so the rest means nothing.
    pub unfinished: bool,
}

/// The battles of a [`Job`]: where they come from and where they go.
pub trait Crowds {
    /// Adds the units of a battle to an empty list.
    fn spawn(&mut self, battle: u64, units: &mut Vec<Recruit>);

    /// Called once for each battle, in any order.
    fn finish(&mut self, battle: u64, outcome: &Outcome);
}

/// A rule set, made ready for one instruction set.
#[derive(Clone, Debug)]
pub struct CrowdKernel {
    rules: CrowdRules,
    /// It takes over each battle once few enough units are left, if it can take the rules.
    lanes: Option<LaneKernel>,
    isa: Isa,
}

impl CrowdKernel {
    pub fn new(rules: &Rules, isa: Isa) -> Self {
        Self { rules: CrowdRules::new(rules), lanes: LaneKernel::new(rules, isa), isa }
    }

    /// Plays each battle of the job. Every unit must be on the board, with `steps` and `detect` of 1 or more.
    pub fn play(&self, job: &Job, crowds: &mut dyn Crowds) {
        if let Some(lanes) = &self.lanes {
            return lanes.play(job, &mut handover::Handover::new(self, job, crowds));
        }
        let mut battle = Battle::default();
        for number in job.battles.clone() {
            self.begin(&mut battle, job, number, crowds, false);
            crowds.finish(number, &battle.outcome);
        }
    }

    /// Plays a battle to its end and returns true. If it `hands_over`, it returns false as soon as the lanes can go on.
    fn begin(&self, battle: &mut Battle, job: &Job, number: u64, crowds: &mut dyn Crowds, hands_over: bool) -> bool {
        battle.spawn(&self.rules, number, crowds);
        let is_over = dispatch!(self.isa.level(), simd => play(simd, battle, &self.rules, job, hands_over));
        battle.note_hp();
        is_over
    }
}

#[simd]
fn play<S: Simd>(simd: S, battle: &mut Battle, rules: &CrowdRules, job: &Job, hands_over: bool) -> bool {
    let last_frame = job.frames.unwrap_or(FRAME_LIMIT);
    let (mut has_deaths, mut is_stepped_on, mut is_disturbed) = (true, true, true);
    while !battle.outcome.unfinished {
        if battle.living == 0 || (has_deaths && job.frames.is_none() && battle.has_one_side_at_most()) {
            return true;
        } else if battle.frame == last_frame {
            battle.outcome.unfinished = job.frames.is_none();
            return true;
        } else if has_deaths && hands_over && handover::fits_lanes(battle) {
            return false;
        }
        battle.regroup(rules, has_deaths);
        // Dances and patrols take an even number of frames, and a sorted battle is in order only just after a sort.
        let stride = if battle.strips.is_sorted() { strips::SORT_FRAMES } else { 2 };
        let is_due = rules.ring_every == 0 && battle.frame & (stride - 1) == 0 && !is_disturbed;
        if is_due && battle.watch.sees_repeat(&battle.blocks, stride, rules) {
            return true;
        }
        battle.frame += 1;
        let area = rules.open_area(battle.frame);
        let Battle { blocks, strips, outcome, .. } = battle;
        sight::look(simd, blocks, strips, rules);
        if rules.has_scouts {
            scouting::scout(simd, blocks, strips, rules, area);
        }
        let has_moved = act::act(simd, blocks, rules, area);
        is_stepped_on = (has_moved || is_stepped_on) && strike::count_steps(simd, blocks, strips, rules);
        let has_hits = strike::attack(simd, blocks, strips, rules, outcome, job.attribution);
        has_deaths = false;
        if has_hits || area.hurts {
            let (living, is_hurt) = strike::take_damage(simd, blocks, rules, area);
            (has_deaths, battle.living) = (living < battle.living, living);
            outcome.last_damage_frame = if is_hurt { battle.frame } else { outcome.last_damage_frame };
        }
        is_disturbed = has_hits || is_stepped_on;
        if is_disturbed {
            battle.watch.forget();
        }
    }
    true
}
