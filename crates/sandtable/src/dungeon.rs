//! The maze game, with typed orders and state. A point is `[x, y]`, right and down from the top left.
//!
//! ```
//! use sandtable::Loader;
//! use sandtable::dungeon::{Item, Order, Refusal, Simulation, Turn};
//!
//! let mut game = Simulation::new(&Loader::new().game("dungeon").from_bytes("stage.txt", "SBE")?)?;
//! assert_eq!(game.play(Order::Up), Err(Refusal::Wall));
//! assert_eq!(game.play(Order::Right)?, Turn::Played);
//! assert_eq!((game.player().at, game.items(Item::Shield)), ([1, 0], 1));
//! assert_eq!(game.play(Order::Right)?, Turn::Won);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use sandtable_core::Events;
use sandtable_core::scenario::Controller;
use sandtable_dungeon::{self as engine, Battle, Bot, GAME, Key, Scenario};

use crate::games::body_for;
use crate::{Error, Rules};

/// One game, through all its stages.
///
/// A clone plays on by itself, with the same luck. It prints as the maze in text.
#[derive(Clone)]
pub struct Simulation {
    battle: Battle,
    bot: Bot,
    /// What the bot has chosen for the next turn, once it has been asked.
    bot_key: Option<Key>,
}

/// What the player can do in a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Order {
    /// Moves one tile up.
    Up,
    /// Moves one tile left.
    Left,
    /// Moves one tile down.
    Down,
    /// Moves one tile right.
    Right,
    /// Hits each monster on the 8 tiles around.
    Attack,
    /// Uses an item that the player holds.
    Use(Item),
}

/// Something to pick up and use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Item {
    /// `H`, which heals.
    Potion,
    /// `B`, which absorbs a hit.
    Shield,
    /// `A`, which adds to the next attack.
    Boost,
}

/// What is on a tile now, apart from the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tile {
    /// A wall. So is all that lies outside the maze.
    Wall,
    /// Nothing.
    Floor,
    /// The end of the stage.
    Exit,
    /// A living monster, with the HP that it has left.
    Monster(u32),
    /// An item that has not been picked up.
    Item(Item),
}

/// The player at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The player's tile.
    pub at: [i32; 2],
    /// The HP that is left.
    pub hp: u32,
    /// The most HP that a potion can bring it to.
    pub max_hp: u32,
    /// The hits that used shields will still absorb.
    pub shield: u32,
    /// The damage that used boosts add to the next attack.
    pub boost: u32,
}

/// What came of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// The stage goes on.
    Played,
    /// The player died, and the stage has started again.
    Died,
    /// The player reached the exit, and the next stage has started.
    Cleared,
    /// The player reached the last exit.
    Won,
}

/// Why an order changed nothing, and took no turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// A wall or the edge is in the way.
    Wall,
    /// A monster is in the way.
    Monster,
    /// An attack would hit nothing.
    NoMonsterNear,
    /// A potion would heal nothing.
    FullHp,
    /// The player holds no such item.
    NoItem,
    /// The game is won.
    GameOver,
}

impl Simulation {
    /// The game before its first turn. The scenario's `keys` are not pressed.
    ///
    /// # Errors
    /// If the rules are those of another game.
    pub fn new(rules: &Rules) -> crate::Result<Self> {
        let scenario = Scenario::load(body_for(GAME, rules)?).map_err(Error::request)?;
        Ok(Self {
            battle: Battle::new(Arc::new(scenario), rules.document().seed()),
            bot: Bot::default(),
            bot_key: None,
        })
    }

    /// Plays a turn: the order, and then the monsters' attacks.
    ///
    /// # Errors
    /// If the order would do nothing, in which case no turn has passed.
    pub fn play(&mut self, order: Order) -> Result<Turn, Refusal> {
        self.check(order)?;
        if self.bot_key.take() != Some(order.key()) {
            self.bot.lose_track();
        }
        let (stage, deaths) = (self.stage(), self.deaths());
        self.battle.press(order.key(), &mut Events::default());
        Ok(if self.is_won() {
            Turn::Won
        } else if self.stage() != stage {
            Turn::Cleared
        } else if self.deaths() != deaths {
            Turn::Died
        } else {
            Turn::Played
        })
    }

    /// Tells whether [`Self::play`] would take an order now.
    ///
    /// # Errors
    /// The reason that it would not.
    pub fn check(&self, order: Order) -> Result<(), Refusal> {
        self.battle.refusal(order.key()).map(Refusal::of).map_or(Ok(()), Err)
    }

    /// The orders that [`Self::play`] takes now.
    pub fn legal_orders(&self) -> impl Iterator<Item = Order> {
        Key::ALL.into_iter().map(Order::of).filter(|&order| self.check(order).is_ok())
    }

    /// What the solver's bot would do next, or `None` once the game is won or the bot has given up. The first call on
    /// a stage solves it.
    pub fn bot_order(&mut self) -> Option<Order> {
        self.bot_key = self.bot_key.or_else(|| self.bot.key(&self.battle));
        self.bot_key.map(Order::of)
    }

    /// The player as they are now.
    pub fn player(&self) -> Player {
        let now = self.battle.position();
        let engine::Player { hp, shield, boost, .. } = now.player;
        Player { at: self.battle.maze().point(now.at), hp, max_hp: self.battle.rules().max_hp, shield, boost }
    }

    /// How many of an item the player holds.
    pub fn items(&self, item: Item) -> u32 {
        self.battle.position().player.items[item.to_engine()]
    }

    /// The width and the height of this stage's maze.
    pub fn size(&self) -> [i32; 2] {
        [self.battle.maze().width(), self.battle.maze().height()].map(|tiles| tiles as i32)
    }

    /// What is on a tile of this stage.
    pub fn tile(&self, [x, y]: [i32; 2]) -> Tile {
        let (maze, now, [width, height]) = (self.battle.maze(), self.battle.position(), self.size());
        if !(0..width).contains(&x) || !(0..height).contains(&y) {
            return Tile::Wall;
        }
        let spot = maze.spot(x as usize, y as usize);
        match (maze.tile(spot), now.living_monster_at(maze, spot), now.lying_item_at(maze, spot)) {
            (engine::Tile::Wall, ..) => Tile::Wall,
            (engine::Tile::Exit, ..) => Tile::Exit,
            (_, Some(monster), _) => Tile::Monster(now.monster_hp[monster]),
            (_, _, Some(item)) => Tile::Item(Item::of(item)),
            _ => Tile::Floor,
        }
    }

    /// The tile of this stage's exit.
    pub fn exit(&self) -> [i32; 2] {
        self.battle.maze().point(self.battle.maze().exit)
    }

    /// The numbers of the game's stages, which start at 1 unless `first_stage` says otherwise.
    pub fn stages(&self) -> RangeInclusive<u32> {
        self.battle.scenario().stages()
    }

    /// The number of the present stage.
    pub fn stage(&self) -> u32 {
        self.battle.stage()
    }

    /// How many turns have been played, over all stages and tries.
    pub fn turns(&self) -> u64 {
        self.battle.turns()
    }

    /// How often the player has died.
    pub fn deaths(&self) -> u64 {
        self.battle.deaths()
    }

    /// Whether the last exit has been reached. There is no other end, since a death only starts the stage again.
    pub fn is_won(&self) -> bool {
        self.battle.is_won()
    }
}

impl Order {
    fn of(key: Key) -> Self {
        match key {
            Key::Up => Self::Up,
            Key::Left => Self::Left,
            Key::Down => Self::Down,
            Key::Right => Self::Right,
            Key::Attack => Self::Attack,
            Key::Use(item) => Self::Use(Item::of(item)),
        }
    }

    fn key(self) -> Key {
        match self {
            Self::Up => Key::Up,
            Self::Left => Key::Left,
            Self::Down => Key::Down,
            Self::Right => Key::Right,
            Self::Attack => Key::Attack,
            Self::Use(item) => Key::Use(item.to_engine()),
        }
    }
}

impl Item {
    fn of(item: engine::Item) -> Self {
        match item {
            engine::Item::Potion => Self::Potion,
            engine::Item::Shield => Self::Shield,
            engine::Item::Boost => Self::Boost,
        }
    }

    fn to_engine(self) -> engine::Item {
        match self {
            Self::Potion => engine::Item::Potion,
            Self::Shield => engine::Item::Shield,
            Self::Boost => engine::Item::Boost,
        }
    }
}

impl Refusal {
    fn of(refusal: engine::Refusal) -> Self {
        match refusal {
            engine::Refusal::Wall => Self::Wall,
            engine::Refusal::Monster => Self::Monster,
            engine::Refusal::NoMonsterNear => Self::NoMonsterNear,
            engine::Refusal::FullHp => Self::FullHp,
            engine::Refusal::NoItem(_) => Self::NoItem,
            engine::Refusal::GameOver => Self::GameOver,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wall => "a wall is in the way",
            Self::Monster => "a monster is in the way",
            Self::NoMonsterNear => "no monster is near",
            Self::FullHp => "the player is at full HP",
            Self::NoItem => "the player holds no such item",
            Self::GameOver => "the game is won",
        })
    }
}

impl std::error::Error for Refusal {}

impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.battle.clone().into_game(Controller::Bots).text())
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("stage", &self.stage())
            .field("player", &self.player())
            .finish_non_exhaustive()
    }
}
