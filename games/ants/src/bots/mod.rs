//! The bots. They only make orders, from what a player can see.

mod planner;
mod routine;

use routine::{Roles, Routine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Battle, End, Order, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bot {
    /// Plays the `deploy` list and nothing else.
    Script,
    /// Builds two harvesters a tunnel, then throwers.
    Simple,
    /// Tries its moves in simulated games, and makes the ones that lose least.
    Planner,
}

impl Bot {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Script => "script",
            Self::Simple => "simple",
            Self::Planner => "planner",
        }
    }
}

/// A bot that is ready for the battles of one stage. It remembers nothing from turn to turn.
#[derive(Clone, Copy, Debug)]
pub struct Defender {
    bot: Bot,
    roles: Roles,
}

impl Defender {
    pub fn new(bot: Bot, stage: &Stage) -> Self {
        Self { bot, roles: Roles::choose(stage) }
    }

    /// This turn's orders: first those of the `deploy` list, unless the turn is already open, and then the bot's own.
    pub fn orders(&self, battle: &Battle) -> Vec<Order> {
        if self.bot == Bot::Script && !battle.is_open() {
            return battle.stage().scripted(battle.turn()).collect();
        }
        let mut orders = Vec::new();
        self.deploy(&mut battle.clone(), &mut |order| orders.push(order));
        orders
    }

    pub fn play_turn(&self, battle: &mut Battle) {
        self.deploy(battle, &mut |_| {});
        battle.finish_turn(&mut ());
    }

    pub fn play_out(&self, battle: &mut Battle) -> End {
        loop {
            match battle.end() {
                Some(end) => return end,
                None => self.play_turn(battle),
            }
        }
    }

    fn deploy(&self, battle: &mut Battle, record: &mut impl FnMut(Order)) {
        begin_turn(battle, record);
        match self.bot {
            Bot::Script => {}
            Bot::Simple => Routine::SIMPLE.deploy(&self.roles, battle, record),
            Bot::Planner => planner::deploy(&self.roles, battle, record),
        }
    }
}

/// Lets the waves in and plays the `deploy` list, unless the turn is already open.
fn begin_turn(battle: &mut Battle, record: &mut impl FnMut(Order)) {
    if !battle.is_open() {
        battle.open_turn(&mut ());
        for line in battle.stage().script_lines(battle.turn()) {
            let (_, order) = battle.stage().script[line];
            // A scripted order is recorded even if it is refused, so that whoever watches is told why.
            record(order);
            battle.deploy(order, &mut ()).ok();
        }
    }
}

/// Gives an order, and records it if the rules allow it.
fn attempt(battle: &mut Battle, order: Order, record: &mut impl FnMut(Order)) -> bool {
    battle.deploy(order, &mut ()).inspect(|()| record(order)).is_ok()
}
