//! `run`: one battle, frame by frame.

use std::io;
use std::path::PathBuf;

use sandtable_core::game::Until;
use sandtable_core::names::printable;
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Events};
use serde_json::{Value, json};

use super::caller::{Caller, Failure, warn_of};
use super::writing::{carry_on, check_target, is_stdout, save};
use super::{Output, Status};
use crate::{Battle, Message, Result, Rules, unread};

/// With more actors than this a battle follows no script, and keeping its events would cost much.
const MOST_SCRIPTED_ACTORS: usize = 64;

#[derive(Clone, Debug)]
pub struct Run {
    /// Play exactly this many frames, and not to the end.
    pub frames: Option<u64>,
    /// With none, only the outcome is given.
    pub format: Option<FrameFormat>,
    /// Wait for the caller after each frame.
    pub step: bool,
    pub record: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameFormat {
    Classic,
    Jsonl,
}

impl FrameFormat {
    pub const NAMES: [(&str, Self); 2] = [("classic", Self::Classic), ("jsonl", Self::Jsonl)];
}

pub fn run(rules: &Rules, run: &Run, caller: &mut dyn Caller) -> Result<Output, Failure> {
    warn_of(rules, caller);
    check_target(run.record.as_deref(), &rules.source.inputs, caller)?;
    let started = if run.record.is_some() { Battle::recorded(rules) } else { Battle::new(rules) };
    if started.as_ref().ok().is_none_or(Battle::is_over) {
        refuse_rule_set(rules)?;
    }
    let mut battle = started?;
    let until = Until::from(run.frames);
    let mut format = run.format.filter(|_| !run.record.as_deref().is_some_and(is_stdout));
    let mut stepping = run.step && format.is_some();
    if format != run.format {
        let unread = [("format", "jsonl", run.format == Some(FrameFormat::Jsonl)), ("step", "", run.step)];
        for (name, value, _) in unread.into_iter().filter(|&(.., is_given)| is_given) {
            caller.warn(&unread::argument(name, value, "the replay is printed in place of the frames"));
        }
    }
    // JSON has no place for a script's refused orders, so they become warnings.
    let warns = run.format != Some(FrameFormat::Classic) && battle.actors().len() <= MOST_SCRIPTED_ACTORS;
    let mut events = if warns { Events::kept() } else { Events::default() };
    let mut status = Status::Done;
    // How many there were, and the first.
    let mut bots_refusals = None;
    loop {
        match format.map_or(Ok(()), |format| show(&battle, format, stepping, caller)) {
            // The replay is still wanted when the frames cannot be shown to their end.
            Err(error) if run.record.is_some() => {
                status = carry_on(status, Err(error.into()), caller);
                (format, stepping) = (None, false);
            }
            shown => shown?,
        }
        if caller.is_interrupted() {
            return Err(Failure::Interrupted);
        }
        if !battle.advance_until(until, &mut events).map_err(|error| rules.source.explain_request(error))? {
            break;
        }
        for refusal in events.take().iter().filter(|event| event.is_refusal()) {
            let text = format!("frame {}: {}", battle.frame(), refusal.text);
            if battle.game.has_scripts() {
                caller.warn(&Message::warning(text));
            } else {
                bots_refusals.get_or_insert((0, text)).0 += 1;
            }
        }
        stepping = stepping && caller.wait_for_step()?;
    }
    if let Some((count, first)) = bots_refusals {
        let (count, verb) = (thousands(count), if count == 1 { "was" } else { "were" });
        caller.warn(&Message::warning(format!("{count} of the bots' own orders {verb} refused, the first in {first}")));
    }
    let (outcome, frame) = (battle.game.outcome(until), battle.frame());
    // `end` says only that nobody won, and the ending says why.
    let why = (outcome["end"] == "stalemate").then(|| battle.game.ending()).flatten();
    let summary = match why {
        Some(ending) => format!("{}. {}", summary(&outcome, frame), printable(&ending.words)),
        None => summary(&outcome, frame),
    };
    if let Some(path) = &run.record {
        status = carry_on(status, save(path, &battle.into_recording(until)?, &rules.source.inputs, caller), caller);
    }
    if run.format.is_none() {
        return Ok(Output::text(summary, outcome).with_status(status));
    } else if format == Some(FrameFormat::Jsonl) {
        writeln!(caller.out(), "{}", json!({"outcome": outcome}))?;
    } else {
        // The classic layout is fixed to the byte, so this is a remark and no part of it.
        caller.out().flush()?;
        caller.remark(&summary);
    }
    Ok(Output::streamed().with_status(status))
}

/// A file that forgot its units would otherwise be a draw at frame 0. One that says `units = []` means it.
fn refuse_rule_set(rules: &Rules) -> Result<()> {
    let game = rules.document().game();
    let unplaced = sandtable_formats::field(game, "units").is_some() && rules.document().body().get("units").is_none();
    if unplaced && rules.scenario.document()["units"] == json!([]) {
        let advice = format!("add [[units]] as in the {} starter, or play battle 0 of its match-ups", game.name());
        let diagnostic = Diagnostic::new("this is a rule set, with no units to play").advise(advice).see("battle");
        return Err(rules.source.explain(diagnostic));
    }
    Ok(())
}

fn show(battle: &Battle, format: FrameFormat, stepping: bool, caller: &mut dyn Caller) -> io::Result<()> {
    if stepping {
        caller.clear_screen()?;
    }
    match format {
        FrameFormat::Classic => write!(caller.out(), "{battle}"),
        FrameFormat::Jsonl => battle.game.state().map_or(Ok(()), |state| writeln!(caller.out(), "{state}")),
    }
}

/// The plain values of an outcome, in one line.
fn summary(outcome: &Value, frame: u64) -> String {
    let mut parts = vec![format!("frame {frame}")];
    for (name, value) in outcome.as_object().into_iter().flatten().filter(|(name, _)| *name != "frame") {
        match value {
            Value::String(text) => parts.push(format!("{name}: {}", printable(text))),
            Value::Number(_) | Value::Bool(_) => parts.push(format!("{name}: {value}")),
            _ => {}
        }
    }
    parts.join(", ")
}
