//! Which worker does what.

use std::collections::BTreeMap;

use super::ledger::Ledger;
use super::scene::Scene;
use super::world::{Activity, Seen};
use crate::engine::order::{Order, UnitId};
use crate::rules::spec::Trait;

/// The most workers on gas.
pub(super) const GAS_CREW: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    Idle,
    Mineral,
    Gas,
    Scout,
}

#[derive(Clone, Default)]
pub(super) struct Jobs {
    jobs: BTreeMap<UnitId, Job>,
    /// Each worker that was building a refinery when last seen, with that refinery.
    refinery_builders: BTreeMap<UnitId, UnitId>,
}

impl Jobs {
    /// Takes dead workers off their jobs, and lists new workers as idle. A worker that has finished a refinery starts
    /// to gather there by itself, so it joins the gas crew, or is listed as idle if that is full.
    pub(super) fn refresh(&mut self, scene: &Scene, ledger: &mut Ledger) {
        self.jobs.retain(|id, _| scene.own.binary_search_by_key(id, |unit| unit.id).is_ok());
        let builders = std::mem::take(&mut self.refinery_builders);
        let is_refinery = |id| scene.own.iter().any(|unit| unit.id == id && scene.kind(unit).is(Trait::Refinery));
        for worker in scene.with(Trait::Worker) {
            self.jobs.entry(worker.id).or_insert(Job::Idle);
            let was_building = matches!(ledger.last(worker), Some((Order::Build(..) | Order::Resume(_), _)));
            match (worker.activity, builders.get(&worker.id)) {
                (Activity::Constructing(Some(site)), _) if is_refinery(site) => {
                    self.refinery_builders.insert(worker.id, site);
                }
                (Activity::Gathering, Some(&refinery)) if was_building => {
                    ledger.assume(worker, Order::Gather(refinery));
                    self.set(worker, Job::Idle);
                    if self.count(Job::Gas) < GAS_CREW {
                        self.set(worker, Job::Gas);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn of(&self, worker: UnitId) -> Option<Job> {
        self.jobs.get(&worker).copied()
    }

    pub(super) fn is(&self, worker: &Seen, job: Job) -> bool {
        self.of(worker.id) == Some(job)
    }

    pub(super) fn count(&self, job: Job) -> usize {
        self.jobs.values().filter(|&&other| other == job).count()
    }

    pub(super) fn set(&mut self, worker: &Seen, job: Job) {
        self.jobs.insert(worker.id, job);
    }
}
