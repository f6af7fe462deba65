//! The royale or the armies, as tables, sentences and JSON.

use sandtable_core::experiment::{Estimate, Measured, MetricKind, Results};
use sandtable_core::report::{BoardMap, Body, Cell, Section, Shade, format_value, thousands};
use serde_json::{Value, json};

use super::{matrix, ratio, table};
use crate::experiment::hits::Counters;
use crate::experiment::sampled::{MAP_BATTLES, PER_KIND, SampledBattles, bin_start, counter};
use crate::experiment::{Experiment, StudyKind, worth};

const MELEE: usize = 0;

pub(super) struct Crowd<'a> {
    experiment: &'a Experiment,
    melee: &'a SampledBattles,
    names: Vec<&'a str>,
    measured: &'a Measured,
    worth: Option<&'a Measured>,
    hits: Option<&'a Measured>,
}

/// A kind's figures, per unit.
struct Figures {
    survival: Option<Estimate>,
    damage: Option<Estimate>,
    kills: Option<Estimate>,
    worth: Option<Estimate>,
}

impl<'a> Crowd<'a> {
    pub(super) fn new(experiment: &'a Experiment, results: &'a Results) -> Self {
        let of = |plan: StudyKind| {
            let study = experiment.plans.iter().position(|other| *other == plan)?;
            results.studies.get(study).filter(|measured| measured.tally.battles > 0)
        };
        let (melee, measured) = (&experiment.melee, &results.studies[MELEE]);
        let names = melee.rules().names().collect();
        Self { experiment, melee, names, measured, worth: of(StudyKind::Worth), hits: of(StudyKind::Hits) }
    }

    fn figures(&self, kind: usize) -> Figures {
        let [survival, damage, kills] = [0, 1, 2].map(|place| self.measured.estimates[PER_KIND * kind + place].1);
        Figures { survival, damage, kills, worth: self.worth.and_then(|worth| worth.estimates[kind].1) }
    }

    /// The metrics after those of the kinds: stalemates, frames, then each army's wins and margin.
    fn overall(&self, place: usize) -> Option<Estimate> {
        self.measured.estimates[PER_KIND * self.names.len() + place].1
    }

    fn army(&self, army: usize) -> [Option<Estimate>; 2] {
        [self.overall(2 + 2 * army), self.overall(3 + 2 * army)]
    }

    fn is_royale(&self) -> bool {
        self.melee.armies().is_empty()
    }

    /// The kinds by worth, or where there is none by damage, the greatest first.
    fn ranking(&self) -> Vec<usize> {
        let merit = |kind: usize| {
            let Figures { worth, damage, .. } = self.figures(kind);
            worth.or(damage).map_or(-1.0, |estimate| estimate.mean)
        };
        let mut kinds = Vec::from_iter(0..self.names.len());
        kinds.sort_by(|&a, &b| merit(b).total_cmp(&merit(a)));
        kinds
    }

    fn sample(&self, battles: u64) -> String {
        let what = if self.is_royale() { "royale" } else { "battle" };
        format!("{} {what}{}", thousands(battles), if battles == 1 { "" } else { "s" })
    }

    pub(super) fn add_json(&self, json: &mut Value) {
        let (tally, kinds) = (&self.measured.tally, 0..self.names.len());
        let kind = |kind: usize| {
            let Figures { survival, damage, kills, .. } = self.figures(kind);
            json!({"kind": self.names[kind], "survival": survival, "damage": damage, "kills": kills})
        };
        let mut melee = json!({
            "battles": tally.battles, "units": self.melee.size, "engine": self.melee.runner.name(),
            "kinds": kinds.clone().map(kind).collect::<Value>(),
            "wins": tally.counters[counter::WINS], "draws": tally.counters[counter::DRAWS],
            "stalemates": tally.counters[counter::STALEMATES], "limits": tally.counters[counter::LIMITS],
            "frames": self.overall(1),
        });
        let army = |(index, army): (usize, &sandtable_core::army::Army)| {
            let [wins, margin] = self.army(index);
            json!({"army": army.to_string(), "wins": wins, "margin": margin})
        };
        if !self.is_royale() {
            melee["sides"] = self.experiment.options.armies.iter().enumerate().map(army).collect();
        }
        json[if self.is_royale() { "royale" } else { "armies" }] = melee;
        if let Some(worth) = self.worth {
            let kind = |kind: usize| json!({"kind": self.names[kind], "worth": self.figures(kind).worth});
            let kinds: Value = self.ranking().into_iter().map(kind).collect();
            json["worth"] = json!({"battles": worth.tally.battles, "kinds": kinds});
        }
        if let Some(hits) = self.hits {
            let pair = |(by, victim): (usize, usize)| {
                let [damage, kills] = self.hit(by, victim);
                json!({"by": self.names[by], "on": self.names[victim], "damage": damage, "kills": kills})
            };
            let pairs = kinds.clone().flat_map(|by| kinds.clone().map(move |victim| (by, victim)));
            json["hits"] = json!({"battles": hits.tally.battles, "pairs": pairs.map(pair).collect::<Value>()});
        }
    }

    /// The damage that a unit of one kind deals to all of another in a battle, and its kills among them.
    fn hit(&self, by: usize, victim: usize) -> [Option<f64>; 2] {
        let places = Counters(self.names.len());
        [places.damage(by, victim), places.kills(by, victim)].map(|place| {
            let counters = &self.hits?.tally.counters;
            ratio(counters[place], counters[places.units(by)])
        })
    }

    pub(super) fn findings(&self) -> Vec<String> {
        let lead = if self.is_royale() { self.worth_finding() } else { self.army_finding() };
        let ends = self.overall(0).zip(self.overall(1)).map(|(stalemates, frames)| {
            let (share, sample) =
                (format_value(MetricKind::Share, stalemates.mean), self.sample(self.measured.tally.battles));
            format!(
                "{share} of {sample} end in a stalemate. On average the last blow falls in frame {:.0}.",
                frames.mean
            )
        });
        let limits = Some(self.measured.tally.counters[counter::LIMITS]).filter(|&limits| limits > 0).map(|limits| {
            format!(
                "{} met the frame limit with no proof of a stalemate, and count as stalemates.",
                self.sample(limits)
            )
        });
        [lead, self.hiding_finding(), ends, limits].into_iter().flatten().collect()
    }

    fn worth_finding(&self) -> Option<String> {
        let ranking = self.ranking();
        let [first, second, last] = [*ranking.first()?, *ranking.get(1)?, *ranking.last()?];
        let [best, next, worst] = [first, second, last].map(|kind| self.figures(kind).worth);
        let (best, next, worst) = (best?, next?, worst?);
        let [best_worth, next_worth, worst_worth] =
            [best, next, worst].map(|worth| format_value(MetricKind::Amount, worth.mean));
        let [first, second, last] = [first, second, last].map(|kind| self.names[kind]);
        let close = if best.low <= next.high { ", too close to call" } else { "" };
        Some(match ranking.len() {
            _ if best.mean == 0.0 => "In a crowd, no kind deals any damage.".into(),
            2 => format!(
                "In a crowd, {first} is worth most: it destroys {best_worth} units a battle, against {next_worth} for {second}{close}."
            ),
            _ => format!(
                "In a crowd, {first} is worth most: it destroys {best_worth} units a battle, against {next_worth} for {second}{close}. \
                 Least is {last}, with {worst_worth}."
            ),
        })
    }

    fn army_finding(&self) -> Option<String> {
        let armies = &self.experiment.options.armies;
        let scored = (0..armies.len()).rev().filter_map(|army| Some((army, self.army(army)[0]?, self.army(army)[1]?)));
        let (best, wins, margin) = scored.max_by(|a, b| a.2.mean.total_cmp(&b.2.mean))?;
        let wins = format_value(MetricKind::Share, wins.mean);
        Some(match margin.low > 0.0 {
            true => format!(
                "Army {} ({}) comes out ahead: it wins {wins} of battles outright, and its margin in HP left is {}.",
                best + 1,
                armies[best],
                format_value(MetricKind::Margin, margin.mean)
            ),
            false => "No army is clearly ahead in HP left.".into(),
        })
    }

    /// Warns when the best survivor is one of the least dangerous kinds.
    fn hiding_finding(&self) -> Option<String> {
        let ranking = self.ranking();
        let survivors =
            ranking.iter().enumerate().filter_map(|(rank, &kind)| Some((rank, kind, self.figures(kind).survival?)));
        let (rank, kind, survival) = survivors.rev().max_by(|a, b| a.2.mean.total_cmp(&b.2.mean))?;
        let (survival, damage) = (
            format_value(MetricKind::Share, survival.mean),
            format_value(MetricKind::Amount, self.figures(kind).damage?.mean),
        );
        (2 * rank >= ranking.len() && self.is_royale()).then(|| {
            format!(
                "Survival misleads: {} survives best ({survival}) but deals only {damage} damage a battle.",
                self.names[kind]
            )
        })
    }

    pub(super) fn armies(&self) -> Option<Section> {
        let row = |(index, army): (usize, &sandtable_core::army::Army)| {
            let [wins, margin] = self.army(index);
            let shade = margin.map(|margin| Shade::Balance(margin.mean));
            [
                Cell::text(format!("{}: {army}", index + 1)),
                Cell { study: Some(MELEE), ..Cell::interval(MetricKind::Share, wins) },
                Cell { study: Some(MELEE), shade, ..Cell::interval(MetricKind::Margin, margin) },
            ]
        };
        let note = format!(
            "{} on random tiles, with 95% intervals. A win leaves no enemy alive. The margin is an army's share of its \
             HP left, minus the best of the others'.",
            self.sample(self.measured.tally.battles)
        );
        let rows = self.experiment.options.armies.iter().enumerate().map(row);
        (!self.is_royale()).then(|| Section::new("Armies", note, table(["army", "wins", "margin"], rows)))
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        if self.measured.tally.battles == 0 {
            return Vec::new();
        }
        let mut sections = vec![self.strength(), self.survival()];
        if let Some(hits) = self.hits {
            let sample = self.sample(hits.tally.battles);
            let note = format!(
                "The damage that one unit of the row deals to the column's kind in a battle. From the first {sample}."
            );
            sections.push(Section::new("Who damages whom", note, self.hit_table(0)));
            let note = format!(
                "Its kills likewise. Each unit that lands a hit in a victim's last frame has the kill. From the first {sample}."
            );
            sections.push(Section::new("Who kills whom", note, self.hit_table(1)));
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
            let worth = Cell { shade, study: Some(MELEE), ..Cell::interval(MetricKind::Amount, worth) };
            [
                Cell::text(self.names[kind]),
                worth,
                Cell::interval(MetricKind::Amount, damage),
                Cell::interval(MetricKind::Amount, kills),
            ]
        };
        let per_unit = format!("Damage and kills are per unit, over {}.", self.sample(self.measured.tally.battles));
        let Some(worth) = self.worth else {
            let rows = ranking.iter().map(row).map(|[name, _, damage, kills]| [name, damage, kills]);
            return Section::new("Damage and kills", per_unit, table(["", "damage", "kills"], rows));
        };
        let mean_hp = worth::total_hp(self.melee) as f64 / self.names.len() as f64;
        let note = format!(
            "Each kind in turn replaces one unit in the same {}. Its worth is the units that it destroys there: the \
             mean of its kills and of its damage over the mean HP ({mean_hp:.1}). {per_unit}",
            self.sample(worth.tally.battles)
        );
        Section::new("Worth in a crowd", note, table(["", "worth", "damage", "kills"], ranking.iter().map(row)))
    }

    fn survival(&self) -> Section {
        let note = format!(
            "The share of a kind's units alive at the end, with its 95% interval: {} of {} units, on the {} engine.",
            self.sample(self.measured.tally.battles),
            thousands(self.melee.size as u64),
            self.melee.runner.name()
        );
        let rows =
            (0..self.names.len()).map(|kind| (self.names[kind].to_owned(), self.figures(kind).survival)).collect();
        Section::new("Survival", note, Body::Intervals { kind: MetricKind::Share, rows })
    }

    fn hit_table(&self, which: usize) -> Body {
        let kinds = 0..self.names.len();
        let all = kinds.clone().flat_map(|by| kinds.clone().filter_map(move |victim| self.hit(by, victim)[which]));
        let most = all.fold(0.0, f64::max);
        matrix(&self.names, |by, victim| match self.hit(by, victim)[which] {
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
        let bins = &self.measured.tally.counters[counter::LENGTHS..counter::MAPS];
        let longest = bins.iter().rposition(|&count| count > 0).unwrap_or(0);
        let note = "Battles by the frame of their last blow. Later bars span more frames.";
        // Whole doublings are merged where quarters of them would make too many bars.
        let step = if longest as u64 > 2 * BARS { 4 } else { 2 };
        let bar = |first: usize| {
            let (from, to) = (bin_start(first), bin_start(first + step) - 1);
            (format!("{from}-{to}"), bins[first..first + step].iter().sum())
        };
        let bars = (0..=longest).step_by(step).map(bar).skip_while(|(_, count)| *count == 0);
        Section::new("Battle lengths", note, Body::Histogram(bars.collect()))
    }

    fn maps(&self) -> Section {
        let [width, rows] = self.melee.patches();
        let counters = self.measured.tally.counters[counter::MAPS..].chunks(2 * width * rows);
        let map = |(name, patches): (&&str, &[u64])| BoardMap {
            title: (*name).to_owned(),
            width,
            kind: MetricKind::Amount,
            values: patches.chunks(2).map(|patch| ratio(patch[1], patch[0])).collect(),
        };
        let place = match 1 << self.melee.patch_shift() {
            1 => "tile".into(),
            side => format!("square of {side} by {side} tiles"),
        };
        let sample = self.sample(self.measured.tally.battles.min(MAP_BATTLES));
        let note =
            format!("The damage that a unit deals in a battle, by the {place} that it starts on. From {sample}.");
        Section::new("Where each kind does well", note, Body::Maps(self.names.iter().zip(counters).map(map).collect()))
    }
}
