//! `new`, `check`, `rules` and `schema`: help with writing a file.

use std::path::PathBuf;

use sandtable_core::limits::SCENARIO_BYTES;

use super::flags::{BattlesArgs, SetArgs, SimulatorArgs, SourceArgs};
use super::{Context, Result, Status};
use crate::tasks::{self, Reading};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Print a commented scenario to start from
    New(NewArgs),
    /// Validate a file without playing it, or try out a simulator
    Check(CheckArgs),
    /// List every field that can be set, with its value, and every metric
    Rules(RulesArgs),
    /// Print the JSON Schema of a game's files
    Schema(GameArgs),
}

#[derive(clap::Args)]
pub(super) struct GameArgs {
    /// One of the games that `sandtable --help` lists
    #[arg(value_name = "GAME", required_unless_present = "game")]
    name: Option<String>,
    #[arg(long, hide = true, conflicts_with = "name")]
    game: Option<String>,
    #[command(flatten)]
    changes: SetArgs,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct NewArgs {
    #[command(flatten)]
    of: GameArgs,
    /// One of the game's examples, which `sandtable --help` lists
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// For a roster: print the model that is guessed for this sheet
    #[arg(long, value_name = "SHEET", conflicts_with_all = ["example", "set"])]
    from: Option<PathBuf>,
    /// The sheet's encoding, such as cp949, if it is not Unicode
    #[arg(long, value_name = "NAME", requires = "from")]
    encoding: Option<String>,
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.required_unless_present("simulator")))]
pub(super) struct CheckArgs {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    battles: BattlesArgs,
    #[command(flatten)]
    simulator: SimulatorArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.value_name("GAME|FILE")))]
pub(super) struct RulesArgs {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
}

pub(super) fn run(command: Command, context: &mut Context) -> Result<Status> {
    let (output, json) = match command {
        Command::New(NewArgs { of: GameArgs { name, game, changes, json }, example, from, encoding }) => {
            let (game, reading) = (name.or(game).unwrap_or_default(), Reading { encoding, ..changes.reading(context) });
            let output = match context.input(from.as_deref(), SCENARIO_BYTES)? {
                Some(sheet) => tasks::model_file(&game, &sheet, &reading, context)?,
                None => tasks::starter(&game, example.as_deref(), &reading, context)?,
            };
            (output, json)
        }
        Command::Check(CheckArgs { json, source, battles, simulator }) => {
            (tasks::check(&simulator.load(&source, None, context)?, &battles.battles(), context)?, json)
        }
        Command::Rules(RulesArgs { json, source }) => {
            (tasks::fields(&source.load(context)?, context.terminal.width, context)?, json)
        }
        Command::Schema(GameArgs { name, game, changes, json }) => {
            (tasks::schema(&name.or(game).unwrap_or_default(), &changes.reading(context), context)?, json)
        }
    };
    context.print(&output, json)
}
