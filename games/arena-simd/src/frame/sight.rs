//! Who sees whom, and whom each unit wants most.
//!
//! A watcher sums up another unit in three bytes, which are compared in turn: a key, the HP, and a bearing.
//!
//! - The **key** is the lower the better: 0x80 if out of the zone, 0x40 for the second choice of layer, then the
//!   Manhattan distance if out of the zone. 0xff is unseen.
//! - The **bearing** is the lower the sooner clockwise: 0x80 for the west half, then the compass's rank in the zone.
//!   Out of the zone it only meets others at the same Manhattan distance, so `64 + dy` of the folded offset will do.

use fearless_simd::Simd;

use super::Needs;
use crate::group::{Glance, Group, Slot};
use crate::tables::{APPEAL, Tables};
use crate::vector::Lanes;

/// The offset from one unit to another, worked out once for both.
#[derive(Clone, Copy)]
struct Pair<S: Simd> {
    reach: Lanes<S>,
    allied: Lanes<S>,
    distant_key: Lanes<S>,
    /// Both bearings have the top bit set, for the watcher to clear if it looks east.
    distant_bearing: Lanes<S>,
    rank: Lanes<S>,
}

#[inline(always)]
pub(super) fn look_around<S: Simd, const WIDE: bool>(group: &mut Group<'_, S, WIDE>, needs: Needs) {
    let tables = group.tables;
    let (pages, last_reach) = if needs.far_zones { (4, 7) } else { (1, 3) };
    // Copies can stay in registers, while the compiler must assume that each store changes the tables.
    let ([north_rank, south_rank], mirrored_zones) = (tables.compass.rank, tables.zones.having[0][0][0]);
    for a in 1..group.actors() {
        for b in 0..a {
            let (first, second) = (&group.slots[a], &group.slots[b]);
            let (dx, dy) = (second.x - first.x, second.y - first.y);
            let (across, down) = (dx.abs(), dy.abs());
            let reach = across.max(down);
            // Adding the mask takes 1 off, so that due south counts as west.
            let west = (dx + dy.is_positive()).is_negative();
            let folded_dy = dy.negated_where(west);
            let south = folded_dy.is_positive();
            let rows = (down + down) + (down + down);
            let index = across + if needs.far_zones { rows + rows } else { rows };
            let pair = Pair {
                reach,
                allied: if needs.teams { group.same_side(a, b) } else { reach.all(0) },
                distant_key: (across + down) | 0x80,
                distant_bearing: folded_dy + (0x80 | 64),
                rank: south.select(index.look_up_paged(&south_rank, pages), index.look_up_paged(&north_rank, pages)),
            };

            let near = !reach.above(reach.all(last_reach));
            let (forth, back) = if needs.lopsided_zones {
                lopsided_zones(tables, [first, second], index, [west, south, near], pages)
            } else {
                let having = index.look_up_paged(&mirrored_zones, pages) & near;
                (having & first.zone_bit[0], having & second.zone_bit[0])
            };
            let half = west | 0x7f;
            let glances = (glance(first, second, pair, forth, half), glance(second, first, pair, back, half ^ 0x80));
            (group.glances[a][b], group.glances[b][a]) = glances;
        }
    }
}

/// For each of the two units, a byte that is not 0 if the other is in its zone.
#[inline(always)]
fn lopsided_zones<S: Simd, const WIDE: bool>(
    tables: &Tables,
    [first, second]: [&Slot<S, WIDE>; 2],
    index: Lanes<S>,
    [west, south, near]: [Lanes<S>; 3],
    pages: usize,
) -> (Lanes<S>, Lanes<S>) {
    let (mut forth, mut back) = (index.all(0), index.all(0));
    for (bank, [east_side, west_side]) in tables.zones.having.iter().enumerate().take(tables.zones.banks) {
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
fn glance<S: Simd, const WIDE: bool>(
    watcher: &Slot<S, WIDE>,
    other: &Slot<S, WIDE>,
    pair: Pair<S>,
    in_zone: Lanes<S>,
    half: Lanes<S>,
) -> Glance<S> {
    let distant = in_zone.is(0);
    let appeal = (watcher.taste | other.look).look_up(&APPEAL);
    Glance {
        key: (pair.distant_key & distant) | appeal | pair.reach.above(watcher.vision) | pair.allied,
        bearing: distant.select(pair.distant_bearing, pair.rank) & half,
    }
}

/// The glance at the unit that the watcher wants most. Passes of minima cost less than one pass that sorts.
#[inline(always)]
pub(super) fn best_target<S: Simd, const WIDE: bool>(group: &Group<'_, S, WIDE>, watcher: usize) -> Glance<S> {
    let (glances, slots) = (&group.glances[watcher][..group.actors()], &group.slots[..group.actors()]);
    let zero = group.over.all(0);
    let mut key = !zero;
    for glance in glances {
        key = key.min(glance.key);
    }

    // Subtracting from a mask inverts the bytes that are still in the running, and gives 0 for the others.
    let mut high = zero;
    if WIDE {
        for (glance, slot) in glances.iter().zip(slots) {
            high = high.max(glance.key.equals(key).saturating_sub(slot.hp.high));
        }
    }
    // HP and bearing are compared at once, as the two bytes of a word.
    let mut words = (zero, zero);
    for (glance, slot) in glances.iter().zip(slots) {
        let mut running = glance.key.equals(key);
        if WIDE {
            running &= slot.hp.high.equals(!high);
        }
        let (first, second) = running.saturating_sub(glance.bearing).zip_blocks(running.saturating_sub(slot.hp.low));
        words = (words.0.max_words(first), words.1.max_words(second));
    }
    Glance { key, bearing: !words.0.low_bytes(words.1) }
}
