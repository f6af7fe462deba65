//! Between a row for each battle and a vector for each unit slot, sixteen battles at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use fearless_simd_macros::simd;

use crate::MAX_UNITS;
use crate::record::Record;
use crate::vector::Lanes;

/// One field, for each unit slot.
pub(crate) type Column<S> = [Lanes<S>; MAX_UNITS];

/// Reads the first `SLOTS` (8 or 16) bytes of some rows of the `members`.
#[simd]
pub(crate) fn gather<S: Simd, const SLOTS: usize>(
    simd: S,
    records: &[Record],
    members: &[u32],
    rows: &[usize],
    columns: &mut [Column<S>],
) {
    for (block, members) in members.as_chunks::<16>().0.iter().enumerate() {
        let members = members.map(|member| &records[member as usize].rows);
        for &row in rows {
            let mut vectors = [u8x16::splat(simd, 0); 16];
            for (vector, member) in vectors.iter_mut().zip(members) {
                *vector = u8x16::from_slice(simd, &member[row]);
            }
            let vectors = riffle(riffle(riffle(riffle(vectors))));
            for (lanes, vector) in columns[row].iter_mut().zip(vectors).take(SLOTS) {
                vector.store_slice(&mut lanes.bytes_mut()[16 * block..][..16]);
            }
        }
    }
}

/// Writes them back.
#[simd]
pub(crate) fn scatter<S: Simd, const SLOTS: usize>(
    simd: S,
    records: &mut [Record],
    members: &[u32],
    rows: &[usize],
    columns: &[Column<S>],
) {
    for (block, members) in members.as_chunks::<16>().0.iter().enumerate() {
        for &row in rows {
            let mut vectors = [u8x16::splat(simd, 0); SLOTS];
            for (vector, lanes) in vectors.iter_mut().zip(&columns[row]) {
                *vector = u8x16::from_slice(simd, &lanes.bytes()[16 * block..][..16]);
            }
            vectors = riffle(riffle(riffle(vectors)));
            if SLOTS == 16 {
                vectors = riffle(vectors);
            }
            for (lane, &member) in members.iter().enumerate() {
                let bytes = &vectors[lane * SLOTS / 16].as_slice()[lane * SLOTS % 16..][..SLOTS];
                records[member as usize].rows[row][..SLOTS].copy_from_slice(bytes);
            }
        }
    }
}

/// A perfect shuffle of all the bytes. It rotates the bits of a byte's address by one, so a few make a transpose.
#[inline(always)]
fn riffle<S: Simd, const COUNT: usize>(vectors: [u8x16<S>; COUNT]) -> [u8x16<S>; COUNT] {
    let mut shuffled = vectors;
    for index in 0..COUNT / 2 {
        let (first, second) = (vectors[index], vectors[index + COUNT / 2]);
        shuffled[2 * index] = first.zip_low(second);
        shuffled[2 * index + 1] = first.zip_high(second);
    }
    shuffled
}
