//! The tower defence, with typed orders and state.
//!
//! ```
//! use sandtable::Rules;
//! use sandtable::ants::{Order, Place, Simulation};
//!
//! let file = r#"
//!     game = "ants"
//!     food = 3
//!     waves = [{ turn = 0, bee = "bee", health = 2, step = 3 }, { turn = 0, bee = "bee", health = 3, step = 6 }]
//! "#;
//! let mut game = Simulation::new(&Rules::from_bytes("two-bees.toml", file)?)?;
//! game.play(&Order::deploy("thrower", Place::new(0, 0)))?;
//! game.play(&Order::EndTurn)?;
//! assert_eq!(game.bees().map(|bee| bee.health).collect::<Vec<_>>(), [1.0, 3.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;

use sandtable_ants::{self as engine, Battle, Defender, GAME, KindId, Scenario, Side, Spot, Tool};
use sandtable_core::scenario::Controller;

use crate::games::body_for;
use crate::{Error, Rules};

/// One game. The bees of the present turn have entered, and it waits for deployments and the end of the turn.
///
/// A clone plays on by itself, so you can look ahead on one. It prints as the board in text.
#[derive(Clone, Debug)]
pub struct Simulation {
    battle: Battle,
    defender: Defender,
    /// Whether an ant has been deployed or removed in this turn.
    has_deployed: bool,
}

/// A place in a tunnel. Both numbers count from 0, and step 0 is next to the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Its tunnel.
    pub tunnel: u32,
    /// How far it is from the base.
    pub step: u32,
}

/// What the colony can do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// Pays for an ant, and places it. One that cannot swim drowns at once on water. [`Order::deploy`] makes this.
    #[non_exhaustive]
    Deploy {
        /// The name of its kind.
        ant: String,
        /// Where it goes.
        at: Place,
    },
    /// Takes a place's ant away, or its container if it is in one. There is no refund.
    Remove(Place),
    /// Lets the ants act, and then the bees.
    EndTurn,
}

/// A living ant, or a living bee that has left the hive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Insect<'a> {
    /// Its number, which no other insect of the game has.
    pub id: u32,
    /// The name of its kind.
    pub kind: &'a str,
    /// Where it is.
    pub at: Place,
    /// The health that it has left.
    pub health: f64,
}

/// A kind of ant that can be deployed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AntKind<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its price in food.
    pub cost: u32,
    /// The health that it starts with.
    pub health: f64,
    /// The damage of its attack.
    pub damage: f64,
    /// Whether it survives on water.
    pub swims: bool,
}

/// A bee that is still in the hive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrival<'a> {
    /// The name of its kind.
    pub kind: &'a str,
    /// The turn on which it comes.
    pub turn: u32,
    /// Its tunnel, unless that is picked when it comes.
    pub tunnel: Option<u32>,
    /// The health that it comes with.
    pub health: f64,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// Every bee is dead.
    Won,
    /// A bee entered the base, or the queen died.
    Lost,
    /// The turn limit came first.
    Unfinished,
}

/// Why an order changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// No kind of ant has that name. The text says so, with a hint, and is not meant to be parsed.
    UnknownAnt(String),
    /// There is no such place.
    OffMap,
    /// The ant costs more food than there is.
    ShortOfFood,
    /// Another ant is in the way.
    Occupied,
    /// The colony has had its queen.
    SecondQueen,
    /// The place has no ant.
    NothingToRemove,
    /// The queen cannot be removed.
    QueenStays,
    /// The game has ended.
    GameOver,
}

impl Place {
    /// The place at this step of this tunnel.
    pub const fn new(tunnel: u32, step: u32) -> Self {
        Self { tunnel, step }
    }

    fn of(Spot { tunnel, step }: Spot) -> Self {
        Self { tunnel, step }
    }
}

impl Order {
    /// An [`Order::Deploy`].
    pub fn deploy(ant: &str, at: Place) -> Self {
        Self::Deploy { ant: ant.to_owned(), at }
    }
}

impl Simulation {
    /// The game on turn 0. The scenario's `deploy` list is not played: [`Self::bot_orders`] offers it.
    ///
    /// # Errors
    /// If the rules are those of another game.
    pub fn new(rules: &Rules) -> crate::Result<Self> {
        let scenario = Scenario::load(body_for(GAME, rules)?).map_err(Error::request)?;
        let mut battle = scenario.battle(rules.document().seed());
        battle.open_turn(&mut ());
        Ok(Self { defender: Defender::new(scenario.bot(), battle.stage()), battle, has_deployed: false })
    }

    /// Carries out an order.
    ///
    /// # Errors
    /// If the rules do not allow it now, in which case nothing has changed.
    pub fn play(&mut self, order: &Order) -> Result<(), Refusal> {
        let deployment = self.checked(order)?;
        self.has_deployed = deployment.is_some();
        match deployment {
            Some(deployment) => self.battle.deploy(deployment, &mut ()).map_err(Refusal::of)?,
            None => {
                self.battle.finish_turn(&mut ());
                self.battle.open_turn(&mut ());
            }
        }
        Ok(())
    }

    /// Tells whether [`Self::play`] would take an order now.
    ///
    /// # Errors
    /// The reason that it would not.
    pub fn check(&self, order: &Order) -> Result<(), Refusal> {
        self.checked(order).map(drop)
    }

    /// The orders that [`Self::play`] takes now.
    pub fn legal_orders(&self) -> impl Iterator<Item = Order> {
        let at_a_place = |at| self.kinds().map(move |kind| Order::deploy(kind.name, at)).chain([Order::Remove(at)]);
        self.places().flat_map(at_a_place).chain([Order::EndTurn]).filter(|order| self.check(order).is_ok())
    }

    /// The order as the engine takes it, or `None` for the end of the turn.
    fn checked(&self, order: &Order) -> Result<Option<engine::Order>, Refusal> {
        let (tool, Place { tunnel, step }) = match order {
            _ if self.end().is_some() => return Err(Refusal::GameOver),
            Order::EndTurn => return Ok(None),
            Order::Remove(at) => (Tool::Remover, *at),
            Order::Deploy { ant, at } => {
                let kind = self.battle.stage().find_kind(Side::Ant, ant);
                (Tool::Ant(kind.map_err(|unknown| Refusal::UnknownAnt(unknown.to_string()))?), *at)
            }
        };
        let order = engine::Order { tool, at: Spot { tunnel, step } };
        self.battle.check(order).map(|()| Some(order)).map_err(Refusal::of)
    }

    /// What the scenario's `bot` would do with the rest of this turn, up to its end. Unless you have deployed in this
    /// turn, that starts with the turn's part of the `deploy` list. Each order is allowed if you play them in turn.
    pub fn bot_orders(&self) -> Vec<Order> {
        let (stage, mut trial) = (self.battle.stage(), self.battle.clone());
        let scripted = stage.scripted(self.turn()).filter(|_| !self.has_deployed);
        let mut deployments = Vec::from_iter(scripted.filter(|&order| trial.deploy(order, &mut ()).is_ok()));
        if trial.end().is_none() {
            deployments
                .extend(self.defender.orders(&trial).into_iter().filter(|&order| trial.deploy(order, &mut ()).is_ok()));
        }
        let typed = |engine::Order { tool, at }| match tool {
            Tool::Ant(kind) => Order::deploy(&stage.kind(kind).name, Place::of(at)),
            Tool::Remover => Order::Remove(Place::of(at)),
        };
        deployments.into_iter().map(typed).chain(trial.end().is_none().then_some(Order::EndTurn)).collect()
    }

    /// How many turns have been played.
    pub fn turn(&self) -> u32 {
        self.battle.turn()
    }

    /// The food that is left to spend.
    pub fn food(&self) -> u64 {
        self.battle.food()
    }

    /// Each kind of ant.
    pub fn kinds(&self) -> impl Iterator<Item = AntKind<'_>> {
        self.battle.stage().kinds_of(Side::Ant).map(|(_, kind)| AntKind {
            name: &kind.name,
            cost: kind.cost,
            health: kind.ant_health(),
            damage: kind.damage,
            swims: kind.waterproof,
        })
    }

    /// Every place, by tunnel and then by step.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let board = self.battle.stage().board;
        (0..board.tunnels).flat_map(move |tunnel| (0..board.length).map(move |step| Place { tunnel, step }))
    }

    /// Whether an ant that cannot swim would drown there.
    pub fn is_water(&self, at: Place) -> bool {
        let board = self.battle.stage().board;
        board.contains(Spot { tunnel: at.tunnel, step: at.step }) && board.is_water(at.step)
    }

    /// The ants, by tunnel and then by step. A container comes before the ant inside it.
    pub fn ants(&self) -> impl Iterator<Item = Insect<'_>> {
        self.battle.ants().map(|(at, ant)| self.insect(ant.id, ant.kind, at, ant.health))
    }

    /// The bees in the tunnels, by tunnel, then by step, and then from the front of their queue.
    pub fn bees(&self) -> impl Iterator<Item = Insect<'_>> {
        self.battle.bees().map(|bee| self.insect(bee.id, bee.kind, bee.at, bee.health))
    }

    /// The bees that are still to come, the next one first.
    pub fn hive(&self) -> impl ExactSizeIterator<Item = Arrival<'_>> {
        self.battle.hive().iter().map(|&engine::Arrival { kind, turn, tunnel, health, .. }| Arrival {
            kind: &self.battle.stage().kind(kind).name,
            turn,
            tunnel,
            health,
        })
    }

    /// `None` while the game goes on.
    pub fn end(&self) -> Option<End> {
        self.battle.end().map(|end| match end {
            engine::End::Won => End::Won,
            engine::End::Lost => End::Lost,
            engine::End::Unfinished => End::Unfinished,
        })
    }

    fn insect(&self, id: u32, kind: KindId, at: Spot, health: f64) -> Insect<'_> {
        Insect { id, kind: &self.battle.stage().kind(kind).name, at: Place::of(at), health }
    }
}

impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.battle.clone().into_game(Controller::Bots).text())
    }
}

impl Refusal {
    fn of(refusal: engine::Refusal) -> Self {
        match refusal {
            engine::Refusal::OffMap => Self::OffMap,
            engine::Refusal::ShortOfFood { .. } => Self::ShortOfFood,
            engine::Refusal::Occupied(_) => Self::Occupied,
            engine::Refusal::SecondRoyal => Self::SecondQueen,
            engine::Refusal::NothingToRemove => Self::NothingToRemove,
            engine::Refusal::RoyalStays => Self::QueenStays,
            engine::Refusal::GameOver => Self::GameOver,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownAnt(message) => message,
            Self::OffMap => "the place is off the map",
            Self::ShortOfFood => "there is not enough food",
            Self::Occupied => "another ant is in the way",
            Self::SecondQueen => "the colony has only one queen",
            Self::NothingToRemove => "there is no ant to remove",
            Self::QueenStays => "the queen cannot be removed",
            Self::GameOver => "the game is over",
        })
    }
}

impl std::error::Error for Refusal {}
