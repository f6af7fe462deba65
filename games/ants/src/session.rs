//! One battle, played by orders in words. The colony is the only actor.

use sandtable_core::game::Until;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game, GameRules};
use serde_json::{Value, json};

use crate::view::Cursor;
use crate::view::words::{self, Command};
use crate::{Arrival, Battle, Bot, Defender, End, Happening, KindId, Order, Spot};

pub(crate) const PLAYER: u32 = 0;
/// On a larger board, `legal_actions` takes places at even intervals.
const LISTED_PLACES: usize = 4096;

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) battle: Battle,
    defender: Defender,
    /// What the last step did.
    pub(crate) happenings: Vec<Happening>,
    /// `None` unless a person plays.
    pub(crate) cursor: Option<Cursor>,
}

impl Session {
    pub(crate) fn new(battle: Battle, bot: Bot, controller: Controller) -> Self {
        let (defender, cursor) =
            (Defender::new(bot, battle.stage()), (controller == Controller::Person).then(Cursor::default));
        Self { battle, defender, happenings: Vec::new(), cursor }
    }
}

impl Battle {
    /// This battle behind the [`Game`] trait, with the `deploy` list for its only bot.
    pub fn into_game(self, controller: Controller) -> Box<dyn Game> {
        Box::new(Session::new(self, Bot::Script, controller))
    }
}

/// The battle as its player sees it when deploying: with this turn's bees.
pub(crate) fn opened(battle: &Battle) -> Battle {
    let mut battle = battle.clone();
    battle.open_turn(&mut ());
    battle
}

fn frame(battle: &Battle) -> Value {
    let row = |kind: KindId, at: Spot, health: f64| {
        let health = if health.fract() == 0.0 { json!(health as u64) } else { json!(health) };
        json!([battle.stage().kind(kind).name, at.tunnel, at.step, health])
    };
    json!({
        "food": battle.food(),
        "ants": battle.ants().map(|(at, ant)| row(ant.kind, at, ant.health)).collect::<Value>(),
        "bees": battle.bees().map(|bee| row(bee.kind, bee.at, bee.health)).collect::<Value>(),
    })
}

impl GameRules for Session {
    fn frame(&self) -> u64 {
        self.battle.turn().into()
    }

    fn actors(&self) -> Vec<u32> {
        if self.is_over() { Vec::new() } else { vec![PLAYER] }
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        if !self.actors().contains(&actor) {
            return Vec::new();
        }
        let stage = self.battle.stage();
        let places = (0..stage.board.places()).step_by(stage.board.places().div_ceil(LISTED_PLACES));
        let orders =
            stage.tools().flat_map(|tool| places.clone().map(move |at| Order { tool, at: stage.board.spot(at) }));
        let allowed = orders.filter(|&order| self.battle.check(order).is_ok()).map(Command::Deploy);
        [Command::Pass].into_iter().chain(allowed).map(|command| command.action(stage)).collect()
    }

    fn state_seen_by(&self, _actor: u32) -> Value {
        let battle = opened(&self.battle);
        let waiting = |bee: &Arrival| {
            let known =
                [json!(battle.stage().kind(bee.kind).name), json!(bee.turn), json!(bee.tunnel), json!(bee.health)];
            known.into_iter().chain(bee.step.map(Value::from)).collect::<Value>()
        };
        let mut view = frame(&battle);
        view["turn"] = battle.turn().into();
        view["hive"] = battle.hive().iter().map(waiting).collect();
        view
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        let orders = (!self.is_over()).then(|| self.defender.orders(&self.battle))?;
        Some(orders.into_iter().map(|order| Command::Deploy(order).action(self.battle.stage())).collect())
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        if self.is_over() {
            return Err(Diagnostic::new("the game is over"));
        }
        let commands = actions.iter().map(|action| Command::read(action, self.battle.stage()));
        let commands = commands.collect::<Result<Vec<_>, _>>()?;
        self.happenings.clear();
        self.battle.open_turn(&mut self.happenings);
        for command in &commands {
            if let Command::Deploy(order) = *command {
                // A refusal is among the happenings.
                self.battle.deploy(order, &mut self.happenings).ok();
            }
        }
        if !commands.contains(&Command::Hold) {
            self.battle.finish_turn(&mut self.happenings);
        }
        if events.are_kept() {
            self.happenings.iter().for_each(|happening| words::tell(self.battle.stage(), happening, events));
            if let Some(end) = self.battle.end() {
                events.emit("ended", None, || words::ending(end).into());
            }
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.battle.end().is_some()
    }

    fn outcome(&self, _until: Until) -> Value {
        json!({"end": self.battle.end().unwrap_or(End::Unfinished)})
    }

    fn state(&self) -> Option<Value> {
        (self.battle.end() != Some(End::Lost) && !self.battle.is_open()).then(|| frame(&self.battle))
    }

    fn state_hash(&self) -> u64 {
        self.battle.state_hash()
    }
}
