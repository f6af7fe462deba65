//! The rules, written to be read beside the manual.

pub(crate) mod generate;
pub(crate) mod key;
pub(crate) mod maze;

use std::fmt;
use std::sync::Arc;

use sandtable_core::Events;
use sandtable_core::hash::StateHasher;
use sandtable_core::random::Stream;

use crate::{Inventory, Item, Key, Maze, Rules, Scenario, Spot, Tile};

pub(crate) const PLAYER_PIECE: u32 = 0;

/// The player's HP and items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Player {
    pub hp: u32,
    /// The hits that used shields will still absorb.
    pub shield: u32,
    /// The damage that used boosts add to the next attack.
    pub boost: u32,
    pub items: Inventory,
}

impl Player {
    pub fn can_use(&self, item: Item, rules: &Rules) -> bool {
        self.items[item] > 0 && (item != Item::Potion || self.hp < rules.max_hp)
    }

    pub(crate) fn use_item(&mut self, item: Item, rules: &Rules) {
        self.items[item] -= 1;
        match item {
            Item::Potion => self.hp = (self.hp + rules.heal).min(rules.max_hp),
            Item::Shield => self.shield = self.shield.saturating_add(rules.shield_hits),
            Item::Boost => self.boost = self.boost.saturating_add(rules.boost_damage),
        }
    }

    pub fn damage(&self, rules: &Rules) -> u32 {
        rules.player_damage.saturating_add(self.boost)
    }

    pub(crate) fn take_hit(&mut self, rules: &Rules) {
        match self.shield {
            0 => self.hp = self.hp.saturating_sub(rules.monster_damage),
            _ => self.shield -= 1,
        }
    }
}

/// Why a key changes nothing and takes no turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Wall,
    Monster,
    NoMonsterNear,
    FullHp,
    NoItem(Item),
    GameOver,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wall => f.write_str("a wall is in the way"),
            Self::Monster => f.write_str("a monster is in the way"),
            Self::NoMonsterNear => f.write_str("no monster is near"),
            Self::FullHp => f.write_str("you are at full HP"),
            Self::NoItem(item) => write!(f, "you have no {} ({})", item.name(), item.letter()),
            Self::GameOver => f.write_str("the game is won"),
        }
    }
}

/// All that changes during one try at a stage.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub at: Spot,
    pub player: Player,
    /// The HP of each of [`Maze::monsters`], which is 0 if it is dead.
    pub monster_hp: Vec<u32>,
    /// Whether each of [`Maze::items`] has been taken.
    pub taken: Vec<bool>,
}

impl Position {
    pub(crate) fn entering(maze: &Maze, player: Player, monster_hp: u32) -> Self {
        let (monster_hp, taken) = (vec![monster_hp; maze.monsters.len()], vec![false; maze.items.len()]);
        Self { at: maze.start, player, monster_hp, taken }
    }

    pub fn living_monster_at(&self, maze: &Maze, spot: Spot) -> Option<usize> {
        maze.monster_at(spot).filter(|&monster| self.monster_hp[monster] > 0)
    }

    pub fn lying_item_at(&self, maze: &Maze, spot: Spot) -> Option<Item> {
        maze.item_at(spot).filter(|&item| !self.taken[item]).map(|item| maze.items[item].1)
    }

    /// The living monsters on the eight tiles around.
    pub(crate) fn threats(&self, maze: &Maze, spot: Spot) -> impl Iterator<Item = usize> {
        maze.monsters_around(spot).filter(|&monster| self.monster_hp[monster] > 0)
    }

    pub(crate) fn is_safe(&self, maze: &Maze, spot: Spot) -> bool {
        self.threats(maze, spot).next().is_none()
    }

    /// Why a key would change nothing, if so.
    pub(crate) fn refusal(&self, maze: &Maze, rules: &Rules, key: Key) -> Option<Refusal> {
        match key {
            Key::Attack => self.is_safe(maze, self.at).then_some(Refusal::NoMonsterNear),
            Key::Use(item) if self.player.can_use(item, rules) => None,
            Key::Use(item) if self.player.items[item] > 0 => Some(Refusal::FullHp),
            Key::Use(item) => Some(Refusal::NoItem(item)),
            _ => match self.ahead(maze, key) {
                spot if maze.tile(spot) == Tile::Wall => Some(Refusal::Wall),
                spot => self.living_monster_at(maze, spot).map(|_| Refusal::Monster),
            },
        }
    }

    fn ahead(&self, maze: &Maze, key: Key) -> Spot {
        Key::MOVES.iter().position(|&step| step == key).map_or(self.at, |side| maze.neighbours(self.at)[side])
    }

    /// The player's half of a turn, for a key that has no refusal.
    pub(crate) fn act(&mut self, maze: &Maze, rules: &Rules, key: Key, events: &mut Events) {
        match key {
            Key::Attack => {
                let damage = self.player.damage(rules);
                self.player.boost = 0;
                for monster in maze.monsters_around(self.at) {
                    let (hp, piece) = (&mut self.monster_hp[monster], Some(monster_piece(monster)));
                    match *hp {
                        0 => {}
                        _ if *hp <= damage => events.emit("died", piece, || "you kill a monster".into()),
                        _ => events.emit("damaged", piece, || format!("you hit a monster: {} HP left", *hp - damage)),
                    }
                    *hp = hp.saturating_sub(damage);
                }
            }
            Key::Use(item) => {
                self.player.use_item(item, rules);
                events.emit("used", Some(PLAYER_PIECE), || format!("you use a {} ({})", item.name(), item.letter()));
            }
            _ => {
                self.at = self.ahead(maze, key);
                if let Some(slot) = maze.item_at(self.at).filter(|&slot| !self.taken[slot]) {
                    let item = maze.items[slot].1;
                    self.taken[slot] = true;
                    self.player.items[item] += 1;
                    events.emit("found", Some(PLAYER_PIECE), || {
                        format!("you find a {} ({})", item.name(), item.letter())
                    });
                }
            }
        }
    }

    /// The monsters' half of a turn.
    pub(crate) fn take_attacks(&mut self, maze: &Maze, rules: &Rules, rolls: &mut Stream, events: &mut Events) {
        for _ in 0..self.threats(maze, self.at).count() {
            if self.player.hp > 0 && rolls.chance(rules.attack_chance) {
                let shielded = self.player.shield > 0;
                self.player.take_hit(rules);
                events.emit("damaged", Some(PLAYER_PIECE), || match shielded {
                    true => "a monster attacks, and your shield absorbs it".into(),
                    false => format!("a monster hits you: {} HP left", self.player.hp),
                });
            }
        }
    }
}

pub(crate) fn monster_piece(monster: usize) -> u32 {
    monster as u32 + 1
}

/// One game: its stages, one after the other.
#[derive(Clone, Debug)]
pub struct Battle {
    scenario: Arc<Scenario>,
    seed: u64,
    stage: u32,
    maze: Arc<Maze>,
    /// The player as the stage began.
    entered: Player,
    now: Position,
    rolls: Stream,
    turns: u64,
    deaths: u64,
    stage_deaths: u64,
    won: bool,
}

impl Battle {
    pub fn new(scenario: Arc<Scenario>, seed: u64) -> Self {
        let (rules, stage) = (&scenario.rules, scenario.rules.first_stage);
        let maze = scenario.maze(seed, stage);
        let entered = scenario.newcomer();
        let now = Position::entering(&maze, entered, rules.monster_hp_on(stage));
        let rolls = Stream::new(seed, "attacks");
        Self { scenario, seed, stage, maze, entered, now, rolls, turns: 0, deaths: 0, stage_deaths: 0, won: false }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn rules(&self) -> &Rules {
        &self.scenario.rules
    }

    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    pub fn position(&self) -> &Position {
        &self.now
    }

    /// The position that each try at this stage starts from.
    pub fn entrance(&self) -> Position {
        Position::entering(&self.maze, self.entered, self.rules().monster_hp_on(self.stage))
    }

    pub fn stage(&self) -> u32 {
        self.stage
    }

    pub fn is_last_stage(&self) -> bool {
        self.stage == *self.scenario.stages().end()
    }

    pub fn turns(&self) -> u64 {
        self.turns
    }

    pub fn deaths(&self) -> u64 {
        self.deaths
    }

    pub fn stage_deaths(&self) -> u64 {
        self.stage_deaths
    }

    pub fn is_won(&self) -> bool {
        self.won
    }

    /// Why a key would change nothing and take no turn, if so.
    pub fn refusal(&self, key: Key) -> Option<Refusal> {
        if self.won { Some(Refusal::GameOver) } else { self.now.refusal(&self.maze, self.rules(), key) }
    }

    /// Plays a key, and tells whether it took a turn.
    pub fn press(&mut self, key: Key, events: &mut Events) -> bool {
        if let Some(reason) = self.refusal(key) {
            events.refuse(Some(PLAYER_PIECE), || reason.to_string());
            return false;
        }
        self.turns += 1;
        self.now.act(&self.maze, &self.scenario.rules, key, events);
        if self.now.at == self.maze.exit {
            self.leave_stage(events);
            return true;
        }
        self.now.take_attacks(&self.maze, &self.scenario.rules, &mut self.rolls, events);
        if self.now.player.hp == 0 {
            events.emit("died", Some(PLAYER_PIECE), || format!("you die: stage {} starts again", self.stage));
            self.deaths += 1;
            self.stage_deaths += 1;
            self.now = self.entrance();
        }
        true
    }

    fn leave_stage(&mut self, events: &mut Events) {
        events.emit("cleared", Some(PLAYER_PIECE), || format!("stage {} is cleared", self.stage));
        if self.is_last_stage() {
            self.won = true;
            return;
        }
        self.stage += 1;
        self.stage_deaths = 0;
        self.maze = self.scenario.maze(self.seed, self.stage);
        self.entered = Player { hp: self.scenario.newcomer().hp, ..self.now.player };
        self.now = self.entrance();
    }

    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.number(self.seed).number(self.stage).number(self.rolls.state()).number(self.won);
        hasher.number(self.turns).number(self.deaths).number(self.stage_deaths).number(self.now.at as u64);
        for Player { hp, shield, boost, items } in [self.entered, self.now.player] {
            hasher.number(hp).number(shield).number(boost);
            hasher.number(items.potions).number(items.shields).number(items.boosts);
        }
        let taken = self.now.taken.iter().map(|&taken| u32::from(taken));
        self.now
            .monster_hp
            .iter()
            .copied()
            .chain(taken)
            .fold(&mut hasher, |hasher, value| hasher.number(value))
            .finish()
    }
}
