//! Cuts the studies of any number of rule sets into small jobs, so that every core is busy to the end.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, mpsc};

use sandtable_core::experiment::Trouble;
use sandtable_core::hash::StateHasher;
use sandtable_core::{Diagnostic, Sort};
use serde_json::json;

use crate::job::{Executor, Job, JobResult, RuleSet};
use crate::progress::Progress;

/// Keeps the results of jobs, so that they need not be played again. A key is a hash of all that decides a result.
pub trait Cache: Send {
    fn get(&self, key: u64) -> Option<&JobResult>;

    /// Takes a job's result so far.
    fn insert(&mut self, key: u64, result: &JobResult) -> Result<(), Diagnostic>;

    /// Is called when a group of jobs has ended.
    fn flush(&mut self) -> Result<(), Diagnostic>;
}

/// Where battles are played.
pub struct Lab<'a> {
    executor: &'a dyn Executor,
    progress: &'a Progress<'a>,
    cache: Option<&'a Mutex<dyn Cache>>,
}

impl<'a> Lab<'a> {
    pub fn new(executor: &'a dyn Executor, progress: &'a Progress<'a>) -> Self {
        Self { executor, progress, cache: None }
    }

    /// Keeps all that is played, and plays nothing that the cache already has.
    #[must_use]
    pub fn with_cache(self, cache: &'a Mutex<dyn Cache>) -> Self {
        Self { cache: Some(cache), ..self }
    }

    pub(crate) fn progress(&self) -> &Progress<'a> {
        self.progress
    }

    /// Plays jobs of any length. After an interruption, each result holds the first of its battles. That of a job
    /// whose rules are refused holds none.
    pub(crate) fn play(&self, jobs: &[Job]) -> Result<Vec<JobResult>, Diagnostic> {
        let mut cache = self.cache.and_then(|cache| cache.lock().ok());
        let keys = keys(jobs);
        let mut first_with_key = HashMap::new();
        let mut results = Vec::with_capacity(jobs.len());
        let mut schedule = Schedule { jobs, waiting: VecDeque::new() };
        for (index, (job, &key)) in jobs.iter().zip(&keys).enumerate() {
            let saved = cache.as_ref().and_then(|cache| cache.get(key)).filter(|saved| saved.fits(job)).cloned();
            results.push(saved.unwrap_or_else(|| job.unplayed()));
            let next = job.battles.start + results[index].tally.battles;
            if *first_with_key.entry(key).or_insert(index) == index && next < job.battles.end {
                schedule.waiting.push_back((index, next));
                self.progress.plan(chunks(job, job.battles.end - next));
            }
        }
        schedule.waiting.make_contiguous().order_by_key(|&(index, _)| !jobs[index].side.study().exact);

        let progress = self.progress;
        let (send, sent) = mpsc::channel();
        let mut pieces = schedule.take_while(|_| !progress.is_stopped()).map(|(index, piece)| {
            send.send((index, piece.clone())).expect("the receiver outlives the run");
            piece
        });
        let mut deliver = |played: JobResult| {
            let mismatch = || Diagnostic::new("a job came back with other battles than it was sent with");
            let (index, piece) = sent.try_recv().map_err(|_| mismatch())?;
            match (played.fits(&piece) && played.is_all_of(&piece), piece.trouble()) {
                _ if piece.is_refused() => return Ok(()),
                (true, _) => results[index].merge(&played),
                (false, Some(Trouble::Failed(failure))) => return Err(failure),
                (false, _) => return Err(mismatch()),
            }
            progress.finish(chunks(&piece, played.tally.battles));
            cache.as_mut().map_or(Ok(()), |cache| cache.insert(keys[index], &results[index]))
        };
        let ended = match progress.can_stop() {
            true => self.executor.play_until(&mut pieces, &mut deliver, &|| progress.is_stopped()),
            false => self.executor.play(&mut pieces, &mut deliver),
        };
        // What was played before a failure is kept too.
        ended.and(cache.as_mut().map_or(Ok(()), |cache| cache.flush()))?;

        for (job, result) in jobs.iter().zip(&mut results).filter(|(job, _)| job.is_refused()) {
            *result = job.unplayed();
        }
        for (index, key) in keys.iter().enumerate().filter(|(index, key)| first_with_key[key] != *index) {
            results[index] = results[first_with_key[key]].clone();
        }
        Ok(results)
    }
}

/// The order of play. Exact studies come first, since a part of one says nothing. Samples then take turns, so that an
/// interrupted run has some of each.
struct Schedule<'a> {
    jobs: &'a [Job],
    /// A job, and its next battle.
    waiting: VecDeque<(usize, u64)>,
}

impl Iterator for Schedule<'_> {
    type Item = (usize, Job);

    fn next(&mut self) -> Option<Self::Item> {
        let mut waiting = std::iter::from_fn(|| self.waiting.pop_front());
        let (index, start) = waiting.find(|&(index, _)| !self.jobs[index].is_refused())?;
        let job = &self.jobs[index];
        let length = job.sides().map(|side| side.rules.experiment().chunk_battles(side.study, job.seed, start)).min();
        let end = start.saturating_add(length.unwrap_or(1).max(1)).min(job.battles.end);
        match (end < job.battles.end, job.side.study().exact) {
            (true, true) => self.waiting.push_front((index, end)),
            (true, false) => self.waiting.push_back((index, end)),
            (false, _) => {}
        }
        Some((index, Job { battles: start..end, ..job.clone() }))
    }
}

/// How much progress so many of a job's battles are.
fn chunks(job: &Job, battles: u64) -> u64 {
    battles.div_ceil(job.sides().map(|side| side.study().chunk_battles).min().unwrap_or(1).max(1))
}

/// For each job, a hash of all that decides its result.
fn keys(jobs: &[Job]) -> Vec<u64> {
    let mut hashes: HashMap<*const RuleSet, u64> = HashMap::new();
    let mut key = |job: &Job| {
        let mut hasher = StateHasher::default();
        hasher.text(env!("CARGO_PKG_VERSION")).number(job.seed).number(job.battles.start).number(job.battles.end);
        for side in job.sides() {
            let rules = &side.rules;
            let hash = || StateHasher::default().text(&json!([rules.game(), rules.options()]).to_string()).finish();
            let options = *hashes.entry(Arc::as_ptr(rules)).or_insert_with(hash);
            hasher.number(side.key()).number(options).text(&side.study().name);
        }
        hasher.finish()
    };
    jobs.iter().map(&mut key).collect()
}
