//! `play` and `replay`: a battle in the terminal or on a page, and the check of a replay.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};

use sandtable_core::{Diagnostic, GameType};
use sandtable_formats::replay::MOST_BYTES;
use sandtable_tui::{Entry, Exit, Menu, Mode, Player};

use super::flags::BattleArgs;
use super::store::{self, Files};
use super::{Context, Result, Status};
use crate::files::{Inputs, shown};
use crate::tasks::{self, BattleChoice, Failure, Input, Reading, Watched};

/// A fresh seed is short, so that a person can note it down.
const FRESH_SEEDS: u64 = 99_999;
const WITHOUT_TERMINAL: &str = "`sandtable run FILE` plays a battle as text";

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Play a game in the terminal; with no arguments, pick one from a menu
    Play(PlayArgs),
    /// Watch a replay or a scenario's battle, check a replay, or make a page of it
    Replay(ReplayArgs),
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.value_name("GAME|FILE").help("A game, an example, a scenario or a saved game [default: a menu, or arena with any flag]")))]
#[command(mut_arg("seed", |seed| seed.help("Decides all that is left to chance [default: the file's, else a fresh one]")))]
pub(super) struct PlayArgs {
    /// Write a replay of the battle on leaving; further games get a number after the name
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

/// `has_arguments` tells whether anything followed the command's name.
pub(super) fn run(command: Command, has_arguments: bool, context: &mut Context) -> Result<Status> {
    match command {
        Command::Play(args) if !has_arguments => play_from_menu(&args, context),
        Command::Play(args) => play(&args, context),
        Command::Replay(args) => replay(&args, context),
    }
}

fn play_from_menu(args: &PlayArgs, context: &mut Context) -> Result<Status> {
    need_terminal(&args.battle, "play", WITHOUT_TERMINAL, context)?;
    let (reading, choice) = args.battle.choice(MOST_BYTES, context)?;
    let mut menu = Menu::new(context.games.iter().flat_map(|&game| entries(game)).collect());
    loop {
        context.interrupt.catch();
        let entry = match sandtable_tui::choose(&mut menu, &|| context.interrupt.is_raised()).map_err(unusable)? {
            Ok(entry) => entry,
            Err(exit) => return Ok(status(exit)),
        };
        // A file that happens to have the entry's name must not be opened in its place.
        let text = |text: &str| Input::Bytes { name: entry.name.into(), bytes: text.into() };
        let reading = Reading { game: Some(entry.game.into()), ..reading.clone() };
        let choice = BattleChoice { input: entry.example.map(text), ..choice.clone() };
        let watched = tasks::open_watched(&reading, &choice, context)?;
        let mut player = seat(&watched, &reading, &choice)?;
        player.offer_menu();
        match show(&mut player, context)? {
            Exit::Menu => {}
            exit => return Ok(status(exit)),
        }
    }
}

/// A game, and those of its examples that are not what its name opens.
fn entries(game: &'static dyn GameType) -> impl Iterator<Item = Entry> {
    let examples = game.examples().iter().filter(|example| example.text != game.starter());
    let own = Entry { name: game.name(), about: game.about(), game: game.name(), example: None };
    [own].into_iter().chain(examples.map(move |it| Entry {
        name: it.name,
        about: it.about,
        example: Some(it.text),
        ..own
    }))
}

fn play(args: &PlayArgs, context: &mut Context) -> Result<Status> {
    let (reading, choice) = args.battle.choice(MOST_BYTES, context)?;
    let watched = tasks::open_watched(&reading, &choice, context)?;
    let inputs = &watched.rules.source.inputs;
    tasks::check_target(args.record.as_deref(), inputs, context)?;
    need_terminal(&args.battle, "play", WITHOUT_TERMINAL, context)?;
    let mut player = seat(&watched, &reading, &choice)?;
    // The games are saved even if the terminal has failed.
    let exit = show(&mut player, context);
    args.record.iter().try_for_each(|path| save_games(&player, path, inputs, context))?;
    exit.map(status)
}

fn seat(watched: &Watched, reading: &Reading, choice: &BattleChoice) -> Result<Player> {
    let mut player = player(watched, Mode::Play, watched.wants_seed(reading, choice).then(fresh_seed))?;
    player.draw_seeds(|last| std::iter::repeat_with(fresh_seed).find(|&seed| seed != last).unwrap_or(last));
    Ok(player)
}

/// The standard library keys each hasher from the system's randomness.
fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) % FRESH_SEEDS + 1
}

/// The first game goes to `path`, and each later one to the next free name with a number. One that fails costs no other.
fn save_games(player: &Player, path: &Path, inputs: &Inputs, context: &mut Context) -> Result<()> {
    let mut free_names = store::numbered(path).filter(|name| name.symlink_metadata().is_err());
    let mut result = Ok(());
    for (number, (document, steps)) in (1..).zip(player.battles()) {
        let path = if number == 1 { path.to_owned() } else { free_names.next().unwrap_or_default() };
        let replay = store::record(document, steps).map_err(Into::into);
        let saved = replay.and_then(|replay| save_game(&path, &replay, inputs, context));
        if number > 1 && saved.is_ok() {
            context.say(format_args!("note: game {number} is saved as {}", shown(&path)));
        }
        result = result.and(saved);
    }
    result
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
    let mut player = player(&watched, mode, None)?;
    show(&mut player, context).map(status)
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

/// A `seed` takes the place of the scenario's own.
fn player(watched: &Watched, mode: Mode, seed: Option<u64>) -> Result<Player> {
    let Watched { rules, replay, title, is_bare } = watched;
    let path = rules.source.path.as_deref().filter(|path| path.is_file());
    let files = Files {
        last: path.and_then(|path| path.to_str()).map(str::to_owned),
        game: rules.game(),
        toml: rules.source.toml().map(str::to_owned),
        is_replay: replay.is_some(),
    };
    let mut document = rules.document().clone();
    if let Some(seed) = seed {
        document.set_seed(seed);
    }
    // The player itself shows the seed of a person's game, which changes with each new one.
    let title = if *is_bare && mode == Mode::Play { "" } else { title };
    let steps = watched.steps().unwrap_or_default().to_vec();
    let mut player = Player::new(title, mode, document, steps, Box::new(files))?;
    let warning = match replay {
        Some(replay) => replay.verified.warning(),
        None => rules.scenario.warnings().first().map(ToString::to_string),
    };
    warning.into_iter().for_each(|warning| player.warn(format!("Warning: {warning}")));
    Ok(player)
}

fn show(player: &mut Player, context: &mut Context) -> Result<Exit> {
    context.interrupt.catch();
    Ok(sandtable_tui::run(player, &|| context.interrupt.is_raised()).map_err(unusable)?)
}

fn unusable(error: std::io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot use the terminal: {error}"))
}

fn status(exit: Exit) -> Status {
    if exit == Exit::Interrupted { Status::Interrupted } else { Status::Done }
}
