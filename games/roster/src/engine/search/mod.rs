//! The three searches that take most of a battle's time: the next unit, the target and the way.
//!
//! [`plain`] answers each by looking at every unit or tile. The tuned engine keeps an [`Index`] up to date, and
//! answers from it with vector instructions. Both give the same units in the same order, and the same steps.

mod bitboard;
mod flood;
mod inlined;
mod plain;
mod positions;
mod queue;

use fearless_simd::{Level, dispatch};
use sandtable_core::experiment::Engine;
use sandtable_isa::Isa;

use self::bitboard::Boards;
use self::positions::{ABSENT, BLOCK, LANES, Lanes, Positions};
use self::queue::Queue;
use super::unit::Squad;
use super::{Battle, Unit, UnitId};
use crate::geometry::{Reach, Steps, Tile};
use crate::rules::{Map, Rules, Space};

/// Which engine plays.
#[derive(Clone, Copy, Debug)]
pub enum Search {
    Plain,
    Tuned(Isa),
}

impl Search {
    /// The tuned engine takes every rule, so there is nothing for `auto` to decide.
    pub fn of(engine: Engine) -> Self {
        if engine == Engine::Reference { Self::Plain } else { Self::Tuned(Isa::best()) }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "reference",
            Self::Tuned(isa) => isa.name(),
        }
    }
}

/// A group's index in [`Battle::groups`]. The first two are the whole armies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GroupId(u32);

impl GroupId {
    #[inline(always)]
    fn whole_army(self) -> Option<usize> {
        (self.0 < 2).then_some(self.0 as usize)
    }
}

/// Some units of one army, such as those that a weapon can hit.
#[derive(Clone, Debug)]
pub(super) struct Group {
    army: usize,
    /// For each squad of that army: whether it is in the group.
    squads: Vec<bool>,
    /// For each unit of the army: 0 for a member, and otherwise [`ABSENT`], which a vector search ORs into its
    /// distance.
    outsiders: Vec<Lanes>,
}

impl Group {
    #[inline]
    fn has(&self, place: usize) -> bool {
        self.outsiders.as_flattened().as_flattened()[place] == 0
    }
}

/// What a unit walks toward. It has arrived on a tile next to it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Goal {
    /// Any living member.
    Group(GroupId),
    Unit(UnitId),
}

/// A copy of the battle's state, laid out for vector instructions.
#[derive(Clone, Debug)]
pub(super) struct Index {
    pub level: Level,
    pub queue: Queue,
    positions: [Positions; 2],
    /// It is `None` if there is no field.
    boards: Option<Boards>,
}

impl Index {
    pub(super) fn new(isa: Isa, units: &[Unit], split: usize, size: [usize; 2], space: &Space) -> Self {
        let level = isa.level();
        Self {
            level,
            queue: Queue::new(level, units.iter().map(|unit| unit.due)),
            positions: [Positions::new(0, &units[..split]), Positions::new(split as UnitId, &units[split..])],
            boards: match space {
                Space::None => None,
                Space::Open => Some(Boards::new(size, None, units)),
                Space::Map(map) => Some(Boards::new(size, Some(map), units)),
            },
        }
    }

    #[inline(always)]
    pub(super) fn shift(&mut self, id: UnitId, unit: &Unit, to: Tile) {
        self.positions[unit.army()].shift(id, to);
        if let Some(boards) = &mut self.boards {
            boards.toggle(unit, [unit.tile, to]);
        }
    }

    pub(super) fn remove(&mut self, id: UnitId, unit: &Unit) {
        self.positions[unit.army()].remove(id);
        if let Some(boards) = &mut self.boards {
            boards.toggle(unit, [unit.tile]);
        }
    }
}

/// The walls that block a unit. A flyer has none.
#[inline]
fn walls_for<'a>(unit: &Unit, rules: &'a Rules) -> Option<&'a Map> {
    match &rules.space {
        Space::Map(map) if !unit.flies => Some(map),
        _ => None,
    }
}

impl Battle {
    #[inline]
    pub(super) fn everyone(army: usize) -> GroupId {
        GroupId(army as u32)
    }

    pub(super) fn add_whole_armies(&mut self) {
        for army in 0..2 {
            self.add_group(army, self.squads.iter().filter(|squad| squad.army == army).map(|_| true).collect());
        }
    }

    /// The squads of an army that pass a test, unless none does.
    pub(super) fn group_of(&mut self, army: usize, test: impl Fn(&Squad) -> bool) -> Option<GroupId> {
        let members = self.squads.iter().filter(|squad| squad.army == army).map(&test);
        match members.clone().position(|is_member| !is_member) {
            None if self.army(army).is_empty() => return None,
            None => return Some(Self::everyone(army)),
            Some(_) if !members.clone().any(|is_member| is_member) => return None,
            Some(_) => {}
        }
        let members = Vec::from_iter(members);
        let known = self.groups.iter().position(|group| group.army == army && group.squads == members);
        Some(known.map_or_else(|| self.add_group(army, members), |known| GroupId(known as u32)))
    }

    fn add_group(&mut self, army: usize, members: Vec<bool>) -> GroupId {
        let first = self.army(army).start;
        let mut outsiders = vec![[[ABSENT; LANES]; 2]; self.army(army).len().div_ceil(BLOCK)];
        let squads = self.squads.iter().filter(|squad| squad.army == army).zip(&members);
        for (Squad { members: ids, .. }, _) in squads.filter(|(_, is_member)| **is_member) {
            outsiders.as_flattened_mut().as_flattened_mut()
                [usize::from(ids.start - first)..usize::from(ids.end - first)]
                .fill(0);
        }
        self.groups.push(Group { army, squads: members, outsiders });
        GroupId(self.groups.len() as u32 - 1)
    }

    pub(super) fn is_in(&self, group: GroupId, id: UnitId) -> bool {
        let group = &self.groups[group.0 as usize];
        let army = self.army(group.army);
        army.contains(&id) && group.has(usize::from(id - army.start))
    }

    /// The living members of a group.
    fn members(&self, group: GroupId) -> impl Iterator<Item = (UnitId, &Unit)> + Clone {
        let group = &self.groups[group.0 as usize];
        let units = self.army(group.army).enumerate().filter(|&(place, _)| group.has(place));
        units.map(|(_, id)| (id, self.unit(id))).filter(|(_, unit)| unit.is_alive())
    }

    fn goal_tiles(&self, goal: Goal) -> Vec<Tile> {
        match goal {
            Goal::Group(group) => self.members(group).map(|(_, unit)| unit.tile).collect(),
            Goal::Unit(id) => vec![self.unit(id).tile],
        }
    }

    #[inline(always)]
    pub(super) fn next_action(&self) -> u32 {
        match &self.index {
            Some(index) => index.queue.next_time(),
            None => plain::next_time(&self.units),
        }
    }

    /// Leaves in `due` the units that are due now. The tuned engine has its own, in its main loop.
    pub(super) fn find_due(&mut self) {
        self.due = plain::due_at(&self.units, self.now).collect();
    }

    /// Leaves in `found` the living members of a group that are within `reach`.
    pub(super) fn find_within(&mut self, id: GroupId, from: Tile, reach: Reach) {
        let (Some(index), group) = (&mut self.index, &self.groups[id.0 as usize]) else {
            self.found = plain::within(self.members(id), from, reach);
            return;
        };
        let positions = &mut index.positions[group.army];
        dispatch!(index.level, simd => {
            positions.measure(simd, &group.outsiders, from, reach.min);
            positions.collect(simd, reach.max, &mut self.found);
        });
    }

    /// The same, but only the nearest of them.
    pub(super) fn find_nearest(&mut self, id: GroupId, from: Tile, reach: Reach) {
        let (Some(index), group) = (&mut self.index, &self.groups[id.0 as usize]) else {
            self.found = plain::nearest(self.members(id), from, reach);
            return;
        };
        let positions = &mut index.positions[group.army];
        dispatch!(index.level, simd => match positions.measure(simd, &group.outsiders, from, reach.min) {
            least if least <= reach.max => positions.collect(simd, least, &mut self.found),
            _ => self.found.clear(),
        });
    }

    /// The steps that a unit can take now.
    #[inline(always)]
    pub(super) fn free_steps(&self, rules: &Rules, id: UnitId) -> Steps {
        let unit = self.unit(id);
        let walls = walls_for(unit, rules);
        match self.index.as_ref().and_then(|index| index.boards.as_ref()) {
            Some(boards) => boards.free_around(unit).and(walls.map_or(Steps::ALL, |map| map.exits(unit.tile))),
            None => plain::Ground::new(&self.units, unit.flies, self.size, walls).free_steps(unit.tile),
        }
    }

    /// Those of a unit's `free` steps that start a shortest way to the goal. The set is empty if there is no way.
    #[inline]
    pub(super) fn shortest_steps(&mut self, rules: &Rules, id: UnitId, free: Steps, goal: Goal) -> Steps {
        let unit = &self.units[usize::from(id)];
        let whole_army = if let Goal::Group(group) = goal { group.whole_army() } else { None };
        let tiles = if whole_army.is_some() && self.index.is_some() { Vec::new() } else { self.goal_tiles(goal) };
        match &mut self.index {
            Some(Index { level, boards: Some(boards), .. }) => {
                dispatch!(*level, simd => boards.shortest_steps(simd, unit, free, whole_army, &tiles))
            }
            _ => plain::Ground::new(&self.units, unit.flies, self.size, walls_for(unit, rules))
                .shortest_steps(unit.tile, &tiles),
        }
    }
}
