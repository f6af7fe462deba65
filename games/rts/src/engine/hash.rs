//! The hash of a simulation's state.

use sandtable_core::hash::StateHasher;

use super::Battle;
use super::unit::{Care, Stage, Task, Unit};
use crate::engine::motion::Motion;
use crate::engine::order::UnitId;
use crate::geometry::Point;

impl Battle {
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        hasher.number(self.frame).number(self.top_speed).number(self.alarm);
        for side in &self.sides {
            hasher.number(side.minerals).number(side.gas).number(side.supply_used).number(side.mines_researched);
        }
        self.units.iter().for_each(|unit| hash_unit(unit, &mut hasher));
        for &(due, team, command) in &self.pending {
            hasher.number(due).number(team).text(&command.format(self.catalog()));
        }
        for bits in self.sight.iter().flat_map(|sight| sight.explored()) {
            hasher.number(bits);
        }
        hasher.finish()
    }
}

fn pack(point: Point) -> i64 {
    i64::from(point.x) << 32 | i64::from(point.y as u32)
}

fn hash_unit(unit: &Unit, hasher: &mut StateHasher) {
    hasher.number(unit.kind.0).number(unit.team).number(unit.present).number(pack(unit.position));
    if !unit.present {
        return;
    }
    let link = |id: Option<UnitId>| id.map_or(-1, |id| i64::from(id.0));
    let (route, cargo, deposit) = (unit.route, unit.cargo, unit.deposit);
    hasher.number(unit.health.hp).number(unit.health.shields).number(unit.energy).number(unit.exposed_to);
    hasher.number(link(unit.target)).number(unit.ready_at).number(unit.look_at);
    hasher.number(unit.unbuilt).number(unit.mines).number(link(unit.attached));
    hasher.number(route.waypoint.map_or(-1, pack)).number(route.plan_at).number(route.delay);
    hasher.number(route.turned).number(route.heading).number(route.stuck).number(route.remaining);
    hasher.number(cargo.minerals).number(cargo.gas).number(cargo.since).number(deposit.amount).number(deposit.free_at);
    // The rules of replay format 1 leave these two at their defaults, and its hashes do not cover them.
    if unit.motion != Motion::default() {
        let Motion { heading, speed, moved_at, held_until } = unit.motion;
        hasher.number(heading.map_or(-1, |angle| i32::from(angle.0))).number(speed).number(moved_at).number(held_until);
    }
    if unit.care != Care::default() {
        hasher.number(unit.care.given_at).number(unit.care.received_at);
    }
    match unit.task {
        Task::Idle => hasher.number(0),
        Task::Move(goal) => hasher.number(1).number(pack(goal)),
        Task::AttackMove(goal) => hasher.number(2).number(pack(goal)),
        Task::Attack(target) => hasher.number(3).number(target.0),
        Task::Gather { source, stage: Stage::Going } => hasher.number(4).number(source.0),
        Task::Gather { source, stage: Stage::Queueing } => hasher.number(5).number(source.0),
        Task::Gather { source, stage: Stage::Working { until } } => hasher.number(6).number(source.0).number(until),
        Task::Gather { source, stage: Stage::Returning { depot } } => hasher.number(7).number(source.0).number(depot.0),
        Task::Build { kind, tile, stand } => hasher.number(8).number(kind.0).number(pack(tile)).number(pack(stand)),
        Task::Construct(site) => hasher.number(9).number(site.0),
        Task::Train { kind, until } => hasher.number(10).number(kind.0).number(until),
        Task::Research { until } => hasher.number(11).number(until),
        Task::Lay(at) => hasher.number(12).number(pack(at)),
        Task::Arming { until } => hasher.number(13).number(until),
        Task::Hidden => hasher.number(14),
        Task::Chase(target) => hasher.number(15).number(target.0),
    };
}
