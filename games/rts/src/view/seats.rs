//! Who gives each team's orders: its controller, or a person. None of this is part of the battle's state.

use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Events};

use super::commander::Commander;
use crate::engine::Battle;
use crate::engine::order::UnitId;
use crate::rules::spec::Trait;
use crate::session::Session;

#[derive(Clone, Default)]
pub(crate) struct Seats {
    pub(super) commander: Option<Commander>,
    /// What the controllers want in the coming step, if they have been asked.
    proposed: Option<Vec<Action>>,
    /// A bit for each team that has been given other orders than its controller's, as in the replay of a person's game.
    overruled: u8,
}

impl Session {
    /// A person takes the first team that has units. A game with an economy is left to the bots.
    pub(crate) fn seated(mut self, controller: Controller) -> Self {
        let units = || self.battle.active().map(|(_, unit)| (unit.team(), &self.battle.catalog()[unit.kind]));
        let has = |what: Trait| units().any(|(_, kind)| kind.is(what));
        if controller == Controller::Person && !(has(Trait::ResourceDepot) && has(Trait::Worker)) {
            let team = units().filter(|(_, kind)| !kind.is_fixture()).filter_map(|(team, _)| team).min();
            self.seats.commander = team.map(|team| Commander::new(team, self.clone()));
        }
        self
    }
}

impl Seats {
    /// The team that a person commands.
    pub(super) fn person(&self) -> Option<u8> {
        self.commander.as_ref().map(|commander| commander.team)
    }

    /// Whether a team does what its controller says, so that the controller's name and plans explain it.
    pub(super) fn follows_controller(&self, team: u8) -> bool {
        self.person() != Some(team) && self.overruled & 1 << team == 0
    }

    /// Whether a unit may be shown. A person sees only what their team does, until the battle is over.
    pub(super) fn shows(&self, battle: &Battle, id: UnitId) -> bool {
        let unit = &battle.units()[id.index()];
        self.person().filter(|_| battle.end().is_none()).is_none_or(|team| match unit.team() {
            Some(own) if own == team => true,
            Some(_) if unit.present && !unit.is_foe_of(team) => false,
            _ => battle.sees(team, id),
        })
    }

    /// Takes the controllers' actions, and returns those that are not for the person's team.
    pub(crate) fn propose(&mut self, mut actions: Vec<Action>) -> Vec<Action> {
        actions.retain(|action| Some(action.actor) != self.person().map(u32::from));
        self.proposed = Some(actions.clone());
        actions
    }

    /// Takes note of a step that was just played, and drops the events that a person may not know of.
    pub(crate) fn observe(&mut self, battle: &Battle, actions: &[Action], events: &mut Events) {
        if let Some(proposed) = self.proposed.take().filter(|proposed| proposed != actions) {
            for team in 0..battle.teams() {
                let is_own = |action: &&Action| action.actor == u32::from(team);
                self.overruled |= u8::from(proposed.iter().filter(is_own).ne(actions.iter().filter(is_own))) << team;
            }
        }
        let Some(team) = self.person() else { return };
        for event in events.take() {
            let about = event.piece.map(UnitId).filter(|id| id.index() < battle.units().len());
            let is_known = about.is_none_or(|id| match event.is_refusal() {
                true => battle.units()[id.index()].team() == Some(team),
                false => self.shows(battle, id),
            });
            if is_known {
                events.emit(event.what, event.piece, || event.text);
            }
        }
    }
}
