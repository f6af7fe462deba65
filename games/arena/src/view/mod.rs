//! A battle as a person sees it: its picture, its words and its keys.

mod briefing;
mod classic;
mod editor;
mod picture;
pub(crate) mod words;

pub(crate) use editor::Editor;
use sandtable_core::briefing::Briefing;
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::{Ending, GameView};

use crate::session::Session;

impl GameView for Session {
    fn picture(&self) -> Picture {
        picture::picture(&self.scenario, &self.battle, self.stalemate(), self.shows_controls())
    }

    fn text(&self) -> String {
        classic::Classic(&self.battle).to_string()
    }

    fn ending(&self) -> Option<Ending> {
        picture::ending(&self.scenario, &self.battle, self.stalemate())
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        self.living(piece).map(|id| picture::inspect(&self.scenario, &self.battle, id))
    }

    fn briefing(&self) -> Option<Briefing> {
        Some(briefing::before(&self.scenario))
    }

    fn controls(&self) -> Option<Controls> {
        self.editor.as_ref().filter(|_| self.shows_controls()).map(|editor| editor.controls(&self.scenario))
    }

    fn press(&mut self, input: Input) -> Reply {
        let open = self.shows_controls();
        self.editor.as_mut().filter(|_| open).map_or(Reply::Ignored, |editor| editor.press(&self.scenario, input))
    }
}

impl Session {
    /// Units are placed before the first frame, and only then.
    fn shows_controls(&self) -> bool {
        self.editor.is_some() && self.battle.frame() == 0
    }
}
