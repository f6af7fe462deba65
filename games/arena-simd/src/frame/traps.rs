//! The two ways in which a mine is set off.

use fearless_simd::Simd;

use super::Needs;
use crate::group::Group;
use crate::record::row;
use crate::tables::habit;
use crate::vector::Lanes;

/// Before anyone moves: marks the units that see enough others.
#[inline(always)]
pub(super) fn detect<S: Simd, const WIDE: bool>(group: &mut Group<'_, S, WIDE>, needs: Needs) {
    for index in group.traps() {
        let trap = &group.slots[index];
        // A kind that hits no layer has a vision of -1, and spares both.
        let vision = trap.vision & !trap.vision.is_negative();
        // It starts at -1 if the loop will count the trap itself. Subtracting a mask adds 1.
        let counts_itself = index < group.actors() && !needs.teams;
        let mut seen = if counts_itself { (trap.spares & trap.seen_layer).is(0) } else { trap.x.all(0) };
        for (other_index, other) in group.slots[..group.actors()].iter().enumerate() {
            let mut reach = (other.x - trap.x).abs().max((other.y - trap.y).abs()) | (trap.spares & other.seen_layer);
            if needs.teams {
                reach |= group.same_side(index, other_index);
            }
            seen = seen - reach.at_most(vision);
        }
        let enough = group.columns[row::DETECT][index].at_most(seen);
        group.slots[index].explodes = enough & trap.alive & trap.habits.has(habit::DETECTS);
    }
}

/// After the moves: burns down fuses, and turns each explosion into an attack. Returns where a fuse got shorter.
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
        // The loop counts the trap too, where it can hit its own layer and teams do not already rule it out.
        let mut steps = if needs.teams { zero } else { (trap.spares & trap.layer).is(0) };
        for (other_index, other) in group.slots[..group.living()].iter().enumerate() {
            let mut differs = (other.x ^ trap.x) | (other.y ^ trap.y) | (trap.spares & other.layer);
            if needs.teams {
                differs |= group.same_side(index, other_index);
            }
            steps = steps - differs.is(0);
        }
        let armed = trap.alive & trap.habits.has(habit::TRIGGERED);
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
