//! `bench GAME`. Each game declares which flags its benchmark takes.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use sandtable_core::GameType;
use sandtable_core::army::Army;
use sandtable_core::bench::{BenchOption, BenchSpec};

use super::flags::{self, SetArgs, SourceArgs};
use super::{Context, Result, Status};
use crate::tasks::{self, Bench, values};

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
            flag.value_parser(values::count::<u64>).default_values(default.map(|battles| battles.to_string()))
        }
        BenchOption::Units(default) | BenchOption::Shots(default) => {
            flag.value_parser(values::count::<u32>).default_value(default.to_string())
        }
        BenchOption::Sizes(default) => flag
            .value_name("N,...")
            .value_parser(values::count::<u32>)
            .value_delimiter(',')
            .action(ArgAction::Append)
            .default_value(Vec::from_iter(default.iter().map(u32::to_string)).join(",")),
        BenchOption::Seed => flag.value_parser(value_parser!(u64)).default_value("0"),
        BenchOption::Threads => flag.value_parser(values::threads),
        BenchOption::Engine => flag.value_name("ENGINE").value_parser(flags::engine()).default_value("auto"),
        BenchOption::Isa => flag.value_name("NAME"),
        BenchOption::Armies => {
            flag.value_name("ARMY").value_parser(value_parser!(Army)).action(ArgAction::Append).conflicts_with("units")
        }
        BenchOption::Yardstick => flag.value_name("FILE").value_parser(value_parser!(PathBuf)),
    }
}

pub(super) fn run(matches: &ArgMatches, context: &mut Context) -> Result<Status> {
    let chosen =
        |game: &&dyn GameType| Some((game.name(), game.benchmark()?.spec(), matches.subcommand_matches(game.name())?));
    let (game, spec, flags) = context.games.iter().find_map(chosen).expect("a game is required");
    let mut bench = arguments(spec, flags);
    bench.game = game.to_owned();
    let reading = if spec.file.is_some() {
        let source = SourceArgs::from_arg_matches(flags)?;
        bench.input = source.input(context)?;
        source.reading.reading(context)
    } else {
        SetArgs::from_arg_matches(flags)?.reading(context)
    };
    let output = tasks::bench(bench, &reading, context)?;
    context.print(&output, flags.get_flag("json"))
}

fn arguments(spec: &BenchSpec, flags: &ArgMatches) -> Bench {
    let mut bench = Bench::default();
    let options = &mut bench.options;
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
            BenchOption::Engine => bench.engine = flags.get_one(name).copied().unwrap_or_default(),
            BenchOption::Isa => options.isa = flags.get_one(name).cloned(),
            BenchOption::Armies => options.armies = all(flags, name),
            BenchOption::Yardstick => bench.yardstick = flags.get_one(name).cloned(),
        }
    }
    bench
}

fn all<T: Clone + Send + Sync + 'static>(flags: &ArgMatches, name: &str) -> Vec<T> {
    flags.get_many(name).into_iter().flatten().cloned().collect()
}
