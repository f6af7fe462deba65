//! A battle as a person sees it: its picture, its words and, in a skirmish, its keys.

mod briefing;
mod commander;
mod picture;
mod seats;

use sandtable_core::briefing::{Briefing, Debriefing};
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::{Ending, GameView};
pub(crate) use seats::Seats;

use crate::engine::order::UnitId;
use crate::session::Session;

impl GameView for Session {
    fn picture(&self) -> Picture {
        picture::picture(self)
    }

    fn text(&self) -> String {
        picture::text(&self.battle)
    }

    fn ending(&self) -> Option<Ending> {
        picture::ending(self)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        picture::inspect(self, UnitId(piece))
    }

    fn briefing(&self) -> Option<Briefing> {
        Some(briefing::before(self))
    }

    fn debriefing(&self) -> Option<Debriefing> {
        briefing::after(self)
    }

    fn controls(&self) -> Option<Controls> {
        let commander = self.seats.commander.as_ref().filter(|_| self.battle.end().is_none())?;
        Some(commander.controls(&self.battle))
    }

    fn press(&mut self, input: Input) -> Reply {
        let commander = self.seats.commander.as_mut().filter(|_| self.battle.end().is_none());
        commander.map_or(Reply::Ignored, |commander| commander.press(&self.battle, input))
    }
}
