//! Both ends of the lab's seam to other machines. Jobs and results travel as JSON text; Ray does the rest.

use pyo3::prelude::*;
use sandtable::tasks::GAMES;
use sandtable_core::Diagnostic;
use sandtable_lab::{Executor, Job, JobResult};

use crate::call::Stop;
use crate::refused;

/// Two builds of one version may play differently, so each job says which sources it came from.
const SOURCES: &str = env!("SANDTABLE_SOURCES");

/// Plays the lab's jobs on a `sandtable_sim._ray.Pool`.
pub(crate) struct Cluster<'a> {
    pub(crate) pool: Py<PyAny>,
    pub(crate) stop: &'a Stop,
}

impl Cluster<'_> {
    fn call<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Result<T, Diagnostic> {
        let stopped = || Diagnostic::new("the run was stopped");
        if self.stop.is_raised() {
            return Err(stopped());
        }
        Python::attach(|py| call(self.pool.bind(py))).map_err(|error| {
            self.stop.raise(error);
            stopped()
        })
    }
}

impl Executor for Cluster<'_> {
    fn play(
        &self,
        jobs: &mut (dyn Iterator<Item = Job> + Send),
        deliver: &mut dyn FnMut(JobResult) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let mut in_flight = 0;
        loop {
            let window: usize = self.call(|pool| pool.call_method0("window")?.extract())?;
            for job in (&mut *jobs).take(window.saturating_sub(in_flight)) {
                let mut job = job.to_json();
                job["sources"] = SOURCES.into();
                self.call(|pool| pool.call_method1("submit", (job.to_string(),)).map(drop))?;
                in_flight += 1;
            }
            if in_flight == 0 {
                return Ok(());
            }
            if let Some(played) = self.call(|pool| pool.call_method0("take_oldest")?.extract::<Option<String>>())? {
                in_flight -= 1;
                deliver(serde_json::from_str(&played).map_err(malformed)?)?;
            }
        }
    }
}

/// What a worker does with one job.
#[pyfunction]
pub(crate) fn play_job(py: Python<'_>, job: &str) -> PyResult<String> {
    let play = || {
        let job: serde_json::Value = serde_json::from_str(job).map_err(malformed)?;
        if job["sources"] != SOURCES {
            let cause = format!("a job from the build {} of sandtable came to the build \"{SOURCES}\"", job["sources"]);
            return Err(Diagnostic::new(cause).advise("install sandtable-sim from the same sources on every machine"));
        }
        serde_json::to_string(&Job::from_json(&job, GAMES)?.play()).map_err(malformed)
    };
    py.detach(play).map_err(refused)
}

fn malformed(error: serde_json::Error) -> Diagnostic {
    Diagnostic::new(format!("a message to or from the cluster is malformed: {error}"))
}
