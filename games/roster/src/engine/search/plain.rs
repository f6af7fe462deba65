//! The searches as the rules state them. The tuned engine must give the same answers.

use std::collections::VecDeque;

use crate::engine::unit::NEVER;
use crate::engine::{Unit, UnitId};
use crate::geometry::{Reach, Steps, Tile};
use crate::rules::Map;

pub(super) fn next_time(units: &[Unit]) -> u32 {
    units.iter().map(|unit| unit.due).min().unwrap_or(NEVER)
}

pub(super) fn due_at(units: &[Unit], time: u32) -> impl Iterator<Item = UnitId> {
    (0..).zip(units).filter(move |(_, unit)| unit.due == time).map(|(id, _)| id)
}

pub(super) fn within<'a>(units: impl Iterator<Item = (UnitId, &'a Unit)>, from: Tile, reach: Reach) -> Vec<UnitId> {
    units.filter(|(_, unit)| reach.covers(from.distance_squared(unit.tile))).map(|(id, _)| id).collect()
}

pub(super) fn nearest<'a>(
    units: impl Iterator<Item = (UnitId, &'a Unit)> + Clone,
    from: Tile,
    reach: Reach,
) -> Vec<UnitId> {
    let distances = units.clone().map(|(_, unit)| from.distance_squared(unit.tile));
    match distances.filter(|&distance| reach.covers(distance)).min() {
        Some(least) => within(units, from, Reach { min: least, max: least }),
        None => Vec::new(),
    }
}

/// The field as a walker or a flyer meets it.
pub(super) struct Ground<'a> {
    width: usize,
    height: usize,
    is_taken: Vec<bool>,
    walls: Option<&'a Map>,
}

impl<'a> Ground<'a> {
    pub(super) fn new(units: &[Unit], flies: bool, [width, height]: [usize; 2], walls: Option<&'a Map>) -> Self {
        let mut is_taken = vec![false; width * height];
        for unit in units.iter().filter(|unit| unit.is_alive() && unit.flies == flies) {
            is_taken[unit.tile.index(width)] = true;
        }
        Self { width, height, is_taken, walls }
    }

    fn is_free(&self, tile: Tile) -> bool {
        tile.is_within(self.width, self.height)
            && !self.is_taken[tile.index(self.width)]
            && !self.walls.is_some_and(|map| map.is_wall(tile))
    }

    pub(super) fn free_steps(&self, from: Tile) -> Steps {
        self.walls.map_or(Steps::ALL, |map| map.exits(from)).filter(|&step| self.is_free(from.after(step))).collect()
    }

    /// A breadth-first search outward from the free tiles next to a goal.
    pub(super) fn shortest_steps(&self, from: Tile, goals: &[Tile]) -> Steps {
        let beside_goals = goals.iter().flat_map(|&goal| Steps::ALL.map(move |step| goal.after(step)).chain([goal]));
        let mut queue = VecDeque::from_iter(beside_goals.filter(|&tile| self.is_free(tile)).map(|tile| (tile, 0)));
        let mut steps_left: Vec<Option<u32>> = vec![None; self.is_taken.len()];
        while let Some((tile, count)) = queue.pop_front() {
            if steps_left[tile.index(self.width)].is_none() {
                steps_left[tile.index(self.width)] = Some(count);
                queue.extend(self.free_steps(tile).map(|step| (tile.after(step), count + 1)));
            }
        }
        let left_after = |step| steps_left[from.after(step).index(self.width)];
        let fewest = self.free_steps(from).filter_map(left_after).min();
        self.free_steps(from).filter(|&step| fewest.is_some() && left_after(step) == fewest).collect()
    }
}
