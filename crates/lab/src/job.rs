//! The seam between the lab and whatever plays its battles: jobs go in, and sums come out.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use sandtable_core::experiment::{ExperimentOptions, Metric, Stop, Study, Trouble};
use sandtable_core::hash::StateHasher;
use sandtable_core::scenario::find_game;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Document, Experiment, GameType, names};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::statistics::Paired;

pub trait Executor: Sync {
    /// Plays the jobs, and delivers each one's result in the jobs' order. They end early if the run is interrupted.
    fn play(
        &self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic>;

    /// As [`Self::play`], for a run that can be cancelled. While it waits for a job it should keep asking `is_stopped`,
    /// and then return without the jobs in hand.
    fn play_until(
        &self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
        _is_stopped: &dyn Fn() -> bool,
    ) -> Result<(), Diagnostic> {
        self.play(jobs, deliver)
    }
}

/// Rules that are ready to be measured.
pub struct RuleSet {
    document: Document,
    options: ExperimentOptions,
    experiment: Box<dyn Experiment>,
    file: OnceLock<Value>,
    hash: OnceLock<u64>,
}

impl RuleSet {
    pub fn new(document: Document, options: &ExperimentOptions) -> Result<Arc<Self>, Diagnostic> {
        let experiment = document.load()?.experiment(options)?;
        Ok(Arc::new(Self {
            document,
            options: options.clone(),
            experiment,
            file: OnceLock::new(),
            hash: OnceLock::new(),
        }))
    }

    pub fn experiment(&self) -> &dyn Experiment {
        &*self.experiment
    }

    /// A simulator says that rules make no game only once it is asked to play them. They then have no figures.
    pub(crate) fn accepted(&self) -> Result<(), Diagnostic> {
        match self.experiment.trouble() {
            Some(Trouble::Refused(refusal)) => Err(refusal),
            _ => Ok(()),
        }
    }

    pub(crate) fn studies(&self) -> &[Study] {
        self.experiment.studies()
    }

    pub(crate) fn metrics(&self) -> impl Iterator<Item = &Metric> + Clone {
        self.studies().iter().flat_map(|study| &study.metrics)
    }

    pub(crate) fn metric(&self, name: &str) -> Result<&Metric, Diagnostic> {
        let found = self.metrics().find(|metric| names::same(&metric.name, name));
        found.ok_or_else(|| names::unknown("metric", name, self.metrics().map(|metric| metric.name.as_str())))
    }

    pub(crate) fn options(&self) -> &ExperimentOptions {
        &self.options
    }

    pub(crate) fn game(&self) -> &'static str {
        self.document.game().name()
    }

    /// The whole file, with every default written out.
    pub(crate) fn file(&self) -> &Value {
        // It has loaded once, so it resolves.
        self.file.get_or_init(|| self.document.resolved().unwrap_or_else(|_| self.document.file()))
    }

    /// A hash of the rules. It leaves out the file's seed, since each job has its own.
    fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| {
            let mut hasher = StateHasher::default();
            for (key, value) in self.file().as_object().into_iter().flatten().filter(|(key, _)| *key != "seed") {
                hasher.text(key).text(&value.to_string());
            }
            hasher.finish()
        })
    }
}

/// One study of one rule set.
#[derive(Clone)]
pub(crate) struct StudyRef {
    pub rules: Arc<RuleSet>,
    pub study: usize,
}

impl StudyRef {
    pub(crate) fn new(rules: &Arc<RuleSet>, study: usize) -> Self {
        Self { rules: Arc::clone(rules), study }
    }

    pub(crate) fn study(&self) -> &Study {
        &self.rules.studies()[self.study]
    }

    /// Whether it is sure to give the same tally as `other`, the same study of another rule set, on any battles.
    pub(crate) fn plays_as(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    /// A hash of all in the rules that decides its battles.
    pub(crate) fn key(&self) -> u64 {
        self.rules.experiment.cache_key(self.study).unwrap_or_else(|| self.rules.hash())
    }

    /// For each of its metrics, the place of the one of that name in `other`.
    pub(crate) fn partners(&self, other: &Self) -> Vec<Option<usize>> {
        let theirs = &other.study().metrics;
        let find = |(index, metric): (usize, &Metric)| match theirs.get(index) {
            Some(same) if same.name == metric.name => Some(index),
            _ => theirs.iter().position(|other| other.name == metric.name),
        };
        self.study().metrics.iter().enumerate().map(find).collect()
    }

    fn play(&self, seed: u64, battles: Range<u64>, mut tally: Tally, stop: &Stop) -> Tally {
        tally.stop = stop.clone();
        self.rules.experiment.play(self.study, seed, battles, &mut tally);
        tally
    }

    fn play_with_rows(&self, seed: u64, battles: Range<u64>, stop: &Stop) -> (Tally, Vec<(u64, Vec<Sample>)>) {
        let mut tally = self.play(seed, battles, Tally::with_rows(self.study()), stop);
        let mut rows = tally.rows.take().unwrap_or_default();
        rows.sort_unstable_by_key(|&(battle, _)| battle);
        (tally, rows)
    }

    fn to_json(&self) -> Value {
        json!({"file": self.rules.file(), "setup": self.rules.options, "study": self.study})
    }

    fn from_json(side: &Value, games: &[&'static dyn GameType]) -> Result<Self, Diagnostic> {
        let name = side["file"]["game"].as_str().unwrap_or_default();
        let game = find_game(games, name)?;
        let rules = RuleSet::new(Document::new(game, side["file"].clone())?, &read(&side["setup"])?)?;
        match read(&side["study"])? {
            study if study < rules.studies().len() => Ok(Self { rules, study }),
            study => Err(Diagnostic::new(format!("a job names study {study}, which its rules do not have"))),
        }
    }
}

/// A stretch of one study's battles. With a baseline, both rule sets play them, battle against battle.
#[derive(Clone)]
pub struct Job {
    pub(crate) side: StudyRef,
    pub(crate) baseline: Option<StudyRef>,
    pub(crate) seed: u64,
    pub(crate) battles: Range<u64>,
}

impl Job {
    pub(crate) fn new(side: StudyRef, seed: u64, battles: Range<u64>) -> Self {
        Self { side, baseline: None, seed, battles }
    }

    /// Its own side, and then the baseline if it has one.
    pub(crate) fn sides(&self) -> impl Iterator<Item = &StudyRef> {
        std::iter::once(&self.side).chain(&self.baseline)
    }

    pub(crate) fn trouble(&self) -> Option<Trouble> {
        self.sides().find_map(|side| side.rules.experiment.trouble())
    }

    pub(crate) fn is_refused(&self) -> bool {
        self.sides().any(|side| side.rules.accepted().is_err())
    }

    pub fn play(&self) -> JobResult {
        self.play_until(&Stop::default())
    }

    /// The result means nothing once `stop` is raised.
    pub(crate) fn play_until(&self, stop: &Stop) -> JobResult {
        let Some(baseline) = &self.baseline else {
            let tally = self.side.play(self.seed, self.battles.clone(), Tally::new(self.side.study()), stop);
            return JobResult { tally, baseline: None };
        };
        let (tally, new_rows) = self.side.play_with_rows(self.seed, self.battles.clone(), stop);
        let (old_tally, old_rows) = baseline.play_with_rows(self.seed, self.battles.clone(), stop);
        let partners = self.side.partners(baseline);
        let mut pairs = vec![Paired::default(); partners.len()];
        for ((battle, new), (_, old)) in new_rows.iter().zip(&old_rows) {
            for ((pair, &new), partner) in pairs.iter_mut().zip(new).zip(&partners) {
                pair.add(*battle, partner.map_or(Sample::NONE, |index| old[index]), new);
            }
        }
        JobResult { tally, baseline: Some((old_tally, pairs)) }
    }

    /// All that another process needs to play it.
    pub fn to_json(&self) -> Value {
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "rules": self.side.to_json(),
            "baseline": self.baseline.as_ref().map(StudyRef::to_json),
            "seed": self.seed,
            "battles": self.battles,
        })
    }

    pub fn from_json(job: &Value, games: &[&'static dyn GameType]) -> Result<Self, Diagnostic> {
        let version = env!("CARGO_PKG_VERSION");
        if job["version"] != version {
            let cause = format!("a job from sandtable {} came to sandtable {version}", job["version"]);
            return Err(Diagnostic::new(cause).advise("install the same version on every machine"));
        }
        let baseline = Some(&job["baseline"]).filter(|side| !side.is_null());
        Ok(Self {
            side: StudyRef::from_json(&job["rules"], games)?,
            baseline: baseline.map(|side| StudyRef::from_json(side, games)).transpose()?,
            seed: read(&job["seed"])?,
            battles: read(&job["battles"])?,
        })
    }

    /// Its result before any battle.
    pub(crate) fn unplayed(&self) -> JobResult {
        let study = self.side.study();
        let pairs = |side: &StudyRef| (Tally::new(side.study()), vec![Paired::default(); study.metrics.len()]);
        JobResult { tally: Tally::new(study), baseline: self.baseline.as_ref().map(pairs) }
    }
}

fn read<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, Diagnostic> {
    T::deserialize(value).map_err(|error| Diagnostic::new(format!("a job is malformed: {error}")))
}

/// What a job came to. Its sums can pass 64 bits, so it travels as JSON text and not as a `Value`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobResult {
    pub(crate) tally: Tally,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) baseline: Option<(Tally, Vec<Paired>)>,
}

impl JobResult {
    /// Whether it could be the result of this job, or of its first battles.
    pub(crate) fn fits(&self, job: &Job) -> bool {
        let shape = |played: &Self| {
            let sizes = |tally: &Tally| (tally.sums.len(), tally.counters.len());
            (sizes(&played.tally), played.baseline.as_ref().map(|(tally, pairs)| (sizes(tally), pairs.len())))
        };
        self.tally.battles <= job.battles.end - job.battles.start && shape(self) == shape(&job.unplayed())
    }

    pub(crate) fn is_all_of(&self, job: &Job) -> bool {
        let mut tallies = std::iter::once(&self.tally).chain(self.baseline.iter().map(|(tally, _)| tally));
        tallies.all(|tally| tally.battles == job.battles.end - job.battles.start)
    }

    /// Adds later battles of the same job.
    pub(crate) fn merge(&mut self, later: &Self) {
        self.tally.merge(&later.tally);
        if let (Some((tally, pairs)), Some((later_tally, later_pairs))) = (&mut self.baseline, &later.baseline) {
            tally.merge(later_tally);
            pairs.iter_mut().zip(later_pairs).for_each(|(pair, later)| pair.merge(later));
        }
    }
}
