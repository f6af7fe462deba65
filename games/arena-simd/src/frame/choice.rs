//! What a unit does about its best target: aim, change mode, move or wait.

use fearless_simd::Simd;

use super::Needs;
use crate::group::{Glance, Group};
use crate::record::row;
use crate::tables::habit;

/// Decides and moves at once. That is safe, since every glance was taken before anyone moved.
#[inline(always)]
pub(super) fn act<S: Simd, const WIDE: bool>(
    group: &mut Group<'_, S, WIDE>,
    index: usize,
    target: Glance<S>,
    needs: Needs,
) {
    let (tables, slot, columns) = (group.tables, &mut group.slots[index], &mut group.columns);
    let zero = slot.x.all(0);
    let sees = !target.key.is(0xff);
    let in_zone = !target.key.is_negative();
    let west = target.bearing.is_negative();
    let rank = target.bearing & 0x7f;

    // `undecided` loses each lane as a rule applies to it.
    let mut undecided = slot.alive & !slot.explodes;
    let mut attacks = zero;
    if needs.armor {
        attacks = undecided & slot.habits.has(habit::ANNIHILATES);
        undecided &= !attacks;
    }
    let changes_mode = undecided & slot.habits.has(habit::SIEGES) & (sees ^ slot.sieged);
    undecided &= !changes_mode;
    attacks |= undecided & in_zone;
    undecided &= !(in_zone | slot.sieged);
    slot.sieged = slot.sieged ^ changes_mode;

    let offset = rank.look_up_paged(&tables.compass.offset, if needs.far_zones { 8 } else { 2 });
    slot.aim_x = slot.x + (offset & 15).negated_where(west);
    slot.aim_y = slot.y + (offset.high_nibble() - 8).negated_where(west);

    if tables.timers {
        let reload = &mut columns[row::RELOAD][index];
        attacks &= reload.is(0);
        *reload = attacks.select(slot.kind.look_up(&tables.cooldown), reload.saturating_sub(zero.all(1)));
        undecided &= columns[row::REST][index].is(0);
    }
    slot.attacks = attacks;

    let chases = undecided & sees & slot.habits.has(habit::CHASES);
    undecided &= !chases;
    let patrols = undecided & slot.habits.has(habit::PATROLS);
    let returns = undecided & !patrols & slot.habits.has(habit::RETURNS_HOME);

    let at_edge = slot.x.equals(!slot.westward & (tables.width - 1));
    slot.westward = slot.westward ^ (patrols & at_edge);
    let heading = (slot.westward | 1) & if tables.width > 1 { 0xff } else { 0 };
    let apart = !(target.key & 0x3f).is(0);
    let (home_x, home_y) = (columns[row::HOME_X][index], columns[row::HOME_Y][index]);
    let goal_x = (chases & apart & (west | 1)) | (patrols & heading) | (returns & (home_x - slot.x));
    let goal_y = (chases & (rank - 64).negated_where(west)) | (returns & (home_y - slot.y));
    slot.x = slot.x + (goal_x.signum() & goal_y.is(0));
    slot.y = slot.y + goal_y.signum();

    if tables.timers {
        let rest = &mut columns[row::REST][index];
        *rest = (goal_x | goal_y).is(0).select(rest.saturating_sub(zero.all(1)), slot.kind.look_up(&tables.rest));
    }
}
