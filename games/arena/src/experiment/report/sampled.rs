//! The royales or the battles of the armies, as tables and JSON.

use sandtable_core::Sort;
use sandtable_core::army::Army;
use sandtable_core::experiment::{CounterBlock, Estimate, Measured, MetricKind, Results};
use sandtable_core::report::{
    BoardMap, Body, Cell, SPREAD_NOTE, Section, Shade, Table, counted, format_value, thousands,
};
use serde_json::{Value, json};

use super::ratio;
use crate::experiment::hits::Hits;
use crate::experiment::outcomes::{KindMetrics, MAP_BATTLES, Outcomes, bin_start};
use crate::experiment::sampled::SampledBattles;
use crate::experiment::studies::{Experiment, StudyKind};
use crate::experiment::worth::{self, Worth};

pub(super) struct SampledReport<'a> {
    pub experiment: &'a Experiment,
    pub sampled: &'a SampledBattles,
    pub names: Vec<&'a str>,
    /// The index of the main study, with its metrics and its results.
    pub study: usize,
    pub outcomes: &'a Outcomes,
    pub measured: &'a Measured,
    /// These two are `None` unless the study has played some battles. The first starts with the study's index.
    worth: Option<(usize, &'a Worth, &'a Measured)>,
    pub hits: Option<(&'a Hits, &'a Measured)>,
}

/// A kind's figures, per unit.
pub(super) struct Figures {
    pub survival: Option<Estimate>,
    pub damage: Option<Estimate>,
    kills: Option<Estimate>,
    pub worth: Option<Estimate>,
}

impl<'a> SampledReport<'a> {
    pub(super) fn new(experiment: &'a Experiment, results: &'a Results) -> Self {
        let (mut main, mut worth, mut hits) = (None, None, None);
        for (study, (kind, measured)) in experiment.study_kinds.iter().zip(&results.studies).enumerate() {
            match kind {
                StudyKind::Outcomes(outcomes) => main = Some((study, outcomes, measured)),
                StudyKind::Worth(metrics) if measured.battles() > 0 => worth = Some((study, metrics, measured)),
                StudyKind::Hits(counters) if measured.battles() > 0 => hits = Some((counters, measured)),
                _ => {}
            }
        }
        let (study, outcomes, measured) = main.expect("every experiment has the main study");
        let sampled = &experiment.sampled;
        Self { experiment, sampled, names: sampled.rules().names().collect(), study, outcomes, measured, worth, hits }
    }

    pub(super) fn figures(&self, kind: usize) -> Figures {
        let KindMetrics { survival, damage, kills } = self.outcomes.kinds[kind];
        let [survival, damage, kills] = [survival, damage, kills].map(|metric| self.measured.estimate(metric));
        let worth = self.worth.and_then(|(_, metrics, measured)| measured.estimate(metrics.0[kind]));
        Figures { survival, damage, kills, worth }
    }

    /// A kind's overkill and its friendly damage.
    fn waste(&self, kind: usize) -> [Option<Estimate>; 2] {
        let Some((hits, measured)) = self.hits else { return [None; 2] };
        [hits.overkill[kind], hits.friendly_damage[kind]].map(|metric| measured.estimate(metric))
    }

    fn margin_spread(&self, army: usize) -> Option<f64> {
        self.measured.spread(&self.experiment.studies[self.study], self.outcomes.armies[army].margin)
    }

    /// An army's share of wins and its margin.
    pub(super) fn army(&self, army: usize) -> [Option<Estimate>; 2] {
        self.outcomes.armies[army].estimates(self.measured)
    }

    pub(super) fn is_royale(&self) -> bool {
        self.sampled.is_royale()
    }

    /// The kinds from the strongest to the weakest: by worth, or by damage if worth was not measured.
    fn ranking(&self) -> Vec<usize> {
        let merit = |kind: usize| {
            let Figures { worth, damage, .. } = self.figures(kind);
            worth.or(damage).map_or(-1.0, |estimate| estimate.mean)
        };
        let mut kinds = Vec::from_iter(0..self.names.len());
        kinds.order_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        kinds
    }

    pub(super) fn sample(&self, battles: u64) -> String {
        counted(battles, if self.is_royale() { "royale" } else { "battle" })
    }

    pub(super) fn add_json(&self, json: &mut Value) {
        let (tally, kinds) = (&self.measured.tally, 0..self.names.len());
        let kind = |kind: usize| {
            let Figures { survival, damage, kills, .. } = self.figures(kind);
            let [overkill, friendly_damage] = self.waste(kind);
            json!({
                "kind": self.names[kind], "survival": survival, "damage": damage, "kills": kills,
                "overkill": overkill, "friendly_damage": friendly_damage,
            })
        };
        let ends = &self.outcomes.ends;
        let mut summary = json!({
            "battles": tally.battles, "units": self.sampled.size, "engine": self.sampled.runner.name(),
            "kinds": kinds.clone().map(kind).collect::<Value>(),
            "wins": tally[ends.wins], "draws": tally[ends.draws],
            "stalemates": tally[ends.stalemates], "limits": tally[ends.limits],
            "frames": self.measured.estimate(self.outcomes.frames),
        });
        let army = |(index, army): (usize, &Army)| {
            let [wins, margin] = self.army(index);
            json!({"army": army.to_string(), "wins": wins, "margin": margin, "margin_spread": self.margin_spread(index)})
        };
        if !self.is_royale() {
            summary["sides"] = self.experiment.options.armies.iter().enumerate().map(army).collect();
        }
        json[if self.is_royale() { "royale" } else { "armies" }] = summary;
        if let Some((_, _, worth)) = self.worth {
            let kind = |kind: usize| json!({"kind": self.names[kind], "worth": self.figures(kind).worth});
            let kinds: Value = self.ranking().into_iter().map(kind).collect();
            json["worth"] = json!({"battles": worth.battles(), "kinds": kinds});
        }
        if let Some((hits, measured)) = self.hits {
            let pair = |(by, victim): (usize, usize)| {
                let [damage, kills] = [&hits.damage, &hits.kills].map(|counters| self.per_unit(counters, by, victim));
                json!({"by": self.names[by], "on": self.names[victim], "damage": damage, "kills": kills})
            };
            let pairs = kinds.clone().flat_map(|by| kinds.clone().map(move |victim| (by, victim)));
            json["hits"] = json!({"battles": measured.battles(), "pairs": pairs.map(pair).collect::<Value>()});
        }
    }

    /// The damage or the kills in `counters` that one unit of a kind has against all of another, in a battle.
    fn per_unit(&self, counters: &[CounterBlock], by: usize, victim: usize) -> Option<f64> {
        let (hits, Measured { tally, .. }) = self.hits?;
        ratio(tally[counters[by]][victim], tally[hits.units][by])
    }

    pub(super) fn damage(&self, by: usize, victim: usize) -> Option<f64> {
        self.per_unit(&self.hits?.0.damage, by, victim)
    }

    /// The shares of the battles that end in a draw, and in a stalemate.
    pub(super) fn undecided(&self) -> Option<[f64; 2]> {
        let draws = ratio(self.measured.tally[self.outcomes.ends.draws], self.measured.battles())?;
        Some([draws, self.measured.mean(self.outcomes.stalemates)?])
    }

    pub(super) fn armies(&self) -> Option<Section> {
        let row = |(index, army): (usize, &Army)| {
            let [wins, margin] = self.army(index);
            let shade = margin.map(|margin| Shade::Balance(margin.mean));
            let [draws, stalemates] = [0, 1]
                .map(|end| Cell::mean(MetricKind::Share, self.undecided().map(|ends| Estimate::exact(ends[end]))));
            [
                Cell::text(format!("{}: {army}", index + 1)),
                Cell { study: Some(self.study), ..Cell::interval(MetricKind::Share, wins) },
                draws,
                stalemates,
                Cell { study: Some(self.study), shade, ..Cell::interval(MetricKind::Margin, margin) },
                Cell::spread(self.margin_spread(index)),
            ]
        };
        let note = format!(
            "From {} on random tiles, with 95% intervals in brackets. An army wins if it leaves no enemy alive. In a \
             draw nobody is left, and in a stalemate more than one army is. The margin is the share of its HP that an \
             army has left, minus that of the best other army. {SPREAD_NOTE}",
            self.sample(self.measured.battles())
        );
        let rows = self.experiment.options.armies.iter().enumerate().map(row);
        let columns = ["army", "wins", "draws", "stalemates", "margin", "spread"];
        (!self.is_royale()).then(|| Section::new("Armies", note, Table::new(columns, rows)))
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        if self.measured.battles() == 0 {
            return Vec::new();
        }
        let mut sections = vec![self.strength(), self.survival()];
        if let Some((hits, measured)) = self.hits {
            let sample = self.sample(measured.battles());
            let note = format!(
                "The damage that one unit of the row's kind deals in a battle to all enemies of the column's kind. \
                 From the first {sample}."
            );
            sections.push(Section::new("Who damages whom", note, self.hit_table(&hits.damage)));
            let note = format!(
                "How many enemies of the column's kind one unit of the row's kind kills in a battle. Every unit that \
                 hits a victim in the frame of its death is given the kill. From the first {sample}."
            );
            sections.push(Section::new("Who kills whom", note, self.hit_table(&hits.kills)));
            sections.push(self.waste_section(&sample));
            sections.extend(self.conduct_section());
        }
        sections.extend([self.lengths(), self.maps()].map(Section::page_only));
        sections
    }

    fn strength(&self) -> Section {
        let ranking = self.ranking();
        let most = self.figures(ranking[0]).worth.map_or(0.0, |worth| worth.mean);
        let row = |&kind: &usize| {
            let Figures { damage, kills, worth, .. } = self.figures(kind);
            let shade = worth.filter(|_| most > 0.0).map(|worth| Shade::Amount(worth.mean / most));
            let (study, metric) = self.worth.map(|(study, metrics, _)| (study, metrics.0[kind])).unzip();
            let worth = Cell { shade, study, metric, ..Cell::interval(MetricKind::Amount, worth) };
            [
                Cell::text(self.names[kind]),
                worth,
                Cell::interval(MetricKind::Amount, damage),
                Cell::interval(MetricKind::Amount, kills),
            ]
        };
        let per_unit = format!(
            "Damage and kills are for one unit in one battle, averaged over {}. The 95% intervals are in brackets.",
            self.sample(self.measured.battles())
        );
        let Some((_, _, worth)) = self.worth else {
            let rows = ranking.iter().map(row).map(|[name, _, damage, kills]| [name, damage, kills]);
            return Section::new("Damage and kills", per_unit, Table::new(["", "damage", "kills"], rows));
        };
        let mean_hp = worth::total_hp(self.sampled) as f64 / self.names.len() as f64;
        let note = format!(
            "Each kind in turn replaces one unit in the same {}. Its worth is how many units it destroys there. That \
             is the average of two counts: its kills, and its damage divided by the kinds' mean HP ({mean_hp:.1}). \
             {per_unit}",
            self.sample(worth.battles())
        );
        Section::new("Worth in a crowd", note, Table::new(["", "worth", "damage", "kills"], ranking.iter().map(row)))
    }

    fn survival(&self) -> Section {
        let note = format!(
            "The share of a kind's units that are alive at the end, with its 95% interval. From {} of {} units, played \
             on the {} engine.",
            self.sample(self.measured.battles()),
            thousands(self.sampled.size as u64),
            self.sampled.runner.name()
        );
        let rows =
            (0..self.names.len()).map(|kind| (self.names[kind].to_owned(), self.figures(kind).survival)).collect();
        Section::new("Survival", note, Body::Intervals { kind: MetricKind::Share, rows })
    }

    fn waste_section(&self, sample: &str) -> Section {
        let note = format!(
            "Hits that land in one frame can add up to more HP than their victim has left. That excess is overkill, \
             and is part of a kind's damage. Friendly damage is dealt to a unit's own side, and is not. Both are for \
             one unit in one battle. From the first {sample}."
        );
        let cell = |kind: usize, column: usize| Cell::interval(MetricKind::Amount, self.waste(kind)[column]);
        Section::new("Wasted damage", note, Table::grid("", &self.names, &["overkill", "friendly damage"], cell))
    }

    fn hit_table(&self, counters: &[CounterBlock]) -> Table {
        let kinds = 0..self.names.len();
        let all =
            kinds.clone().flat_map(|by| kinds.clone().filter_map(move |victim| self.per_unit(counters, by, victim)));
        let most = all.fold(0.0, f64::max);
        Table::square("", &self.names, |by, victim| match self.per_unit(counters, by, victim) {
            Some(amount) if amount > 0.0 => {
                let text = if amount < 0.005 { "<0.01".into() } else { format_value(MetricKind::Amount, amount) };
                Cell { shade: Some(Shade::Amount(amount / most)), ..Cell::number(amount, text) }
            }
            Some(_) => Cell::number(0.0, "0"),
            None => Cell::text("-"),
        })
    }

    fn lengths(&self) -> Section {
        const BARS: u64 = 20;
        let bins = &self.measured.tally[self.outcomes.lengths];
        let longest = bins.iter().rposition(|&count| count > 0).unwrap_or(0);
        let note = "How many battles have their last loss of HP in each range of frames. Later ranges are wider.";
        // A bar covers half a doubling of the frames, or a whole one if that would make too many bars.
        let step = if longest as u64 > 2 * BARS { 4 } else { 2 };
        let bar = |first: usize| {
            let (from, to) = (bin_start(first), bin_start(first + step) - 1);
            (format!("{from}-{to}"), bins[first..first + step].iter().sum())
        };
        let bars = (0..=longest).step_by(step).map(bar).skip_while(|(_, count)| *count == 0);
        Section::new("Battle lengths", note, Body::Histogram(bars.collect()))
    }

    fn maps(&self) -> Section {
        let map = |(name, &patches): (&&str, &CounterBlock)| BoardMap {
            title: (*name).to_owned(),
            width: self.outcomes.patches.columns,
            kind: MetricKind::Amount,
            values: self.measured.tally[patches]
                .as_chunks()
                .0
                .iter()
                .map(|&[units, damage]| ratio(damage, units))
                .collect(),
        };
        let place = match 1 << self.outcomes.patches.shift {
            1 => "tile".into(),
            side => format!("square of {side} by {side} tiles"),
        };
        let sample = self.sample(self.measured.battles().min(MAP_BATTLES));
        let note =
            format!("The damage that a unit deals in a battle, by the {place} that it starts on. From {sample}.");
        Section::new(
            "Where each kind does well",
            note,
            Body::Maps(self.names.iter().zip(&self.outcomes.maps).map(map).collect()),
        )
    }
}
