//! Internal to sandtable, with no stable API: the instruction sets that this CPU has, found at run time.

use fearless_simd::Level;

/// An instruction set that this CPU can run.
#[derive(Clone, Copy, Debug)]
pub struct Isa {
    name: &'static str,
    level: Level,
}

impl Isa {
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// The fastest first. There is always one.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("portable", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "portable" }, Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn level(self) -> Level {
        self.level
    }
}
