//! What each question finds, as data. The `sandtable` crate offers these types to users, so they may only grow.
#![warn(missing_docs)]

use std::fmt;

use sandtable_core::experiment::Estimate;
pub use sandtable_core::experiment::FairPrice;
use sandtable_core::names;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::statistics::Reading;

/// The estimate of each metric that was measured, by its dotted name, such as `duel.pikeman.knight`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metrics(pub(crate) Vec<(String, Option<Estimate>)>);

impl Metrics {
    pub(crate) fn of<'a>(readings: impl IntoIterator<Item = &'a Reading>) -> Self {
        Self(readings.into_iter().map(|reading| (reading.metric.name.clone(), reading.estimate())).collect())
    }

    /// One metric's estimate. There is none for an unknown name, or if no battle had a bearing on the metric.
    ///
    /// Letter case does not matter, and a space or `-` may stand for `_`.
    pub fn get(&self, name: &str) -> Option<Estimate> {
        self.0.iter().find(|(known, _)| names::same(known, name))?.1
    }

    /// Every metric's name and estimate.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<Estimate>)> {
        self.0.iter().map(|(name, estimate)| (name.as_str(), *estimate))
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// Who beats whom.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatchupsResult {
    /// Every metric of the game.
    pub metrics: Metrics,
    /// What each kind of a roster should cost. It is empty for the other games, and for a fight of given armies.
    pub prices: Vec<FairPrice>,
    /// Each kind's share in the mix of picks that no single pick beats. It is empty if the game has no table of pairs.
    pub equilibrium: Vec<(String, f64)>,
    /// Rock-paper-scissors cycles: each kind beats the next, and the last beats the first.
    pub cycles: Vec<Vec<String>>,
}

impl MatchupsResult {
    /// One metric's estimate, as [`Metrics::get`] gives it.
    pub fn metric(&self, name: &str) -> Option<Estimate> {
        self.metrics.get(name)
    }
}

/// What the varied fields do.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SweepResult {
    /// Each combination of values that was played. The last field changes fastest.
    pub points: Vec<SweepPoint>,
    /// The steps at which a share jumps, the largest jump first.
    pub breakpoints: Vec<Breakpoint>,
    /// In a sweep of all fields, each field with its effect from 0 to 1, the largest first. Otherwise it is empty.
    pub effects: Vec<(String, f64)>,
}

/// One combination of values in a sweep.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SweepPoint {
    /// The value of each varied field.
    pub set: Map<String, Value>,
    /// What was measured with those values.
    pub metrics: Metrics,
}

/// One step of a field that changes who wins, or moves a share far more than the other steps do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Breakpoint {
    /// The metric that jumps.
    pub metric: String,
    /// The field that takes the step.
    pub field: String,
    /// The value of each varied field before the step.
    pub from: Map<String, Value>,
    /// The value of each varied field after the step.
    pub to: Map<String, Value>,
    /// The metric's mean before the step, if it had one.
    pub before: Option<f64>,
    /// The metric's mean after the step, if it has one.
    pub after: Option<f64>,
}

/// What a patch changes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CompareResult {
    /// Every metric, the largest difference first. Those with a value on one side only come last.
    pub changes: Vec<MetricChange>,
    /// The fields whose values differ.
    pub edits: Vec<FieldEdit>,
    /// A battle that goes differently under the two rule sets, if any metric changed.
    pub flipped: Option<FlippedBattle>,
}

impl CompareResult {
    /// What became of one metric.
    pub fn change(&self, metric: &str) -> Option<&MetricChange> {
        self.changes.iter().find(|change| names::same(&change.metric, metric))
    }
}

/// One metric under the old rules and the new.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MetricChange {
    /// The metric's name.
    pub metric: String,
    /// Its mean under the old rules, if it had one.
    pub old: Option<f64>,
    /// Its mean under the new rules, if it has one.
    pub new: Option<f64>,
    /// The new mean minus the old. The intervals of all the changes hold at once 95% of the time.
    pub difference: Option<Estimate>,
    /// Whether the difference is real.
    pub verdict: ChangeVerdict,
}

/// Whether a metric really changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeVerdict {
    /// The interval of the difference leaves out 0.
    Changed,
    /// The interval of the difference includes 0. That is also so if no battle of the sample went differently.
    Noise,
    /// The metric is known to be exactly the same: every possible battle was played, or the patch changes nothing that
    /// its battles depend on.
    Same,
    /// The metric has a value under the new rules only.
    Appeared,
    /// The metric has a value under the old rules only.
    Vanished,
}

impl fmt::Display for ChangeVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Changed => "changed",
            Self::Noise => "noise",
            Self::Same => "same",
            Self::Appeared => "appeared",
            Self::Vanished => "vanished",
        })
    }
}

/// A field that a patch gives another value. A kind that it adds or removes is `null` on one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FieldEdit {
    /// The field's name, such as `knight.hp`.
    pub field: String,
    /// Its value before the patch.
    pub old: Value,
    /// Its value after the patch.
    pub new: Value,
}

/// The battle that shows a change best.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlippedBattle {
    /// The metric for which it went differently.
    pub metric: String,
    /// The study, which is the numbered series of battles that it belongs to.
    pub study: String,
    /// Its number in that study, from 0.
    pub battle: u64,
}

/// The smallest change that meets the goals, or the nearest miss. If a metric is to be maximized or minimized, it is the
/// best values that were found for that.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TuneResult {
    /// Whether battles that the search never saw confirm that every goal is met.
    pub met: bool,
    /// The value of each varied field.
    pub set: Map<String, Value>,
    /// How each goal stands with those values.
    pub goals: Vec<BandCheck>,
    /// What was measured with those values.
    pub metrics: Metrics,
    /// How many combinations of values the search tried.
    pub tried: usize,
    /// Values that met the goals only by making a kind fight less, and were rejected for that.
    pub rejected: Option<Map<String, Value>>,
    /// What those values do to the metric that was maximized or minimized.
    pub optimized: Option<MetricChange>,
}

/// Whether a rule set's expectations hold.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TestResult {
    /// Whether every metric is inside its band.
    pub passed: bool,
    /// One for each expectation, in their order.
    pub checks: Vec<BandCheck>,
}

/// A metric held against the band that it should be in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BandCheck {
    /// The metric's name.
    pub metric: String,
    /// The expectation's own name, if it has one.
    pub name: Option<String>,
    /// The expectation's own armies, if it has any.
    pub armies: Vec<String>,
    /// The band's lower and upper end. An open end is `None`.
    pub within: [Option<f64>; 2],
    /// What was measured. The intervals of all the checks hold at once at least 95% of the time.
    pub estimate: Option<Estimate>,
    /// Where that interval lies.
    pub verdict: BandVerdict,
}

/// Where a metric's interval lies, against its band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BandVerdict {
    /// The whole interval is in the band.
    Inside,
    /// None of the interval is in the band.
    Outside,
    /// The interval crosses an end of the band, or nothing was measured.
    Undecided,
}

impl fmt::Display for BandVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Inside => "inside",
            Self::Outside => "outside",
            Self::Undecided => "undecided",
        })
    }
}

/// The armies that do best against a given one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CounterResult {
    /// The best few armies, in the order that the search ranked them.
    pub armies: Vec<CounterArmy>,
    /// How many armies the search ranked.
    pub tried: usize,
    /// Whether those were all the armies that spend the budget.
    pub exhaustive: bool,
}

/// One answer to an army, measured on battles that the search never saw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CounterArmy {
    /// The army as it is typed, such as `2 tank, 1 turret`.
    pub army: String,
    /// Each kind in it, with its count.
    pub units: Vec<(String, u32)>,
    /// What it costs.
    pub cost: f64,
    /// Its share of wins.
    pub wins: Option<Estimate>,
    /// Its share of losses.
    pub losses: Option<Estimate>,
    /// Its share of HP left, minus the enemy's.
    pub margin: Option<Estimate>,
}

/// What each kind should do differently.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TrainResult {
    /// One for each kind that was trained. A cancelled run has only those that it finished.
    pub programmes: Vec<Programme>,
    /// The seed of the battles that the figures are from. The search never saw them.
    pub confirmation_seed: u64,
}

impl TrainResult {
    /// The programme of one kind.
    pub fn programme(&self, kind: &str) -> Option<&Programme> {
        self.programmes.iter().find(|programme| names::same(&programme.kind, kind))
    }
}

/// The changes of tactics that raise one kind's worth, while the other kinds stay as they are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Programme {
    /// The kind's name.
    pub kind: String,
    /// The new value of each field that changes, such as `marine.patrols`. It is empty if no gain was confirmed.
    pub set: Map<String, Value>,
    /// The same changes with their words, the one that adds most first.
    pub lessons: Vec<Lesson>,
    /// The kind's worth as it is now.
    pub before: Option<Estimate>,
    /// Its worth with these changes.
    pub after: Option<Estimate>,
    /// `after` minus `before`, if there are changes. Its whole interval is above 0.
    pub gain: Option<Estimate>,
    /// Its worth once every programme is followed, if more than one has changes.
    pub together: Option<Estimate>,
    /// The worths of other kinds that these changes clearly move, the largest move first.
    pub effects: Vec<MetricChange>,
    /// How many candidates the search tried.
    pub tried: usize,
}

/// One change of a kind's tactics.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lesson {
    /// The field's name, such as `marine.patrols`.
    pub field: String,
    /// Its new value.
    pub value: Value,
    /// What the kind should do, such as `patrol when it is idle`.
    pub advice: String,
    /// The worth that it adds to the programme's other lessons.
    pub gain: Option<Estimate>,
}
