//! `play` and `replay`: a battle in the terminal or on a page, and the check of a replay.

use std::io::Write;
use std::path::{Path, PathBuf};

use sandtable_core::Diagnostic;
use sandtable_formats::replay::MOST_BYTES;
use sandtable_tui::{Exit, Mode, Player};

use super::flags::BattleArgs;
use super::store::{self, Files};
use super::{Context, Result, Status};
use crate::files::{Inputs, shown};
use crate::tasks::{self, Failure, Watched};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play a game in the terminal, edit an arena scenario, or resume a saved game
    Play(PlayArgs),
    /// Watch a replay or a scenario's battle, check a replay, or make a page of it
    Replay(ReplayArgs),
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.value_name("GAME|FILE").help("A game's name, a scenario or a saved game [default: arena]")))]
pub(super) struct PlayArgs {
    /// Write a replay of the battle on leaving
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    #[command(flatten)]
    battle: BattleArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.required_unless_present("battle").help("A replay, or - for one on stdin; or a scenario for the bots to play")))]
pub(super) struct ReplayArgs {
    /// Play it again unseen; exit 1 and name the first frame that differs
    #[arg(long)]
    verify: bool,
    /// With --verify, print one JSON value
    #[arg(long, requires = "verify", conflicts_with = "html")]
    json: bool,
    /// Write a page that plays it offline
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    #[command(flatten)]
    battle: BattleArgs,
}

pub(super) fn run(command: Command, context: &mut Context) -> Result<Status> {
    match command {
        Command::Play(args) => play(&args, context),
        Command::Replay(args) => replay(&args, context),
    }
}

fn play(args: &PlayArgs, context: &mut Context) -> Result<Status> {
    let (reading, choice) = args.battle.choice(MOST_BYTES, context)?;
    let watched = tasks::open_watched(&reading, &choice, context)?;
    let inputs = &watched.rules.source.inputs;
    tasks::check_target(args.record.as_deref(), inputs, context)?;
    need_terminal(&args.battle, "play", "`sandtable run FILE` plays a battle as text", context)?;
    let (player, status) = show(&watched, Mode::Play, context)?;
    if let Some(path) = &args.record {
        let (document, steps) = player.battle();
        save_game(path, &store::record(document, steps)?, inputs, context)?;
    }
    status
}

/// A person's game cannot be played again, so if its file fails, it goes to the folder for temporary files.
fn save_game(path: &Path, replay: &[u8], inputs: &Inputs, context: &mut Context) -> Result<()> {
    let saved = tasks::save(path, replay, inputs, context);
    if let Err(Failure::Error(_)) = saved
        && let Ok(mut spare) = tempfile::Builder::new().prefix("sandtable-").suffix(".replay").tempfile()
        && spare.write_all(replay).is_ok()
        && let Ok((_, spare)) = spare.keep()
    {
        context.say(format_args!("note: the game is saved as {} instead", shown(&spare)));
    }
    Ok(saved?)
}

fn replay(args: &ReplayArgs, context: &mut Context) -> Result<Status> {
    let (reading, choice) = args.battle.choice(MOST_BYTES, context)?;
    let request = tasks::Replaying { verify: args.verify, as_json: args.json, html: args.html.clone() };
    let (output, watched) = tasks::replay(&reading, &choice, &request, context)?;
    let Some(watched) = watched.filter(|_| !args.verify && args.html.is_none()) else {
        return context.print(&output, args.json);
    };
    let advice = "--verify checks a replay, --html OUT makes a page, and `sandtable run FILE` plays a battle as text";
    need_terminal(&args.battle, "replay", advice, context)?;
    let mode = if watched.replay.is_some() { Mode::Replay } else { Mode::Watch };
    show(&watched, mode, context)?.1
}

fn need_terminal(args: &BattleArgs, command: &str, advice: &str, context: &Context) -> Result<()> {
    // With the file on stdin, the keys come from the terminal itself.
    let has_keys = context.terminal.stdin || args.source.file.as_deref().is_some_and(|path| path == "-");
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if context.terminal.stdout && has_keys && !is_dumb {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`{command}` needs a terminal, and has none; without one, {advice}")).into())
}

/// The player comes back even if the terminal fails, since it holds the game.
fn show(watched: &Watched, mode: Mode, context: &mut Context) -> Result<(Player, Result<Status>)> {
    let Watched { rules, replay, title } = watched;
    let path = rules.source.path.as_deref().filter(|path| path.is_file());
    let files = Files {
        last: path.and_then(|path| path.to_str()).map(str::to_owned),
        game: rules.game(),
        toml: rules.source.toml().map(str::to_owned),
        is_replay: replay.is_some(),
    };
    let steps = watched.steps().unwrap_or_default().to_vec();
    let mut player = Player::new(title, mode, rules.document().clone(), steps, Box::new(files))?;
    let warning = match replay {
        Some(replay) => replay.verified.warning(),
        None => rules.scenario.warnings().first().map(ToString::to_string),
    };
    warning.into_iter().for_each(|warning| player.warn(format!("Warning: {warning}")));
    context.interrupt.catch();
    let exit = sandtable_tui::run(&mut player, &|| context.interrupt.is_raised());
    let status = match exit {
        Ok(Exit::Quit) => Ok(Status::Done),
        Ok(Exit::Interrupted) => Ok(Status::Interrupted),
        Err(error) => Err(Diagnostic::new(format!("cannot use the terminal: {error}")).into()),
    };
    Ok((player, status))
}
