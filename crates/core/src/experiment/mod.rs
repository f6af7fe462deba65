//! Many battles of any game: what is measured, and how to play any range of them.
//!
//! An *experiment* is all that one rule set can be asked. It is made of *studies*. A study is a numbered series of
//! battles, such as the duels of one pair of kinds, and has *metrics*, such as one kind's share of wins. Each battle
//! adds a sample for each metric to the study's [`Tally`], and the lab turns tallies into [`Results`].

mod contest;
mod metric;
mod notable;
mod options;
mod record;
mod results;
mod stop;
mod study;
mod verdict;

use std::ops::Range;

use serde_json::{Value, json};

pub use self::contest::{Contest, MetricOrder, PairMetrics, PairStudies, Payoffs, SideMetrics};
pub use self::metric::{Metric, MetricKind};
pub use self::notable::{CellBattles, NotableBattle, Typical, group_by_outcome};
pub use self::options::{Capabilities, Engine, ExperimentOptions, Purpose, Support};
pub use self::record::{Record, drawn, place_words, unbeaten_finding, winner_finding};
pub use self::results::{Estimate, FairPrice, Measured, Results, Round};
pub use self::stop::Stop;
pub use self::study::{CounterBlock, CounterId, MetricId, Study};
pub use self::verdict::{Ranking, Verdict, difference, mean_of_related};
use crate::document::kinds::merge;
use crate::reads::Reads;
use crate::report::Report;
use crate::tally::Tally;
use crate::{Diagnostic, GameType};

/// The studies of one rule set. The lab decides which battles are played when, and on which thread.
pub trait Experiment: Send + Sync {
    /// The other methods name a study by its index in this list.
    fn studies(&self) -> &[Study];

    /// Records each of these battles once, in any order. A battle depends on the seed and its number alone, so two
    /// rule sets meet the same battles.
    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally);

    /// Why [`Self::play`] has left battles unplayed. Only a game outside this program can have a reason.
    fn trouble(&self) -> Option<Trouble> {
        None
    }

    /// How many battles a thread should play at a time, from the battle `first` on. A game whose speed is unknown
    /// measures it as it goes.
    fn chunk_battles(&self, study: usize, _seed: u64, _first: u64) -> u64 {
        self.studies()[study].chunk_battles
    }

    /// The seed that a game outside this program is given for a battle. Such a battle cannot be watched here.
    fn outside_seed(&self, _seed: u64, _battle: u64) -> Option<u32> {
        None
    }

    /// A scenario file that plays this one battle, as [`battle_file`] makes it.
    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value;

    /// The battles that a cell of the report plays: a typical one first, then any with other outcomes. Each must be one
    /// that was tallied for that cell. Unless the game knows better, the study's first metric says what is typical.
    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        Typical { wins: &[], score: cell.metric.unwrap_or(MetricId(0)), compared: 15 }.find(self, cell)
    }

    /// `matchups` adds battles to this study until no share has a wider interval than this. So a close contest gets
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

    /// Fills in the keys of the report's JSON that grow with the square of the number of kinds. They can take more
    /// memory than all the rest, so the lab asks for them only when the JSON is wanted.
    fn complete_json(&self, _results: &Results, _json: &mut Value) {}

    /// How each kind fares against each other kind, if the game has such a table.
    fn payoffs(&self, _results: &Results) -> Option<Payoffs> {
        None
    }

    /// What each kind should cost, if the game has searched for that.
    fn fair_prices(&self, _results: &Results) -> Vec<FairPrice> {
        Vec::new()
    }

    /// Whether a terminal shows the tables that the lab derives from the payoffs. The HTML page always does.
    fn shows_meta_in_text(&self) -> bool {
        true
    }

    /// A hash of all that decides this study's battles, if that is less than the whole rule set. Studies with the same
    /// name and key give the same tally, so a sweep of the marine plays tank against turret only once.
    fn cache_key(&self, _study: usize) -> Option<u64> {
        None
    }

    /// Which fields and arguments bear on this study. Whatever no study of a question reads is warned of.
    fn reads(&self, _study: usize) -> Reads {
        Reads::default()
    }

    /// The name of the engine that plays the battles.
    fn engine(&self) -> &str {
        "reference"
    }
}

/// Why a game outside this program has not played.
#[derive(Clone, Debug)]
pub enum Trouble {
    /// It says that these rules make no game. Other rules may still be played.
    Refused(Diagnostic),
    /// It does not work, which ends the run.
    Failed(Diagnostic),
}

/// A whole scenario file: `game` and `seed`, followed by the fields of `scenario`.
pub fn battle_file(game: &dyn GameType, seed: u64, scenario: &Value) -> Value {
    let mut file = json!({"game": game.name(), "seed": seed});
    merge(&mut file, scenario);
    file
}
