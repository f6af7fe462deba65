//! Overrides a unit's actions, as a person or a learning agent would. The agent here looks one frame ahead on a copy
//! of the battle, and dodges whenever its marine would be hurt.
//!
//!     cargo run --example orders

use sandtable::arena::{Action, Direction, Error, Event, Registry, Simulation, Spawn};

fn is_safe(mut future: Simulation, me: usize) -> bool {
    !future.update().iter().any(|event| matches!(*event, Event::Damaged { unit, .. } if unit == me))
}

fn main() -> Result<(), Error> {
    let mut battle = Simulation::new(&Registry::new())?;
    let marine = battle.spawn(Spawn::new("marine", [5, 4]))?;
    battle.spawn(Spawn::new("wraith", [6, 4]))?;

    while battle.end().is_none() && battle.frame() < 8 {
        let ways = [Direction::North, Direction::East, Direction::South, Direction::West];
        let dodge = ways.map(Action::Move).into_iter().find(|&dodge| {
            let mut future = battle.clone();
            future.order(marine, dodge).is_ok() && is_safe(future, marine)
        });
        match dodge.filter(|_| !is_safe(battle.clone(), marine)) {
            Some(dodge) => {
                println!("frame {}: ordered to {dodge:?}", battle.frame());
                battle.order(marine, dodge)?;
            }
            None => println!("frame {}: {}", battle.frame(), battle.explain(marine).unwrap_or_default()),
        }
        battle.update();
    }
    println!("{:?}", battle.unit(marine));
    Ok(())
}
