//! How each kind spends its frames and shots in a crowd, and what the stalemates are made of.

use std::cmp::Reverse;

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::report::{Cell, Keep, LeftOut, Section, Table, format_value, listed, thousands};
use serde_json::{Value, json};

use super::duels::Duels;
use super::sampled::SampledReport;
use super::surprises::Surprises;
use crate::engine::conduct::{Conduct, Count};
use crate::engine::stalemate::Stalemate;

const PAIR_ROWS_MAX: usize = 30;
/// Each share's heading, its key in JSON, its part and its whole.
const SHARES: [(&str, &str, Count, Count); 4] = [
    ("shots that miss", "missed", Count::Misses, Count::Shots),
    ("idle", "idle", Count::Idle, Count::Frames),
    ("too close", "too_close", Count::TooClose, Count::Frames),
    ("strikes first", "struck_first", Count::StruckFirst, Count::Fights),
];

pub(super) fn conduct_json(conduct: &Conduct) -> Value {
    let mut json =
        json!({"shots": conduct[Count::Shots], "frames": conduct[Count::Frames], "fights": conduct[Count::Fights]});
    SHARES.into_iter().for_each(|(_, key, part, whole)| json[key] = json!(conduct.share(part, whole)));
    json
}

pub(super) fn stalemates_json(counts: &[u64]) -> Value {
    Stalemate::ALL.into_iter().zip(counts).map(|(why, &count)| (why.key(), count)).collect()
}

fn share_cell(share: Option<f64>) -> Cell {
    share.map_or_else(|| Cell::text("-"), |share| Cell::number(share, format_value(MetricKind::Share, share)))
}

impl SampledReport<'_> {
    /// How many battles were observed.
    fn observed(&self) -> u64 {
        self.hits.map_or(0, |(hits, measured)| measured.tally[hits.observed])
    }

    /// The sum over the observed units of a kind.
    pub(super) fn conduct(&self, kind: usize) -> Option<Conduct> {
        let (hits, measured) = self.hits?;
        measured.tally[hits.conduct[kind]].try_into().ok().map(Conduct)
    }

    /// The count of each of [`Stalemate::ALL`] in the observed battles.
    fn stalemates(&self) -> &[u64] {
        self.hits.map_or(&[0; 3], |(hits, measured)| &measured.tally[hits.stalemates])
    }

    /// A sentence on what the stalemates are made of, with a space before it.
    pub(super) fn stalemate_words(&self) -> Option<String> {
        let mut counts =
            Vec::from_iter(Stalemate::ALL.into_iter().zip(self.stalemates()).filter(|(_, count)| **count > 0));
        counts.order_by_key(|&(_, &count)| Reverse(count));
        let all: u64 = self.stalemates().iter().sum();
        let parts =
            Vec::from_iter(counts.iter().map(|&(why, &count)| format!("{} in {}", why.predicate(), thousands(count))));
        (all > 0)
            .then(|| format!(" In a sample of {} of the stalemates, those left {}.", thousands(all), listed(&parts)))
    }

    pub(super) fn conduct_section(&self) -> Option<Section> {
        let note = format!(
            "\"idle\" is the share of a unit's frames in which it does nothing, and \"too close\" the share in which it \
             has no target and an enemy is inside its minimum range. \"strikes first\" is how many of the units that \
             fight hit an enemy before one hits them. From the first {}, each up to its last loss of HP.",
            self.sample(self.observed())
        );
        let cell = |kind: usize, column: usize| {
            let (_, _, part, whole) = SHARES[column];
            share_cell(self.conduct(kind).and_then(|conduct| conduct.share(part, whole)))
        };
        let table = Table::grid("", &self.names, &SHARES.map(|(heading, ..)| heading), cell);
        (self.observed() > 0).then(|| Section::new("How each kind fights", note, table))
    }

    pub(super) fn stalemate_section(&self, duels: &Duels<'_>, surprises: Option<&Surprises<'_>>) -> Option<Section> {
        let row = |name: String, share: Cell, counts: &[u64]| {
            let sampled: u64 = counts.iter().sum();
            let counts = [sampled]
                .into_iter()
                .chain(counts.iter().copied())
                .map(|count| Cell::number(count as f64, thousands(count)));
            (sampled > 0).then(|| Vec::from_iter([Cell::text(name), share].into_iter().chain(counts)))
        };
        let (name, share) =
            (if self.is_royale() { "royales" } else { "armies" }, self.measured.estimate(self.outcomes.stalemates));
        let mut rows = Vec::from_iter(row(name.into(), Cell::mean(MetricKind::Share, share), self.stalemates()));
        let mut note = format!(
            "The share of all battles that end in a stalemate, and then how many of a sample had each cause. The sample \
             is the stalemates of the first {}",
            self.sample(self.observed())
        );
        let mut left_out = LeftOut::default();
        if let Some(surprises) = surprises {
            note += &format!(", and of {} of each pair", surprises.sample());
            let pairs = surprises.looks.iter().filter_map(|&([a, b], ref look)| {
                let share = Cell::mean(MetricKind::Share, Some(Estimate::exact(duels.get(a, b)?.stalemate_share())));
                row(format!("{} v {}", duels.name(a), duels.name(b)), share, &look.stalemates)
            });
            left_out = surprises.pairs_left_out();
            rows.extend(left_out.cut(
                pairs,
                Keep::First(PAIR_ROWS_MAX),
                "pairs with stalemates",
                "The JSON has the rest.",
            ));
        }
        note += ". Units whose every shot misses count as ones that cannot hurt each other.";
        let columns = ["", "stalemates", "sampled"].into_iter().chain(Stalemate::ALL.map(Stalemate::label));
        (!rows.is_empty()).then(|| Section::new("Stalemates", note, Table::new(columns, rows)).leaving_out(left_out))
    }

    pub(super) fn causes_json(&self) -> Value {
        let kind =
            |(kind, name): (usize, &&str)| Some(json!({"kind": name, "conduct": conduct_json(&self.conduct(kind)?)}));
        let kinds: Value = self.names.iter().enumerate().filter_map(kind).collect();
        json!({"battles": self.observed(), "kinds": kinds, "stalemates": stalemates_json(self.stalemates())})
    }
}
