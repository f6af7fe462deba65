//! The frames of one round. Nothing here branches on a single battle.

mod choice;
mod ending;
mod sight;
mod strike;
mod traps;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use self::ending::{LastFrames, one_side_left};
use crate::group::Group;
use crate::vector::Lanes;

/// What the rules and the job call for. Each costs time in the loops over pairs.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Needs {
    teams: bool,
    credit: bool,
    armor: bool,
    far_zones: bool,
    lopsided_zones: bool,
    long_damage_table: bool,
}

impl Needs {
    const NONE: Self = Self {
        teams: false,
        credit: false,
        armor: false,
        far_zones: false,
        lopsided_zones: false,
        long_damage_table: false,
    };
}

/// Plays `frames` frames, at least two, and finds the battles that are over.
#[simd]
pub(crate) fn play_round<S: Simd, const WIDE: bool>(simd: S, group: &mut Group<'_, S, WIDE>, frames: u8) {
    let tables = group.tables;
    let needs = Needs {
        teams: group.job.teams,
        credit: group.job.credit,
        armor: tables.armored,
        far_zones: tables.compass.far,
        lopsided_zones: !tables.zones.mirrored,
        long_damage_table: tables.damage.pages > 1,
    };
    let zero = Lanes::splat(simd, 0);
    let mut last_frames = LastFrames::new(zero);
    for frame in 1..=frames {
        last_frames.note(group, frames - frame + 1);
        // Only HP comes out of a battle, so one that must stop may go on moving, as long as it deals no blows.
        let mut running = zero.all(frame).at_most(group.frames_left);
        if needs.teams && tables.friendly_fire && group.job.frames.is_none() {
            running &= !one_side_left(group);
        }
        if (Needs { credit: false, ..needs }) == Needs::NONE {
            play_lean_frame(simd, group, zero.all(frame), running);
        } else {
            play_full_frame(simd, group, zero.all(frame), running, needs);
        }
    }
    let quiet = group.last_change.at_most(zero.all(frames - 2)) & group.frames_left.is(frames);
    let stalemate = last_frames.stalemates(group, quiet);
    group.over = if group.job.frames.is_none() { stalemate | one_side_left(group) } else { stalemate };
}

/// The same frame, compiled without the tests for what it does not need.
#[simd]
fn play_lean_frame<S: Simd, const WIDE: bool>(
    _: S,
    group: &mut Group<'_, S, WIDE>,
    frame: Lanes<S>,
    running: Lanes<S>,
) {
    play_frame(group, frame, running, Needs { credit: group.job.credit, ..Needs::NONE });
}

#[simd]
fn play_full_frame<S: Simd, const WIDE: bool>(
    _: S,
    group: &mut Group<'_, S, WIDE>,
    frame: Lanes<S>,
    running: Lanes<S>,
    needs: Needs,
) {
    play_frame(group, frame, running, needs);
}

#[inline(always)]
fn play_frame<S: Simd, const WIDE: bool>(
    group: &mut Group<'_, S, WIDE>,
    frame: Lanes<S>,
    running: Lanes<S>,
    needs: Needs,
) {
    traps::detect(group, needs);
    sight::look_around(group, needs);
    for index in 0..group.actors() {
        let target = sight::best_target(group, index);
        choice::act(group, index, target, needs);
    }
    let stepped_on = traps::count_steps(group, running, needs);
    let attackers = strike::attack(group, running, needs);
    if needs.credit {
        strike::give_credit(group, attackers, needs);
    }
    let (hit, hurt) = strike::take_damage(group);
    group.last_blow = group.last_blow.max(frame & hurt);
    group.last_change = group.last_change.max(frame & (hit | hurt | stepped_on));
}
