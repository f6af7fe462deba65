//! Every kind's damage by distance, end to end in one table.

use super::{ByKind, at_most, split};
use crate::Kind;
use crate::vector::Page;

#[derive(Clone, Debug, Default)]
pub(crate) struct Damage {
    /// Where each kind's run of entries starts.
    pub(crate) start: ByKind,
    /// The distance at which each kind's run of entries ends with a 0.
    pub(crate) end: ByKind,
    /// The low and the high bytes.
    pub(crate) amounts: [[Page; 8]; 2],
    pub(crate) pages: usize,
}

impl Damage {
    pub(super) fn new(kinds: &[Kind], wide: bool) -> Option<Self> {
        let mut damage = Self::default();
        let mut entries: Vec<u16> = Vec::new();
        for (index, kind) in kinds.iter().enumerate() {
            let run = [if kind.annihilates { &[u16::MAX] } else { &kind.damage[..] }, &[0]].concat();
            // Kinds share a run where they can, since each page costs time.
            let start = entries.windows(run.len()).position(|known| known == run).unwrap_or_else(|| {
                entries.extend(&run);
                entries.len() - run.len()
            });
            damage.start.as_flattened_mut()[index] = start as u8;
            damage.end.as_flattened_mut()[index] = run.len() as u8 - 1;
        }
        at_most(entries.len() as u32, 128)?;
        for (index, &amount) in entries.iter().enumerate() {
            for (table, byte) in damage.amounts.iter_mut().zip(split(amount, wide)) {
                table.as_flattened_mut()[index] = byte;
            }
        }
        damage.pages = entries.len().div_ceil(16);
        Some(damage)
    }
}
