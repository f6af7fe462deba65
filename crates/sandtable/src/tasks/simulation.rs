//! What the Python package's simulations and learning environments need beyond the public API.

use sandtable_core::picture::Picture;
use sandtable_core::{Document, Game};

use crate::{Battle, Rules};

pub fn document(rules: &Rules) -> &Document {
    rules.document()
}

pub fn battle_of(game: Box<dyn Game>) -> Battle {
    Battle::of(game)
}

pub fn picture(battle: &Battle) -> Picture {
    battle.game.picture()
}
