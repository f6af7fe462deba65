//! All that is fixed before a battle starts, in the form that the engine trusts.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use sandtable_core::{Diagnostic, names};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Kind, KindId, Side};

pub(crate) const REMOVER: &str = "remover";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    /// Uniformly, from the seed.
    Random,
    /// The front of the queue, and tunnel 0.
    First,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Board {
    pub tunnels: u32,
    pub length: u32,
    pub water_every: u32,
}

impl Board {
    pub fn is_water(&self, step: u32) -> bool {
        self.water_every != 0 && (step + 1).is_multiple_of(self.water_every)
    }

    pub fn contains(&self, spot: Spot) -> bool {
        spot.tunnel < self.tunnels && spot.step < self.length
    }

    pub fn places(&self) -> usize {
        (self.tunnels * self.length) as usize
    }

    /// Places are numbered by tunnel, then step, which is the order in which ants act.
    pub(crate) fn index(&self, spot: Spot) -> usize {
        (spot.tunnel * self.length + spot.step) as usize
    }

    pub(crate) fn spot(&self, index: usize) -> Spot {
        Spot { tunnel: index as u32 / self.length, step: index as u32 % self.length }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub tunnel: u32,
    pub step: u32,
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tunnel {}, step {}", self.tunnel, self.step)
    }
}

/// One bee of one wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrival {
    pub turn: u32,
    pub kind: KindId,
    pub health: f64,
    pub tunnel: Option<u32>,
    /// Where in the tunnel it is placed, if not at the last step.
    pub step: Option<u32>,
}

/// What a player can put on a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Ant(KindId),
    Remover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub tool: Tool,
    pub at: Spot,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    pub kinds: Arc<[Kind]>,
    pub board: Board,
    pub food: u32,
    pub pick: Pick,
    pub max_turns: u32,
    /// Every bee, in the order that they leave the hive.
    pub arrivals: Vec<Arrival>,
    /// The `deploy` list with its turns, in the order of play.
    pub script: Vec<(u32, Order)>,
}

impl Stage {
    #[inline]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[usize::from(id)]
    }

    pub fn kinds_of(&self, side: Side) -> impl Iterator<Item = (KindId, &Kind)> + Clone {
        (0..=KindId::MAX).zip(self.kinds.iter()).filter(move |(_, kind)| kind.side == side)
    }

    /// Every kind of ant, then the remover.
    pub fn tools(&self) -> impl Iterator<Item = Tool> {
        self.kinds_of(Side::Ant).map(|(id, _)| Tool::Ant(id)).chain([Tool::Remover])
    }

    pub fn tool_name(&self, tool: Tool) -> &str {
        match tool {
            Tool::Ant(id) => &self.kind(id).name,
            Tool::Remover => REMOVER,
        }
    }

    pub fn find_tool(&self, name: &str) -> Result<Tool, Diagnostic> {
        if names::same(name, REMOVER) { Ok(Tool::Remover) } else { self.find_kind(Side::Ant, name).map(Tool::Ant) }
    }

    pub fn find_kind(&self, side: Side, name: &str) -> Result<KindId, Diagnostic> {
        if let Some((id, _)) = self.kinds_of(side).find(|(_, kind)| names::same(name, &kind.name)) {
            return Ok(id);
        }
        let known = self.kinds_of(side).map(|(_, kind)| kind.name.as_str());
        let (diagnostic, other_side) = match side {
            Side::Ant => (names::unknown("ant", name, known.chain([REMOVER])), "a bee, not an ant"),
            Side::Bee => (names::unknown("bee", name, known), "an ant, not a bee"),
        };
        match self.kinds.iter().find(|kind| names::same(name, &kind.name)) {
            Some(kind) => Err(Diagnostic { cause: format!("`{}` is {other_side}", kind.name), ..diagnostic }),
            None => Err(diagnostic),
        }
    }

    /// What the `deploy` list does on this turn.
    pub fn scripted(&self, turn: u32) -> impl Iterator<Item = Order> {
        self.script[self.script_lines(turn)].iter().map(|&(_, order)| order)
    }

    #[inline]
    pub(crate) fn script_lines(&self, turn: u32) -> Range<usize> {
        let first = self.script.partition_point(|&(when, _)| when < turn);
        first..first + self.script[first..].iter().take_while(|&&(when, _)| when == turn).count()
    }
}
