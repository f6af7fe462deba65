//! A battle as a person sees it: its picture, its words and its keys.

mod briefing;
mod controls;
mod picture;
mod text;
pub(crate) mod words;

pub(crate) use controls::Cursor;
use sandtable_core::briefing::{Briefing, Debriefing};
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::{Ending, GameView};

use crate::session::Session;

impl GameView for Session {
    fn picture(&self) -> Picture {
        picture::draw(&self.battle, &self.happenings)
    }

    fn text(&self) -> String {
        text::draw(&self.battle, &self.happenings)
    }

    fn ending(&self) -> Option<Ending> {
        self.battle.end().map(picture::announce)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        picture::inspect(&self.battle, piece)
    }

    fn briefing(&self) -> Option<Briefing> {
        Some(briefing::before(self.battle.stage()))
    }

    fn debriefing(&self) -> Option<Debriefing> {
        briefing::after(&self.battle, &self.happenings)
    }

    fn controls(&self) -> Option<Controls> {
        self.cursor.as_ref().filter(|_| self.battle.end().is_none()).map(|cursor| cursor.controls(&self.battle))
    }

    fn press(&mut self, input: Input) -> Reply {
        match &mut self.cursor {
            Some(cursor) if self.battle.end().is_none() => cursor.press(&self.battle, input),
            _ => Reply::Ignored,
        }
    }
}
