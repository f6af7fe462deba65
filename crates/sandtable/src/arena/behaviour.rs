//! Orders, and kinds that run a user's own code.

use std::fmt;

use sandtable_arena::engine::{self, Order, Scene};
use sandtable_arena::geometry;

use super::{Tile, Unit};

/// One of the four ways that a unit can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Up, toward row 0.
    North,
    /// Right.
    East,
    /// Down.
    South,
    /// Left, toward column 0.
    West,
}

/// The one thing that a unit does in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// Stand still.
    Wait,
    /// Move one tile, if its kind moves or has a [`Behaviour`].
    Move(Direction),
    /// Aim at a tile of its zone, whether or not it sees a unit there.
    Attack(Tile),
    /// Enter or leave siege mode.
    ChangeMode,
    /// Attack its own tile and be removed, if its kind is a mine or has a [`Behaviour`].
    Explode,
}

impl Action {
    pub(super) fn order(self) -> Order {
        match self {
            Self::Wait => Order::Wait,
            Self::Move(Direction::North) => Order::Step(geometry::Direction::North),
            Self::Move(Direction::East) => Order::Step(geometry::Direction::East),
            Self::Move(Direction::South) => Order::Step(geometry::Direction::South),
            Self::Move(Direction::West) => Order::Step(geometry::Direction::West),
            Self::Attack(tile) => Order::Attack(tile.into()),
            Self::ChangeMode => Order::ChangeMode,
            Self::Explode => Order::Explode,
        }
    }
}

/// Your own code for a kind, on top of its traits. Each method is optional.
///
/// One value serves all units of the kind, and a method may be called more than once for a frame, so its answer
/// should depend on the view alone.
pub trait Behaviour: Send + Sync {
    /// Called once, when a unit has just been placed. It may change how the unit starts.
    fn on_spawn(&self, _view: &View<'_>, _start: &mut Start) {}

    /// Decides in place of the kind's traits, or leaves it to them with `None`. An action that the rules refuse makes
    /// the unit wait.
    fn think(&self, _view: &View<'_>) -> Option<Action> {
        None
    }

    /// Where a move ends, given the tile that it leads `to`. A tile off the board means the nearest one on it.
    fn travel(&self, _view: &View<'_>, to: Tile) -> Tile {
        to
    }

    /// Whether it explodes, in a frame in which it shares its tile with `others` after all have moved.
    fn collide(&self, _view: &View<'_>, _others: &[Unit<'_>]) -> bool {
        false
    }

    /// The damage that it takes from one hit, which is its own damage rule. With 0 it is not hit. A shield still
    /// cancels the hit.
    fn on_attacked(&self, _view: &View<'_>, hit: &Hit<'_>) -> u32 {
        hit.damage
    }
}

/// How a unit starts, for [`Behaviour::on_spawn`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    /// Its tile, which is also its home. A tile off the board means the nearest one on it.
    pub at: Tile,
    /// Its hit points, which are kept between 1 and those of its kind.
    pub hp: u32,
}

/// One attack on a unit, for [`Behaviour::on_attacked`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The attacker.
    pub by: Unit<'a>,
    /// The attack's damage on the victim's tile.
    pub power: u32,
    /// What the usual rules make of that, with the victim's armor, mode and traits.
    pub damage: u32,
}

/// The board, as one unit's [`Behaviour`] finds it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    scene: &'a Scene<'a>,
    id: usize,
}

impl<'a> View<'a> {
    /// The unit that is asked.
    pub fn me(&self) -> Unit<'a> {
        self.unit(self.id)
    }

    /// The enemies that it sees, in spawn order.
    pub fn seen(&self) -> impl Iterator<Item = Unit<'a>> + use<'a> {
        let view = *self;
        self.scene.seen_by(self.id).into_iter().map(move |id| view.unit(id))
    }

    /// Every living unit, itself and the unseen too, in spawn order.
    pub fn living(&self) -> impl Iterator<Item = Unit<'a>> + use<'a> {
        let view = *self;
        (0..self.scene.units.len()).map(move |id| view.unit(id)).filter(|unit| unit.hp() > 0)
    }

    /// Whether the rules would let it do that now.
    pub fn can(&self, action: Action) -> bool {
        action.order().check(self.scene.rules, &self.scene.units[self.id]).is_ok()
    }

    fn unit(&self, id: usize) -> Unit<'a> {
        Unit::new(id, &self.scene.units[id], self.scene.rules)
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("me", &self.me()).finish_non_exhaustive()
    }
}

/// Keeps the engine's own types, which may change, out of a user's code.
pub(super) struct Adapter(pub(super) Box<dyn Behaviour>);

impl engine::Behaviour for Adapter {
    fn on_spawn(&self, scene: &Scene<'_>, id: usize) -> (geometry::Tile, u16) {
        let view = View { scene, id };
        let mut start = Start { at: view.me().at(), hp: view.me().hp() };
        self.0.on_spawn(&view, &mut start);
        (start.at.into(), start.hp.try_into().unwrap_or(u16::MAX))
    }

    fn on_attacked(&self, scene: &Scene<'_>, id: usize, engine::Hit { by, power, damage }: engine::Hit) -> u32 {
        let view = View { scene, id };
        self.0.on_attacked(&view, &Hit { by: view.unit(by), power, damage })
    }

    fn think(&self, scene: &Scene<'_>, id: usize) -> Option<Order> {
        self.0.think(&View { scene, id }).map(Action::order)
    }

    fn travel(&self, scene: &Scene<'_>, id: usize, to: geometry::Tile) -> geometry::Tile {
        self.0.travel(&View { scene, id }, to.into()).into()
    }

    fn collide(&self, scene: &Scene<'_>, id: usize, others: &[usize]) -> bool {
        let view = View { scene, id };
        self.0.collide(&view, &Vec::from_iter(others.iter().map(|&other| view.unit(other))))
    }
}
