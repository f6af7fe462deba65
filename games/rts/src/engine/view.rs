//! The simulation as a bot's [`World`].

use super::Battle;
use super::unit::Task;
use crate::bots::{Activity, Owner, Seen, Stock, World};
use crate::engine::order::UnitId;
use crate::geometry::{CELL, Point};
use crate::rules::catalog::Catalog;

/// What one team knows.
#[derive(Clone, Copy)]
pub struct View<'a> {
    battle: &'a Battle,
    team: u8,
}

impl<'a> View<'a> {
    pub(super) fn new(battle: &'a Battle, team: u8) -> Self {
        assert!(team < battle.teams(), "there is no team {team}");
        Self { battle, team }
    }

    fn seen(&self, id: UnitId) -> Option<Seen> {
        let unit = &self.battle.units[id.index()];
        let owner = match unit.team() {
            Some(team) if team == self.team => Owner::Own,
            _ if !unit.present || !self.battle.sees(self.team, id) => return None,
            Some(_) if !unit.is_foe_of(self.team) => return None,
            Some(_) => Owner::Enemy,
            None => Owner::Neutral,
        };
        let activity = match unit.task {
            Task::Construct(site) if unit.attached != Some(site) => Activity::Constructing(Some(site)),
            _ if owner != Owner::Own => Activity::Idle,
            Task::Idle | Task::Arming { .. } | Task::Hidden => Activity::Idle,
            Task::Move(_) => Activity::Moving,
            Task::AttackMove(_) | Task::Attack(_) | Task::Chase(_) => Activity::Attacking,
            Task::Gather { .. } => Activity::Gathering,
            Task::Build { .. } => Activity::GoingToBuild,
            Task::Lay(_) => Activity::LayingMine,
            Task::Construct(_) | Task::Train { .. } | Task::Research { .. } => Activity::Producing,
        };
        Some(Seen {
            id,
            kind: unit.kind,
            owner,
            at: unit.at(),
            body: unit.body,
            heading: unit.motion.heading.unwrap_or_default(),
            speed: unit.motion.speed_after(self.battle.frame, &self.battle.catalog()[unit.kind].agility),
            health: unit.health,
            cooldown: self.battle.cooldown(unit),
            finished: unit.is_finished(),
            mines: if owner == Owner::Own { unit.mines } else { 0 },
            activity,
        })
    }
}

impl World for View<'_> {
    fn catalog(&self) -> &Catalog {
        self.battle.catalog()
    }

    fn frame(&self) -> u32 {
        self.battle.frame
    }

    fn latency(&self) -> u32 {
        self.battle.battlefield.rules.latency
    }

    fn size(&self) -> Point {
        self.battle.ground.tiles().size()
    }

    #[inline]
    fn is_walkable(&self, cell: Point) -> bool {
        self.is_buildable(cell.times(CELL).tile())
    }

    #[inline]
    fn is_buildable(&self, tile: Point) -> bool {
        let walls = &self.battle.battlefield.map.walls;
        walls.is_bare() || walls.are_empty(tile.into())
    }

    fn is_visible(&self, tile: Point) -> bool {
        self.battle.sight.as_ref().is_none_or(|sight| sight.is_visible(self.team, tile))
    }

    fn is_explored(&self, tile: Point) -> bool {
        self.battle.sight.as_ref().is_none_or(|sight| sight.is_explored(self.team, tile))
    }

    fn home(&self) -> Point {
        self.battle.sides[usize::from(self.team)].home
    }

    fn start_locations(&self) -> &[Point] {
        &self.battle.starts
    }

    fn stock(&self) -> Stock {
        let (side, rules) = (&self.battle.sides[usize::from(self.team)], &self.battle.battlefield.rules);
        Stock {
            minerals: side.minerals,
            gas: side.gas,
            supply_used: side.supply_used,
            supply_provided: side.supply_provided.min(rules.supply_cap),
            supply_cap: rules.supply_cap,
            mines_ordered: self.battle.has_ordered_mines(self.team),
            mines_price: [rules.research_minerals, rules.research_gas],
        }
    }

    fn units(&self, units: &mut Vec<Seen>) {
        units.extend(self.battle.active.iter().chain(&self.battle.resources).filter_map(|&id| self.seen(id)));
    }
}
