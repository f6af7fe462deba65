//! Finds the battles that are over after a round. Cycles longer than two frames are found by `Record::recurs`.

use fearless_simd::Simd;

use crate::MAX_UNITS;
use crate::group::Group;
use crate::record::row;
use crate::tables::trait_bit;
use crate::vector::Lanes;

/// Lanes in which at most one side still has living units.
///
/// ```text
/// living.map(side).max() <= living.map(side).min()
/// ```
#[inline(always)]
pub(super) fn one_side_left<S: Simd, const WIDE: bool>(group: &Group<'_, S, WIDE>) -> Lanes<S> {
    let zero = group.over.all(0);
    let (mut lowest, mut highest) = (!zero, zero);
    for index in 0..group.living() {
        let side = if group.job.teams { group.columns[row::SIDE][index] } else { zero.all(index as u8) };
        let alive = group.slots[index].alive;
        (lowest, highest) = (lowest.min(side | !alive), highest.max(side & alive));
    }
    highest.at_most(lowest)
}

/// Each unit's state two frames before the end of a round, and its row one frame before the end.
pub(super) struct LastFrames<S: Simd> {
    before: [[Lanes<S>; 5]; MAX_UNITS],
    y_between: [Lanes<S>; MAX_UNITS],
}

impl<S: Simd> LastFrames<S> {
    #[inline(always)]
    pub(super) fn new(zero: Lanes<S>) -> Self {
        Self { before: [[zero; 5]; MAX_UNITS], y_between: [zero; MAX_UNITS] }
    }

    /// To be called before each frame. `frames_to_go` counts that frame too.
    #[inline(always)]
    pub(super) fn note<const WIDE: bool>(&mut self, group: &Group<'_, S, WIDE>, frames_to_go: u8) {
        match frames_to_go {
            2 => {
                for index in 0..group.actors() {
                    self.before[index] = reversible_state(group, index);
                }
            }
            1 => {
                for index in 0..group.living() {
                    self.y_between[index] = group.slots[index].y;
                }
            }
            _ => {}
        }
    }

    /// Lanes in which nothing will ever happen again. `quiet` masks those in which the last two frames changed no HP,
    /// shield or fuse.
    ///
    /// ```text
    /// quiet && units.all(|unit| unit.state == state_two_frames_ago || (patrols && kept_its_row && is_alone(unit)))
    /// ```
    #[inline(always)]
    pub(super) fn stalemates<const WIDE: bool>(&self, group: &Group<'_, S, WIDE>, quiet: Lanes<S>) -> Lanes<S> {
        let zero = quiet.all(0);
        let mut stalemate = quiet;
        let mut patrolling = [zero; MAX_UNITS];
        for (index, slot) in group.slots[..group.actors()].iter().enumerate() {
            let mut recurs = !zero;
            for (now, before) in reversible_state(group, index).into_iter().zip(self.before[index]) {
                recurs &= now.equals(before);
            }
            // Timers can make a patrol's period longer than the frame limit, and such a battle must end at the limit.
            if !group.tables.timers {
                let keeps_row = slot.y.equals(self.before[index][1]) & slot.y.equals(self.y_between[index]);
                patrolling[index] = !recurs & keeps_row & slot.trait_bits.has(trait_bit::PATROLS);
            }
            stalemate &= recurs | patrolling[index];
        }
        for (index, &patrolling) in patrolling[..group.actors()].iter().enumerate() {
            if (patrolling & stalemate).any() {
                stalemate &= !patrolling | self.is_alone(group, index);
            }
        }
        stalemate
    }

    /// Lanes in which no other unit comes into a patrol's row, or near enough for either to see the other.
    ///
    /// Splash cannot reach such a patrol either. Any attack would also have hit its own target, which moves one tile
    /// at most, and then the frame would not have been quiet.
    ///
    /// ```text
    /// others.all(|other| rows_apart_in_both_frames > max(patrol.vision_of(other), other.vision_of(patrol)))
    /// ```
    #[inline(always)]
    fn is_alone<const WIDE: bool>(&self, group: &Group<'_, S, WIDE>, index: usize) -> Lanes<S> {
        let patrol = &group.slots[index];
        let mut alone = patrol.y.all(0xff);
        for (other_index, other) in group.slots[..group.living()].iter().enumerate() {
            let rows_apart = (other.y - patrol.y).abs().min((self.y_between[other_index] - patrol.y).abs());
            let sees = patrol.vision & (patrol.spares & other.seen_layer).is(0);
            let is_seen = other.vision & (other.spares & patrol.seen_layer).is(0);
            if other_index != index {
                alone &= rows_apart.above(sees.max(is_seen)) | !other.alive;
            }
        }
        alone
    }
}

/// The parts of a unit's state that can change and then change back.
#[inline(always)]
fn reversible_state<S: Simd, const WIDE: bool>(group: &Group<'_, S, WIDE>, index: usize) -> [Lanes<S>; 5] {
    let slot = &group.slots[index];
    let modes = (slot.sieged & 1) | (slot.westward & 2);
    [slot.x, slot.y, modes, group.columns[row::RELOAD][index], group.columns[row::REST][index]]
}
