//! `matchups` and the balance lab.

mod flags;

use self::flags::LabArgs;
#[allow(unused_imports)]
pub(crate) use self::flags::threads;
use super::{Context, Output, Result, SourceArgs};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Who beats whom
    Matchups(MatchupsArgs),
}

pub(crate) fn run(command: Command, context: &mut Context) -> Result<Output> {
    match command {
        Command::Matchups(args) => matchups(&args, context),
    }
}

#[derive(clap::Args)]
pub(crate) struct MatchupsArgs {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

fn matchups(args: &MatchupsArgs, context: &mut Context) -> Result<Output> {
    let source = args.source.open(context)?;
    let answer = args.lab.ask("Playing", &source, context, |lab, setup, sampling| {
        sandtable_lab::matchups(lab, &source.draft, setup, sampling)
    })?;
    Ok(args.lab.output(answer, &source.draft))
}
