//! A simulator as the lab sees any game: a document of parameters, and one study of its battles.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use sandtable_core::document::{FieldType, Outside};
use sandtable_core::experiment::{
    Capabilities, ExperimentOptions, Metric, MetricId, MetricKind, Purpose, Results, Stop, Study, Support, Trouble,
    battle_file,
};
use sandtable_core::reads::Reads;
use sandtable_core::report::{Report, thousands};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Definition, Diagnostic, Experiment, Game, Scenario};
use schemars::JsonSchema;
use serde_json::{Map, Value, json};

use crate::answer::{self, Answer};
use crate::connection::locked;
use crate::memory::{Series, Stretch};
use crate::pace::Pace;
use crate::parameters::TABLE;
use crate::seeds::Seeds;
use crate::{Connection, Failure, session};

/// The most battles of one setting.
pub const MOST_BATTLES: u64 = 100_000_000;
/// The first sample that a search takes of each setting, unless the user asks for fewer battles.
const PILOT_BATTLES: u64 = 100;

/// It gives a simulator's files their name and their shape. Only a [`Connection`] can load one.
pub static GAME: Definition =
    Definition::new::<File>("simulator", "Your own simulator", "", |_| Err(needs_a_command())).without_builtin_rules();

#[derive(JsonSchema)]
#[expect(dead_code, reason = "it only gives the schema")]
struct File {
    /// The values that replace the simulator's own.
    #[schemars(default)]
    parameters: Map<String, Value>,
}

pub fn needs_a_command() -> Diagnostic {
    Diagnostic::new("this file is for a simulator of your own, and no file can name one")
        .advise("give its command to `sweep`, `compare`, `tune`, `test` or `check`")
        .see("simulator")
}

const CAPABILITIES: Capabilities = Capabilities {
    game: "a simulator",
    armies: Support::Instead("set its parameters"),
    units: Support::Instead("set its parameters"),
    kinds: Support::Instead("set its parameters"),
    fast_engine: Support::Refused,
};

impl Outside for Connection {
    fn field_type(&self) -> &FieldType {
        &self.field_type
    }

    fn load(self: Arc<Self>, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic> {
        Ok(Box::new(Setting { values: self.setting(body), connection: self }))
    }
}

/// A value for each parameter.
#[derive(Clone)]
struct Setting {
    connection: Arc<Connection>,
    values: Map<String, Value>,
}

impl Scenario for Setting {
    fn document(&self) -> Value {
        json!({TABLE: self.values})
    }

    fn start(&self, _: u64, _: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Err(Diagnostic::new("a simulator gives only the results of its battles, so none can be stepped or watched"))
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic> {
        CAPABILITIES.check(options)?;
        if options.purpose == Purpose::Matchups {
            return Err(Diagnostic::new("a simulator has no kinds to match up").advise("sweep one of its parameters"));
        }
        let description = &self.connection.description;
        let battles = options.battles.unwrap_or(description.battles);
        if battles > MOST_BATTLES {
            return Err(too_many_battles().in_argument("battles", &battles.to_string()));
        }
        let (name, pilot_battles) = ("battles".to_owned(), PILOT_BATTLES);
        let mut study = Study { name, battles, chunk_battles: 1, pilot_battles, ..Study::default() };
        let metrics = description.metrics.iter().map(|(name, kind)| study.add_metric(metric(name, *kind))).collect();
        let (request_size, first_battle, trouble) = Default::default();
        let (setting, key) = (self.clone(), self.connection.key(&self.values));
        Ok(Box::new(Battles { setting, key, study: [study], metrics, request_size, first_battle, trouble }))
    }
}

fn too_many_battles() -> Diagnostic {
    Diagnostic::new(format!("a simulator plays each setting {} times at most", thousands(MOST_BATTLES)))
}

fn metric(name: &str, kind: MetricKind) -> Metric {
    let family = name.split('.').next().unwrap_or(name).to_owned();
    let scale = answer::scale(kind);
    let metric = Metric { name: name.to_owned(), ..Metric::new(family, kind, "").scaled(scale) };
    match kind {
        MetricKind::Amount => Metric { is_event_unknown: true, ..metric.signed().in_events_of(scale) },
        MetricKind::Share | MetricKind::Margin => metric,
    }
}

struct Battles {
    setting: Setting,
    key: u64,
    study: [Study; 1],
    metrics: Vec<MetricId>,
    /// The seeds in the next request, or 0 before the first.
    request_size: AtomicU64,
    /// Whichever came back first. It shows whether any other differs.
    first_battle: OnceLock<Vec<Option<f64>>>,
    trouble: OnceLock<Trouble>,
}

impl Battles {
    fn pace(&self) -> Pace {
        let connection = &self.setting.connection;
        locked(&connection.record).pace.unwrap_or_else(|| Pace::new(&[], connection.transport.timeout()))
    }

    fn remembered(&self, seed: u64, battle: u64) -> Option<Stretch> {
        locked(&self.setting.connection.record).memory.find(Series { setting: self.key, seed }, battle).cloned()
    }

    /// Plays these battles in one request. It gives nothing if the run has ended meanwhile.
    fn request(&self, seed: u64, battles: Range<u64>, stop: &Stop) -> Result<Option<Stretch>, Trouble> {
        let Setting { connection, values } = &self.setting;
        if battles.end > MOST_BATTLES {
            return Err(Trouble::Failed(too_many_battles().advise("ask for a wider interval").see("precision")));
        } else if let Some(failure) = &locked(&connection.record).failure {
            return Err(Trouble::Failed(*failure.diagnostic.clone()));
        }
        let run = Seeds::of_run(seed);
        let seeds = Vec::from_iter(battles.clone().map(|battle| run.of_battle(battle)));
        let answer = connection.play(values, &seeds, false);
        // A later run must not hear of how this one's processes were ended.
        if stop.is_raised() {
            return Ok(None);
        }
        let (results, took) = match answer.map_err(|failure| self.failed(failure))? {
            (Answer::Played(results), took) => (results, took),
            (Answer::Refused(reason), _) => return Err(self.refused(reason)),
        };
        self.request_size.store(self.pace().next(seeds.len() as u64, took), Ordering::Relaxed);
        let first = self.first_battle.get_or_init(|| results.values[..self.metrics.len()].to_vec());
        let mut record = locked(&connection.record);
        record.observe(&results, first, battles.end);
        let stretch = Stretch { start: battles.start, end: battles.end, values: results.values.into() };
        record.memory.keep(Series { setting: self.key, seed }, stretch.clone());
        Ok(Some(stretch))
    }

    /// Adds these battles, which must all be in the stretch.
    fn record(&self, battles: Range<u64>, stretch: &Stretch, tally: &mut Tally) {
        let rows = stretch.values.chunks(self.metrics.len()).skip((battles.start - stretch.start) as usize);
        let mut samples = tally.samples();
        for (battle, values) in battles.zip(rows) {
            for ((&id, metric), value) in self.metrics.iter().zip(&self.study[0].metrics).zip(values) {
                samples[id] = value.map_or(Sample::NONE, |value| Sample::once(answer::recorded(value, metric.kind)));
            }
            tally.record(battle, &mut samples);
        }
    }

    fn request_size(&self) -> u64 {
        match self.request_size.load(Ordering::Relaxed) {
            0 => self.pace().first,
            size => size,
        }
    }

    fn failed(&self, failure: Failure) -> Trouble {
        Trouble::Failed(*locked(&self.setting.connection.record).failure.get_or_insert(failure).diagnostic.clone())
    }

    fn refused(&self, reason: String) -> Trouble {
        let Setting { connection, values } = &self.setting;
        let setting = connection.setting_name(values);
        let refusal = session::refusal(&setting, &reason);
        locked(&connection.record).refusals.entry(setting).or_insert(reason);
        Trouble::Refused(refusal)
    }
}

impl Experiment for Battles {
    fn studies(&self) -> &[Study] {
        &self.study
    }

    fn play(&self, _: usize, seed: u64, mut battles: Range<u64>, tally: &mut Tally) {
        // The job was cut to size a while ago, and the requests since then may have shown that it is too long for one.
        while !battles.is_empty() && self.trouble.get().is_none() && !tally.stop.is_raised() {
            let next = battles.start..battles.end.min(battles.start + self.request_size());
            let remembered = self.remembered(seed, next.start).map(|stretch| Ok(Some(stretch)));
            match remembered.unwrap_or_else(|| self.request(seed, next, &tally.stop)) {
                Ok(Some(stretch)) => {
                    self.record(battles.start..battles.end.min(stretch.end), &stretch, tally);
                    battles.start = stretch.end;
                }
                Ok(None) => {}
                Err(trouble) => _ = self.trouble.set(trouble),
            }
        }
    }

    fn trouble(&self) -> Option<Trouble> {
        self.trouble.get().cloned()
    }

    fn chunk_battles(&self, _: usize, seed: u64, first: u64) -> u64 {
        self.remembered(seed, first).map_or_else(|| self.request_size(), |stretch| stretch.end - first)
    }

    fn outside_seed(&self, seed: u64, battle: u64) -> Option<u32> {
        Some(Seeds::of_run(seed).of_battle(battle))
    }

    /// Its `seed` is the one that the simulator is given.
    fn battle(&self, _: usize, seed: u64, battle: u64) -> Value {
        battle_file(&GAME, Seeds::of_run(seed).of_battle(battle).into(), &self.setting.document())
    }

    fn report(&self, _: &Results) -> Report {
        unreachable!("a simulator refuses to make the experiment of `matchups`")
    }

    fn cache_key(&self, _: usize) -> Option<u64> {
        Some(self.key)
    }

    fn reads(&self, _: usize) -> Reads {
        Reads::default().with_one_engine()
    }
}
