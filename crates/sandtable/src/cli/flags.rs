//! The groups of flags that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sandtable_core::limits::SCENARIO_BYTES;
use sandtable_simulator::Program;

use super::{Context, Result, command_line};
use crate::tasks::values::{self, ENGINES};
use crate::tasks::{BattleChoice, Input, Reading};
use crate::{Battles, Engine, Rules};

/// For a command that reads no file.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct SetArgs {
    /// Change a field, such as marine.hp=40 or gravity=-0.1
    #[arg(long, value_name = "FIELD=VALUE")]
    pub set: Vec<String>,
}

impl SetArgs {
    pub(super) fn reading(self, context: &Context) -> Reading {
        ReadingArgs { set: self.set, ..ReadingArgs::default() }.reading(context)
    }
}

/// How a file is read and changed.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub(super) struct ReadingArgs {
    /// The game, where no file says it [default: arena, or roster for a sheet with no `kind` column]
    #[arg(long)]
    pub game: Option<String>,
    /// Change a field, such as marine.hp=40 or gravity=-0.1
    #[arg(long, value_name = "FIELD=VALUE")]
    pub set: Vec<String>,
    /// The file's encoding, such as cp949, if it is not Unicode
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
}

impl ReadingArgs {
    pub(super) fn reading(&self, context: &Context) -> Reading {
        let Self { game, set, encoding } = self.clone();
        Reading { games: context.games, game, encoding, set, model_hint, simulator: None }
    }
}

fn model_hint(sheet: &str) -> String {
    format!("`{}` prints this model as a file to edit.", command_line(["sandtable", "new", "roster", "--from", sheet]))
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct SourceArgs {
    /// A scenario, rule set, sheet, workbook or map; - for stdin; or the name of a game or an example
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

impl SourceArgs {
    pub(super) fn input(&self, context: &mut Context) -> Result<Option<Input>> {
        context.input(self.file.as_deref(), SCENARIO_BYTES)
    }

    pub(super) fn load(&self, context: &mut Context) -> Result<Rules> {
        Ok(self.reading.reading(context).load(self.input(context)?.as_ref(), None)?)
    }
}

/// The user's own program, in place of a game.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Your own simulator")]
pub(super) struct SimulatorArgs {
    /// A program that plays the battles, such as "python3 game.py"; FILE may then hold `[parameters]`
    #[arg(long, value_name = "COMMAND")]
    simulator: Option<String>,
    /// How long to wait for one of its answers [default: 300]
    #[arg(long, value_name = "SECONDS", requires = "simulator", value_parser = values::seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
}

impl SimulatorArgs {
    /// It starts the simulator, if there is one.
    pub(super) fn reading(&self, reading: &ReadingArgs, context: &Context) -> Result<Reading> {
        let timeout = self.timeout.unwrap_or(Program::USUAL_TIMEOUT);
        let program = self.simulator.as_deref().map(|command| Program::new(command, timeout)).transpose()?;
        Ok(reading.reading(context).with_simulator(program.map(|program| Arc::new(program) as _), context)?)
    }

    /// `expectations` is a second file of `[[expect]]` tables.
    pub(super) fn load(
        &self,
        source: &SourceArgs,
        expectations: Option<&Path>,
        context: &mut Context,
    ) -> Result<Rules> {
        let (input, expectations) = (source.input(context)?, context.input(expectations, SCENARIO_BYTES)?);
        Ok(self.reading(&source.reading, context)?.load(input.as_ref(), expectations.as_ref())?)
    }
}

/// Which battles an experiment plays.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Battles")]
pub(super) struct BattlesArgs {
    /// Study only these kinds, such as marine,tank
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    kinds: Vec<String>,
    /// An army, such as "2 tank, 1 turret"; give one for each side
    #[arg(long)]
    army: Vec<String>,
    /// How many battles to sample [arena: 200000]
    #[arg(long, value_name = "N", value_parser = values::count::<u64>, allow_negative_numbers = true)]
    battles: Option<u64>,
    /// How many units a sampled battle has [arena: 16]
    #[arg(long, value_name = "N", value_parser = values::count::<u32>, allow_negative_numbers = true)]
    units: Option<u32>,
    /// Decides all that is left to chance [default: the file's, else 0]
    #[arg(long, value_name = "N", value_parser = values::whole_number, allow_negative_numbers = true)]
    seed: Option<u64>,
}

impl BattlesArgs {
    pub(super) fn battles(&self) -> Battles {
        let Self { kinds, army, battles, units, seed } = self.clone();
        Battles { count: battles, units, kinds, armies: army, seed, precision: None }
    }
}

/// One battle: a file's own, or one of those that `matchups` plays.
#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct BattleArgs {
    #[command(flatten)]
    pub source: SourceArgs,
    /// Open battle N, from 0, of the `matchups` run with the same flags
    #[arg(long, value_name = "N", value_parser = values::whole_number, allow_negative_numbers = true, help_heading = "Battles")]
    battle: Option<u64>,
    /// The study that --battle counts in [default: the main sampled one]
    #[arg(long, value_name = "NAME", requires = "battle", help_heading = "Battles")]
    study: Option<String>,
    #[command(flatten)]
    battles: BattlesArgs,
}

impl BattleArgs {
    /// `limit` is the most that stdin may hold.
    pub(super) fn choice(&self, limit: usize, context: &mut Context) -> Result<(Reading, BattleChoice)> {
        let input = context.input(self.source.file.as_deref(), limit)?;
        let choice =
            BattleChoice { input, battles: self.battles.battles(), battle: self.battle, study: self.study.clone() };
        Ok((self.source.reading.reading(context), choice))
    }
}

/// Parses one of some named choices, which the help lists.
pub(super) fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| *name)).try_map(|name| values::choice(&name, choices))
}

pub(super) fn engine() -> impl TypedValueParser<Value = Engine> {
    one_of(&ENGINES)
}
