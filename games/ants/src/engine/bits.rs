//! A set of places, so that a turn skips the empty ones 64 at a time.

#[derive(Clone, Debug)]
pub(super) struct Bits(Box<[u64]>);

impl Bits {
    pub(super) fn new(places: usize) -> Self {
        Self(vec![0; places.div_ceil(64)].into())
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        self.0.copy_from_slice(&other.0);
    }

    #[inline]
    pub(super) fn insert(&mut self, place: usize) {
        self.0[place / 64] |= 1 << (place % 64);
    }

    #[inline]
    pub(super) fn remove(&mut self, place: usize) {
        self.0[place / 64] &= !(1 << (place % 64));
    }

    /// The first member in `from..end`.
    #[inline]
    pub(super) fn first(&self, mut from: usize, end: usize) -> Option<usize> {
        while from < end {
            let rest = self.0[from / 64] >> (from % 64);
            if rest != 0 {
                return Some(from + rest.trailing_zeros() as usize).filter(|&place| place < end);
            }
            from = (from | 63) + 1;
        }
        None
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        let end = self.0.len() * 64;
        std::iter::successors(self.first(0, end), move |&place| self.first(place + 1, end))
    }
}
