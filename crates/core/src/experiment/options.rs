//! What a user can ask of an experiment, and what each game accepts.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use crate::Diagnostic;
use crate::army::Army;

/// What the user asked for. Each game declares in its [`Capabilities`] which of these it has a use for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExperimentOptions {
    pub purpose: Purpose,
    /// The size of the main sampled studies, if not the game's default.
    pub battles: Option<u64>,
    /// How many units a sampled battle has, if not the game's default.
    pub units: Option<u32>,
    /// The kinds to study, if not the usual ones.
    pub kinds: Vec<String>,
    /// Armies to pit against each other. [`crate::army`] names their study and its metrics.
    #[serde(serialize_with = "write_armies", deserialize_with = "read_armies")]
    pub armies: Vec<Army>,
    pub engine: Engine,
    /// What each army may spend, where the rules leave that to a default. A sweep of costs holds it fixed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<f64>,
    /// The plan of a later round, from [`Experiment::next_round`](super::Experiment::next_round).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<Value>,
    /// Only this kind's `worth` will be read, so a game may skip whatever else that study plays. The figure must stay
    /// the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trainee: Option<String>,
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
    /// Everything that [`Experiment::report`](super::Experiment::report) needs.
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

/// Which of the [`ExperimentOptions`] a game has a use for.
#[derive(Clone, Copy, Debug)]
pub struct Capabilities {
    /// The game as the subject of a sentence: `the dungeon`.
    pub game: &'static str,
    pub armies: Support,
    pub units: Support,
    pub kinds: Support,
    pub fast_engine: Support,
}

#[derive(Clone, Copy, Debug)]
pub enum Support {
    Accepted,
    Refused,
    /// It is refused, with this advice on what to do instead.
    Instead(&'static str),
}

impl Capabilities {
    /// A game that accepts every option.
    pub const fn all(game: &'static str) -> Self {
        let accepted = Support::Accepted;
        Self { game, armies: accepted, units: accepted, kinds: accepted, fast_engine: accepted }
    }

    /// Refuses the first option that is given although the game has no use for it.
    pub fn check(&self, options: &ExperimentOptions) -> Result<(), Diagnostic> {
        let checks = [
            ("army", "armies", !options.armies.is_empty(), self.armies, "has no armies"),
            (
                "units",
                "number of units",
                options.units.is_some(),
                self.units,
                "does not size its battles by a number of units",
            ),
            ("kinds", "kinds", !options.kinds.is_empty(), self.kinds, "has no kinds to choose from"),
            ("engine", "engine", options.engine == Engine::Fast, self.fast_engine, "has only one engine"),
        ];
        for (argument, what, is_given, support, cause) in checks {
            let advice = match support {
                Support::Refused if is_given => format!("ask for no {what}"),
                Support::Instead(advice) if is_given => format!("ask for no {what}, and {advice}"),
                _ => continue,
            };
            return Err(Diagnostic::new(format!("{} {cause}", self.game)).advise(advice).see(argument));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_option_that_is_given_and_unsupported_is_refused() {
        let chess = Capabilities { units: Support::Instead("edit the board"), ..Capabilities::all("chess") };
        let options = ExperimentOptions { engine: Engine::Fast, ..ExperimentOptions::default() };
        assert_eq!(chess.check(&options), Ok(()));
        let refusal = chess.check(&ExperimentOptions { units: Some(3), ..options }).unwrap_err();
        assert_eq!(
            refusal.to_string(),
            "chess does not size its battles by a number of units; ask for no number of units, and edit the board (see \
             `units`)"
        );
    }
}
