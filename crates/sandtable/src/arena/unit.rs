//! A look at one unit.

use std::fmt;

use sandtable_arena::engine;
use sandtable_arena::rules::{Kind, Rules};

use super::Tile;

/// How a unit stands. Only a kind that `sieges` ever changes its mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The mode that every unit starts in.
    Mobile,
    /// It can attack, cannot move, and takes double damage.
    Siege,
}

/// A unit at one moment.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    id: usize,
    state: &'a engine::Unit,
    kind: &'a Kind,
}

impl<'a> Unit<'a> {
    pub(super) fn new(id: usize, state: &'a engine::Unit, rules: &'a Rules) -> Self {
        Self { id, state, kind: &rules.kinds[state.placed.kind] }
    }

    /// Its number: 0 for the first that was spawned.
    pub fn id(&self) -> usize {
        self.id
    }

    /// The name of its kind, in lower case with `_` for a space.
    pub fn kind(&self) -> &'a str {
        &self.kind.name
    }

    /// Its tile, or the one on which it died.
    pub fn at(&self) -> Tile {
        self.state.at.into()
    }

    /// 0 once it is dead.
    pub fn hp(&self) -> u32 {
        self.state.hp.into()
    }

    /// Whether it is in the air, not on the ground.
    pub fn flies(&self) -> bool {
        self.kind.stats.flies
    }

    /// The character that stands for its kind.
    pub fn symbol(&self) -> &'a str {
        &self.kind.stats.symbol
    }

    /// The number of its team, if it has one. Teams are numbered from 0, in the order in which they were first named.
    /// [`Simulation::team_name`](super::Simulation::team_name) gives the name.
    pub fn team(&self) -> Option<u32> {
        self.state.placed.team
    }

    /// Whether it is in siege mode.
    pub fn mode(&self) -> Mode {
        if self.state.sieged { Mode::Siege } else { Mode::Mobile }
    }

    /// Whether it has a shield that is still unused.
    pub fn has_shield(&self) -> bool {
        self.state.shielded
    }

    /// Whether the two are of different sides.
    pub fn is_enemy_of(&self, other: &Self) -> bool {
        self.state.side != other.state.side
    }
}

impl fmt::Debug for Unit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut unit = f.debug_struct("Unit");
        unit.field("id", &self.id).field("kind", &self.kind()).field("at", &self.at()).field("hp", &self.hp());
        unit.finish_non_exhaustive()
    }
}
