//! Whether intervals name a winner. Every sentence that names one asks here first.

use super::Estimate;
use crate::Sort;

/// How one figure stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Above,
    Below,
    /// Both are exact, and they are the same.
    Equal,
    /// The intervals allow either to be the higher.
    TooClose,
}

impl Verdict {
    /// An estimate against a fixed value: a half for a share of wins, or 0 for a margin or a difference.
    pub fn against(estimate: Estimate, even: f64) -> Self {
        Self::between(estimate, Estimate::exact(even))
    }

    /// One estimate against another, such as a side's wins against its losses. Their intervals must lie apart, which
    /// is a safe test whether or not the two come from the same battles.
    pub fn between(own: Estimate, other: Estimate) -> Self {
        if own.low > other.high {
            Self::Above
        } else if own.high < other.low {
            Self::Below
        } else if own.is_exact() && other.is_exact() {
            Self::Equal
        } else {
            Self::TooClose
        }
    }

    /// Whether one of the two is known to be the higher.
    pub fn is_clear(self) -> bool {
        matches!(self, Self::Above | Self::Below)
    }
}

/// Things with their estimates, the highest mean first. Those with equal means keep their order.
#[derive(Clone, Debug)]
pub struct Ranking<T>(Vec<(T, Estimate)>);

impl<T> FromIterator<(T, Estimate)> for Ranking<T> {
    fn from_iter<I: IntoIterator<Item = (T, Estimate)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.order_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        Self(entries)
    }
}

impl<T> Ranking<T> {
    pub fn entries(&self) -> &[(T, Estimate)] {
        &self.0
    }

    /// The highest, followed by all that it is not clearly above. There is a winner only if that is one entry.
    pub fn best(&self) -> Vec<&(T, Estimate)> {
        with_ties(self.0.iter())
    }

    /// The lowest, followed by all that it is not clearly below.
    pub fn worst(&self) -> Vec<&(T, Estimate)> {
        with_ties(self.0.iter().rev())
    }

    /// The entry that is clearly above every other.
    pub fn winner(&self) -> Option<&(T, Estimate)> {
        if let [only] = self.best()[..] { Some(only) } else { None }
    }
}

fn with_ties<'a, T>(entries: impl Iterator<Item = &'a (T, Estimate)> + Clone) -> Vec<&'a (T, Estimate)> {
    let Some(&(_, first)) = entries.clone().next() else { return Vec::new() };
    entries.filter(|(_, estimate)| !Verdict::between(first, *estimate).is_clear()).collect()
}

/// The mean of estimates that may all err in the same direction, because they share their battles.
pub fn mean_of_related(estimates: &[Estimate]) -> Option<Estimate> {
    let mean = |part: fn(&Estimate) -> f64| estimates.iter().map(part).sum::<f64>() / estimates.len() as f64;
    (!estimates.is_empty()).then(|| Estimate {
        mean: mean(|it| it.mean),
        low: mean(|it| it.low),
        high: mean(|it| it.high),
    })
}

/// `own` minus `other`, for two estimates that are independent or tend to err in the same direction.
pub fn difference(own: Estimate, other: Estimate) -> Estimate {
    let mean = own.mean - other.mean;
    let below = root_of_squares([own.mean - own.low, other.high - other.mean]);
    let above = root_of_squares([own.high - own.mean, other.mean - other.low]);
    Estimate { mean, low: mean - below, high: mean + above }
}

fn root_of_squares(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(|error| error * error).sum::<f64>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(mean: f64, half_width: f64) -> Estimate {
        Estimate { mean, low: mean - half_width, high: mean + half_width }
    }

    #[test]
    fn an_interval_that_touches_even_names_no_winner() {
        let verdicts = [about(0.75, 0.125), about(0.75, 0.25), about(0.25, 0.125), about(0.5, 0.125), about(0.5, 0.0)]
            .map(|share| Verdict::against(share, 0.5));
        assert_eq!(verdicts, [Verdict::Above, Verdict::TooClose, Verdict::Below, Verdict::TooClose, Verdict::Equal]);
    }

    #[test]
    fn independent_errors_add_as_squares_and_related_ones_in_full() {
        let parts = [about(10.0, 3.0), about(20.0, 4.0)];
        assert_eq!(mean_of_related(&parts), Some(about(15.0, 3.5)));
        assert_eq!(difference(parts[1], parts[0]), about(10.0, 5.0));
    }

    #[test]
    fn the_best_comes_with_every_entry_whose_interval_reaches_its_own() {
        let entries = [
            ("clear", about(6.0, 0.5)),
            ("top", about(9.0, 1.0)),
            ("vague", about(5.0, 3.5)),
            ("low", about(1.0, 0.25)),
        ];
        let names = |ties: Vec<&(&'static str, Estimate)>| Vec::from_iter(ties.iter().map(|(name, _)| *name));
        let ranking = Ranking::from_iter(entries);
        assert_eq!((names(ranking.best()), names(ranking.worst())), (vec!["top", "vague"], vec!["low"]));
        assert_eq!(ranking.winner(), None);
        assert_eq!(entries.into_iter().take(2).collect::<Ranking<_>>().winner(), Some(&entries[1]));
    }
}
