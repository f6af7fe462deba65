//! How a battle ended, in words.

use crate::picture::Ink;

/// The end of a battle, as a viewer announces it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// One sentence that says who won, or why nobody did.
    pub words: String,
    /// The ink of the winner's pieces.
    pub winner: Option<Ink>,
}

impl Ending {
    pub fn won(winner: Ink, words: impl Into<String>) -> Self {
        Self { words: words.into(), winner: Some(winner) }
    }

    pub fn undecided(words: impl Into<String>) -> Self {
        Self { words: words.into(), winner: None }
    }

    /// The victory of a side, such as `Army 1`. `units` has the kind of each unit that took part, and whether it is on
    /// that side. If one kind tells the side from all others, the sentence names the kind: `The dragoons win.`
    pub fn of_side<'a>(winner: Ink, side: &str, units: impl IntoIterator<Item = (&'a str, bool)>) -> Self {
        let units = Vec::from_iter(units);
        let first = units.iter().find(|(_, has_won)| *has_won).map(|(kind, _)| *kind);
        let telling = first.filter(|first| units.iter().all(|(kind, has_won)| (kind == first) == *has_won));
        let is_alone = units.iter().filter(|(_, has_won)| *has_won).count() == 1;
        let words = match telling {
            None => format!("{side} wins."),
            Some(kind) if is_alone => format!("The {kind} wins."),
            Some(kind) if has_plain_plural(kind) => format!("The {kind}s win."),
            Some(kind) => format!("The {kind} army wins."),
        };
        Self::won(winner, words)
    }
}

/// Whether an `s` makes its plural. A name is the user's own, so any doubt counts as no.
fn has_plain_plural(name: &str) -> bool {
    const IRREGULAR: [&str; 10] = ["s", "x", "z", "y", "f", "ch", "sh", "man", "men", "folk"];
    name.ends_with(|last: char| last.is_ascii_lowercase()) && !IRREGULAR.iter().any(|end| name.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_is_named_by_its_kind_only_if_that_tells_it_from_the_others() {
        let words = |winners: &[&str], losers: &[&str]| {
            let units = losers.iter().map(|&kind| (kind, false)).chain(winners.iter().map(|&kind| (kind, true)));
            Ending::of_side(Ink::Side(0), "Army 1", units).words
        };
        assert_eq!(words(&["dragoon", "dragoon"], &["zealot"]), "The dragoons win.");
        assert_eq!(words(&["vulture"], &["zealot", "zealot"]), "The vulture wins.");
        assert_eq!(words(&["Pikeman", "Pikeman"], &["Knight"]), "The Pikeman army wins.");
        assert_eq!(words(&["marine", "medic"], &["zealot"]), "Army 1 wins.");
        assert_eq!(words(&["marine", "marine"], &["marine", "medic"]), "Army 1 wins.");
    }
}
