//! A game so small that all its battles can be enumerated, so the truth about it is known.
//!
//! A raid has up to 8 imps, who all meet the same storm, so their fates go together.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use sandtable_core::document::{self, kinds};
use sandtable_core::experiment::{ExperimentOptions, Metric, MetricId, MetricKind, Results, Study};
use sandtable_core::random::{Stream, battle_seed};
use sandtable_core::report::Report;
use sandtable_core::scenario::Controller;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Experiment, Game, GameType, Scenario, Schema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const RAIDS: u64 = 4096;
/// The most gold in one chest.
const CHEST: i64 = 100;
const KINDS: [&str; 3] = ["imp", "ogre", "bat"];

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct File {
    rules: Rules,
    kinds: BTreeMap<String, Kind>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Rules {
    wind: f64,
    /// Deals other raids, by the same rules.
    shuffle: u32,
    /// How many raids in 1,000 find treasure. With any, there are studies of what they find.
    luck: u32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Kind {
    #[schemars(range(min = 1, max = 10_000))]
    hp: u32,
    armor: u32,
    /// How far it goes into the storm, in tenths.
    daring: u32,
    cost: u32,
}

pub(crate) struct Raid;

impl GameType for Raid {
    fn name(&self) -> &'static str {
        "raid"
    }
    fn about(&self) -> &'static str {
        "Imps in a storm"
    }
    fn starter(&self) -> &'static str {
        "imp = { hp = 50, daring = 10, cost = 2 }\nogre = { hp = 70, cost = 5 }\nbat = { hp = 10, cost = 1 }"
    }
    fn schema(&self) -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::of::<File>("raid"));
        &SCHEMA
    }
    fn load(&self, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic> {
        static BUILTIN: LazyLock<Value> = LazyLock::new(|| document::builtin(Raid.starter()));
        let kinds = kinds::resolve(&BUILTIN, &body["kinds"], kinds::merge)?;
        Ok(Box::new(File { kinds: kinds.into_iter().collect(), ..document::typed(body)? }))
    }
}

impl Scenario for File {
    fn document(&self) -> Value {
        json!(self)
    }

    fn start(&self, _: u64, _: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Err(Diagnostic::new("a raid cannot be watched"))
    }

    fn prices(&self) -> Vec<(String, f64)> {
        self.kinds.iter().map(|(name, kind)| (name.clone(), kind.cost.into())).collect()
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic> {
        let raid_metrics = |[survival, damage, edge, calm]: [&'static str; 4], guarded| {
            vec![
                Metric::new(survival, MetricKind::Share, "").of("imp"),
                Metric { guarded, ..Metric::new(damage, MetricKind::Amount, "").of("imp") },
                Metric::new(edge, MetricKind::Margin, "").of("imp"),
                Metric { subject: Some("imp".into()), ..Metric::new(calm, MetricKind::Share, "") },
            ]
        };
        let battles = options.battles.unwrap_or(8000);
        let sample = Study { battles, chunk_battles: 500, pilot_battles: 500, ..Study::default() };
        let exact = Study { exact: true, ..sample.clone() };
        let margin = Metric::new("margin", MetricKind::Margin, "").between("imp", "ogre");
        let duel = Metric::new("duel", MetricKind::Share, "").between("imp", "ogre").steered_by(&margin);
        let mut planned = vec![
            (
                Study { name: "raids".into(), ..sample.clone() },
                raid_metrics(["survival", "damage", "edge", "calm"], true),
            ),
            (Study { name: "duel".into(), battles: 4, ..exact.clone() }, vec![duel, margin]),
            (
                Study { name: "all".into(), battles: RAIDS, slow: true, ..exact },
                raid_metrics(["true_survival", "true_damage", "true_edge", "true_calm"], false),
            ),
        ];
        let armies = options.armies.iter().map(|army| army.unit_kinds(&KINDS)).collect::<Result<Vec<_>, _>>()?;
        if !armies.is_empty() {
            let wins = |army| Metric::new("army", MetricKind::Share, "").part(army);
            let margin = Metric::new("army_margin", MetricKind::Margin, "").part(1);
            planned.push((Study { name: "armies".into(), ..sample.clone() }, vec![wins(1), wins(2), margin]));
        }
        if self.rules.luck > 0 {
            let treasure = |[find, chests, gold]: [&'static str; 3]| {
                let gold = Metric::new(gold, MetricKind::Amount, "").in_events_of(CHEST as u64);
                vec![Metric::new(find, MetricKind::Share, ""), Metric::new(chests, MetricKind::Amount, ""), gold]
            };
            let all = Study { name: "all treasure".into(), battles: RAIDS, exact: true, ..sample.clone() };
            planned.push((Study { name: "treasure".into(), ..sample }, treasure(["find", "chests", "gold"])));
            planned.push((all, treasure(["true_find", "true_chests", "true_gold"])));
        }
        let add = |(mut study, metrics): (Study, Vec<Metric>)| {
            let ids = Vec::from_iter(metrics.into_iter().map(|metric| study.add_metric(metric)));
            (study, ids)
        };
        let (studies, metrics) = planned.into_iter().map(add).unzip();
        let imp = self.kinds["imp"].clone();
        Ok(Box::new(Raids { file: self.clone(), imp, studies, metrics, armies }))
    }
}

struct Raids {
    file: File,
    imp: Kind,
    studies: Vec<Study>,
    /// Those of each study.
    metrics: Vec<Vec<MetricId>>,
    armies: Vec<Vec<usize>>,
}

impl Raids {
    fn raid(&self, number: u64) -> [Sample; 4] {
        let mut stream = Stream::from_state(number);
        let (imps, storm) = (stream.between(0, 8), stream.between(0, 99));
        let (mut alive, mut damage) = (0, 0);
        for _ in 0..imps {
            let hurt = (storm + stream.between(0, 20)) * i64::from(self.imp.daring) / 10;
            alive += i64::from(hurt as f64 + self.file.rules.wind < f64::from(self.imp.hp + 3 * self.imp.armor));
            damage += hurt;
        }
        let per_imp = |value| Sample { value, weight: imps };
        [per_imp(alive), per_imp(damage), per_imp(2 * alive - imps), Sample::once(storm < 10)]
    }

    /// Whether a raid finds treasure, and its chests and gold. A find is mostly one chest, and now and then up to four.
    fn treasure(&self, number: u64) -> [Sample; 3] {
        let mut stream = Stream::from_state(!number);
        let finds = stream.below(1000) < self.file.rules.luck.into();
        let chests = if finds { stream.between(-3, 4).max(1) } else { 0 };
        let gold = (0..chests).map(|_| stream.between(10, CHEST)).sum::<i64>();
        [Sample::once(finds), Sample::once(chests), Sample::once(gold)]
    }

    /// An army is as strong as its HP, with 90 more for each of up to three pairs of an ogre and a bat.
    fn strength(&self, army: &[usize]) -> i64 {
        let count = |wanted| army.iter().filter(|&&kind| kind == wanted).count() as i64;
        army.iter().map(|&kind| i64::from(self.file.kinds[KINDS[kind]].hp)).sum::<i64>()
            + 90 * count(1).min(count(2)).min(3)
    }
}

impl Experiment for Raids {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let strengths: Vec<i64> = self.armies.iter().map(|army| self.strength(army)).collect();
        let mut samples = tally.samples();
        let mut record = |battle, values: &[Sample]| {
            self.metrics[study].iter().zip(values).for_each(|(&metric, &value)| samples[metric] = value);
            tally.record(battle, &mut samples);
        };
        // Backwards, since the lab may not count on an order.
        for battle in battles.rev() {
            let mut stream = Stream::from_state(battle_seed(seed, battle) ^ u64::from(self.file.rules.shuffle));
            match self.studies[study].name.as_str() {
                "treasure" => record(battle, &self.treasure(stream.below(RAIDS))),
                "all treasure" => record(battle, &self.treasure(battle)),
                "raids" => record(battle, &self.raid(stream.below(RAIDS))),
                "duel" => {
                    let (imp, ogre) = (i64::from(self.imp.hp), i64::from(self.file.kinds["ogre"].hp));
                    record(battle, &[Sample::once(imp > ogre), Sample { value: imp - ogre, weight: imp + ogre }]);
                }
                "all" => record(battle, &self.raid(battle)),
                _ => {
                    let [ours, theirs] = [0, 1].map(|side| strengths[side] * stream.between(80, 120));
                    let margin = Sample { value: ours - theirs, weight: ours + theirs };
                    record(battle, &[Sample::once(ours > theirs), Sample::once(ours < theirs), margin]);
                }
            }
        }
    }

    fn battle(&self, _: usize, seed: u64, battle: u64) -> Value {
        json!({"game": "raid", "seed": battle_seed(seed, battle), "kinds": self.file.kinds})
    }

    fn report(&self, _: &Results) -> Report {
        Report::default()
    }
}
