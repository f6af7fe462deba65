//! Workers' trips for minerals and gas.

use super::Battle;
use super::unit::{Cargo, Stage, Task};
use crate::engine::order::UnitId;
use crate::geometry::Point;
use crate::rules::spec::Trait;

/// How far a worker looks for another patch when its own is crowded or used up.
const NEARBY_PATCH: i32 = 256;

impl Battle {
    pub(super) fn gather(&mut self, id: UnitId, source: UnitId, stage: Stage) {
        let rules = &self.battlefield.rules;
        let is_gas = self.battlefield.catalog[self.units[source.index()].kind].is(Trait::Refinery);
        let deposit = self.units[source.index()].deposit;
        let task = |stage| Task::Gather { source, stage };
        match stage {
            Stage::Returning { depot } if !self.units[depot.index()].present => {
                self.assign(id, self.return_stage(id).map_or(Task::Idle, task));
            }
            Stage::Returning { depot } => {
                let worker = &self.units[id.index()];
                let crowding = if deposit.crew > 1 { rules.crowding_frames } else { 0 };
                let trip =
                    if worker.cargo.gas > 0 { rules.gas_trip_frames } else { rules.mineral_trip_frames + crowding };
                if self.is_beside(id, depot) && self.frame >= worker.cargo.since + trip {
                    let side = &mut self.sides[usize::from(worker.team)];
                    side.minerals = side.minerals.saturating_add(worker.cargo.minerals);
                    side.gas = side.gas.saturating_add(worker.cargo.gas);
                    self.units[id.index()].cargo = Cargo { since: self.frame, ..Cargo::default() };
                    self.assign(id, task(Stage::Going));
                }
            }
            _ if !self.units[source.index()].present => {
                let next = if is_gas { None } else { self.quieter_patch(id, source, u32::MAX) };
                self.assign(id, next.map_or(Task::Idle, |source| Task::Gather { source, stage: Stage::Going }));
            }
            Stage::Going | Stage::Queueing if !self.is_beside(id, source) => {}
            Stage::Going | Stage::Queueing if self.frame >= deposit.free_at => {
                let until = self.frame + if is_gas { rules.refining_frames } else { rules.mining_frames };
                self.assign(id, task(Stage::Working { until }));
                self.units[source.index()].deposit.free_at = until;
            }
            Stage::Going => {
                let other = if is_gas { None } else { self.quieter_patch(id, source, deposit.crew - 1) };
                self.assign(
                    id,
                    other.map_or(task(Stage::Queueing), |source| Task::Gather { source, stage: Stage::Going }),
                );
            }
            Stage::Working { until } if self.frame >= until => {
                let load =
                    if is_gas && deposit.amount == 0 { rules.depleted_load } else { rules.load.min(deposit.amount) };
                let cargo = &mut self.units[id.index()].cargo;
                (cargo.minerals, cargo.gas) = if is_gas { (0, load) } else { (load, 0) };
                self.units[source.index()].deposit.amount = deposit.amount.saturating_sub(load);
                if !is_gas && deposit.amount == load {
                    self.units[source.index()].present = false;
                    self.survey();
                }
                self.assign(id, self.return_stage(id).map_or(Task::Idle, task));
            }
            Stage::Queueing | Stage::Working { .. } => {}
        }
    }

    /// The task of a worker that begins to gather at `source`. It first brings home any load that it has.
    pub(super) fn begin_gathering(&mut self, id: UnitId, source: UnitId) -> Task {
        self.units[id.index()].cargo.since = self.frame;
        Task::Gather { source, stage: self.return_stage(id).unwrap_or(Stage::Going) }
    }

    /// The way back to the nearest depot, for a worker that has a load.
    fn return_stage(&self, id: UnitId) -> Option<Stage> {
        let worker = &self.units[id.index()];
        if worker.cargo.minerals + worker.cargo.gas == 0 {
            return None;
        }
        let own = self.active().filter(|(_, unit)| unit.team == worker.team && unit.is_finished());
        let depots = own.filter(|(_, unit)| self.catalog()[unit.kind].is(Trait::ResourceDepot));
        depots.min_by_key(|(_, depot)| worker.body.distance(depot.body)).map(|(depot, _)| Stage::Returning { depot })
    }

    /// The least crowded patch near `source` with fewer workers than `crew`.
    fn quieter_patch(&mut self, id: UnitId, source: UnitId, crew: u32) -> Option<UnitId> {
        let (worker, around) = (self.units[id.index()].body, self.units[source.index()].body);
        let patches = self.resources.iter().map(|&patch| (patch, &self.units[patch.index()])).filter(|(_, patch)| {
            let has_room = patch.present && patch.deposit.crew < crew && patch.body.distance(around) <= NEARBY_PATCH;
            has_room
                && self.battlefield.catalog[patch.kind].is(Trait::Minerals)
                && self.paths.reaches(&self.ground, worker, patch.body, 0)
        });
        patches.min_by_key(|(_, patch)| (patch.deposit.crew, worker.distance(patch.body))).map(|(patch, _)| patch)
    }

    /// Puts a refinery on the geyser under it, if there is one.
    pub(super) fn cover_geyser(&mut self, refinery: UnitId) {
        let Some(geyser) = self.geyser_at(self.units[refinery.index()].at()) else { return };
        self.units[geyser.index()].present = false;
        self.units[refinery.index()].deposit.amount = self.units[geyser.index()].deposit.amount;
        self.units[refinery.index()].attached = Some(geyser);
    }

    pub(super) fn uncover_geyser(&mut self, refinery: UnitId) {
        let refinery = &self.units[refinery.index()];
        let (Some(geyser), amount, body) = (refinery.attached, refinery.deposit.amount, refinery.body) else { return };
        let geyser = &mut self.units[geyser.index()];
        // The geyser keeps to the refinery's box, since a unit may now stand where it used to reach beyond that.
        (geyser.present, geyser.deposit.amount, geyser.body) = (true, amount, geyser.body.within(body));
    }

    pub(super) fn geyser_at(&self, at: Point) -> Option<UnitId> {
        self.resources.iter().copied().find(|geyser| {
            let geyser = &self.units[geyser.index()];
            geyser.present && geyser.at().tile() == at.tile() && self.catalog()[geyser.kind].is(Trait::Geyser)
        })
    }
}
