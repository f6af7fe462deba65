//! The frames of one round. Nothing here branches on a single battle.

mod choice;
mod sight;
mod strike;
mod traps;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::MAX_UNITS;
use crate::group::Group;
use crate::record::row;
use crate::vector::Lanes;

/// What the rules and the job call for. Each costs time in the loops over pairs.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Needs {
    teams: bool,
    armor: bool,
    far_zones: bool,
    lopsided_zones: bool,
    long_damage_table: bool,
}

impl Needs {
    const NONE: Self =
        Self { teams: false, armor: false, far_zones: false, lopsided_zones: false, long_damage_table: false };
}

/// Plays `frames` frames, at least two, and finds the battles that are over.
#[simd]
pub(crate) fn play_round<S: Simd, const WIDE: bool>(simd: S, group: &mut Group<'_, S, WIDE>, frames: u8) {
    let tables = group.tables;
    let needs = Needs {
        teams: group.job.teams,
        armor: tables.armored,
        far_zones: tables.compass.far,
        lopsided_zones: !tables.zones.mirrored,
        long_damage_table: tables.damage.pages > 1,
    };
    let zero = Lanes::splat(simd, 0);
    let mut earlier = [[zero; 5]; MAX_UNITS];
    for frame in 1..=frames {
        if frame == frames - 1 {
            for (index, state) in earlier.iter_mut().enumerate().take(group.actors()) {
                *state = reversible_state(group, index);
            }
        }
        // Only HP comes out of a battle, so one that must stop may go on moving, as long as it deals no blows.
        let mut running = zero.all(frame).at_most(group.frames_left);
        if needs.teams && tables.friendly_fire && group.job.frames.is_none() {
            running &= !one_side_left(group);
        }
        if needs == Needs::NONE {
            play_lean_frame(simd, group, zero.all(frame), running);
        } else {
            play_full_frame(simd, group, zero.all(frame), running, needs);
        }
    }

    // Most stalemates have a period of 1 or 2, and are caught here. The records look for the longer ones.
    let mut recurs = group.last_change.at_most(zero.all(frames - 2)) & group.frames_left.is(frames);
    for (index, before) in earlier.iter().enumerate().take(group.actors()) {
        for (now, before) in reversible_state(group, index).into_iter().zip(before) {
            recurs &= now.equals(*before);
        }
    }
    group.over = if group.job.frames.is_none() { recurs | one_side_left(group) } else { recurs };
}

/// The same frame, compiled without the tests for what it does not need.
#[simd]
fn play_lean_frame<S: Simd, const WIDE: bool>(
    _: S,
    group: &mut Group<'_, S, WIDE>,
    frame: Lanes<S>,
    running: Lanes<S>,
) {
    play_frame(group, frame, running, Needs::NONE);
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
    if group.job.credit {
        strike::give_credit(group, attackers, needs);
    }
    let (hit, hurt) = strike::take_damage(group);
    group.last_blow = group.last_blow.max(frame & hurt);
    group.last_change = group.last_change.max(frame & (hit | hurt | stepped_on));
}

#[inline(always)]
fn reversible_state<S: Simd, const WIDE: bool>(group: &Group<'_, S, WIDE>, index: usize) -> [Lanes<S>; 5] {
    let slot = &group.slots[index];
    let modes = (slot.sieged & 1) | (slot.westward & 2);
    [slot.x, slot.y, modes, group.columns[row::RELOAD][index], group.columns[row::REST][index]]
}

/// Or none.
#[inline(always)]
fn one_side_left<S: Simd, const WIDE: bool>(group: &Group<'_, S, WIDE>) -> Lanes<S> {
    let zero = group.over.all(0);
    let (mut lowest, mut highest) = (!zero, zero);
    for index in 0..group.living() {
        let side = if group.job.teams { group.columns[row::SIDE][index] } else { zero.all(index as u8) };
        let alive = group.slots[index].alive;
        (lowest, highest) = (lowest.min(side | !alive), highest.max(side & alive));
    }
    highest.at_most(lowest)
}
