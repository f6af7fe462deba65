//! The bot's orders as BWAPI's commands.

use rsbwapi::{Error, TechType};
use sandtable_rts::{Command, Order};

use crate::world::BroodWar;

/// Sends a command, unless rsbwapi sees that the game would refuse it.
pub(crate) fn give(world: &BroodWar, Command { unit, order }: Command) -> Result<(), Error> {
    let find = |id| world.unit(id).ok_or(Error::Unit_Does_Not_Exist);
    let (unit, kinds) = (find(unit)?, &world.kinds);
    let sent = match order {
        Order::Stop => unit.stop(),
        Order::Move(to) => unit.move_((to.x, to.y)),
        Order::AttackMove(to) => unit.attack((to.x, to.y)),
        Order::Attack(target) => unit.attack(find(target)?),
        Order::Gather(source) => unit.gather(find(source)?),
        Order::Build(kind, tile) => unit.build(kinds.type_of(kind), (tile.x, tile.y)),
        Order::Resume(building) => unit.right_click(find(building)?),
        Order::Train(kind) => unit.train(kinds.type_of(kind)),
        Order::BuildAddon(kind) => unit.build_addon(kinds.type_of(kind)),
        Order::ResearchMines => unit.research(TechType::Spider_Mines),
        Order::LayMine(at) => unit.use_tech(TechType::Spider_Mines, (at.x, at.y)),
    };
    if sent? { Ok(()) } else { Err(Error::Incompatible_State) }
}
