//! `run`: one battle, frame by frame.

use std::path::PathBuf;

use sandtable_core::game::{Until, advance};
use sandtable_core::names::printable;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Events, Game, Scenario};
use serde_json::{Value, json};

use super::watch::Recorder;
use super::{BattleArgs, Context, Error, Output, Result, Source, battle, write};

const CROWD: usize = 64;

/// Play one battle and print its frames
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// Play exactly this many frames [default: to the end]
    #[arg(long, value_name = "N", value_parser = battle::whole, allow_negative_numbers = true)]
    frames: Option<u64>,
    /// A picture in text, or a line of JSON for each state and then the outcome
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Print the outcome alone, as one JSON value
    #[arg(long, conflicts_with_all = ["format", "step"])]
    json: bool,
    /// Clear the screen before each frame and wait for Enter after it
    #[arg(long)]
    step: bool,
    /// Save the battle as a replay
    #[arg(long, value_name = "OUT", value_parser = write::destination())]
    record: Option<PathBuf>,
    #[command(flatten)]
    battle: BattleArgs,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Classic,
    Jsonl,
}

pub(super) fn run(args: Args, context: &mut Context) -> Result<Output> {
    let source = args.battle.open_or_starter(context)?;
    let scenario = source.load(context)?;
    let explain = |diagnostic| source.explain(diagnostic);
    let started = scenario.start(source.document.seed(), Controller::Bots);
    if started.as_ref().ok().is_none_or(|game| game.is_over()) {
        refuse_rule_set(&source, &*scenario)?;
    }
    let mut game = started.map_err(explain)?;
    let until = Until::from(args.frames);
    let mut recorder = args.record.as_ref().map(|_| Recorder::new(&source.document, &*game)).transpose()?;
    let mut showing = !args.json && args.record.as_deref() != Some("-".as_ref());
    let mut stepping = args.step;
    // JSON has no place for a script's refused orders. A crowd follows no script, and its events would cost much.
    let warning = (args.json || args.format == Format::Jsonl) && game.actors().len() <= CROWD;
    let mut events = if warning { Events::kept() } else { Events::default() };
    loop {
        match showing.then(|| show(&*game, args.format, stepping, context)) {
            // The replay is still wanted when nobody reads the frames to their end.
            Some(Err(Error::ClosedPipe)) if recorder.is_some() => (showing, stepping) = (false, false),
            shown => shown.unwrap_or(Ok(()))?,
        }
        if context.interrupt.is_raised() {
            return Err(Error::interrupted());
        }
        let Some(actions) = advance(&mut *game, until, &mut events).map_err(explain)? else { break };
        for refusal in events.take().iter().filter(|event| event.is_refusal()) {
            context.note(format_args!("warning: frame {}: {}", game.frame(), printable(&refusal.text)));
        }
        if let Some(recorder) = &mut recorder {
            recorder.step(&actions, &*game)?;
        }
        stepping = stepping && wait_for_enter(context)?;
    }
    if let Some((recorder, path)) = recorder.zip(args.record) {
        write::result(&path, &recorder.finish(&*game, until)?, context)?;
    }
    let outcome = game.outcome(until);
    if args.json {
        return Ok(Output::text(summary(&outcome, game.frame()), outcome).json_if(true));
    } else if showing && args.format == Format::Jsonl {
        writeln!(context.stdout, "{}", json!({"outcome": outcome}))?;
    } else {
        // The classic layout is fixed to the byte, so this is a message and no part of it.
        context.stdout.flush()?;
        context.note(summary(&outcome, game.frame()));
    }
    Ok(Output::streamed())
}

/// A file that forgot its units would otherwise be a draw at frame 0. One that says `units = []` means it.
fn refuse_rule_set(source: &Source, scenario: &dyn Scenario) -> Result<()> {
    let game = source.document.game();
    let unplaced = sandtable_formats::field(game, "units").is_some() && source.document.body().get("units").is_none();
    if unplaced && scenario.document()["units"] == json!([]) {
        let advice = format!(
            "add [[units]] as in `sandtable new {}`, or --battle 0 to play one of the battles of `sandtable matchups`",
            game.name()
        );
        return Err(source.explain(Diagnostic::new("this is a rule set, with no units to play").advise(advice)));
    }
    Ok(())
}

fn show(game: &dyn Game, format: Format, stepping: bool, context: &mut Context) -> Result<()> {
    const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";
    if stepping && context.terminal.stdout {
        context.stdout.write_all(CLEAR_SCREEN)?;
    }
    match format {
        Format::Classic => context.stdout.write_all(game.text().as_bytes())?,
        Format::Jsonl => game.state().map_or(Ok(()), |state| writeln!(context.stdout, "{state}"))?,
    }
    Ok(())
}

/// False once there is nobody left to wait for.
fn wait_for_enter(context: &mut Context) -> Result<bool> {
    context.stdout.flush()?;
    if context.terminal.stdin {
        context.note("Press Enter for the next frame, or Ctrl-D for all the rest.");
    }
    Ok(context.stdin.skip_until(b'\n').is_ok_and(|length| length > 0))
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
