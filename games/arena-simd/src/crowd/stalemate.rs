//! Proves a stalemate by a state that comes again.

use super::block::{Block, LANES, Row};
use super::rules::CrowdRules;

/// About how long the units take to fall into their routine after the last hit.
const SETTLING_FRAMES: u64 = 8;

/// The parts of a block that can change and then change back.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Motion {
    at: [Row; 2],
    lead: [Row; 2],
    modes: Row,
    timers: [[u16; LANES]; 2],
    /// A sort may swap two units.
    id: [u32; LANES],
}

/// It looks at the state every few frames, which is its *stride*, and compares it with two earlier ones.
/// The last that it saw shows a battle that stands still or dances. Longer cycles come back to the *landmark*,
/// which is renewed after ever longer spans (Brent's method).
#[derive(Default)]
pub(super) struct Watch {
    latest: Vec<Motion>,
    landmark: Vec<Motion>,
    /// The looks since the landmark was set, and how many it lasts for. With a span of 0 nothing has been seen yet.
    age: u64,
    span: u64,
}

impl Watch {
    /// Something has happened that cannot be undone, so no earlier state will recur.
    #[inline(always)]
    pub(super) fn forget(&mut self) {
        self.span = 0;
    }

    #[inline(always)]
    pub(super) fn sees_repeat(&mut self, blocks: &[Block], stride: u64, rules: &CrowdRules) -> bool {
        let now = blocks.iter().map(|block| Motion {
            at: block.at,
            lead: block.lead,
            modes: block.modes,
            timers: [block.reload, block.rest],
            id: block.id,
        });
        if self.span > 0 && [&self.latest, &self.landmark].iter().any(|then| then.iter().copied().eq(now.clone())) {
            return true;
        }
        self.latest.clear();
        self.latest.extend(now);
        self.age += 1;
        if self.age >= self.span {
            // A patrol is back after twice the board's width, so that is the first long span to try.
            let patrol = 2 * rules.last[0].max(1) as u64;
            let span = match self.span {
                0 => SETTLING_FRAMES / stride,
                span => (2 * span).max(patrol / if patrol.is_multiple_of(stride) { stride } else { 2 }),
            };
            self.landmark.clone_from(&self.latest);
            (self.age, self.span) = (0, span);
        }
        false
    }
}
