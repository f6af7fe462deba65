//! Whatever a table, chart or page has no room for passes through [`LeftOut::cut`], which says so.

use super::{Section, thousands};

/// Which items to keep when there are more than the number given.
#[derive(Clone, Copy, Debug)]
pub enum Keep<'a> {
    First(usize),
    /// Evenly spread items with both ends. The items at the listed indices stay too, however many they are.
    Spread(usize, &'a [usize]),
    /// The items at the listed indices, and no others.
    Only(&'a [usize]),
}

/// A sentence for each cut. A section shows them under its table or chart: see [`super::Section::leaving_out`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LeftOut(Vec<String>);

impl LeftOut {
    /// Returns the items that are kept, in their order. If that is not all of them, it notes a sentence such as
    /// `Only the first 8 of 30 curves are shown. The JSON has them all.`
    ///
    /// `what` names the items in the plural. `rest` is a sentence that says where the others are, or is empty.
    pub fn cut<T>(&mut self, items: impl IntoIterator<Item = T>, keep: Keep, what: &str, rest: &str) -> Vec<T> {
        let items = Vec::from_iter(items);
        let count = items.len();
        let mut is_kept = vec![false; count];
        let mut mark = |indices: &[usize]| indices.iter().for_each(|&index| is_kept[index] = true);
        match keep {
            Keep::First(most) | Keep::Spread(most, _) if count <= most => return items,
            Keep::First(most) => mark(&Vec::from_iter(0..most)),
            Keep::Spread(most, pinned) => {
                mark(&Vec::from_iter((0..most).map(|place| place * (count - 1) / (most - 1).max(1))));
                mark(pinned);
            }
            Keep::Only(chosen) => mark(chosen),
        }
        let kept = Vec::from_iter(items.into_iter().zip(is_kept).filter_map(|(item, is_kept)| is_kept.then_some(item)));
        let [shown, all] = [kept.len(), count].map(|count| thousands(count as u64));
        let verb = if kept.len() == 1 { "is" } else { "are" };
        let notice = match keep {
            _ if kept.len() == count => return kept,
            _ if kept.is_empty() => format!("None of the {all} {what} is shown."),
            Keep::First(1) => format!("Only the first of {all} {what} is shown."),
            Keep::First(_) => format!("Only the first {shown} of {all} {what} are shown."),
            Keep::Spread(..) | Keep::Only(_) => format!("Only {shown} of {all} {what} {verb} shown."),
        };
        self.0.push(format!("{notice} {rest}").trim_end().to_owned());
        kept
    }

    /// For a table whose caller has chosen `shown` of `all` items itself.
    pub fn of(shown: usize, all: usize, what: &str, rest: &str) -> Self {
        let mut left_out = Self::default();
        left_out.cut(0..all, Keep::Only(&Vec::from_iter(0..shown)), what, rest);
        left_out
    }

    /// For a cut of whole sections: it is said under the last of those that are left.
    pub fn under_last(self, mut sections: Vec<Section>) -> Vec<Section> {
        let last = sections.pop().map(|last| last.leaving_out(self));
        sections.extend(last);
        sections
    }

    pub fn notices(&self) -> &[String] {
        &self.0
    }

    pub(super) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(count: usize, keep: Keep) -> (Vec<usize>, String) {
        let mut left_out = LeftOut::default();
        (left_out.cut(0..count, keep, "rows", "See the CSV."), left_out.notices().concat())
    }

    #[test]
    fn a_cut_is_said_exactly_when_something_is_left_out() {
        assert_eq!(cut(2, Keep::First(2)), (vec![0, 1], String::new()));
        assert_eq!(cut(3, Keep::Spread(2, &[1])), (vec![0, 1, 2], String::new()));
        assert_eq!(cut(0, Keep::Only(&[])), (vec![], String::new()));
        assert_eq!(cut(3, Keep::First(2)), (vec![0, 1], "Only the first 2 of 3 rows are shown. See the CSV.".into()));
        assert_eq!(cut(3, Keep::Only(&[2])), (vec![2], "Only 1 of 3 rows is shown. See the CSV.".into()));
        assert_eq!(cut(3, Keep::First(0)), (vec![], "None of the 3 rows is shown. See the CSV.".into()));
    }

    #[test]
    fn a_spread_keeps_both_ends_and_every_pinned_item() {
        let (kept, notice) = cut(1001, Keep::Spread(3, &[8, 7]));
        assert_eq!(kept, [0, 7, 8, 500, 1000]);
        assert_eq!(notice, "Only 5 of 1,001 rows are shown. See the CSV.");
    }
}
