//! Work spread over this machine's cores, with the results in order.

use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};
use std::thread;

use sandtable_core::Diagnostic;

use crate::crew::Crew;
use crate::job::{Executor, Job, JobResult};

/// How many results for each thread may wait for an earlier, slower one.
pub(crate) const LEAD: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Threads(usize);

impl Threads {
    /// More than this would only cost memory.
    pub const MOST: usize = 1024;

    /// This many threads, or one for each core.
    pub fn new(count: Option<usize>) -> Self {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Self(count.unwrap_or_else(cores).clamp(1, Self::MOST))
    }

    pub fn count(self) -> usize {
        self.0
    }

    /// Does `work` on each item, and hands the results to `deliver` on this thread, in the items' order. Items are
    /// taken only a little ahead of delivery, so there may be any number of them. An error ends it.
    pub fn map_in_order<Item, Output: Send, Error>(
        self,
        items: impl Iterator<Item = Item> + Send,
        work: impl Fn(Item) -> Output + Sync,
        mut deliver: impl FnMut(Output) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let items = Mutex::new(items.fuse());
        let next = || items.lock().ok()?.next();
        thread::scope(|scope| {
            let (queue, promised) = mpsc::sync_channel(LEAD * self.0);
            for _ in 0..if self.0 > 1 { self.0 } else { 0 } {
                let (queue, items, work) = (queue.clone(), &items, &work);
                // An item takes its place in the queue while the lock is held, which keeps the order.
                let take = move || {
                    let mut items = items.lock().ok()?;
                    let item = items.next()?;
                    let (promise, result) = mpsc::sync_channel(1);
                    queue.send(result).ok().map(|()| (item, promise))
                };
                let worker =
                    move || std::iter::from_fn(take).try_for_each(|(item, promise)| promise.send(work(item)).ok());
                if thread::Builder::new().spawn_scoped(scope, worker).is_err() {
                    break;
                }
            }
            drop(queue);
            // A broken promise is a worker's panic, which the scope passes on.
            for result in promised {
                let Ok(output) = result.recv() else { return Ok(()) };
                deliver(output)?;
            }
            // Items are left only if no thread was started.
            std::iter::from_fn(next).map(&work).try_for_each(deliver)
        })
    }
}

impl Executor for Threads {
    fn play(
        &self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.map_in_order(jobs, |job| job.play(), deliver)
    }

    fn play_until(
        &self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<(), Diagnostic> {
        match Crew::start(self.0) {
            Some(crew) => crew.play(jobs, deliver, is_stopped),
            None => self.play(jobs, deliver),
        }
    }
}
