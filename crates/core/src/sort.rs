//! A stable sort for code that is not hot, such as reports and loaders.
//!
//! The standard sort is compiled anew for every call site, and those copies were a tenth of all the code in a release
//! build. This one sorts indices with a single copy, and gives the same order.

use std::cmp::Ordering;

pub trait Sort<T> {
    /// As [`slice::sort_by`].
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As [`slice::sort_by_key`].
    fn order_by_key<Key: Ord>(&mut self, mut key: impl FnMut(&T) -> Key) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sort<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let swaps = sorting_swaps(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(index, other)| self.swap(index, other));
    }
}

/// For each index in turn, the index to swap it with so that the items end up sorted.
fn sorting_swaps(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for index in 0..count {
        // An item before this index has been swapped away already, to where its own entry says.
        while sources[index] < index {
            sources[index] = sources[sources[index]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    #[test]
    fn the_order_is_that_of_the_standard_stable_sort() {
        let mut stream = Stream::new(0, "sort");
        for count in 0..200 {
            let mut ours = Vec::from_iter((0..count).map(|place| (stream.index(count / 3 + 1), place)));
            let mut standard = ours.clone();
            ours.order_by_key(|&(key, _)| key);
            standard.sort_by_key(|&(key, _)| key);
            assert_eq!(ours, standard);
        }
    }
}
