//! Which worker does what.

use std::collections::BTreeMap;

use super::scene::Scene;
use super::world::Seen;
use crate::engine::order::UnitId;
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
pub(super) struct Jobs(BTreeMap<UnitId, Job>);

impl Jobs {
    /// Takes dead workers off their jobs, and lists new workers as idle.
    pub(super) fn refresh(&mut self, scene: &Scene) {
        self.0.retain(|id, _| scene.own.binary_search_by_key(id, |unit| unit.id).is_ok());
        for worker in scene.with(Trait::Worker) {
            self.0.entry(worker.id).or_insert(Job::Idle);
        }
    }

    pub(super) fn of(&self, worker: UnitId) -> Option<Job> {
        self.0.get(&worker).copied()
    }

    pub(super) fn is(&self, worker: &Seen, job: Job) -> bool {
        self.of(worker.id) == Some(job)
    }

    pub(super) fn count(&self, job: Job) -> usize {
        self.0.values().filter(|&&other| other == job).count()
    }

    pub(super) fn set(&mut self, worker: &Seen, job: Job) {
        self.0.insert(worker.id, job);
    }
}
