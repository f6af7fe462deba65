//! Plays a replay again, and finds the first frame that is not as it was recorded.

use sandtable_core::scenario::{Controller, find_game};
use sandtable_core::{Diagnostic, Document, Events, Game, GameType, Step, path};

use super::{Ending, Replay, StepLine, covers, state};

/// The part of a replay that plays as it was recorded.
#[derive(Clone, Debug)]
pub struct Verified {
    pub document: Document,
    pub steps: Vec<Step>,
    pub divergence: Option<Divergence>,
}

#[derive(Clone, Debug)]
pub enum Divergence {
    CutOff,
    Differs { frame: u64, why: String },
}

impl Verified {
    pub fn last_frame(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.frame)
    }

    pub fn warning(&self) -> Option<String> {
        let divergence = match self.divergence.as_ref()? {
            Divergence::CutOff => "the file is cut off".to_owned(),
            Divergence::Differs { frame, why } => format!("frame {frame} differs: {why}"),
        };
        Some(format!("{divergence}, so the replay ends at frame {}", self.last_frame()))
    }
}

/// Why not even the start of a replay can be shown.
#[derive(Debug)]
pub enum Refusal {
    /// The text is no replay that this version reads.
    Unreadable(Diagnostic),
    /// The battle does not start as it was recorded, for this reason.
    StartDiffers(String),
}

pub fn verify(text: &str, games: &[&'static dyn GameType]) -> Result<Verified, Refusal> {
    let Replay { scenario, first_state, is_header_intact, mut steps, ending } =
        Replay::parse(text).map_err(Refusal::Unreadable)?;
    let started = (|| {
        let document = Document::new(find_game(games, scenario["game"].as_str().unwrap_or_default())?, scenario)?;
        Ok((document.load()?.start(document.seed(), Controller::Bots)?, document))
    })();
    if !is_header_intact {
        let effect = match started {
            Err(diagnostic) => format!(" ({diagnostic})"),
            Ok((game, _)) if state(&*game) != first_state => String::new(),
            Ok((mut game, _)) => first_drift(&mut *game, &steps).map_or_else(String::new, |(index, _)| {
                format!(", and the battle goes another way from frame {}", steps[index].frame)
            }),
        };
        let why = format!("the rules or the start on line 1 were changed after recording{effect}");
        return Err(Refusal::StartDiffers(why));
    }
    let (mut game, document) =
        started.map_err(|diagnostic: Diagnostic| Refusal::Unreadable(diagnostic.at(path!["scenario"])))?;
    if state(&*game) != first_state {
        let why = "this sandtable sets the battle up in another way than the one that recorded it";
        return Err(Refusal::StartDiffers(why.into()));
    }
    let divergence = match (first_drift(&mut *game, &steps), ending) {
        (Some((index, why)), _) => {
            let frame = steps[index].frame;
            steps.truncate(index);
            Some(Divergence::Differs { frame, why })
        }
        (None, Ending::CutOff) => Some(Divergence::CutOff),
        (None, Ending::Changed { line, frame }) => {
            Some(Divergence::Differs { frame, why: format!("line {line} was changed or moved after recording") })
        }
        (None, Ending::Complete(end)) => {
            let is_same = covers(&game.outcome(end.limit.into()), &end.outcome);
            (!is_same)
                .then(|| Divergence::Differs { frame: game.frame(), why: "the outcome is not the recorded one".into() })
        }
    };
    let steps = steps.into_iter().map(|StepLine { frame, actions, .. }| Step { frame, actions }).collect();
    Ok(Verified { document, steps, divergence })
}

/// The first step that does not lead to its recorded state, and why.
fn first_drift(game: &mut dyn Game, steps: &[StepLine]) -> Option<(usize, String)> {
    steps.iter().enumerate().find_map(|(index, StepLine { frame, actions, state: recorded, line })| {
        match game.step(actions, &mut Events::default()) {
            Err(diagnostic) => Some((index, format!("the actions on line {line} cannot be played ({diagnostic})"))),
            Ok(()) if game.frame() == *frame && state(game) == *recorded => None,
            Ok(()) => Some((index, format!("this sandtable reaches another state than the one on line {line}"))),
        }
    })
}

#[cfg(test)]
mod tests {
    use sandtable_core::game::Until;
    use serde_json::json;

    use super::*;
    use crate::replay::Recorder;

    /// As if the engine had changed since: the file is intact, and its marines hit harder than its rules say.
    #[test]
    fn an_engine_that_has_drifted_is_caught_at_the_first_hit() {
        let duel = |ap: u32| {
            let units = json!([{"kind": "marine", "at": [1, 1]}, {"kind": "turret", "at": [1, 3]}]);
            Document::new(sandtable_arena::GAME, json!({"kinds": {"marine": {"ap": ap}}, "units": units})).unwrap()
        };
        let mut game = duel(7).load().unwrap().start(0, Controller::Bots).unwrap();
        let mut recorder = Recorder::new(&duel(6), &*game).unwrap();
        for _ in 0..4 {
            game.step(&[], &mut Events::default()).unwrap();
            recorder.step(&[], &*game).unwrap();
        }
        let text = String::from_utf8(recorder.finish(&*game, Until::Frame(4)).unwrap()).unwrap();
        let verified = verify(&text, &[sandtable_arena::GAME]);
        let warning = "frame 2 differs: this sandtable reaches another state than the one on line 3, so the replay ends at frame 1";
        assert_eq!(verified.unwrap().warning().unwrap(), warning);
    }
}
