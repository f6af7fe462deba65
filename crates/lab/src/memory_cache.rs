//! A cache for a program that asks many questions of nearly the same rules.

use std::collections::HashMap;

use sandtable_core::Diagnostic;

use crate::job::JobResult;
use crate::runner::Cache;

/// About how much memory each of the two generations may take.
const GENERATION_BYTES: usize = 128 << 20;

/// Results are added to the young generation. Once that is full it becomes the old one, and the old one is dropped.
#[derive(Default)]
pub struct MemoryCache {
    young: HashMap<u64, JobResult>,
    young_bytes: usize,
    old: HashMap<u64, JobResult>,
}

impl Cache for MemoryCache {
    fn get(&self, key: u64) -> Option<&JobResult> {
        self.young.get(&key).or_else(|| self.old.get(&key))
    }

    fn insert(&mut self, key: u64, result: &JobResult) -> Result<(), Diagnostic> {
        if self.young_bytes > GENERATION_BYTES {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        if self.young.insert(key, result.clone()).is_none() {
            let tally = &result.tally;
            self.young_bytes += size_of_val(result) + size_of_val(&tally.sums[..]) + size_of_val(&tally.counters[..]);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        Ok(())
    }
}
