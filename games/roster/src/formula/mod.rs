//! The user's formulas, such as `max(1, attack - target.armor)`.
//!
//! [`parse`] turns text into a tree whose names are already looked up. [`fold`] works out all of that tree that two
//! kinds' stats decide. What is left reads only dice and the battle's state, and [`evaluate`] runs it in battle.

mod evaluate;
mod fold;
mod mean;
mod parse;
mod tokens;

use std::collections::BTreeMap;

pub(crate) use self::evaluate::{Context, Problem, ProblemKind, World, evaluate, floor};
pub(crate) use self::fold::fold;
pub(crate) use self::mean::{AtRest, summarize};
pub(crate) use self::parse::{Parser, Reads, Sources};
pub(crate) use self::tokens::quoted;
use crate::stats::Stat;

/// A table of factors by two words, with its name.
pub(crate) type Chart = (String, BTreeMap<String, BTreeMap<String, f64>>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    pub place: Place,
}

/// Where a part of a formula was written. It may be in a `[let]` that the formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// The number of its formula among the [`Sources`].
    pub source: u32,
    /// In characters, from 1.
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    /// A number, dice or text.
    Literal(Stat),
    Stat(Who, usize),
    KindName(Who),
    Now(Who, State),
    /// A function of numbers alone.
    Math(Math),
    Equal,
    If,
    And,
    Or,
    Default,
    Has,
    Versus(Who),
    /// An entry of the chart with this number.
    Lookup(usize),
    NthNumber,
    Total,
    Roll,
    Chance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Math {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Not,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    Own = 0,
    Target = 1,
}

/// What `now.` can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    Hp,
    Shield,
    Army,
    Distance,
    Dealt,
    Effect(usize),
}

impl Expr {
    /// Calls `visit` on this part and on every part of it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.walk(visit));
    }

    pub(crate) fn any(&self, test: &impl Fn(&Op) -> bool) -> bool {
        test(&self.op) || self.args.iter().any(|arg| arg.any(test))
    }

    /// The parts whose value may be this part's value, as both branches of an `if` may.
    pub(crate) fn results(&self) -> Vec<&Self> {
        match self.op {
            Op::If => self.args[1..].iter().flat_map(Self::results).collect(),
            Op::Default => self.args.iter().flat_map(Self::results).collect(),
            _ => vec![self],
        }
    }
}
