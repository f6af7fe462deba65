//! The hash of a game's state. Replays store it, so the algorithm is fixed for good.

use crate::random::mix;

/// Takes whole numbers and text only, with no `usize` and no byte order, so every machine gets the same hash.
#[derive(Clone, Debug)]
pub struct StateHasher(u64);

impl Default for StateHasher {
    fn default() -> Self {
        Self(u64::from_be_bytes(*b"sandtabl"))
    }
}

impl StateHasher {
    #[inline]
    pub fn number(&mut self, value: impl Into<i128>) -> &mut Self {
        self.0 = mix(self.0 ^ value.into() as u64).wrapping_add(1);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        text.bytes().fold(self.number(text.len() as u64), |hasher, byte| hasher.number(byte))
    }

    pub fn finish(&self) -> u64 {
        self.0
    }
}
