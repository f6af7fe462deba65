//! The `sandtable` command: flags in, text out. Not a stable API.
//!
//! Each command parses its flags into the arguments of one of the [`tasks`](crate::tasks), and prints what that gives.
//! None ends the process, and none reaches a standard stream except through its [`Context`].
#![allow(missing_docs, reason = "this module is hidden from the public documentation")]

mod aim;
mod bar;
mod bench;
mod context;
mod error;
mod files;
mod flags;
mod lab;
mod manual;
mod process;
mod run;
mod store;
mod studio;
mod watch;

use std::ffi::OsString;

use clap::{FromArgMatches, Subcommand};
use sandtable_core::GameType;

pub use self::context::Context;
pub(crate) use self::context::as_flag;
use self::error::Result;
pub use self::process::main;
pub use crate::games::GAMES;
pub use crate::tasks::Status;

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Lab(Box<lab::Command>),
    Studio(studio::Args),
    Run(run::RunArgs),
    Batch(run::BatchArgs),
    #[command(flatten)]
    Watch(watch::Command),
    Aim(aim::Args),
    #[command(flatten)]
    Files(files::Command),
    /// Print a script that completes commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man,
}

/// What `sandtable` alone prints. It fits a small screen, which the list of commands does not.
const START: &str = "\
Where to start:
  sandtable play                 pick a game from a menu, and play it
  sandtable matchups roster      see who beats whom among some example units
  sandtable matchups units.csv   the same for a spreadsheet of your own
  sandtable studio               edit units in a browser, beside their results

Usage: sandtable <COMMAND>
`sandtable --help` lists every command.";

/// Every command with its flags.
pub fn command(games: &[&'static dyn GameType]) -> clap::Command {
    let entry = |game: &&dyn GameType| {
        let examples = Vec::from_iter(game.examples().iter().map(|example| example.name)).join(", ");
        let examples = if examples.is_empty() { examples } else { format!("{:13}Examples: {examples}\n", "") };
        format!("  {:<11}{}\n{examples}", game.name(), game.about())
    };
    let list: String = games.iter().map(entry).collect();
    Command::augment_subcommands(clap::Command::new("sandtable"))
        .subcommand(bench::command(games))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .after_help(format!("Games:\n{list}\nExit status: 0 done, 1 a check failed, 2 bad input."))
        .version(env!("CARGO_PKG_VERSION"))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// Carries out a command line, given without the program's name, and prints its result or its error.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString>>, context: &mut Context) -> Status {
    let words = std::iter::once("sandtable".into()).chain(words.into_iter().map(Into::into));
    dispatch(words.collect(), context).unwrap_or_else(|error| error.print(context))
}

fn dispatch(words: Vec<OsString>, context: &mut Context) -> Result<Status> {
    context.command_line = command_line(words.iter().map(|word| word.to_str().unwrap_or("?")));
    if words.len() == 1 {
        context.say(format_args!("{}\n\n{START}", env!("CARGO_PKG_DESCRIPTION")));
        return Ok(Status::BadInput);
    }
    let has_arguments = words.len() > 2;
    let matches = command(context.games).try_get_matches_from(words)?;
    if let Some(matches) = matches.subcommand_matches("bench") {
        return bench::run(matches, context);
    }
    match Command::from_arg_matches(&matches)? {
        Command::Lab(command) => lab::run(*command, context),
        Command::Studio(args) => studio::run(args, context),
        Command::Run(args) => run::run(args, context),
        Command::Batch(args) => run::batch(args, context),
        Command::Watch(command) => watch::run(command, has_arguments, context),
        Command::Aim(args) => aim::run(args, context),
        Command::Files(command) => files::run(command, context),
        Command::Completions { shell } => manual::completions(shell, context),
        Command::Man => manual::man(context),
    }
}

/// A command line that a shell splits into these words.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.,:=/%+".contains(c));
    let quote = |word| if plain(word) { word.into() } else { shlex::try_quote(word).unwrap_or_default() };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}
