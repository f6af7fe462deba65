//! Chooses each unit's target.
//!
//! A unit (the *watcher*) rates each other unit (a *candidate*) by a key, then by HP, then by a bearing. In each of
//! the three, lower is better.
//!
//! - The **key** is 0xff for a candidate that the watcher cannot see or attack. Otherwise it has 0x80 and the
//!   Manhattan distance if the candidate is out of the zone, and 0x40 if it is on the watcher's second-choice layer.
//! - The **bearing** orders candidates clockwise from north. It has 0x80 for the west half. In the zone, the other
//!   bits are the offset's rank in the `Compass`. Out of the zone, a bearing is only compared with others at the same
//!   Manhattan distance, so `64 + dy` of the offset, folded into the east half, gives the same order.

use fearless_simd::Simd;

use super::Needs;
use crate::group::{Candidate, Group, Slot};
use crate::tables::{PRIORITY, Tables};
use crate::vector::Lanes;

/// The offset from one unit to another, worked out once for both.
#[derive(Clone, Copy)]
struct Pair<S: Simd> {
    distance: Lanes<S>,
    allied: Lanes<S>,
    /// The key and the bearing that apply out of the zone.
    distant_key: Lanes<S>,
    /// This and `rank` have the top bit set. A watcher clears it for a candidate to its east.
    distant_bearing: Lanes<S>,
    rank: Lanes<S>,
}

/// Lets each unit rate every other. Both units of a pair share the work on the offset between them.
///
/// ```text
/// for (watcher, other) in ordered_pairs {
///     let is_seen = other.alive && !other.hidden && watcher.hits(other.layer) && distance <= watcher.vision;
///     let out_of_zone = if watcher.zone.contains(offset) { 0 } else { 0x80 | manhattan_distance };
///     let second_choice = if watcher.prefers_air && !other.flies { 0x40 } else { 0 };
///     let key = if is_seen && !allied { out_of_zone | second_choice } else { 0xff };
///     candidates[watcher][other] = (key, clockwise_order(offset));
/// }
/// ```
#[inline(always)]
pub(super) fn rate_candidates<S: Simd, const WIDE: bool>(group: &mut Group<'_, S, WIDE>, needs: Needs) {
    let tables = group.tables;
    let (pages, max_distance) =
        if needs.far_zones { (tables.compass.quarter_pages, tables.compass.reach) } else { (1, 3) };
    // Copies can stay in registers. The tables themselves would be loaded again after every store.
    let ([north_rank, south_rank], mirrored_zones) = (tables.compass.rank, tables.zones.containing[0][0][0]);
    for a in 1..group.actors() {
        for b in 0..a {
            let (first, second) = (&group.slots[a], &group.slots[b]);
            let (dx, dy) = (second.x - first.x, second.y - first.y);
            let (across, down) = (dx.abs(), dy.abs());
            let distance = across.max(down);
            // Adding the mask subtracts 1 where `dy` is positive, so that due south counts as west.
            let west = (dx + dy.is_positive()).is_negative();
            let folded_dy = dy.negated_where(west);
            let south = folded_dy.is_positive();
            let rows =
                if needs.far_zones { down.look_up(&tables.compass.row_start) } else { (down + down) + (down + down) };
            let index = across + rows;
            let pair = Pair {
                distance,
                allied: if needs.teams { group.same_side(a, b) } else { distance.all(0) },
                distant_key: (across + down) | 0x80,
                distant_bearing: folded_dy + (0x80 | 64),
                rank: south.select(index.look_up_paged(&south_rank, pages), index.look_up_paged(&north_rank, pages)),
            };

            let near = !distance.above(distance.all(max_distance));
            let (forth, back) = if needs.asymmetric_zones {
                asymmetric_zones(tables, [first, second], index, [west, south, near], pages)
            } else {
                let containing = index.look_up_paged(&mirrored_zones, pages) & near;
                (containing & first.zone_bit[0], containing & second.zone_bit[0])
            };
            let half = west | 0x7f;
            let candidates =
                (candidate(first, second, pair, forth, half), candidate(second, first, pair, back, half ^ 0x80));
            (group.candidates[a][b], group.candidates[b][a]) = candidates;
        }
    }
}

/// For each of the two units, a byte that is not 0 if the other is in its zone. It serves zones of any shape.
///
/// ```text
/// (first.zone.contains(offset), second.zone.contains(-offset))
/// ```
#[inline(always)]
fn asymmetric_zones<S: Simd, const WIDE: bool>(
    tables: &Tables,
    [first, second]: [&Slot<S, WIDE>; 2],
    index: Lanes<S>,
    [west, south, near]: [Lanes<S>; 3],
    pages: usize,
) -> (Lanes<S>, Lanes<S>) {
    let (mut forth, mut back) = (index.all(0), index.all(0));
    for (bank, [east_side, west_side]) in tables.zones.containing.iter().enumerate().take(tables.zones.banks) {
        let eastward =
            south.select(index.look_up_paged(&east_side[1], pages), index.look_up_paged(&east_side[0], pages));
        let westward =
            south.select(index.look_up_paged(&west_side[1], pages), index.look_up_paged(&west_side[0], pages));
        forth |= west.select(westward, eastward) & first.zone_bit[bank];
        back |= west.select(eastward, westward) & second.zone_bit[bank];
    }
    (forth & near, back & near)
}

#[inline(always)]
fn candidate<S: Simd, const WIDE: bool>(
    watcher: &Slot<S, WIDE>,
    other: &Slot<S, WIDE>,
    pair: Pair<S>,
    in_zone: Lanes<S>,
    half: Lanes<S>,
) -> Candidate<S> {
    let distant = in_zone.is(0);
    let priority = (watcher.target_layers | other.own_layer).look_up(&PRIORITY);
    Candidate {
        key: (pair.distant_key & distant) | priority | pair.distance.above(watcher.vision) | pair.allied,
        bearing: distant.select(pair.distant_bearing, pair.rank) & half,
    }
}

/// The watcher's best candidate. A pass for each minimum costs less than one pass that compares all three fields.
///
/// ```text
/// candidates[watcher].min_by_key(|candidate| (candidate.key, candidate.hp, candidate.bearing))
/// ```
#[inline(always)]
pub(super) fn best_target<S: Simd, const WIDE: bool>(group: &Group<'_, S, WIDE>, watcher: usize) -> Candidate<S> {
    let (candidates, slots) = (&group.candidates[watcher][..group.actors()], &group.slots[..group.actors()]);
    let zero = group.over.all(0);
    let mut key = !zero;
    for candidate in candidates {
        key = key.min(candidate.key);
    }

    // A saturating `mask - byte` is `!byte` for a candidate that is still tied for best, and 0 for any other. So the
    // greatest of these results belongs to the least byte among the tied candidates.
    let mut high = zero;
    if WIDE {
        for (candidate, slot) in candidates.iter().zip(slots) {
            high = high.max(candidate.key.equals(key).saturating_sub(slot.hp.high));
        }
    }
    // HP and bearing are compared at once, as the two bytes of a word.
    let mut words = (zero, zero);
    for (candidate, slot) in candidates.iter().zip(slots) {
        let mut running = candidate.key.equals(key);
        if WIDE {
            running &= slot.hp.high.equals(!high);
        }
        let (first, second) = running.saturating_sub(candidate.bearing).zip_blocks(running.saturating_sub(slot.hp.low));
        words = (words.0.max_words(first), words.1.max_words(second));
    }
    Candidate { key, bearing: !words.0.low_bytes(words.1) }
}
