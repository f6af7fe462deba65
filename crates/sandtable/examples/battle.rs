//! Places the classic six units, and plays their battle to its end.
//!
//!     cargo run --example battle

use sandtable::arena::{Error, Event, Registry, Simulation, Spawn};

fn main() -> Result<(), Error> {
    let mut battle = Simulation::new(&Registry::new())?;
    battle.spawn(Spawn::new("mine", [12, 1]).steps(2))?;
    for (kind, at) in [("marine", [0, 5]), ("turret", [5, 6]), ("tank", [2, 4]), ("marine", [2, 4]), ("wraith", [2, 7])]
    {
        battle.spawn(Spawn::new(kind, at))?;
    }
    print!("{battle}");
    for intent in battle.attack_intents() {
        println!("unit {} is about to attack {:?}", intent.unit, intent.at);
    }

    let end = loop {
        if let Some(end) = battle.end() {
            break end;
        }
        let frame = battle.frame() + 1;
        for event in battle.update() {
            if let Event::Died { unit, .. } = event {
                println!("frame {frame}: unit {unit} dies");
            }
        }
    };

    println!("{end:?} in frame {}", battle.frame());
    for unit in battle.living() {
        println!("{} {} has {} HP at {:?}", unit.kind(), unit.id(), unit.hp(), unit.at());
    }
    Ok(())
}
