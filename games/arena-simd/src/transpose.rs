//! Converts between records, which have a row of units for each battle, and vectors, which have a lane for each battle.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::MAX_UNITS;
use crate::record::{Record, row};
use crate::vector::Lanes;

/// One field, for each unit slot.
pub(crate) type Column<S> = [Lanes<S>; MAX_UNITS];

/// Reads the basic rows and the `extra` ones. `members` gives the record for each lane.
///
/// ```text
/// columns[row][slot][lane] = records[members[lane]].rows[row][slot]
/// ```
#[simd]
pub(crate) fn gather<S: Simd>(
    simd: S,
    records: &[Record],
    members: &[u32],
    extra: &[usize],
    columns: &mut [Column<S>; row::COUNT],
) {
    for (lane, &member) in members[..Lanes::<S>::COUNT].iter().enumerate() {
        let rows = &records[member as usize].rows;
        for row in row::READ {
            place(&mut columns[row], lane).copy_from_slice(&rows[row]);
        }
        for &row in extra {
            place(&mut columns[row], lane).copy_from_slice(&rows[row]);
        }
    }
    for row in row::READ.chain(extra.iter().copied()) {
        transpose(simd, &mut columns[row]);
    }
}

/// Writes back the rows that a round can change.
///
/// ```text
/// records[members[lane]].rows[row][slot] = columns[row][slot][lane]
/// ```
#[simd]
pub(crate) fn scatter<S: Simd>(
    simd: S,
    records: &mut [Record],
    members: &[u32],
    extra: &[usize],
    columns: &mut [Column<S>; row::COUNT],
) {
    for row in row::WRITTEN.chain(extra.iter().copied()) {
        transpose(simd, &mut columns[row]);
    }
    for (lane, &member) in members.iter().enumerate().take(Lanes::<S>::COUNT) {
        let rows = &mut records[member as usize].rows;
        for row in row::WRITTEN {
            rows[row].copy_from_slice(place(&mut columns[row], lane));
        }
        for &row in extra {
            rows[row].copy_from_slice(place(&mut columns[row], lane));
        }
    }
}

/// Where a lane's row lies in a column that is not transposed.
#[inline(always)]
fn place<S: Simd>(column: &mut Column<S>, lane: usize) -> &mut [u8] {
    &mut column[lane % 16].bytes_mut()[lane / 16 * 16..][..16]
}

/// Transposes each square of 16 × 16 bytes. A perfect shuffle rotates the eight bits of a byte's address by one, so
/// four of them swap row and column.
#[simd]
fn transpose<S: Simd>(_: S, column: &mut Column<S>) {
    *column = perfect_shuffle(perfect_shuffle(perfect_shuffle(perfect_shuffle(*column))));
}

#[inline(always)]
fn perfect_shuffle<S: Simd>(column: Column<S>) -> Column<S> {
    let mut shuffled = column;
    for index in 0..8 {
        (shuffled[2 * index], shuffled[2 * index + 1]) = column[index].zip_blocks(column[index + 8]);
    }
    shuffled
}
