//! A battle as a person sees it. The controllers play every team, so there are no keys.

mod picture;

use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::{Ending, GameView};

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
        picture::ending(&self.battle)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        picture::inspect(self, UnitId(piece))
    }
}
