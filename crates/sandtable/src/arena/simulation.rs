//! One battle, a frame at a time.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use sandtable_arena::Scenario;
use sandtable_arena::engine::{Battle, Order, Placement};
use sandtable_core::{Game, limits, names};

use super::{Action, AttackIntent, End, Error, Event, Registry, Tile, Unit};

/// A unit to place.
#[derive(Clone, Debug)]
pub struct Spawn {
    kind: String,
    at: Tile,
    steps: u32,
    detect: u32,
    team: Option<String>,
}

impl Spawn {
    /// A unit with no team, and `steps` and `detect` of 1.
    pub fn new(kind: &str, at: Tile) -> Self {
        Self { kind: kind.to_owned(), at, steps: 1, detect: 1, team: None }
    }

    /// How often a mine must be stepped on to explode.
    #[must_use]
    pub fn steps(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// How many units a smart mine must see to explode.
    #[must_use]
    pub fn detect(self, detect: u32) -> Self {
        Self { detect, ..self }
    }

    /// A number or a name.
    #[must_use]
    pub fn team(self, team: impl ToString) -> Self {
        Self { team: Some(names::fold(&team.to_string())), ..self }
    }
}

/// A battle on the reference engine. Units are numbered from 0 in spawn order, and keep their numbers.
///
/// It displays as the classic text picture of its frame.
#[derive(Clone)]
pub struct Simulation {
    arena: Arc<Scenario>,
    battle: Battle,
    teams: BTreeMap<String, u32>,
    orders: BTreeMap<usize, Order>,
    events: Vec<Event>,
}

impl Simulation {
    /// A battle at frame 0.
    ///
    /// # Errors
    /// Those of [`Registry::validate`].
    pub fn new(registry: &Registry) -> Result<Self, Error> {
        let arena = registry.load().map_err(Error::new)?;
        let (battle, teams) = (arena.battle(), arena.team_names().zip(0..).collect());
        Ok(Self { arena: Arc::new(arena), battle, teams, orders: BTreeMap::new(), events: Vec::new() })
    }

    /// Places a unit, before or between frames, and returns its number.
    ///
    /// # Errors
    /// For an unknown kind, a tile off the board, `steps` or `detect` of 0, or more than 100,000 units.
    pub fn spawn(&mut self, unit: Spawn) -> Result<usize, Error> {
        let Spawn { kind, at, steps, detect, team } = unit;
        let kind = self.arena.rules.find(&kind).map_err(Error::new)?;
        let at = self.arena.rules.check_tile(at.into()).map_err(Error::new)?;
        if steps == 0 || detect == 0 {
            return Err(Error::new("`steps` and `detect` must be 1 or more"));
        }
        if self.arena.units.len() >= limits::UNITS {
            return Err(Error::new(format_args!("the limit is {} units", limits::UNITS)));
        }
        let next_team = self.teams.len() as u32;
        let team = team.map(|name| *self.teams.entry(name).or_insert(next_team));
        let placement = Placement { kind, at, hp: None, steps, detect, team };
        Arc::make_mut(&mut self.arena).units.push(placement);
        Ok(self.battle.spawn(placement))
    }

    /// Overrides what a unit does in the next frame, and in that frame only.
    ///
    /// # Errors
    /// If the rules do not let it do that, such as a shot outside its zone. It then acts as it would have.
    pub fn order(&mut self, unit: usize, action: Action) -> Result<(), Error> {
        let ordered = self.unit(unit).ok_or_else(|| Error::new(format_args!("there is no unit {unit}")))?;
        let kind = names::printable(ordered.kind());
        let refusal = |why| Error::new(format_args!("{kind} {unit} cannot do {action:?}: {why}"));
        self.battle.check(unit, action.order()).map_err(refusal)?;
        self.orders.insert(unit, action.order());
        Ok(())
    }

    /// Plays one frame, even after the end, and returns what happened in it.
    pub fn update(&mut self) -> &[Event] {
        let orders = Vec::from_iter(std::mem::take(&mut self.orders));
        self.events.clear();
        self.battle.step_unchecked(&orders, &mut |event| self.events.extend(Event::of(event)));
        &self.events
    }

    /// Frames played so far.
    pub fn frame(&self) -> u64 {
        self.battle.frame()
    }

    /// How the battle has ended, if it has. A spawn or an order can open it again.
    pub fn end(&self) -> Option<End> {
        self.battle.end().map(End::of)
    }

    /// A unit, dead or alive.
    pub fn unit(&self, id: usize) -> Option<Unit<'_>> {
        self.battle.units().get(id).map(|state| Unit::new(id, state, &self.arena.rules))
    }

    /// The name of the team that [`Unit::team`] gives the number of, in lower case with `_` for a space.
    pub fn team_name(&self, team: u32) -> Option<&str> {
        self.teams.iter().find(|(_, number)| **number == team).map(|(name, _)| name.as_str())
    }

    /// The living units, in spawn order.
    pub fn living(&self) -> impl Iterator<Item = Unit<'_>> {
        self.battle.living().map(|(id, state)| Unit::new(id, state, &self.arena.rules))
    }

    /// The attacks and explosions that the next frame will bring, given the orders so far. It plays that frame on a copy.
    pub fn attack_intents(&self) -> Vec<AttackIntent> {
        let mut future = self.battle.clone();
        future.step_unchecked(&Vec::from_iter(self.orders.clone()), &mut |_| {});
        future.attacks().iter().map(|attack| AttackIntent::of(attack, &future)).collect()
    }

    /// For a person to read: whom a living unit sees, what it will do next if given no order, and why.
    pub fn explain(&self, unit: usize) -> Option<String> {
        let inspection = self.game().inspect(unit.try_into().ok()?)?;
        Some(names::printable(&inspection.lines.join(" ")).into_owned())
    }

    fn game(&self) -> Box<dyn Game> {
        self.arena.clone().game(self.battle.clone())
    }
}

impl fmt::Display for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.game().text())
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let living = Vec::from_iter(self.living());
        f.debug_struct("Simulation").field("frame", &self.frame()).field("living", &living).finish_non_exhaustive()
    }
}
