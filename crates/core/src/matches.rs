//! The results of matches that were played elsewhere, as a log or a table of win rates gives them.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matches {
    /// Whatever a side can choose, such as a deck or a faction.
    pub picks: Vec<String>,
    /// By two different places in `picks`, the lower first.
    pub pairs: BTreeMap<[usize; 2], Score>,
    /// Whether it is known how many matches each pair has. If not, each [`Score`] is of one match.
    pub are_counted: bool,
    /// The matches of a pick against itself, which no figure includes.
    pub mirrors: u64,
    /// How the file was understood, in a sentence or two.
    pub reading: String,
    /// What may be wrong with the file, and so with the figures. Each is a clause.
    pub doubts: Vec<String>,
}

/// What neither side has won is drawn. Wins that come from a rate need not be whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Score {
    pub wins: [f64; 2],
    pub matches: f64,
}

impl Score {
    /// The same as the other side sees it.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { wins: [self.wins[1], self.wins[0]], ..self }
    }

    pub fn add(&mut self, other: Self) {
        *self =
            Self { wins: [0, 1].map(|side| self.wins[side] + other.wins[side]), matches: self.matches + other.matches };
    }

    /// The same rates in so many matches.
    #[must_use]
    pub fn out_of(self, matches: f64) -> Self {
        Self { wins: self.wins.map(|wins| wins / self.matches * matches), matches }
    }
}

impl Matches {
    /// The score of `a` against `b`, if they have met.
    pub fn score(&self, a: usize, b: usize) -> Option<Score> {
        let score = *self.pairs.get(&[a.min(b), a.max(b)])?;
        Some(if a < b { score } else { score.reversed() })
    }

    /// Adds to the score of `a` against `b`.
    pub fn add(&mut self, [a, b]: [usize; 2], score: Score) {
        if a == b {
            self.mirrors += score.matches as u64;
        } else if score.matches > 0.0 {
            self.pairs.entry([a.min(b), a.max(b)]).or_default().add(if a < b { score } else { score.reversed() });
        }
    }

    /// Only these picks, in this order, and their matches against each other.
    #[must_use]
    pub fn among(&self, kept: &[usize]) -> Self {
        let places = || (0..kept.len()).flat_map(|a| (a + 1..kept.len()).map(move |b| [a, b]));
        Self {
            picks: kept.iter().map(|&pick| self.picks[pick].clone()).collect(),
            pairs: places().filter_map(|[a, b]| Some(([a, b], self.score(kept[a], kept[b])?))).collect(),
            reading: self.reading.clone(),
            doubts: self.doubts.clone(),
            ..*self
        }
    }
}
