//! A kind with its own think, move and collision behaviour: a bomb that bounds toward the weakest enemy it sees.
//!
//!     cargo run --example custom_kind

use std::cmp::Ordering::{Equal, Greater, Less};

use sandtable::arena::{Action, Behaviour, Direction, Error, Kind, Registry, Simulation, Spawn, Tile, Unit, View};

struct Hopper;

impl Hopper {
    fn prey(view: &View<'_>) -> Option<Tile> {
        view.seen().min_by_key(Unit::hp).map(|prey| prey.at())
    }
}

impl Behaviour for Hopper {
    fn think(&self, view: &View<'_>) -> Option<Action> {
        let ([x, y], [prey_x, prey_y]) = (view.me().at(), Self::prey(view)?);
        Some(match (prey_x.cmp(&x), prey_y.cmp(&y)) {
            (_, Less) => Action::Move(Direction::North),
            (_, Greater) => Action::Move(Direction::South),
            (Less, Equal) => Action::Move(Direction::West),
            (Greater, Equal) => Action::Move(Direction::East),
            (Equal, Equal) => Action::Explode,
        })
    }

    /// It covers two tiles, unless its prey is on the first.
    fn travel(&self, view: &View<'_>, to: Tile) -> Tile {
        let [x, y] = view.me().at();
        if Self::prey(view) == Some(to) { to } else { [2 * to[0] - x, 2 * to[1] - y] }
    }

    fn collide(&self, view: &View<'_>, others: &[Unit<'_>]) -> bool {
        others.iter().any(|other| other.is_enemy_of(&view.me()) && !other.flies())
    }
}

fn main() -> Result<(), Error> {
    let hopper = Kind::new("hopper").set("hp", 20).set("ap", 120).set("aoe", 1).set("vision", 8).behaviour(Hopper);
    let registry = Registry::new().register(hopper);
    for warning in registry.validate()? {
        eprintln!("warning: {warning}");
    }

    let mut battle = Simulation::new(&registry)?;
    battle.spawn(Spawn::new("hopper", [0, 0]))?;
    battle.spawn(Spawn::new("turret", [7, 4]))?;
    while battle.end().is_none() {
        for event in battle.update() {
            println!("{event:?}");
        }
    }
    Ok(())
}
