//! What a person is told before their game, and after it.

use crate::Ending;
use crate::picture::Ink;

/// What a newcomer must know to play. Its numbers are those of the scenario at hand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Briefing {
    /// One or two sentences on what the person is trying to do.
    pub goal: String,
    /// A few sentences, which should fit a small screen together with the goal and the keys.
    pub rules: Vec<String>,
    /// Each piece that may be on the board, as its symbol and name, and what it does.
    pub legend: Vec<(String, String)>,
    /// Whether the person can win or lose. If not, they set a battle up or only watch it.
    pub is_contest: bool,
}

/// How a game, or one try at it, went for the person.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Debriefing {
    pub result: Fortune,
    /// Sentences on how it came about.
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fortune {
    Won,
    Lost,
    /// Nobody won, or the person was on no side.
    Neither,
}

impl Fortune {
    /// What an ending means for whoever has the pieces of this ink.
    pub fn of(ending: &Ending, own: Ink) -> Self {
        ending.winner.map_or(Self::Neither, |winner| if winner == own { Self::Won } else { Self::Lost })
    }
}
