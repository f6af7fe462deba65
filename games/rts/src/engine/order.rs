//! What a unit can be told, and why it may refuse.

use std::fmt;

use sandtable_core::{Diagnostic, names};

use crate::geometry::Point;
use crate::rules::catalog::{Catalog, KindId};

/// A unit's number. It is the same for the whole game, and never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnitId(pub u32);

impl UnitId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An order to a unit. Its points are in pixels, except that `Build` takes a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Stop,
    Move(Point),
    AttackMove(Point),
    Attack(UnitId),
    /// Gather at a mineral patch, or at a refinery of its own side.
    Gather(UnitId),
    /// A building, by its top left tile. A refinery's is that of the geyser.
    Build(KindId, Point),
    /// Go on with an unfinished building.
    Resume(UnitId),
    Train(KindId),
    BuildAddon(KindId),
    ResearchMines,
    LayMine(Point),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    pub unit: UnitId,
    pub order: Order,
}

const FORMS: [&str; 11] = [
    "stop UNIT",
    "move UNIT X Y",
    "attack_move UNIT X Y",
    "attack UNIT TARGET",
    "gather UNIT TARGET",
    "build UNIT KIND TILE_X TILE_Y",
    "resume UNIT TARGET",
    "train UNIT KIND",
    "addon UNIT KIND",
    "research UNIT",
    "lay_mine UNIT X Y",
];

impl Command {
    /// In the words of a replay, such as `move 3 120 400`.
    pub fn format(self, catalog: &Catalog) -> String {
        let unit = self.unit;
        match self.order {
            Order::Stop => format!("stop {unit}"),
            Order::Move(to) => format!("move {unit} {} {}", to.x, to.y),
            Order::AttackMove(to) => format!("attack_move {unit} {} {}", to.x, to.y),
            Order::Attack(target) => format!("attack {unit} {target}"),
            Order::Gather(target) => format!("gather {unit} {target}"),
            Order::Build(kind, tile) => format!("build {unit} {} {} {}", catalog[kind].name, tile.x, tile.y),
            Order::Resume(target) => format!("resume {unit} {target}"),
            Order::Train(kind) => format!("train {unit} {}", catalog[kind].name),
            Order::BuildAddon(kind) => format!("addon {unit} {}", catalog[kind].name),
            Order::ResearchMines => format!("research {unit}"),
            Order::LayMine(at) => format!("lay_mine {unit} {} {}", at.x, at.y),
        }
    }

    pub fn parse(text: &str, catalog: &Catalog) -> Result<Self, Diagnostic> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let verbs = FORMS.map(|form| form.split(' ').next().unwrap_or(form));
        let form = names::find("order", words.first().unwrap_or(&""), verbs)?;
        let malformed = || {
            Diagnostic::new(format!("the order `{}` is malformed", names::clipped(text)))
                .advise(format!("write {}", FORMS[form]))
        };
        let id = |word: &str| word.parse().map(UnitId).map_err(|_| malformed());
        let number = |word: &str| word.parse::<i32>().map_err(|_| malformed());
        let point = |x: &str, y: &str| Ok::<_, Diagnostic>(Point::new(number(x)?, number(y)?));
        let order = match (verbs[form], words.get(2..).ok_or_else(malformed)?) {
            ("stop", []) => Order::Stop,
            ("move", [x, y]) => Order::Move(point(x, y)?),
            ("attack_move", [x, y]) => Order::AttackMove(point(x, y)?),
            ("attack", [target]) => Order::Attack(id(target)?),
            ("gather", [target]) => Order::Gather(id(target)?),
            ("build", [kind, x, y]) => Order::Build(catalog.find(kind)?, point(x, y)?),
            ("resume", [target]) => Order::Resume(id(target)?),
            ("train", [kind]) => Order::Train(catalog.find(kind)?),
            ("addon", [kind]) => Order::BuildAddon(catalog.find(kind)?),
            ("research", []) => Order::ResearchMines,
            ("lay_mine", [x, y]) => Order::LayMine(point(x, y)?),
            _ => return Err(malformed()),
        };
        Ok(Self { unit: id(words[1])?, order })
    }
}

/// Why an order changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSuchUnit,
    NotYours,
    Unable,
    NoSuchTarget,
    CannotHit,
    Unreachable,
    OffTheMap,
    Busy,
    NoRoom,
    MissingRequirement,
    CannotAfford,
    NoSupply,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoSuchUnit => "the unit is dead, or never was",
            Self::NotYours => "the unit belongs to another side",
            Self::Unable => "the unit cannot do that",
            Self::NoSuchTarget => "the target is dead, out of sight or of the wrong kind",
            Self::CannotHit => "the unit has no weapon for that target",
            Self::Unreachable => "there is no way to the target",
            Self::OffTheMap => "the place is off the map",
            Self::Busy => "the unit is busy",
            Self::NoRoom => "the site is not free",
            Self::MissingRequirement => "a building that it requires is missing",
            Self::CannotAfford => "there are not enough minerals or gas",
            Self::NoSupply => "there is not enough supply",
        })
    }
}
