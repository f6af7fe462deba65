//! Limits on what a parser may build, since 16 MiB of `[[1],[1],...` would otherwise take gigabytes.

use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, limits};

/// Room for the largest board as a nested list, or for the most units with every field.
const VALUES: usize = 2_000_000;
const TABLES: usize = 500_000;
/// A little over the most units, so that the error for a file just past that limit gives its exact count.
const WIDTH: usize = 120_000;

/// Counts a file's tokens before the parser builds anything from them.
#[derive(Default)]
pub(super) struct Size {
    values: usize,
    tables: usize,
    /// For each bracket that is open, how many keys have been counted directly inside it.
    keys: Vec<usize>,
}

impl Size {
    pub(super) fn depth(&self) -> usize {
        self.keys.len()
    }

    /// Counts a key of the innermost open table.
    pub(super) fn key(&mut self) -> Result<(), Diagnostic> {
        let Some(keys) = self.keys.last_mut() else { return Ok(()) };
        *keys += 1;
        check_width(*keys)
    }

    /// Counts a key or a plain value.
    pub(super) fn value(&mut self) -> Result<(), Diagnostic> {
        self.values += 1;
        if self.values > VALUES { Err(too_many(VALUES, "keys and values")) } else { Ok(()) }
    }

    /// Counts a table or a list. The outermost is at depth 1.
    pub(super) fn table(&mut self, depth: usize) -> Result<(), Diagnostic> {
        self.tables += 1;
        if self.tables > TABLES { Err(too_many(TABLES, "tables and lists")) } else { check_depth(depth) }
    }

    pub(super) fn open_bracket(&mut self) -> Result<(), Diagnostic> {
        self.keys.push(0);
        self.table(self.depth())
    }

    /// A bracket that was never opened is left for the parser to report.
    pub(super) fn close_bracket(&mut self) -> Result<(), Diagnostic> {
        self.keys.pop();
        Ok(())
    }
}

pub(super) fn check_depth(depth: usize) -> Result<(), Diagnostic> {
    if depth > limits::NESTING {
        return Err(Diagnostic::new(format!("the file is over the limit of {} levels of nesting", limits::NESTING)));
    }
    Ok(())
}

/// Refuses a table with too many keys, or a list with too many tables.
pub(super) fn check_width(entries: usize) -> Result<(), Diagnostic> {
    if entries > WIDTH { Err(too_many(WIDTH, "entries in one table or list of tables")) } else { Ok(()) }
}

pub(super) fn too_many(limit: usize, what: &str) -> Diagnostic {
    let (units, kinds, side) = (thousands(limits::UNITS as u64), limits::KINDS, limits::BOARD_SIDE);
    Diagnostic::new(format!("the file is over the limit of {} {what}", thousands(limit as u64)))
        .advise(format!("a scenario has at most {units} units, {kinds} kinds and {side} x {side} tiles"))
}

pub fn too_long(what: &str, limit: usize) -> Diagnostic {
    Diagnostic::new(format!("the {what} is over the limit of {} MiB", limit >> 20))
}
