//! What a question does and says when the user's own simulator plays its battles.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sandtable_core::Diagnostic;
use sandtable_core::names::clipped;
use sandtable_core::report::{Report, at_most, counted};
use sandtable_simulator::{Connection, Probe, Session, kind_name};
use serde_json::{Map, Value, json};

use crate::files::shown;
use crate::{Battles, Error, Message, Result, Rules, Severity};

/// About how long the longest request of a probe may take: before a question, and in `check`.
const PROBE_BUDGET: Duration = Duration::from_millis(500);
const CHECK_BUDGET: Duration = Duration::from_secs(3);
/// A setting that takes longer than this is worth a note, since a log shows no progress bar.
const LONG_WAIT: Duration = Duration::from_secs(20);

/// The simulator's processes end when this is dropped.
pub(super) struct Simulated<'a> {
    connection: &'a Connection,
    session: Session<'a>,
    /// `None` if the run was interrupted during it.
    probe: Option<Probe>,
    threads: usize,
}

impl<'a> Simulated<'a> {
    pub(super) fn start(
        connection: &'a Arc<Connection>,
        rules: &Rules,
        seed: u64,
        threads: usize,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let session = connection.open(threads).map_err(Error::of_simulator)?;
        let probe = session.probe(rules.document(), seed, PROBE_BUDGET, is_stopped).map_err(Error::of_simulator)?;
        Ok(Self { connection, session, probe, threads })
    }

    /// What the user should know before the long wait.
    pub(super) fn first_remarks(&self, battles: &Battles, has_state: bool) -> Vec<Message> {
        let Some(probe) = &self.probe else { return Vec::new() };
        let mut remarks = Vec::from_iter(probe.difference.clone().map(warning));
        if has_state && self.connection.description.version.is_none() {
            remarks.push(warning(no_version().see("state")));
        }
        if probe.refusal.is_some() {
            remarks.push(Message::note(
                "the simulator refused the starting values, so it was not checked for repeating itself",
            ));
        }
        let count = battles.count.unwrap_or(self.connection.description.battles);
        let wait = probe.battle_time.mul_f64(count.div_ceil(self.threads as u64) as f64);
        if wait > LONG_WAIT {
            let [battle, wait] = [probe.battle_time, wait].map(about);
            let cause =
                format!("a battle takes {battle}, so each setting's {} will take {wait}", counted(count, "battle"));
            remarks.push(Message::new(Severity::Note, Diagnostic::new(cause).see("battles")));
        }
        remarks
    }

    /// The error, if the simulator has failed. `state` is where the run's progress is.
    pub(super) fn failure(&self, state: Option<&Path>) -> Option<Error> {
        let saved = state.map(|state| Message::note(format!("the battles so far are saved in {}", shown(state))));
        Some(Error::of_simulator(self.session.failure()?).after(saved.as_slice()))
    }

    pub(super) fn doubts(&self) -> Vec<Message> {
        self.session.doubts().into_iter().map(warning).collect()
    }

    /// A page is passed on without the warnings, so the report itself says what bears on its figures.
    pub(super) fn add_to(&self, report: &mut Report) {
        let (version, refusals) = (&self.connection.description.version, self.session.refusals());
        let is_repeatable = self.probe.as_ref().is_none_or(|probe| probe.difference.is_none());
        let refused = Vec::from_iter(refusals.keys());
        report.findings.extend(
            [
                (!refused.is_empty()).then(|| {
                    format!("The simulator refused {}, so there are no figures for that.", at_most(4, &refused))
                }),
                (!is_repeatable)
                    .then(|| "The simulator gives different results for one seed, so another run will differ.".into()),
            ]
            .into_iter()
            .flatten(),
        );
        let doubts = Vec::from_iter(self.session.doubts_of_figures().into_iter().map(|doubt| doubt.cause));
        report.findings.extend(doubts.iter().map(|doubt| format!("Take care: {doubt}.")));
        report.title.extend(version.iter().map(|version| format!(", on the simulator's version {}", clipped(version))));
        let refused = refusals.iter().map(|(setting, reason)| json!({"setting": setting, "error": reason}));
        report.json["simulator"] = json!({"version": version, "repeatable": is_repeatable, "refused": refused.collect::<Value>(), "doubts": doubts});
    }
}

/// What `check` has learnt of a simulator.
pub(crate) struct Tried {
    /// They hold the simulator's text unescaped.
    pub lines: Vec<String>,
    pub json: Value,
    pub warnings: Vec<Message>,
}

/// Plays some battles twice, in two processes. It gives nothing if `is_stopped` first.
pub(crate) fn try_out(
    connection: &Arc<Connection>,
    rules: &Rules,
    seed: u64,
    is_stopped: &dyn Fn() -> bool,
) -> Result<Option<Tried>> {
    let session = connection.open(2).map_err(Error::of_simulator)?;
    let probe = session.probe(rules.document(), seed, CHECK_BUDGET, is_stopped).map_err(Error::of_simulator)?;
    let Some(Probe { battles, battle_time, difference, refusal }) = probe else { return Ok(None) };
    refusal.map_or(Ok(()), |refusal| Err(Error::request(refusal)))?;

    let description = &connection.description;
    let parameters = rules.scenario.document()["parameters"].take();
    let values = parameters.as_object().into_iter().flatten().map(|(name, value)| format!("{name} = {value}"));
    let metrics = description.metrics.iter().map(|(name, kind)| (name, kind_name(*kind)));
    let repeated = if difference.is_none() { "the same results" } else { "different results" };
    let lines = vec![
        format!("  version:    {}", description.version.as_deref().unwrap_or("none")),
        format!("  parameters: {}", Vec::from_iter(values).join(", ")),
        format!(
            "  metrics:    {}",
            Vec::from_iter(metrics.clone().map(|(name, kind)| format!("{name} ({kind})"))).join(", ")
        ),
        format!("  tried:      {}, each played twice with {repeated}", counted(battles, "seed")),
        format!("  a battle:   {}", about(battle_time)),
    ];
    let json = json!({
        "version": description.version,
        "parameters": parameters,
        "metrics": Map::from_iter(metrics.map(|(name, kind)| (name.clone(), kind.into()))),
        "repeatable": difference.is_none(),
        "battles_tried": battles,
        "battle_seconds": battle_time.as_secs_f64(),
    });
    let doubts = difference.into_iter().chain(session.doubts()).chain(description.version.is_none().then(no_version));
    Ok(Some(Tried { lines, json, warnings: doubts.map(warning).collect() }))
}

fn warning(diagnostic: Diagnostic) -> Message {
    Message::new(Severity::Warning, diagnostic)
}

fn no_version() -> Diagnostic {
    Diagnostic::new("the simulator has no `version`, so saved progress would be used even after the game has changed")
        .advise("give it one, such as its build number")
}

/// `about 12 ms`
fn about(time: Duration) -> String {
    let units = [(3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds"), (1e-3, "ms")];
    let seconds = time.as_secs_f64();
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1e-6, "µs"));
    format!("about {:.0} {unit}", (seconds / size).max(1.0))
}
