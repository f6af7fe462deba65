//! How one side fares: its wins, losses and draws, as figures, cells and sentences.

use super::{Estimate, MetricKind, Ranking, Verdict, mean_of_related};
use crate::report::{Cell, Shade, at_most, format_value, listed};

/// How many kinds or pairs a finding names before it counts the rest.
const NAMED: usize = 6;

/// One side's shares of wins and of losses. The battles that remain have no winner, and are called draws here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub wins: Estimate,
    pub losses: Estimate,
}

impl Record {
    /// The record of two sides that cannot hurt each other.
    pub const HARMLESS: Self = Self { wins: Estimate::exact(0.0), losses: Estimate::exact(0.0) };
    /// What the note of a table of [`Self::cell`]s says of them.
    pub const CELL_NOTE: &str = "The share of draws is in brackets, where there are any.";

    pub fn of(wins: Option<Estimate>, losses: Option<Estimate>) -> Option<Self> {
        Some(Self { wins: wins?, losses: losses? })
    }

    /// A row of a table of pairs as one record, in which every opponent counts the same. All pairs play the same
    /// seeds, so their errors may add up.
    pub fn overall(row: &[Self]) -> Option<Self> {
        let mean = |share: fn(&Self) -> Estimate| mean_of_related(&Vec::from_iter(row.iter().map(share)));
        Self::of(mean(|record| record.wins), mean(|record| record.losses))
    }

    pub fn draws(self) -> f64 {
        drawn([self.wins, self.losses])
    }

    /// Its wins against its losses.
    pub fn verdict(self) -> Verdict {
        Verdict::between(self.wins, self.losses)
    }

    /// Its share of wins minus its share of losses. The interval leaves out 0 exactly when the verdict is clear.
    pub fn gain(self) -> Estimate {
        let Self { wins, losses } = self;
        Estimate { mean: wins.mean - losses.mean, low: wins.low - losses.high, high: wins.high - losses.low }
    }

    /// `wins 45.0% (35.6% to 54.8%), loses 40.0% and draws 15.0%, which is too close to call`.
    pub fn words(self) -> String {
        let mut parts =
            vec![format!("wins {}", with_interval(self.wins)), format!("loses {}", share(self.losses.mean))];
        parts.extend((self.draws() > 0.0).then(|| format!("draws {}", share(self.draws()))));
        let is_close = self.verdict() == Verdict::TooClose && self.draws() < 1.0;
        listed(&parts) + if is_close { ", which is too close to call" } else { "" }
    }

    /// A cell of a table of pairs: `45.0% (15.0%)`. `side` names whose record it is.
    pub fn cell(self, side: &str) -> Cell {
        let mut cell = Cell::mean(MetricKind::Share, Some(self.wins));
        if self.draws() > 0.0 {
            cell.text += &format!(" ({})", share(self.draws()));
        }
        Cell { shade: Some(Shade::Balance(self.gain().mean)), detail: format!("{side}: {}.", self.words()), ..cell }
    }

    /// The cells under `wins`, `draws` and `losses`.
    pub fn columns(record: Option<Self>) -> [Cell; 3] {
        let shade = record.map(|record| Shade::Balance(record.gain().mean));
        [
            Cell { shade, ..Cell::interval(MetricKind::Share, record.map(|record| record.wins)) },
            record.map_or_else(|| Cell::text("-"), |record| Cell::number(record.draws(), share(record.draws()))),
            Cell::mean(MetricKind::Share, record.map(|record| record.losses)),
        ]
    }
}

/// The share of battles that no side wins, given the wins of every side.
pub fn drawn(wins: impl IntoIterator<Item = Estimate>) -> f64 {
    const ROUNDING: f64 = 1e-13;
    let rest = 1.0 - wins.into_iter().map(|wins| wins.mean).sum::<f64>();
    if rest < ROUNDING { 0.0 } else { rest }
}

/// Says who wins a fight of all these sides, given their shares of wins. `sample` is such as `400 battles`, and `draw`
/// is what the game calls a battle with no winner, such as `a draw`.
pub fn winner_finding(sides: &Ranking<impl AsRef<str>>, sample: &str, draw: &str) -> Option<String> {
    let draws = drawn(sides.entries().iter().map(|(_, wins)| *wins));
    let rest = if draws > 0.0 { format!(", and {} end in {draw}", share(draws)) } else { String::new() };
    Some(match sides.best()[..] {
        [] => return None,
        _ if draws == 1.0 => format!("Nobody wins in {sample}: every one ends in {draw}."),
        [(name, wins)] => format!("{} wins {} of {sample}{rest}.", name.as_ref(), share(wins.mean)),
        ref tied => {
            let wins = tied.iter().map(|(name, wins)| format!("{} wins {}", name.as_ref(), with_interval(*wins)));
            format!("Too close to call: in {sample}, {}{rest}.", at_most(NAMED, &Vec::from_iter(wins)))
        }
    })
}

/// Says which kinds of an equal-cost table beat another and are beaten by none, and which of their pairs are still
/// open. `record` takes two indices into `names`, and has no value for a pair that was not played.
pub fn unbeaten_finding(names: &[impl AsRef<str>], record: impl Fn(usize, usize) -> Option<Record>) -> Option<String> {
    let rivals = |kind: usize, verdict: Verdict| {
        let has_verdict =
            |&other: &usize| other != kind && record(kind, other).is_some_and(|it| it.verdict() == verdict);
        Vec::from_iter((0..names.len()).filter(has_verdict))
    };
    let is_unbeaten =
        |&kind: &usize| rivals(kind, Verdict::Below).is_empty() && !rivals(kind, Verdict::Above).is_empty();
    let has_met_all = |&kind: &usize| (0..names.len()).all(|other| other == kind || record(kind, other).is_some());
    let unbeaten = Vec::from_iter((0..names.len()).filter(has_met_all).filter(is_unbeaten));
    let mut open = Vec::new();
    for &kind in &unbeaten {
        let is_new = |other: &usize| *other > kind || !unbeaten.contains(other);
        let others = rivals(kind, Verdict::TooClose).into_iter().filter(is_new);
        open.extend(others.map(|other| format!("{} v {}", names[kind].as_ref(), names[other].as_ref())));
    }
    let unbeaten = Vec::from_iter(unbeaten.into_iter().map(|kind| names[kind].as_ref()));
    let open = if open.is_empty() { String::new() } else { format!(" Too close to call: {}.", at_most(NAMED, &open)) };
    (!unbeaten.is_empty())
        .then(|| format!("No kind was found to beat {} at equal cost.{open}", at_most(NAMED, &unbeaten)))
}

/// Ends a sentence such as `The best gunner is ...` with what [`Ranking::best`] or [`Ranking::worst`] gave: one name,
/// or all that are tied for the place. Each has its mean, which is of this kind.
pub fn place_words(tied: &[&(impl AsRef<str>, Estimate)], kind: MetricKind) -> String {
    let entry = |(name, estimate): &&(_, Estimate)| {
        format!("{} ({})", AsRef::<str>::as_ref(name), format_value(kind, estimate.mean))
    };
    let names = at_most(NAMED, &Vec::from_iter(tied.iter().map(entry)));
    match tied {
        [] | [_] => names,
        _ if tied.iter().all(|(_, estimate)| estimate.is_exact()) => format!("a tie between {names}"),
        _ => format!("too close to call between {names}"),
    }
}

fn share(value: f64) -> String {
    format_value(MetricKind::Share, value)
}

fn with_interval(wins: Estimate) -> String {
    Cell::interval(MetricKind::Share, Some(wins)).text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(mean: f64) -> Estimate {
        Estimate { mean, low: (mean - 0.1).max(0.0), high: mean + 0.1 }
    }

    #[test]
    fn a_fight_has_a_winner_only_if_its_wins_are_clearly_the_most() {
        let finding = |red, blue| {
            winner_finding(&Ranking::from_iter([("Red", about(red)), ("Blue", about(blue))]), "80 battles", "a draw")
        };
        assert_eq!(finding(0.2, 0.7).unwrap(), "Blue wins 70.0% of 80 battles, and 10.0% end in a draw.");
        assert_eq!(
            finding(0.55, 0.45).unwrap(),
            "Too close to call: in 80 battles, Red wins 55.0% (45.0% to 65.0%) and Blue wins 45.0% (35.0% to 55.0%)."
        );
        assert_eq!(finding(0.0, 0.0).unwrap(), "Nobody wins in 80 battles: every one ends in a draw.");
    }

    #[test]
    fn an_unbeaten_kind_comes_with_the_pairs_that_it_may_yet_lose() {
        let wins = [[0.0, 0.55, 0.9], [0.45, 0.0, 0.8], [0.1, 0.2, 0.0]];
        let record = |a: usize, b: usize| Some(Record { wins: about(wins[a][b]), losses: about(wins[b][a]) });
        assert_eq!(
            unbeaten_finding(&["imp", "orc", "elf"], record).unwrap(),
            "No kind was found to beat imp and orc at equal cost. Too close to call: imp v orc."
        );
        assert_eq!(unbeaten_finding(&["imp", "orc"], record), None);
        let interrupted = |a, b| record(a, b).filter(|_| a + b != 1);
        assert_eq!(unbeaten_finding(&["imp", "orc", "elf"], interrupted), None);
    }
}
