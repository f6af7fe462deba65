//! The dungeon behind the `Game` trait. A step is one key, whether or not it takes a turn.

use std::sync::{Arc, OnceLock};

use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::game::Until;
use sandtable_core::hash::StateHasher;
use sandtable_core::picture::{Ink, Inspection, Mark, Picture};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game};
use serde_json::{Value, json};

use crate::engine::PLAYER_PIECE;
use crate::key::IGNORED;
use crate::{Battle, Bot, Chance, Key, Plan, Spot, picture};

#[derive(Clone)]
struct Session {
    dungeon: Battle,
    keys_pressed: u64,
    controller: Controller,
    bot: Bot,
    bot_key: Option<Key>,
    /// Solved when first asked for, and shared by all copies, since a viewer asks on every frame.
    stage_plan: Arc<OnceLock<Arc<Plan>>>,
    shows_hint: bool,
}

impl Battle {
    pub fn into_game(self, controller: Controller) -> Box<dyn Game> {
        let (bot, bot_key, stage_plan, shows_hint) = Default::default();
        Box::new(Session {
            keys_pressed: self.turns(),
            dungeon: self,
            controller,
            bot,
            bot_key,
            stage_plan,
            shows_hint,
        })
    }
}

impl Session {
    fn scripted_key(&self) -> Option<char> {
        self.dungeon.scenario().keys.as_ref()?.get(usize::try_from(self.keys_pressed).ok()?).copied()
    }

    fn stage_plan(&self) -> &Arc<Plan> {
        self.stage_plan.get_or_init(|| Arc::new(self.dungeon.plan()))
    }

    /// What the solver says of the present position.
    fn advice(&self) -> Inspection {
        let (maze, rules, now) = (self.dungeon.maze(), self.dungeon.rules(), self.dungeon.position());
        let describe = |chance: Chance, route: Vec<(Key, Spot)>| {
            let tiles = [now.at].into_iter().chain(route.iter().map(|&(_, spot)| spot));
            let mut points: Vec<_> = tiles.map(|spot| maze.point(spot)).collect();
            points.dedup();
            let next = route.first().map(|(key, _)| format!("best key: {} ({})", key.to_char(), key.order()));
            let lines = [format!("chance to clear: {chance}")].into_iter().chain(next).collect();
            Inspection { lines, marks: vec![Mark::line(points, Ink::Path)] }
        };
        let plan = self.stage_plan();
        if let Some(value) = plan.exact_chance(maze, rules, now) {
            return describe(Chance { value, is_exact: true }, plan.route_from(maze, rules, now.clone()));
        }
        if plan.chance(maze, rules).is_exact {
            let plan = self.dungeon.plan_from_here();
            return describe(plan.chance(maze, rules), plan.route(maze, rules));
        }
        // Solving a stage this large again on every frame would stall the viewer.
        let points: Vec<_> = plan.route(maze, rules).iter().map(|&(_, spot)| maze.point(spot)).collect();
        let line = format!("chance to clear, from the start: {}", plan.chance(maze, rules));
        Inspection { lines: vec![line], marks: vec![Mark::line(points, Ink::Path)] }
    }
}

impl Game for Session {
    fn frame(&self) -> u64 {
        self.keys_pressed
    }

    fn actors(&self) -> Vec<u32> {
        if self.is_over() { Vec::new() } else { vec![PLAYER_PIECE] }
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let is_legal = |key: &Key| actor == PLAYER_PIECE && self.dungeon.refusal(*key).is_none();
        Key::ALL.into_iter().filter(is_legal).map(|key| Action::new(actor, key.order())).collect()
    }

    fn view(&self, _actor: u32) -> Value {
        let mut view = self.state().unwrap_or_default();
        view["map"] = picture::board(&self.dungeon).into();
        view
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        let order = if self.dungeon.scenario().keys.is_some() {
            Key::from_char(self.scripted_key()?).map_or(IGNORED, Key::order)
        } else {
            if self.bot_key.is_none() {
                self.bot_key = self.bot.key(&self.dungeon);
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
        let stage = self.dungeon.stage();
        if let Some(key) = key {
            self.dungeon.press(key, events);
        }
        if self.dungeon.stage() != stage {
            self.stage_plan = Arc::default();
        }
        Ok(())
    }

    /// Keys that follow the exit are ignored, and like any ignored key each has its step.
    fn is_over(&self) -> bool {
        self.dungeon.is_won() && self.scripted_key().is_none()
    }

    fn outcome(&self, _until: Until) -> Value {
        let dungeon = &self.dungeon;
        json!({
            "end": if dungeon.is_won() { "cleared" } else { "stopped" },
            "stage": dungeon.stage(),
            "turns": dungeon.turns(),
            "deaths": dungeon.deaths(),
        })
    }

    fn state(&self) -> Option<Value> {
        let (maze, now) = (self.dungeon.maze(), self.dungeon.position());
        let living = maze.monsters.iter().zip(&now.monster_hp).filter(|&(_, &hp)| hp > 0);
        Some(json!({
            "stage": self.dungeon.stage(),
            "at": maze.point(now.at),
            "hp": now.player.hp,
            "items": now.player.items,
            "monsters": Value::from_iter(living.map(|(&spot, hp)| json!({"at": maze.point(spot), "hp": hp}))),
            "shield": now.player.shield,
            "boost": now.player.boost,
        }))
    }

    fn text(&self) -> String {
        let status: Vec<String> =
            picture::status(&self.dungeon).iter().map(|(label, value)| format!("{label} {value}")).collect();
        format!("{}  turns {}\n{}\n", status.join("  "), self.dungeon.turns(), picture::board(&self.dungeon))
    }

    fn state_hash(&self) -> u64 {
        StateHasher::default().number(self.dungeon.state_hash()).number(self.keys_pressed).finish()
    }

    fn picture(&self) -> Picture {
        picture::picture(&self.dungeon)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        match piece {
            PLAYER_PIECE if self.dungeon.is_won() => {
                Some(Inspection { lines: vec!["at the exit".into()], marks: Vec::new() })
            }
            PLAYER_PIECE => Some(self.advice()),
            _ => picture::inspect(&self.dungeon, piece),
        }
    }

    /// A person takes over where the scenario's keys end.
    fn controls(&self) -> Option<Controls> {
        if self.controller != Controller::Person || self.dungeon.is_won() || self.scripted_key().is_some() {
            return None;
        }
        let Inspection { lines, marks } = if self.shows_hint { self.advice() } else { Inspection::default() };
        let keys = vec![("wasd", "move"), ("r", "attack"), ("1 2 3", "use H B A"), ("h", "hint")];
        Some(Controls { keys, lines, marks, ..Controls::default() })
    }

    fn press(&mut self, input: Input) -> Reply {
        let (maze, at) = (self.dungeon.maze(), self.dungeon.position().at);
        let key = match input {
            Input::Char('h' | 'H' | 'ㅗ') => {
                self.shows_hint = !self.shows_hint;
                return Reply::Handled;
            }
            Input::Char(typed) => Key::from_char(typed),
            Input::Up => Some(Key::Up),
            Input::Left => Some(Key::Left),
            Input::Down => Some(Key::Down),
            Input::Right => Some(Key::Right),
            Input::Click(point) => {
                maze.neighbours(at).iter().position(|&spot| maze.point(spot) == point).map(|side| Key::MOVES[side])
            }
            _ => None,
        };
        match key.map(|key| (key, self.dungeon.refusal(key))) {
            Some((key, None)) => Reply::Step(vec![Action::new(PLAYER_PIECE, key.order())]),
            Some((_, Some(reason))) => Reply::Say(reason.into()),
            None => Reply::Ignored,
        }
    }

    fn boxed_clone(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}
