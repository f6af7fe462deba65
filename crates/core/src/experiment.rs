//! Many battles of any game: what is measured, and how to play any stretch of them.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use crate::army::Army;
use crate::report::Report;
use crate::tally::Tally;

/// The studies of one rule set. The lab decides which battles are played when, and on which thread.
pub trait Experiment: Send + Sync {
    fn studies(&self) -> &[Study];

    /// Records each of these battles once, in any order. A battle depends on the seed and its number alone, so two
    /// rule sets meet the same battles.
    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally);

    /// The whole file, with `game` and `seed`, of a scenario that plays this one battle.
    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value;

    /// Battles worth watching: a typical one first, then an upset if there is one.
    fn highlights(&self, _study: usize, _seed: u64) -> Vec<NotableBattle> {
        vec![NotableBattle { label: "First battle".into(), battle: 0 }]
    }

    /// `matchups` plays this study on until none of its shares has a wider interval than this. So a close contest gets
    /// more battles than a lopsided one.
    fn widest_share(&self, _study: usize) -> Option<f64> {
        None
    }

    /// The plan of another round of studies that `matchups` needs, given the results so far. The lab hands it back as
    /// [`ExperimentOptions::round`] to make that round's experiment, and adds what it measures to [`Results::rounds`].
    fn next_round(&self, _results: &Results) -> Option<Value> {
        None
    }

    /// What `matchups` shows. After an interruption, some studies have few battles or none.
    fn report(&self, results: &Results) -> Report;

    /// How each kind fares against each, if the game has such a table.
    fn payoffs(&self, _results: &Results) -> Option<Payoffs> {
        None
    }

    /// Whether a terminal gets the tables that are made of those payoffs. A page always does.
    fn shows_meta_in_text(&self) -> bool {
        true
    }

    /// A hash of all that decides this study's battles, if that is less than the whole rule set. Studies of one name
    /// and one fingerprint give the same tally, so a sweep of the marine plays tank against turret only once.
    fn cache_key(&self, _study: usize) -> Option<u64> {
        None
    }

    /// The name of the engine that plays.
    fn engine(&self) -> &str {
        "reference"
    }
}

/// What the user asked for. A game refuses what it has no use for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExperimentOptions {
    pub purpose: Purpose,
    /// The size of the main sampled studies, if not the game's default.
    pub battles: Option<u64>,
    pub units: Option<u32>,
    /// The kinds to study, if not the usual ones.
    pub kinds: Vec<String>,
    /// Armies to pit against each other, in a study `armies`. Its metrics `army.1`, `army.2` and so on are each one's
    /// share of wins, and `army_margin.1` and so on its share of HP left, minus the best of the others'.
    #[serde(serialize_with = "write_armies", deserialize_with = "read_armies")]
    pub armies: Vec<Army>,
    pub engine: Engine,
    /// What each army may spend, where the rules leave that to a default. It is held while a sweep changes costs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<f64>,
    /// The plan of a later round, from [`Experiment::next_round`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<Value>,
}

fn write_armies<S: Serializer>(armies: &[Army], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(armies.iter().map(Army::to_string))
}

fn read_armies<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Army>, D::Error> {
    Vec::<String>::deserialize(deserializer)?.iter().map(|army| army.parse().map_err(de::Error::custom)).collect()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Everything that [`Experiment::report`] needs.
    #[default]
    Matchups,
    /// Metrics alone, to be measured for many rule sets.
    Lab,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Engine {
    /// The fast engine for what it can take, else the reference engine.
    #[default]
    Auto,
    Fast,
    Reference,
}

/// One numbered series of battles, such as all duels of one pair.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Study {
    pub name: String,
    pub battles: u64,
    /// Whether those battles are all that there are. If not, they are a sample, and any number can be played.
    pub exact: bool,
    /// How many battles make a piece of work of some 10 to 50 ms.
    pub batch: u64,
    /// A slow study is left out of the lab's commands unless one of its metrics is asked for.
    pub slow: bool,
    pub metrics: Vec<Metric>,
    /// How many plain counters its tally has, for histograms and the like.
    pub counters: usize,
}

/// A ratio of two sums over battles: values, over weights times `scale`.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    /// Dotted, such as `survival.marine`.
    pub name: String,
    /// The same for each metric of a family.
    pub about: &'static str,
    pub kind: MetricKind,
    /// What a value of 1.0 is recorded as.
    pub scale: u64,
    /// The kind or bot that it is about.
    pub subject: Option<String>,
    /// It measures fighting, such as damage dealt: tuning may not halve it unasked.
    pub guarded: bool,
    /// If it jumps as a number changes, the smooth metric to steer by.
    pub steer_by: Option<String>,
    /// An amount that can be below zero. The interval of any other amount stops at zero.
    pub signed: bool,
}

impl Metric {
    pub fn new(name: impl Into<String>, kind: MetricKind, about: &'static str) -> Self {
        Self { name: name.into(), about, kind, scale: 1, subject: None, guarded: false, steer_by: None, signed: false }
    }

    #[must_use]
    pub fn of(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    #[must_use]
    pub fn scaled(self, scale: u64) -> Self {
        Self { scale, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MetricKind {
    /// From 0 to 1.
    Share,
    /// From -1 to 1.
    Margin,
    Amount,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotableBattle {
    pub label: String,
    pub battle: u64,
}

/// A mean with its 95% interval. For an exact study the three are equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// What the lab measured.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub seed: u64,
    /// The run was interrupted.
    pub partial: bool,
    /// One for each of [`Experiment::studies`].
    pub studies: Vec<Measured>,
    pub rounds: Vec<Round>,
    /// The widest interval that the user asked for.
    pub precision: Option<f64>,
}

/// A later round of `matchups`.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub plan: Value,
    pub studies: Vec<Measured>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    pub tally: Tally,
    /// Each metric's name and estimate, in the study's order. One with no weight has none.
    pub estimates: Vec<(String, Option<Estimate>)>,
}

impl Results {
    pub fn get(&self, metric: &str) -> Option<Estimate> {
        self.studies.iter().flat_map(|study| &study.estimates).find(|(name, _)| name == metric)?.1
    }
}

/// A symmetric contest: `gains[a][b]` is `a`'s share of wins over `b`, less its share of losses.
#[derive(Clone, Debug, PartialEq)]
pub struct Payoffs {
    pub names: Vec<String>,
    pub gains: Vec<Vec<f64>>,
}
