//! A battle as a person sees it: its picture, its words and its keys.

mod briefing;
mod picture;

use std::sync::Arc;

use sandtable_core::briefing::{Briefing, Debriefing};
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::picture::{Ink, Inspection, Mark, Picture};
use sandtable_core::report::counted;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Ending, GameView};

use crate::engine::PLAYER_PIECE;
use crate::session::Session;
use crate::{Chance, Item, Key, Plan, Refusal, Spot};

impl GameView for Session {
    fn picture(&self) -> Picture {
        picture::picture(&self.battle)
    }

    fn text(&self) -> String {
        let status: Vec<String> =
            picture::status(&self.battle).iter().map(|(label, value)| format!("{label} {value}")).collect();
        format!("{}  turns {}\n{}\n", status.join("  "), self.battle.turns(), self.battle.board())
    }

    fn ending(&self) -> Option<Ending> {
        let words = || match self.battle.deaths() {
            0 => "The player wins without dying.".to_owned(),
            deaths => format!("The player wins, after {}.", counted(deaths, "death")),
        };
        self.battle.is_won().then(|| Ending::won(Ink::Side(0), words()))
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        match piece {
            PLAYER_PIECE if self.battle.is_won() => {
                Some(Inspection { lines: vec!["at the exit".into()], marks: Vec::new() })
            }
            PLAYER_PIECE => Some(self.advice()),
            _ => picture::inspect(&self.battle, piece),
        }
    }

    fn briefing(&self) -> Option<Briefing> {
        Some(briefing::before(&self.battle))
    }

    fn debriefing(&self) -> Option<Debriefing> {
        if self.battle.is_won() {
            return Some(briefing::after_win(&self.battle));
        }
        self.has_just_died.then(|| briefing::after_death(&self.battle))
    }

    /// A person takes over where the scenario's keys end.
    fn controls(&self) -> Option<Controls> {
        if self.controller != Controller::Person || self.battle.is_won() || self.scripted_key().is_some() {
            return None;
        }
        let Inspection { mut lines, marks } = if self.shows_hint { self.advice() } else { Inspection::default() };
        let (rules, player) = (self.battle.rules(), self.battle.position().player);
        lines.extend(self.battle.refusal(Key::Attack).is_none().then(|| "a monster is near: r attacks".to_owned()));
        let held = Item::ALL.into_iter().filter(|&item| player.items[item] > 0);
        lines.extend(held.map(|item| format!("{}: {}", item.name(), briefing::item_use(item, rules))));
        let keys = vec![("arrows wasd", "move"), ("r", "attack"), ("1 2 3", "use an item"), ("h", "hint")];
        Some(Controls { keys, lines, marks, ..Controls::default() })
    }

    fn press(&mut self, input: Input) -> Reply {
        let (maze, at) = (self.battle.maze(), self.battle.position().at);
        let key = match input {
            Input::Char('h' | 'H') => {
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
        match key.map(|key| (key, self.battle.refusal(key))) {
            Some((key, None)) => Reply::Step(vec![Action::new(PLAYER_PIECE, key.order())]),
            Some((_, Some(reason @ Refusal::Monster))) => Reply::Say(format!("{reason}: r attacks it")),
            Some((_, Some(reason))) => Reply::Say(reason.to_string()),
            None => Reply::Ignored,
        }
    }
}

impl Session {
    fn stage_plan(&self) -> &Arc<Plan> {
        self.stage_plan.get_or_init(|| Arc::new(self.battle.plan()))
    }

    /// What the solver says of the present position.
    fn advice(&self) -> Inspection {
        let (maze, rules, now) = (self.battle.maze(), self.battle.rules(), self.battle.position());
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
            let plan = self.battle.plan_from_here();
            return describe(plan.chance(maze, rules), plan.route(maze, rules));
        }
        // Solving a stage this large again on every frame would stall the viewer.
        let points: Vec<_> = plan.route(maze, rules).iter().map(|&(_, spot)| maze.point(spot)).collect();
        let line = format!("chance to clear, from the start: {}", plan.chance(maze, rules));
        Inspection { lines: vec![line], marks: vec![Mark::line(points, Ink::Path)] }
    }
}
