//! `run` and `batch`: battles with no statistics.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use sandtable_core::limits::SCENARIO_BYTES;

use super::flags::{self, BattleArgs, ReadingArgs};
use super::{Context, Result, Status};
use crate::Engine;
use crate::files::{shown, unreadable};
use crate::tasks::{self, Bare, Batch, FrameFormat, Run, values};

/// Play one battle and print its frames
#[derive(clap::Args)]
pub(super) struct RunArgs {
    /// Play exactly this many frames [default: to the end]
    #[arg(long, value_name = "N", value_parser = values::whole_number, allow_negative_numbers = true)]
    frames: Option<u64>,
    /// A picture in text, or a line of JSON for each state and then the outcome
    #[arg(long, value_parser = flags::one_of(&FrameFormat::NAMES), default_value = "classic", ignore_case = true)]
    format: FrameFormat,
    /// Print the outcome alone, as one JSON value
    #[arg(long, conflicts_with_all = ["format", "step"])]
    json: bool,
    /// Clear the screen before each frame and wait for Enter after it
    #[arg(long)]
    step: bool,
    /// Save the battle as a replay
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    #[command(flatten)]
    battle: BattleArgs,
}

pub(super) fn run(args: RunArgs, context: &mut Context) -> Result<Status> {
    let RunArgs { frames, format, json, step, record, battle } = args;
    let (reading, choice) = battle.choice(SCENARIO_BYTES, context)?;
    let rules = tasks::load_battle(&reading, &choice, Bare::Starter)?;
    let output = tasks::run(&rules, &Run { frames, format: (!json).then_some(format), step, record }, context)?;
    context.print(&output, json)
}

/// Play one scenario a line, and print one outcome a line
#[derive(clap::Args)]
pub(super) struct BatchArgs {
    /// JSON Lines, or - for stdin
    file: PathBuf,
    /// Play exactly this many frames of each [default: to the end]
    #[arg(long, value_name = "N", value_parser = values::whole_number, allow_negative_numbers = true)]
    frames: Option<u64>,
    /// How many threads play [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The vector engine (fast), the reference engine, or the first that can take the rules
    #[arg(long, value_parser = flags::engine(), default_value = "auto")]
    engine: Engine,
    /// Print the outcomes as one JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub(super) fn batch(args: BatchArgs, context: &mut Context) -> Result<Status> {
    let BatchArgs { file, frames, threads, engine, json, reading } = args;
    let (reading, path) = (reading.reading(context), Some(file.as_path()).filter(|&file| file != "-"));
    let play = |stream: &mut dyn Read, context: &mut Context| {
        tasks::batch(Batch { stream, path, frames, threads, engine, as_list: json }, &reading, context)
    };
    let output = match path {
        None => play(&mut context.take_stdin()?, context)?,
        Some(path) => {
            let mut file = File::open(path).map_err(|error| unreadable(&shown(path), &error))?;
            // On one terminal, the outcomes themselves show the progress.
            match file.metadata().ok().filter(|about| about.is_file() && !context.terminal.stdout) {
                None => play(&mut file, context)?,
                Some(about) => context.with_bar("Playing", |context, bar| {
                    bar.set_length(about.len());
                    play(&mut bar.wrap_read(file), context)
                })?,
            }
        }
    };
    context.print(&output, false)
}
