//! Attacks, the damage that they do, and the attribution of damage and kills to the attackers.

use fearless_simd::Simd;

use super::Needs;
use crate::MAX_UNITS;
use crate::amount::{Amount, add_with_carry};
use crate::group::{Group, Slot};
use crate::record::row;
use crate::tables::{layer, trait_bit};
use crate::vector::Lanes;

/// Adds up the hits on each unit, before doubling and shields. Returns a bit for each slot that attacked in any lane.
///
/// ```text
/// for (attacker, victim) in ordered_pairs.filter(attacker.attacks && victim.alive) {
///     if !attacker.hits(victim.layer) || (allied && !friendly_fire) { continue }
///     let mut hit = if attacker.annihilates { MAX } else { attacker.damage.get(distance(aim, victim)).unwrap_or(0) };
///     if hit > 0 && victim.impervious { hit = 1 }
///     if hit > 0 && !attacker.annihilates { hit = max(hit.saturating_sub(victim.armor), 1) }
///     victim.taken = victim.taken.saturating_add(hit);
/// }
/// ```
#[inline(always)]
pub(super) fn attack<S: Simd, const WIDE: bool>(
    group: &mut Group<'_, S, WIDE>,
    running: Lanes<S>,
    needs: Needs,
) -> u32 {
    let (damage, zero, attribution) = (&group.tables.damage, running.all(0), needs.attribution);
    let pages = if needs.long_damage_table { damage.pages } else { 1 };
    let spares_allies = needs.teams && !group.tables.friendly_fire;
    // A copy can stay in a register. The table itself would be loaded again after every store.
    let first_page = damage.amounts[0][0];
    let mut attackers = 0;
    for index in 0..group.living() {
        let slot = &mut group.slots[index];
        slot.taken.set(Amount::byte(zero));
        slot.attacks &= running;
        attackers |= u32::from(slot.attacks.any()) << index;
    }
    for index in slots_of(attackers) {
        let Slot { aim_x, aim_y, trait_bits, layer: saved_layer, spares, attacks, .. } = group.slots[index];
        let spares = spares | !attacks;
        let (start, end) = (group.slots[index].damage_start, group.slots[index].damage_end);
        let ordinary = !trait_bits.has(trait_bit::ANNIHILATES);
        // Mark the attacker absent, so that its own blast skips it without a test in the loop.
        group.slots[index].layer = zero.all(layer::ABSENT);
        for victim_index in 0..group.living() {
            let victim = &group.slots[victim_index];
            let mut distance = (victim.x - aim_x).abs().max((victim.y - aim_y).abs());
            if needs.armor {
                distance &= ordinary;
            }
            if spares_allies {
                distance |= group.same_side(index, victim_index);
            }
            // A spared victim gets high bits in its distance, which then selects the 0 at the end of the damage run.
            let entry = start + (distance | (spares & victim.layer)).min(end);
            let mut hit = Amount::byte(if pages == 1 {
                entry.look_up(&first_page)
            } else {
                entry.look_up_paged(&damage.amounts[0], pages)
            });
            if WIDE {
                hit.high = entry.look_up_paged(&damage.amounts[1], pages);
            }
            if needs.armor {
                let rest = hit.saturating_sub(victim.armor.only(ordinary)).only(!victim.impervious);
                hit = Amount { low: rest.low | (rest.is_zero() & !hit.is_zero() & 1), high: rest.high };
            }
            let taken = victim.taken.saturating_add(hit);
            group.slots[victim_index].taken.set(taken);
            if attribution {
                group.hits[index][victim_index].set(hit);
            }
        }
        group.slots[index].layer = saved_layer;
    }
    attackers
}

/// Adds this frame's hits to each attacker's damage dealt and kills.
///
/// ```text
/// for (attacker, victim) in ordered_pairs.filter(!allied && !victim.shielded) {
///     let hit = min(hits[attacker][victim] * victim.damage_factor, victim.hp);
///     attacker.dealt += hit;
///     if hit > 0 && victim.taken * victim.damage_factor >= victim.hp { attacker.kills += 1 }
/// }
/// ```
#[inline(always)]
pub(super) fn attribute_hits<S: Simd, const WIDE: bool>(group: &mut Group<'_, S, WIDE>, attackers: u32, needs: Needs) {
    for index in 0..group.living() {
        let slot = &mut group.slots[index];
        slot.at_stake.set(slot.hp.only(!slot.shielded));
        slot.doubles = doubles(slot);
        slot.dies = slot.hp.saturating_sub(slot.taken.doubled_where(slot.doubles)).is_zero();
    }
    for index in slots_of(attackers) {
        let columns = &group.columns;
        let (mut low, mut middle) = (columns[row::DEALT][index], columns[row::DEALT + 1][index]);
        let (mut high, mut kills) = (columns[row::DEALT + 2][index], columns[row::KILLS][index]);
        for (victim_index, victim) in group.slots[..group.living()].iter().enumerate() {
            let mut hit = group.hits[index][victim_index].doubled_where(victim.doubles).min(victim.at_stake);
            if needs.teams {
                hit = hit.only(!group.same_side(index, victim_index));
            }
            kills = kills - (victim.dies & !hit.is_zero());
            let (carry, overflow);
            (low, carry) = add_with_carry(low, hit.low);
            if WIDE {
                (middle, overflow) = add_with_carry(middle, hit.high);
                high = high - (overflow | (middle.is(0xff) & carry));
            }
            middle = middle - carry;
        }
        for (row, sum) in [(row::DEALT, low), (row::DEALT + 1, middle), (row::DEALT + 2, high), (row::KILLS, kills)] {
            group.columns[row][index] = sum;
        }
    }
}

/// Applies the hits. Returns the lanes in which a unit was hit, and those in which one lost HP or exploded.
///
/// ```text
/// for unit in units {
///     if unit.shielded { unit.shielded = unit.taken == 0 }
///     else { unit.hp = unit.hp.saturating_sub(unit.taken * unit.damage_factor) }
///     if unit.explodes { unit.hp = 0 }
/// }
/// ```
#[inline(always)]
pub(super) fn take_damage<S: Simd, const WIDE: bool>(group: &mut Group<'_, S, WIDE>) -> (Lanes<S>, Lanes<S>) {
    let zero = group.over.all(0);
    let (mut any_hit, mut any_hurt) = (zero, zero);
    for index in 0..group.living() {
        let slot = &mut group.slots[index];
        let hit = !slot.taken.is_zero();
        let taken = slot.taken.doubled_where(doubles(slot)).only(!slot.shielded);
        any_hit |= hit;
        any_hurt |= (hit & !slot.shielded) | slot.explodes;
        slot.shielded &= !hit;
        slot.hp.set(slot.hp.saturating_sub(taken).only(!slot.explodes));
        let dead = slot.hp.is_zero();
        slot.alive = !dead;
        slot.own_layer &= !dead;
        slot.layer |= dead & layer::ABSENT;
        slot.seen_layer |= dead & layer::ABSENT;
        slot.attacks = zero;
    }
    (any_hit, any_hurt)
}

/// Lanes in which the unit's damage factor is 2 and not 1.
#[inline(always)]
fn doubles<S: Simd, const WIDE: bool>(slot: &Slot<S, WIDE>) -> Lanes<S> {
    slot.sieged & !slot.impervious
}

#[inline(always)]
fn slots_of(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (bits != 0).then_some(bits.trailing_zeros() as usize % MAX_UNITS);
        bits &= bits.wrapping_sub(1);
        slot
    })
}
