//! Training, on a game in which what each habit is worth is known.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_core::document;
use sandtable_core::experiment::{ExperimentOptions, Metric, MetricId, MetricKind, Results, Study};
use sandtable_core::habit::{Habit, Trainee};
use sandtable_core::random::{Stream, battle_seed};
use sandtable_core::report::Report;
use sandtable_core::scenario::Controller;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Definition, Diagnostic, Document, Experiment, Game, Scenario};
use sandtable_lab::results::TrainResult;
use sandtable_lab::{Answer, train};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{battles, in_lab, seed, words};

static DRILL: Definition =
    Definition::new::<File>("drill", "", "", |body| Ok(Box::new(document::typed::<File>(body)?)));

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct File {
    kinds: BTreeMap<String, Kind>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Kind {
    /// Which of the three other habits it has at all, by their first letters.
    can: String,
    /// It changes every battle, and no mean.
    fidgets: bool,
    runs: bool,
    ducks: bool,
    weaves: bool,
}

impl Kind {
    /// To duck or to weave costs 5, but both together gain 40. To run gains 20, unless it does both of those.
    fn worth(&self) -> i64 {
        match (self.ducks, self.weaves) {
            (true, true) => 140,
            (ducks, weaves) => 100 + 20 * i64::from(self.runs) - 5 * i64::from(ducks || weaves),
        }
    }
}

impl Scenario for File {
    fn document(&self) -> Value {
        json!(self)
    }

    fn start(&self, _: u64, _: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Err(Diagnostic::new("a drill cannot be watched"))
    }

    fn trainees(&self) -> Vec<Trainee> {
        let trainee = |(name, kind): (&String, &Kind)| {
            let all = [("fidgets", kind.fidgets), ("runs", kind.runs), ("ducks", kind.ducks), ("weaves", kind.weaves)];
            let own = all.into_iter().filter(|(field, _)| *field == "fidgets" || kind.can.contains(&field[..1]));
            let habits = own.map(|(field, is_on)| Habit::switch(field, is_on, &field[..field.len() - 1], "stop"));
            Trainee { kind: name.clone(), habits: habits.collect() }
        };
        self.kinds.iter().map(trainee).collect()
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic> {
        let battles = options.battles.unwrap_or(1000);
        let mut study = Study { battles, chunk_battles: 500, pilot_battles: 100, ..Study::default() };
        let worth = |kind: &String| study.add_metric(Metric::new("worth", MetricKind::Amount, "").of(kind));
        let worths = self.kinds.keys().map(worth).collect();
        Ok(Box::new(Drill { kinds: self.kinds.values().cloned().collect(), worths, studies: [study] }))
    }
}

struct Drill {
    kinds: Vec<Kind>,
    worths: Vec<MetricId>,
    studies: [Study; 1],
}

impl Experiment for Drill {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    /// A kind loses 10 for each other kind that runs.
    fn play(&self, _: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let (mut samples, runners) = (tally.samples(), self.kinds.iter().filter(|kind| kind.runs).count() as i64);
        for battle in battles {
            for (kind, &worth) in self.kinds.iter().zip(&self.worths) {
                let mut luck = Stream::new(battle_seed(seed, battle), if kind.fidgets { "fidgets" } else { "still" });
                let loss = 10 * (runners - i64::from(kind.runs));
                samples[worth] = Sample::once(kind.worth() - loss + luck.index(41) as i64 - 20);
            }
            tally.record(battle, &mut samples);
        }
    }

    fn battle(&self, _: usize, _: u64, _: u64) -> Value {
        Value::Null
    }

    fn report(&self, _: &Results) -> Report {
        Report::default()
    }
}

fn trained(kinds: &Value, names: &str, number: u64) -> Answer<TrainResult> {
    let document = Document::new(&DRILL, json!({"kinds": kinds})).unwrap();
    in_lab(|lab| train(lab, &document, &words(names), &battles(600), seed(number))).unwrap()
}

#[test]
fn a_pair_that_gains_only_together_is_found_and_a_change_that_it_makes_useless_is_left_out() {
    let result = trained(&json!({"imp": {"can": "rdw"}}), "", 0).result;
    let imp = result.programme("imp").unwrap();
    assert_eq!(json!(imp.set), json!({"imp.ducks": true, "imp.weaves": true}));
    assert!((imp.gain.unwrap().mean - 40.0).abs() < 1e-9);
    assert!(imp.lessons.iter().all(|lesson| (lesson.gain.unwrap().mean - 45.0).abs() < 1e-9));
}

#[test]
fn a_programme_says_whom_it_hurts_and_what_is_left_once_all_are_trained() {
    let Answer { result, report, .. } = trained(&json!({"bat": {"can": "r"}, "imp": {"can": "r"}}), "imp bat imp", 0);
    assert_eq!(Vec::from_iter(result.programmes.iter().map(|programme| &programme.kind)), ["imp", "bat"]);
    let finding = &report.findings[0];
    assert!(finding.starts_with("imp should run. ") && finding.ends_with("That hurts bat (-10.0)."), "{finding}");
    let imp = &result.programmes[0];
    assert!((imp.together.unwrap().mean - imp.before.unwrap().mean - 10.0).abs() < 1e-9);
}

#[test]
fn luck_is_not_taken_for_a_gain() {
    for number in 0..100 {
        let programme = trained(&json!({"imp": {}}), "", number).result.programmes.remove(0);
        assert!(programme.set.is_empty() && programme.gain.is_none(), "seed {number}");
        assert_eq!(programme.before, programme.after);
    }
}
