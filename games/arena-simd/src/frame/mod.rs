//! The frames of one round.
//!
//! Every lane runs the same instructions, so each `if` of the rules becomes a mask. The comment on each kernel gives
//! the scalar code that it is equal to, for one battle.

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

/// The optional features that the rules and the job use. Each one costs time in the loops over pairs of units.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Needs {
    teams: bool,
    attribution: bool,
    armor: bool,
    far_zones: bool,
    asymmetric_zones: bool,
    long_damage_table: bool,
}

impl Needs {
    const NONE: Self = Self {
        teams: false,
        attribution: false,
        armor: false,
        far_zones: false,
        asymmetric_zones: false,
        long_damage_table: false,
    };
}

/// Plays `frames` frames, at least two, and finds the battles that are over.
///
/// ```text
/// for _ in 0..frames.min(frames_left) { play_frame() }
/// over = is_stalemate() || (plays_to_the_end && one_side_left())
/// ```
#[simd]
pub(crate) fn play_round<S: Simd, const WIDE: bool>(simd: S, group: &mut Group<'_, S, WIDE>, frames: u8) {
    let tables = group.tables;
    let needs = Needs {
        teams: group.job.teams,
        attribution: group.job.attribution,
        armor: tables.armored,
        far_zones: tables.compass.reach > 3,
        asymmetric_zones: !tables.zones.mirrored,
        long_damage_table: tables.damage.pages > 1,
    };
    let zero = Lanes::splat(simd, 0);
    let mut last_frames = LastFrames::new(zero);
    for frame in 1..=frames {
        last_frames.note(group, frames - frame + 1);
        // A battle's result has no positions, so units may go on moving in a lane that has stopped. Only their
        // attacks and explosions are masked out.
        let mut running = zero.all(frame).at_most(group.frames_left);
        if needs.teams && tables.friendly_fire && group.job.frames.is_none() {
            running &= !one_side_left(group);
        }
        if (Needs { attribution: false, ..needs }) == Needs::NONE {
            play_lean_frame(simd, group, zero.all(frame), running);
        } else {
            play_full_frame(simd, group, zero.all(frame), running, needs);
        }
    }
    let quiet = group.last_change.at_most(zero.all(frames - 2)) & group.frames_left.is(frames);
    let stalemate = last_frames.stalemates(group, quiet);
    group.over = if group.job.frames.is_none() { stalemate | one_side_left(group) } else { stalemate };
}

/// [`play_frame`], compiled without the code for the optional features.
#[simd]
fn play_lean_frame<S: Simd, const WIDE: bool>(
    _: S,
    group: &mut Group<'_, S, WIDE>,
    frame: Lanes<S>,
    running: Lanes<S>,
) {
    play_frame(group, frame, running, Needs { attribution: group.job.attribution, ..Needs::NONE });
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

/// Plays one frame. `frame` is its number within the round, and `running` masks the battles in which it counts.
#[inline(always)]
fn play_frame<S: Simd, const WIDE: bool>(
    group: &mut Group<'_, S, WIDE>,
    frame: Lanes<S>,
    running: Lanes<S>,
    needs: Needs,
) {
    traps::detect(group, needs);
    sight::rate_candidates(group, needs);
    for index in 0..group.actors() {
        let target = sight::best_target(group, index);
        choice::act(group, index, target, needs);
    }
    let stepped_on = traps::count_steps(group, running, needs);
    let attackers = strike::attack(group, running, needs);
    if needs.attribution {
        strike::attribute_hits(group, attackers, needs);
    }
    let (hit, hurt) = strike::take_damage(group);
    group.last_damage_frame = group.last_damage_frame.max(frame & hurt);
    group.last_change = group.last_change.max(frame & (hit | hurt | stepped_on));
}
