//! A battle as a person sees it: its picture, its words and its keys.

mod briefing;
mod controls;
mod picture;
mod words;

pub(crate) use controls::Commander;
pub(crate) use picture::symbols;
use sandtable_core::briefing::{Briefing, Debriefing};
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::{Ending, GameRules, GameView};

use crate::session::Session;

impl GameView for Session {
    fn picture(&self) -> Picture {
        self.as_picture()
    }

    fn text(&self) -> String {
        self.as_text()
    }

    fn ending(&self) -> Option<Ending> {
        self.battle.end().map(|end| self.announce(end))
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        self.living().find(|&id| u32::from(id) == piece).map(|id| self.inspection(id))
    }

    fn briefing(&self) -> Option<Briefing> {
        Some(self.before())
    }

    fn debriefing(&self) -> Option<Debriefing> {
        self.ending().filter(|_| self.commander.is_some()).map(|ending| self.after(ending))
    }

    fn controls(&self) -> Option<Controls> {
        self.commander
            .as_ref()
            .filter(|_| self.frame == 0 && !self.is_over())
            .map(|commander| commander.controls(&self.scenario))
    }

    fn press(&mut self, input: Input) -> Reply {
        let is_waiting = self.controls().is_some();
        let Some(commander) = self.commander.as_mut().filter(|_| is_waiting) else { return Reply::Ignored };
        if input != Input::Enter {
            return commander.press(input);
        }
        let (chosen, present) = (commander.orders().to_vec(), self.stances(0));
        Reply::Step(
            chosen.into_iter().filter(|order| !present.contains(order)).map(|order| self.action(order)).collect(),
        )
    }
}
