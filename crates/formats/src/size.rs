//! Bounds on what a parser may build. 16 MiB of `[1,1,1` would otherwise take gigabytes.

use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, limits};

/// Room for the largest board as a nested list, or for the most units with every field.
const VALUES: usize = 2_000_000;
const TABLES: usize = 500_000;
/// A little over the most units, so that a file just past that limit hears its exact count.
const WIDTH: usize = 120_000;

#[derive(Default)]
pub(super) struct Size {
    values: usize,
    tables: usize,
}

impl Size {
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
}

pub(super) fn check_depth(depth: usize) -> Result<(), Diagnostic> {
    if depth > limits::NESTING {
        return Err(Diagnostic::new(format!("the file is over the limit of {} levels of nesting", limits::NESTING)));
    }
    Ok(())
}

/// Refuses a table of this many keys, or a list of this many tables. Those are what a parser is slowest on.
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
