//! What the client draws over the game.

use rsbwapi::{Color, Game, UnitType};
use sandtable_rts::Order;
use sandtable_rts::bots::{Bot, Owner, World};

use crate::world::{BroodWar, position};

/// Draws a line from each vulture to its goal: red to the enemy that it attacks, and green to where it goes.
pub(crate) fn draw_goals(game: &Game, world: &BroodWar, bot: &Bot) {
    let mut units = Vec::new();
    world.units(&mut units);
    let own = units.iter().filter(|unit| unit.owner == Owner::Own);
    for vulture in own.filter(|unit| world.kinds.type_of(unit.kind) == UnitType::Terran_Vulture) {
        let goal = match bot.standing_order(vulture) {
            Some(Order::Attack(target)) => world.unit(target).map(|target| (position(target), Color::Red)),
            Some(Order::Move(to) | Order::AttackMove(to) | Order::LayMine(to)) => Some((to, Color::Green)),
            _ => None,
        };
        if let Some((to, colour)) = goal {
            game.draw_line_map((vulture.at.x, vulture.at.y), (to.x, to.y), colour);
        }
    }
}
