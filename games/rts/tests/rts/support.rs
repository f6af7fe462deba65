//! Scenarios from a few words.

use sandtable_core::document::{self, kinds};
use sandtable_core::{Diagnostic, Document, Events};
use sandtable_rts::geometry::{Point, Rect};
use sandtable_rts::spec::Trait;
use sandtable_rts::{Battle, Command, GAME, Order, Refusal, Scenario, Unit, UnitId};
use serde_json::{Value, json};

/// A kind, a team and a position.
pub(crate) type Placed<'a> = (&'a str, u8, i32, i32);

/// Keeps team 1 in the game from a far corner.
pub(crate) const BYSTANDER: Placed = ("larva", 1, 2030, 2030);

pub(crate) fn try_load(file: Value) -> Result<Scenario, Diagnostic> {
    Scenario::load(Document::new(GAME, file)?.body())
}

pub(crate) fn file_of(units: &[Placed], toml: &str) -> Value {
    let units = units.iter().map(|(kind, team, x, y)| json!({"kind": kind, "team": team, "at": [x, y]}));
    let mut file = json!({"units": Vec::from_iter(units)});
    kinds::merge(&mut file, &document::builtin(toml));
    file
}

pub(crate) fn scenario(units: &[Placed], toml: &str) -> Scenario {
    try_load(file_of(units, toml)).unwrap()
}

pub(crate) fn battle(units: &[Placed], toml: &str) -> Battle {
    scenario(units, toml).battle(0).unwrap()
}

/// A file of `scenarios/`, with changes.
pub(crate) fn shipped(name: &str, toml: &str) -> Value {
    let text = std::fs::read_to_string(format!("{}/scenarios/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut file = document::builtin(&text);
    kinds::merge(&mut file, &document::builtin(toml));
    file
}

/// The `map` line of a file, from the tiles that are walls.
pub(crate) fn map(width: i32, height: i32, mut is_wall: impl FnMut(i32, i32) -> bool) -> String {
    let rows = (0..height).map(|y| (0..width).map(|x| if is_wall(x, y) { '#' } else { '.' }).collect::<String>());
    format!("map = '''\n{}\n'''\n", Vec::from_iter(rows).join("\n"))
}

pub(crate) fn at(x: i32, y: i32) -> Point {
    Point::new(x, y)
}

pub(crate) trait Drive {
    fn unit(&self, id: u32) -> &Unit;
    /// In whole points.
    fn hp(&self, id: u32) -> f64;
    /// From the unit's own team.
    fn tell(&mut self, id: u32, order: Order) -> Result<(), Refusal>;
    fn run(&mut self, frames: u32);
    /// Plays until this holds, and returns the frame.
    fn run_until(&mut self, holds: impl FnMut(&Battle) -> bool) -> u32;
    fn count(&self, team: u8, kind: &str) -> usize;
}

impl Drive for Battle {
    fn unit(&self, id: u32) -> &Unit {
        &self.units()[id as usize]
    }

    fn hp(&self, id: u32) -> f64 {
        f64::from(self.unit(id).health.hp) / 256.0
    }

    fn tell(&mut self, id: u32, order: Order) -> Result<(), Refusal> {
        self.order(self.unit(id).team().unwrap(), Command { unit: UnitId(id), order })
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.step(&mut Events::default()));
    }

    #[track_caller]
    fn run_until(&mut self, mut holds: impl FnMut(&Battle) -> bool) -> u32 {
        while !holds(self) {
            assert_eq!(self.end(), None, "it never came about");
            self.run(1);
        }
        self.frame()
    }

    fn count(&self, team: u8, kind: &str) -> usize {
        self.active()
            .filter(|(_, unit)| {
                unit.team() == Some(team) && unit.is_finished() && self.catalog()[unit.kind].name == kind
            })
            .count()
    }
}

/// The walls of a file, read from its text and not through the game.
pub(crate) struct Walls(Vec<Vec<u8>>);

impl Walls {
    pub(crate) fn of(file: &Value) -> Self {
        Self(
            file["map"]
                .as_str()
                .map_or(vec![vec![b'.'; 64]; 64], |map| map.split_whitespace().map(Vec::from).collect()),
        )
    }

    fn block(&self, body: Rect) -> bool {
        body.tiles().points().any(|tile| {
            self.0.get(tile.y as usize).and_then(|row| row.get(tile.x as usize)).is_none_or(|&tile| tile == b'#')
        })
    }

    /// No ground unit is in a wall, a building or, workers and mines aside, another unit.
    #[track_caller]
    pub(crate) fn assert_kept(&self, battle: &Battle, seed: u64) {
        let is = |unit: &Unit, what| battle.catalog()[unit.kind].is(what);
        let is_fixture = |unit: &Unit| battle.catalog()[unit.kind].is_fixture();
        let grounded = || (0..).zip(battle.units()).filter(|(_, unit)| unit.present && !is(unit, Trait::Flyer));
        let is_soft = |unit: &Unit| is(unit, Trait::Worker) || is(unit, Trait::Mine);
        for (id, unit) in grounded() {
            assert!(!self.block(unit.body), "seed {seed}, frame {}: {id} is in a wall", battle.frame());
            for (other_id, other) in
                grounded().take_while(|&(other, _)| other < id).filter(|(_, other)| other.body.overlaps(unit.body))
            {
                let may = !is_fixture(unit) && !is_fixture(other) && (is_soft(unit) || is_soft(other));
                assert!(may, "seed {seed}, frame {}: {id} is in {other_id}", battle.frame());
            }
        }
    }
}
