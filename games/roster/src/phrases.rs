//! Lists and numbers as the roster's messages and reports write them.

use sandtable_core::names::clipped;
use sandtable_core::report::{self, thousands};

/// A list that may be long: `a, b, c and 12 more`.
pub(crate) fn some_of<S: AsRef<str>>(items: &[S]) -> String {
    at_most(8, items)
}

/// Each item is a user's text, so a long one is cut.
pub(crate) fn at_most<S: AsRef<str>>(shown: usize, items: &[S]) -> String {
    report::at_most(shown, &Vec::from_iter(items.iter().map(|item| clipped(item.as_ref()))))
}

/// A number to about three figures, with no trailing zeros: `1,400`, `135`, `13.3`, `0.25`.
pub(crate) fn rounded(number: f64) -> String {
    let decimals = match number.abs() {
        99.95.. => return format!("{}{}", if number < 0.0 { "-" } else { "" }, thousands(number.abs().round() as u64)),
        9.995.. => 1,
        0.1.. => 2,
        _ => 4,
    };
    format!("{number:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_three_figures() {
        let texts = [1400.2, 100.0, 99.97, 13.333, 10.0, 1.256, 0.004, 0.0].map(rounded);
        assert_eq!(texts, ["1,400", "100", "100", "13.3", "10", "1.26", "0.004", "0"]);
    }

    #[test]
    fn a_long_list_says_how_many_it_leaves_out() {
        assert_eq!(at_most(2, &["a", "b", "c"]), "a, b and c");
        assert_eq!(at_most(2, &["a", "b", "c", "d"]), "a, b and 2 more");
    }
}
