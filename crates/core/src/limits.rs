//! The sizes beyond which input is refused. The manual states each of them.

/// The newest scenario format that this version reads.
pub const FORMAT: u64 = 1;
pub const SCENARIO_BYTES: usize = 16 << 20;
/// A log of matches, which may have millions of rows.
pub const RESULTS_BYTES: usize = 256 << 20;
pub const NESTING: usize = 64;
pub const BOARD_SIDE: u32 = 1024;
pub const UNITS: usize = 100_000;
pub const KINDS: usize = 255;
pub const ROSTER_KINDS: usize = 1000;
/// The search for what is wrong with a file stops after this many faults.
pub const FAULTS: usize = 10_000;
pub const HP: u32 = 65_535;
