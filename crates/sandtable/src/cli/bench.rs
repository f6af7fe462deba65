//! `bench GAME`. Each game declares which flags its benchmark takes.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use sandtable_core::army::Army;
use sandtable_core::bench::{BenchOption, BenchOptions, BenchSpec, DefaultRules};
use sandtable_core::{Document, GameType};

use super::{Context, Error, Output, Result, SetArgs, Source, SourceArgs, battle};
use crate::bench;

pub(super) fn command(games: &[&dyn GameType]) -> Command {
    let json = clap::arg!(--json "Print one JSON value").global(true);
    Command::new("bench")
        .about("Measure how fast a game plays")
        .arg(json)
        .subcommands(games.iter().filter_map(|game| Some(game_command(game.name(), game.benchmark()?.spec()))))
        .subcommand_value_name("GAME")
        .subcommand_help_heading("Games")
        .disable_help_subcommand(true)
        .subcommand_required(true)
}

fn game_command(name: &'static str, spec: &BenchSpec) -> Command {
    let flags = spec.options.iter().map(|&(option, help)| flag(option).help(help));
    let command = match spec.file {
        Some(_) => SourceArgs::augment_args(Command::new(name)).args(flags),
        None => SetArgs::augment_args(Command::new(name).args(flags)),
    };
    command.about(spec.about)
}

fn flag(option: BenchOption) -> Arg {
    let flag = Arg::new(option.name()).long(option.name()).value_name("N");
    match option {
        BenchOption::Battles(default) => {
            flag.value_parser(battle::count::<u64>).default_values(default.map(|battles| battles.to_string()))
        }
        BenchOption::Units(default) | BenchOption::Shots(default) => {
            flag.value_parser(battle::count::<u32>).default_value(default.to_string())
        }
        BenchOption::Sizes(default) => flag
            .value_name("N,...")
            .value_parser(battle::count::<u32>)
            .value_delimiter(',')
            .action(ArgAction::Append)
            .default_value(Vec::from_iter(default.iter().map(u32::to_string)).join(",")),
        BenchOption::Seed => flag.value_parser(value_parser!(u64)).default_value("0"),
        BenchOption::Threads => flag.value_parser(battle::threads),
        BenchOption::Engine => flag.value_name("ENGINE").value_parser(battle::engine()).default_value("auto"),
        BenchOption::Isa => flag.value_name("NAME"),
        BenchOption::Armies => {
            flag.value_name("ARMY").value_parser(value_parser!(Army)).action(ArgAction::Append).conflicts_with("units")
        }
        BenchOption::Yardstick => flag.value_name("FILE").value_parser(value_parser!(PathBuf)),
    }
}

pub(super) fn run(matches: &ArgMatches, context: &mut Context) -> Result<Output> {
    let (name, flags) = matches.subcommand().ok_or_else(|| Error::new("name a game to measure"))?;
    let game = context.game(name)?;
    let spec = bench::benchmark(game)?.spec();
    let source = rules(game, spec, flags, context)?;
    bench::check_game(game, &source.document, source.name())?;
    source.load_without_notes(context)?;
    let result = bench::run(&source.document, &options(spec, flags)?)?;
    Ok(Output::text(result.text, result.json).json_if(flags.get_flag("json")))
}

/// The file that the flags name, or else the benchmark's own rules, with `--set` applied.
fn rules(game: &'static dyn GameType, spec: &BenchSpec, flags: &ArgMatches, context: &mut Context) -> Result<Source> {
    if spec.file.is_some() {
        let source = SourceArgs::from_arg_matches(flags)?;
        if source.file.is_some() || source.reading.game.is_some() {
            return source.open(context);
        }
    }
    let source = match spec.default_rules {
        DefaultRules::Builtin => Source::builtin(game),
        DefaultRules::Starter => Source::starter(game)?,
        DefaultRules::Json { name, text } => {
            Source::made(name.into(), Document::new(game, serde_json::from_str(text).map_err(Error::new)?)?)
        }
    };
    source.changed(&SetArgs::from_arg_matches(flags)?.set)
}

fn options(spec: &BenchSpec, flags: &ArgMatches) -> Result<BenchOptions> {
    let mut options = BenchOptions::default();
    for &(option, _) in spec.options {
        let name = option.name();
        // The defaults are only for the help text to show, since the benchmark applies them itself.
        if flags.value_source(name) != Some(clap::parser::ValueSource::CommandLine) {
            continue;
        }
        match option {
            BenchOption::Battles(_) => options.battles = flags.get_one(name).copied(),
            BenchOption::Units(_) | BenchOption::Sizes(_) => options.units = all(flags, name),
            BenchOption::Shots(_) => options.shots = flags.get_one(name).copied(),
            BenchOption::Seed => options.seed = flags.get_one(name).copied().unwrap_or_default(),
            BenchOption::Threads => options.threads = flags.get_one(name).copied(),
            BenchOption::Engine => options.engine = flags.get_one(name).copied().unwrap_or_default(),
            BenchOption::Isa => options.isa = flags.get_one(name).cloned(),
            BenchOption::Armies => options.armies = all(flags, name),
            BenchOption::Yardstick => {
                let script = flags.get_one::<PathBuf>(name);
                options.yardstick_rate = script.map(|script| bench::yardstick_rate(script)).transpose()?;
            }
        }
    }
    Ok(options)
}

fn all<T: Clone + Send + Sync + 'static>(flags: &ArgMatches, name: &str) -> Vec<T> {
    flags.get_many(name).into_iter().flatten().cloned().collect()
}
