//! The commands, for the binary and the Python package. Not a stable API.
//!
//! A command is a function from its flags and a [`Context`] to an [`Output`]. None ends the process, and none reaches
//! a standard stream but through its context.

mod aim;
mod batch;
mod battle;
mod bench;
mod context;
mod error;
mod expect;
mod files;
mod footer;
mod lab;
mod manual;
mod model;
mod new;
mod output;
mod process;
mod rewrite;
mod rules;
mod run;
mod set;
mod source;
mod watch;
mod write;

use std::ffi::OsString;

use clap::{FromArgMatches, Subcommand};
use sandtable_core::{Document, GameType};

pub(crate) use self::battle::{BattleArgs, ExperimentArgs};
pub use self::context::{Context, Interrupt, Terminal};
pub use self::error::{Error, Result, Status};
pub use self::output::Output;
pub(crate) use self::output::Outputs;
pub use self::process::main;
pub(crate) use self::set::SetArgs;
pub(crate) use self::source::{Reading, Source, SourceArgs};
pub use crate::games::GAMES;

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Lab(lab::Command),
    Run(run::Args),
    Batch(batch::Args),
    #[command(flatten)]
    Watch(watch::Command),
    Aim(aim::Args),
    New(new::Args),
    Check(files::Check),
    Rules(rules::Args),
    /// Print the JSON Schema of a game's files
    Schema(files::OfGame),
    /// Print a script that completes commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

/// Every command with its flags.
pub fn command(games: &[&'static dyn GameType]) -> clap::Command {
    let list: String = games.iter().map(|game| format!("  {:<11}{}\n", game.name(), game.about())).collect();
    Command::augment_subcommands(clap::Command::new("sandtable"))
        .subcommand(bench::command(games))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(format!("Games:\n{list}\nExit status: 0 done, 1 a check failed, 2 bad input."))
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// Carries out a command line, given without the program's name, and writes the files that it asks for.
pub fn execute(words: impl IntoIterator<Item = impl Into<OsString>>, context: &mut Context) -> Result<Output> {
    let output = dispatch(words, context)?;
    output.save(context)?;
    Ok(output)
}

fn dispatch(words: impl IntoIterator<Item = impl Into<OsString>>, context: &mut Context) -> Result<Output> {
    let words: Vec<OsString> = std::iter::once("sandtable".into()).chain(words.into_iter().map(Into::into)).collect();
    context.command_line = footer::command_line(words.iter().map(|word| word.to_str().unwrap_or("?")));
    let matches = command(context.games).try_get_matches_from(words)?;
    match matches.subcommand_matches("bench") {
        Some(matches) => bench::run(matches, context),
        None => match Command::from_arg_matches(&matches)? {
            Command::Lab(command) => lab::run(command, context),
            Command::Watch(command) => watch::run(command, context),
            Command::Run(args) => run::run(args, context),
            Command::Batch(args) => batch::run(args, context),
            Command::New(args) => new::run(args, context),
            Command::Check(args) => files::check(args, context),
            Command::Rules(args) => rules::run(args, context),
            Command::Schema(args) => files::schema(args, context),
            Command::Completions { shell } => manual::completions(shell, context),
            Command::Man => manual::man(context),
            Command::Aim(args) => aim::run(args, context),
        },
    }
}

/// The valid scenario that `run` would open with these flags. A game's name alone gives its built-in rules, or with
/// `starter` its starter.
pub fn open(
    words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    context: &mut Context,
    starter: bool,
) -> Result<Document> {
    let flags = <BattleArgs as clap::Args>::augment_args(clap::Command::new("sandtable").no_binary_name(true));
    let args = BattleArgs::from_arg_matches(&flags.try_get_matches_from(words)?)?;
    let source = if starter { args.open_or_starter(context) } else { args.open(context) }?;
    source.load(context)?;
    Ok(source.document)
}

/// Carries out a command line, and prints its result or its error.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString>>, context: &mut Context) -> Status {
    // Printing comes first, so that a full disk does not cost the result of a long run.
    let printed = dispatch(words, context).and_then(|output| {
        let status = output.print(context);
        output.save(context).and(status)
    });
    printed.unwrap_or_else(|error| error.print(context))
}
