//! What a unit does about its best target: aim, change mode, move or wait.

use fearless_simd::Simd;

use super::Needs;
use crate::group::{Candidate, Group};
use crate::record::row;
use crate::tables::trait_bit;

/// Decides what one unit does, and moves it at once. That is safe, since all candidates were rated before any move.
///
/// ```text
/// (attacks, goal) = (false, (0, 0));
/// if !alive || explodes { }
/// else if annihilates { attacks = true }
/// else if sieges && sees_target != sieged { sieged = !sieged }
/// else if target_in_zone { attacks = true; aim = target.position }
/// else if sieged || rest > 0 { }
/// else if sees_target && chases { goal = target.position - position }
/// else if patrols { if at_edge { heading = -heading }; goal = (heading, 0) }
/// else if returns_home { goal = home - position }
///
/// attacks &= reload == 0;
/// reload = if attacks { cooldown } else { reload.saturating_sub(1) };
/// if goal.y != 0 { y += goal.y.signum() } else { x += goal.x.signum() }
/// rest = if goal != (0, 0) { move_every - 1 } else { rest.saturating_sub(1) };
/// ```
#[inline(always)]
pub(super) fn act<S: Simd, const WIDE: bool>(
    group: &mut Group<'_, S, WIDE>,
    index: usize,
    target: Candidate<S>,
    needs: Needs,
) {
    let (tables, slot, columns) = (group.tables, &mut group.slots[index], &mut group.columns);
    let zero = slot.x.all(0);
    let sees = !target.key.is(0xff);
    let in_zone = !target.key.is_negative();
    let west = target.bearing.is_negative();
    let rank = target.bearing & 0x7f;

    // `undecided` is the `else`: it masks the lanes to which no earlier branch has applied.
    let mut undecided = slot.alive & !slot.explodes;
    let mut attacks = zero;
    if needs.armor {
        attacks = undecided & slot.trait_bits.has(trait_bit::ANNIHILATES);
        undecided &= !attacks;
    }
    let changes_mode = undecided & slot.trait_bits.has(trait_bit::SIEGES) & (sees ^ slot.sieged);
    undecided &= !changes_mode;
    attacks |= undecided & in_zone;
    undecided &= !(in_zone | slot.sieged);
    slot.sieged = slot.sieged ^ changes_mode;

    // For a target in the zone, the rank gives back its offset, folded into the east half.
    let offset =
        rank.look_up_paged(&tables.compass.offset, if needs.far_zones { tables.compass.rank_pages } else { 2 });
    slot.aim_x = slot.x + (offset & 15).negated_where(west);
    slot.aim_y =
        slot.y + offset.high_nibble().negated_where(west ^ rank.at_most(zero.all(tables.compass.last_northern_rank)));

    if tables.timers {
        let reload = &mut columns[row::RELOAD][index];
        attacks &= reload.is(0);
        *reload = attacks.select(slot.cooldown, reload.saturating_sub(zero.all(1)));
        undecided &= columns[row::REST][index].is(0);
    }
    slot.attacks = attacks;

    let chases = undecided & sees & slot.trait_bits.has(trait_bit::CHASES);
    undecided &= !chases;
    let patrols = undecided & slot.trait_bits.has(trait_bit::PATROLS);
    let returns = undecided & !patrols & slot.trait_bits.has(trait_bit::RETURNS_HOME);

    // The edge ahead is column 0 for a unit that heads west, and the last column otherwise.
    let at_edge = slot.x.equals(!slot.westward & (tables.width - 1));
    slot.westward = slot.westward ^ (patrols & at_edge);
    // A mask is -1 or 0, so `mask | 1` is a step of -1 or +1.
    let heading = (slot.westward | 1) & if tables.width > 1 { 0xff } else { 0 };
    // For a target out of the zone, the key's low bits are its Manhattan distance and the rank is `64 + dy`.
    let apart = !(target.key & 0x3f).is(0);
    let (home_x, home_y) = (columns[row::HOME_X][index], columns[row::HOME_Y][index]);
    let goal_x = (chases & apart & (west | 1)) | (patrols & heading) | (returns & (home_x - slot.x));
    let goal_y = (chases & (rank - 64).negated_where(west)) | (returns & (home_y - slot.y));
    slot.x = slot.x + (goal_x.signum() & goal_y.is(0));
    slot.y = slot.y + goal_y.signum();

    if tables.timers {
        let rest = &mut columns[row::REST][index];
        *rest = (goal_x | goal_y).is(0).select(rest.saturating_sub(zero.all(1)), slot.rest);
    }
}
