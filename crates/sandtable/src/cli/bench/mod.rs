//! `bench GAME`. Each game's benchmark has flags of its own.

pub(crate) mod ants;
pub(crate) mod arena;
pub(crate) mod artillery;
pub(crate) mod dungeon;
pub(crate) mod roster;
pub(crate) mod rts;

use clap::{ArgMatches, Command};
use sandtable_core::{Diagnostic, names};
use sandtable_roster::Isa;

use super::{Context, Error, Listed, Output, Result};

/// The flags of a game's benchmark. `--json` is added to them.
pub(crate) trait Bench: clap::Args {
    fn run(self, context: &mut Context) -> Result<Output>;
}

/// A [`Bench`] without its type, for the list of games.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    flags: fn(Command) -> Command,
    run: fn(&ArgMatches, &mut Context) -> Result<Output>,
}

impl Entry {
    pub(super) const fn of<B: Bench>() -> Self {
        Self { flags: B::augment_args, run: |matches, context| B::from_arg_matches(matches)?.run(context) }
    }
}

pub(super) fn command(games: &[Listed]) -> Command {
    let json = clap::arg!(--json "Print one JSON value").global(true);
    let benches = games.iter().filter_map(|listed| Some((listed.bench?.flags)(Command::new(listed.game().name()))));
    Command::new("bench")
        .about("Measure how fast a game plays")
        .arg(json)
        .subcommands(benches)
        .subcommand_value_name("GAME")
        .subcommand_help_heading("Games")
        .disable_help_subcommand(true)
        .subcommand_required(true)
}

pub(super) fn run(matches: &ArgMatches, context: &mut Context) -> Result<Output> {
    let chosen =
        |listed: &Listed| listed.bench.zip(matches.subcommand().filter(|(name, _)| *name == listed.game().name()));
    let (entry, (_, flags)) =
        context.games.iter().find_map(chosen).ok_or_else(|| Error::new("name a game to measure"))?;
    Ok((entry.run)(flags, context)?.json_if(flags.get_flag("json")))
}

fn find_isa(name: &str) -> Result<Isa, Diagnostic> {
    let available = Isa::available();
    available.iter().copied().find(|isa| names::same(isa.name(), name)).ok_or_else(|| {
        let known: Vec<&str> = available.iter().map(|isa| isa.name()).collect();
        Diagnostic::new(format!("this CPU has no instruction set `{}`", names::clipped(name)))
            .advise(format!("write one of: {}", known.join(", ")))
    })
}
