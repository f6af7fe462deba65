//! Cuts the studies of any number of rule sets into small jobs, so that every core is busy to the end.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use sandtable_core::Diagnostic;
use sandtable_core::hash::StateHasher;
use serde_json::json;

use crate::job::{Executor, Job, JobResult, RuleSet, StudyRef};
use crate::journal::Journal;

/// How far a run is. Another thread reads it to draw a bar.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    planned: AtomicU64,
    /// The work not yet planned, in thousandths of that which is.
    thousandths_to_come: AtomicU64,
    stopped: Arc<AtomicBool>,
}

impl Progress {
    /// Once `stopped` is set, the run ends after the jobs in hand, with what it has, marked as partial.
    pub fn new(stopped: Arc<AtomicBool>) -> Self {
        Self { stopped, ..Self::default() }
    }

    /// Pieces of work done, and in all. The total of a search is a forecast.
    pub fn pieces(&self) -> (u64, u64) {
        let planned = self.planned.load(Relaxed);
        (self.done.load(Relaxed), planned + planned.saturating_mul(self.thousandths_to_come.load(Relaxed)) / 1000)
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Forecasts that the work so far, with that about to start, is this share of all.
    pub(crate) fn forecast(&self, so_far: usize, all: usize) {
        self.thousandths_to_come.store((all.saturating_sub(so_far) * 1000 / so_far.max(1)) as u64, Relaxed);
    }
}

/// Where battles are played.
pub struct Lab<'a> {
    executor: &'a dyn Executor,
    progress: &'a Progress,
    journal: Option<Mutex<Journal>>,
}

impl<'a> Lab<'a> {
    pub fn new(executor: &'a dyn Executor, progress: &'a Progress) -> Self {
        Self { executor, progress, journal: None }
    }

    /// Saves all that is played, and plays nothing that the journal already has.
    #[must_use]
    pub fn with_journal(self, journal: Journal) -> Self {
        Self { journal: Some(Mutex::new(journal)), ..self }
    }

    pub(crate) fn progress(&self) -> &Progress {
        self.progress
    }

    /// Plays jobs of any length. After an interruption, each result holds the first of its battles.
    pub(crate) fn play(&self, jobs: &[Job]) -> Result<Vec<JobResult>, Diagnostic> {
        let mut journal = self.journal.as_ref().and_then(|journal| journal.lock().ok());
        let keys = keys(jobs);
        let mut first_with_key = HashMap::new();
        let mut results = Vec::with_capacity(jobs.len());
        let mut schedule = Schedule { jobs, waiting: VecDeque::new() };
        for (index, (job, &key)) in jobs.iter().zip(&keys).enumerate() {
            let saved = journal.as_ref().and_then(|journal| journal.get(key, job));
            results.push(saved.unwrap_or_else(|| job.unplayed()));
            let next = job.battles.start + results[index].tally.battles;
            if *first_with_key.entry(key).or_insert(index) == index && next < job.battles.end {
                schedule.waiting.push_back((index, next));
                self.progress.planned.fetch_add((job.battles.end - next).div_ceil(piece(job)), Relaxed);
            }
        }
        schedule.waiting.make_contiguous().sort_by_key(|&(index, _)| !jobs[index].side.study().exact);

        let mut pieces = schedule.clone().take_while(|_| !self.progress.is_stopped()).map(|(_, piece)| piece);
        let progress = self.progress;
        self.executor.play(&mut pieces, &mut |played| {
            let Some((index, _)) = schedule.next().filter(|(_, piece)| played.fits(piece) && played.is_all_of(piece))
            else {
                return Err(Diagnostic::new("a job came back with other battles than it was sent with"));
            };
            results[index].merge(&played);
            progress.done.fetch_add(1, Relaxed);
            journal.as_mut().map_or(Ok(()), |journal| journal.note(keys[index], &results[index]))
        })?;
        journal.as_mut().map_or(Ok(()), |journal| journal.save())?;

        for (index, key) in keys.iter().enumerate().filter(|(index, key)| first_with_key[key] != *index) {
            results[index] = results[first_with_key[key]].clone();
        }
        Ok(results)
    }
}

/// The order of play. Exact studies come first, since a part of one says nothing. Samples then take turns, so that an
/// interrupted run has some of each.
#[derive(Clone)]
struct Schedule<'a> {
    jobs: &'a [Job],
    /// A job, and its next battle.
    waiting: VecDeque<(usize, u64)>,
}

impl Iterator for Schedule<'_> {
    type Item = (usize, Job);

    fn next(&mut self) -> Option<Self::Item> {
        let (index, start) = self.waiting.pop_front()?;
        let job = &self.jobs[index];
        let end = start.saturating_add(piece(job)).min(job.battles.end);
        match (end < job.battles.end, job.side.study().exact) {
            (true, true) => self.waiting.push_front((index, end)),
            (true, false) => self.waiting.push_back((index, end)),
            (false, _) => {}
        }
        Some((index, Job { battles: start..end, ..job.clone() }))
    }
}

fn piece(job: &Job) -> u64 {
    let chunks = [Some(&job.side), job.baseline.as_ref()].into_iter().flatten().map(|side| side.study().chunk_battles);
    chunks.min().unwrap_or(1).max(1)
}

/// For each job, a hash of all that decides its result.
fn keys(jobs: &[Job]) -> Vec<u64> {
    let mut hashes: HashMap<*const RuleSet, (u64, u64)> = HashMap::new();
    let mut key = |job: &Job| {
        let mut hasher = StateHasher::default();
        hasher.text(env!("CARGO_PKG_VERSION")).number(job.seed).number(job.battles.start).number(job.battles.end);
        for StudyRef { rules, study } in [Some(&job.side), job.baseline.as_ref()].into_iter().flatten() {
            let hash = |text: String| StateHasher::default().text(&text).finish();
            let whole = || (hash(rules.file().to_string()), hash(json!([rules.game(), rules.options()]).to_string()));
            let (file, options) = *hashes.entry(Arc::as_ptr(rules)).or_insert_with(whole);
            let decisive = rules.experiment().cache_key(*study).unwrap_or(file);
            hasher.number(decisive).number(options).text(&rules.studies()[*study].name);
        }
        hasher.finish()
    };
    jobs.iter().map(&mut key).collect()
}
