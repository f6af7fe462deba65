//! One game, played by orders in words. A step is one key, whether or not it takes a turn.

use std::sync::{Arc, OnceLock};

use sandtable_core::game::Until;
use sandtable_core::hash::StateHasher;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game, GameRules};
use serde_json::{Value, json};

use crate::engine::PLAYER_PIECE;
use crate::engine::key::IGNORED;
use crate::{Battle, Bot, Key, Plan};

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) battle: Battle,
    keys_pressed: u64,
    pub(crate) controller: Controller,
    bot: Bot,
    /// The key that the bot has chosen for the next step, once it has been asked.
    bot_key: Option<Key>,
    /// Solved when first asked for, and shared by all copies, since a viewer asks on every frame.
    pub(crate) stage_plan: Arc<OnceLock<Arc<Plan>>>,
    pub(crate) shows_hint: bool,
    /// Whether the player died in the last step.
    pub(crate) has_just_died: bool,
}

impl Battle {
    pub fn into_game(self, controller: Controller) -> Box<dyn Game> {
        let (bot, bot_key, stage_plan, shows_hint, has_just_died) = Default::default();
        Box::new(Session {
            keys_pressed: self.turns(),
            battle: self,
            controller,
            bot,
            bot_key,
            stage_plan,
            shows_hint,
            has_just_died,
        })
    }
}

impl Session {
    /// The next of the scenario's own keys, if any is left.
    pub(crate) fn scripted_key(&self) -> Option<char> {
        self.battle.scenario().keys.as_ref()?.get(usize::try_from(self.keys_pressed).ok()?).copied()
    }
}

impl GameRules for Session {
    fn frame(&self) -> u64 {
        self.keys_pressed
    }

    fn actors(&self) -> Vec<u32> {
        if self.is_over() { Vec::new() } else { vec![PLAYER_PIECE] }
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let is_legal = |key: &Key| actor == PLAYER_PIECE && self.battle.refusal(*key).is_none();
        Key::ALL.into_iter().filter(is_legal).map(|key| Action::new(actor, key.order())).collect()
    }

    fn state_seen_by(&self, _actor: u32) -> Value {
        let mut view = self.state().unwrap_or_default();
        view["map"] = self.battle.board().into();
        view
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        let order = if self.battle.scenario().keys.is_some() {
            Key::from_script(self.scripted_key()?).map_or(IGNORED, Key::order)
        } else {
            if self.bot_key.is_none() {
                self.bot_key = self.bot.key(&self.battle);
            }
            self.bot_key?.order()
        };
        Some(vec![Action::new(PLAYER_PIECE, order)])
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        let key = match actions {
            [] => None,
            [Action { actor: PLAYER_PIECE, order }] => Key::from_order(order)?,
            [Action { actor, .. }] => {
                return Err(Diagnostic::new(format!("there is no actor {actor}")).advise("the player is 0"));
            }
            _ => return Err(Diagnostic::new("a step of the dungeon takes one order")),
        };
        if self.bot_key.take() != key {
            self.bot.lose_track();
        }
        self.keys_pressed += 1;
        let (stage, deaths) = (self.battle.stage(), self.battle.deaths());
        if let Some(key) = key {
            self.battle.press(key, events);
        }
        self.has_just_died = self.battle.deaths() > deaths;
        if self.battle.stage() != stage {
            self.stage_plan = Arc::default();
        }
        Ok(())
    }

    /// The game goes on until the scripted keys run out. Those after the exit are ignored, but each still has its step.
    fn is_over(&self) -> bool {
        self.battle.is_won() && self.scripted_key().is_none()
    }

    fn outcome(&self, _until: Until) -> Value {
        let battle = &self.battle;
        json!({
            "end": if battle.is_won() { "cleared" } else { "stopped" },
            "stage": battle.stage(),
            "turns": battle.turns(),
            "deaths": battle.deaths(),
        })
    }

    fn state(&self) -> Option<Value> {
        let (maze, now) = (self.battle.maze(), self.battle.position());
        let living = maze.monsters.iter().zip(&now.monster_hp).filter(|&(_, &hp)| hp > 0);
        Some(json!({
            "stage": self.battle.stage(),
            "at": maze.point(now.at),
            "hp": now.player.hp,
            "items": now.player.items,
            "monsters": Value::from_iter(living.map(|(&spot, hp)| json!({"at": maze.point(spot), "hp": hp}))),
            "shield": now.player.shield,
            "boost": now.player.boost,
        }))
    }

    fn state_hash(&self) -> u64 {
        StateHasher::default().number(self.battle.state_hash()).number(self.keys_pressed).finish()
    }
}
