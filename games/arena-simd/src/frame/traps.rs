//! The two ways in which a trap, such as a mine, is set off: it sees enough units, or enough of them step on it.

use fearless_simd::Simd;

use super::Needs;
use crate::group::Group;
use crate::record::row;
use crate::tables::trait_bit;
use crate::vector::Lanes;

/// Sets off the traps that see enough other units. It runs before anyone moves.
///
/// ```text
/// let seen = others.filter(|other| other.alive && !other.hidden && !allied && trap.hits(other.layer))
///     .filter(|other| distance(trap, other) <= trap.vision).count();
/// trap.explodes = trap.alive && trap.detects && seen >= trap.detect;
/// ```
#[inline(always)]
pub(super) fn detect<S: Simd, const WIDE: bool>(group: &mut Group<'_, S, WIDE>, needs: Needs) {
    for index in group.traps() {
        let trap = &group.slots[index];
        // A kind that hits no layer has a vision of -1, which the unsigned comparison below would take for 255.
        let vision = trap.vision & !trap.vision.is_negative();
        // The count starts at -1 in the lanes where the loop will count the trap itself.
        let counts_itself = index < group.actors() && !needs.teams;
        let mut seen = if counts_itself { (trap.spares & trap.seen_layer).is(0) } else { trap.x.all(0) };
        for (other_index, other) in group.slots[..group.actors()].iter().enumerate() {
            let mut distance =
                (other.x - trap.x).abs().max((other.y - trap.y).abs()) | (trap.spares & other.seen_layer);
            if needs.teams {
                distance |= group.same_side(index, other_index);
            }
            seen = seen - distance.at_most(vision);
        }
        let enough = group.columns[row::DETECT][index].at_most(seen);
        group.slots[index].explodes = enough & trap.alive & trap.trait_bits.has(trait_bit::DETECTS);
    }
}

/// Counts the steps on each trap after the moves, and turns each explosion into an attack. Returns the lanes in which
/// a fuse got shorter.
///
/// ```text
/// if trap.alive && trap.triggered {
///     let steps = others.filter(|other| other.alive && !allied && trap.hits(other.layer) && on_same_tile).count();
///     trap.fuse = trap.fuse.saturating_sub(steps);
///     trap.explodes |= trap.fuse == 0;
/// }
/// if trap.explodes { trap.attacks = true; trap.aim = trap.position }
/// ```
#[inline(always)]
pub(super) fn count_steps<S: Simd, const WIDE: bool>(
    group: &mut Group<'_, S, WIDE>,
    running: Lanes<S>,
    needs: Needs,
) -> Lanes<S> {
    let zero = running.all(0);
    let mut any_steps = zero;
    for index in group.traps() {
        let trap = &group.slots[index];
        // The count starts at -1 in the lanes where the loop will count the trap itself.
        let mut steps = if needs.teams { zero } else { (trap.spares & trap.layer).is(0) };
        for (other_index, other) in group.slots[..group.living()].iter().enumerate() {
            let mut differs = (other.x ^ trap.x) | (other.y ^ trap.y) | (trap.spares & other.layer);
            if needs.teams {
                differs |= group.same_side(index, other_index);
            }
            steps = steps - differs.is(0);
        }
        let armed = trap.alive & trap.trait_bits.has(trait_bit::TRIGGERED);
        any_steps |= steps & armed;
        let fuse = &mut group.columns[row::FUSE][index];
        *fuse = fuse.saturating_sub(steps & armed);

        let trap = &mut group.slots[index];
        trap.explodes = (trap.explodes | (armed & fuse.is(0))) & running;
        trap.attacks |= trap.explodes;
        trap.aim_x = trap.explodes.select(trap.x, trap.aim_x);
        trap.aim_y = trap.explodes.select(trap.y, trap.aim_y);
    }
    !any_steps.is(0)
}
