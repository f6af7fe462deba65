//! Threads that a run can walk away from, so that it ends at once even in the middle of a very long battle.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::Stop;

use crate::job::{Job, JobResult};
use crate::threads::LEAD;

/// How often a run that waits for a job asks whether it should go on.
const PATIENCE: Duration = Duration::from_millis(50);

/// A job's result, or the panic that ended it.
type Played = thread::Result<JobResult>;

/// Its threads are never joined. Once it is dropped they start no job, and give up those in hand as soon as the game
/// looks at its [`Stop`].
pub(crate) struct Crew {
    queue: Sender<(Job, Sender<Played>)>,
    stop: Stop,
    size: usize,
}

impl Crew {
    /// `None` if not even one thread can be started.
    pub(crate) fn start(threads: usize) -> Option<Self> {
        let (queue, waiting) = mpsc::channel::<(Job, Sender<Played>)>();
        let (waiting, stop) = (Arc::new(Mutex::new(waiting)), Stop::new());
        let start_one = |_| {
            let (waiting, stop) = (Arc::clone(&waiting), stop.clone());
            let work = move || {
                let next = || waiting.lock().ok()?.recv().ok().filter(|_| !stop.is_raised());
                for (job, promise) in std::iter::from_fn(next) {
                    // The run may have ended, and then nobody wants the result.
                    _ = promise.send(catch_unwind(AssertUnwindSafe(|| job.play_until(&stop))));
                }
            };
            thread::Builder::new().spawn(work).ok()
        };
        let size = (0..threads).map_while(start_one).count();
        (size > 0).then_some(Self { queue, stop, size })
    }

    /// Delivers the results in the jobs' order, up to the first that is still missing once `is_stopped`.
    pub(crate) fn play(
        self,
        jobs: &mut dyn Iterator<Item = Job>,
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<(), Diagnostic> {
        let (mut jobs, mut promised) = (jobs.fuse(), VecDeque::new());
        loop {
            for job in jobs.by_ref().take(LEAD * self.size - promised.len()) {
                let (promise, result) = mpsc::channel();
                self.queue.send((job, promise)).expect("the threads work until the crew is dropped");
                promised.push_back(result);
            }
            match promised.pop_front().and_then(|result| wait_for(&result, is_stopped)) {
                Some(played) => deliver(played.unwrap_or_else(|panic| resume_unwind(panic)))?,
                None => return Ok(()),
            }
        }
    }
}

fn wait_for(result: &Receiver<Played>, is_stopped: &dyn Fn() -> bool) -> Option<Played> {
    while !is_stopped() {
        match result.recv_timeout(PATIENCE) {
            Ok(played) => return Some(played),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => unreachable!("a thread answers every job that it takes"),
        }
    }
    result.try_recv().ok()
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.stop.raise();
    }
}
