//! `play` and `replay`: a battle in the terminal or on a page, and the check of a replay.

mod format;
mod store;
mod verify;

use std::path::{Path, PathBuf};

use sandtable_core::Document;
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::scenario::Controller;
use sandtable_report::Clip;
use sandtable_tui::{Exit, Mode, Player, Step};
use serde_json::json;

pub(crate) use self::format::Recorder;
use self::store::Files;
use self::verify::{Divergence, Verified};
use super::{BattleArgs, Context, Error, Output, Result, Status, source, write};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play a game in the terminal, edit an arena scenario, or resume a saved game
    Play(PlayArgs),
    /// Watch a replay or a scenario's battle, check a replay, or make a page of it
    Replay(ReplayArgs),
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.value_name("GAME|FILE").help("A game's name, a scenario or a saved game [default: arena]")))]
pub(crate) struct PlayArgs {
    /// Write a replay of the battle on leaving
    #[arg(long, value_name = "OUT", value_parser = write::destination())]
    record: Option<PathBuf>,
    #[command(flatten)]
    battle: BattleArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.required_unless_present("battle").help("A replay, or - for one on stdin; or a scenario for the bots to play")))]
pub(crate) struct ReplayArgs {
    /// Play it again unseen; exit 1 and name the first frame that differs
    #[arg(long)]
    verify: bool,
    /// With --verify, print one JSON value
    #[arg(long, requires = "verify", conflicts_with = "html")]
    json: bool,
    /// Write a page that plays it offline
    #[arg(long, value_name = "OUT", value_parser = write::destination())]
    html: Option<PathBuf>,
    #[command(flatten)]
    battle: BattleArgs,
}

/// A battle to show.
struct Opened {
    title: String,
    document: Document,
    /// `None` if it is yet to be played.
    steps: Option<Vec<Step>>,
    files: Files,
    warning: Option<String>,
}

pub(crate) fn run(command: Command, context: &mut Context) -> Result<Output> {
    match command {
        Command::Play(args) => play(&args, context),
        Command::Replay(args) => replay(&args, context),
    }
}

fn play(args: &PlayArgs, context: &mut Context) -> Result<Output> {
    let opened = match read_replay(&args.battle, false, context)? {
        Some((path, verified)) => Opened::replay(path, verified, context),
        None => Opened::scenario(&args.battle, Controller::Person, context)?,
    };
    let is_input = |path: &&PathBuf| path.canonicalize().is_ok_and(|path| context.inputs.contains(&path));
    if let Some(path) = args.record.as_ref().filter(is_input) {
        // Said now, and not when the game has been played.
        return Err(Error::new(format!("{} is this command's input; record to another file", write::shown(path))));
    }
    need_terminal(&args.battle, "play", "`sandtable run FILE` plays a battle as text", context)?;
    let (player, status) = opened.show(Mode::Play, context)?;
    if let Some(path) = &args.record {
        let (document, steps) = player.battle();
        write::result(path, &store::record(document, steps)?, context)?;
    }
    Ok(Output::streamed().with_status(status))
}

fn replay(args: &ReplayArgs, context: &mut Context) -> Result<Output> {
    let is_piped =
        args.battle.source.file.as_deref().is_some_and(|path| path == "-" || (path.exists() && !path.is_file()));
    let mut output = Output::streamed();
    let read = match read_replay(&args.battle, args.verify || (is_piped && args.battle.battle.is_none()), context) {
        // A replay that cannot even start differs at frame 0.
        Err(error) if error.status() == Status::CheckFailed => return failure(error, 0, args.json, context),
        read => read?,
    };
    let opened = match read {
        Some((path, verified)) => {
            if args.verify {
                if let Some(Divergence::Differs { frame, why }) = &verified.divergence {
                    return failure(verify::difference(path, *frame, why), *frame, args.json, context);
                }
                output = success(path, &verified).json_if(args.json);
            }
            Opened::replay(path, verified, context)
        }
        None if args.verify => return Err(Error::new("--verify needs a replay file")),
        None => Opened::scenario(&args.battle, Controller::Bots, context)?,
    };
    if let Some(path) = &args.html {
        write::result(path, opened.page(context)?.as_bytes(), context)?;
        if path == "-" {
            output = Output::streamed();
        }
    } else if !args.verify {
        let advice =
            "--verify checks a replay, --html OUT makes a page, and `sandtable run FILE` plays a battle as text";
        need_terminal(&args.battle, "replay", advice, context)?;
        let mode = if opened.steps.is_some() { Mode::Replay } else { Mode::Watch };
        output.status = opened.show(mode, context)?.1;
    }
    Ok(output)
}

fn success(path: &Path, verified: &Verified) -> Output {
    let (game, frames) = (verified.document.game().name(), verified.last_frame());
    let text = format!("{}: {game}, frames 0 to {frames} play as recorded", source::name_of(path));
    Output::text(text, json!({"ok": true, "game": game, "frames": frames, "complete": verified.divergence.is_none()}))
}

/// With `--json`, a script reads the frame that differs from stdout.
fn failure(error: Error, frame: u64, json: bool, context: &mut Context) -> Result<Output> {
    if !json {
        return Err(error);
    }
    context.note(format_args!("error: {error}"));
    let value = json!({"ok": false, "frame": frame, "error": error.to_string()});
    Ok(Output::text("", value).json_if(true).with_status(Status::CheckFailed))
}

/// The file, checked, if it is a replay or must be one. Whatever can be read only once is left alone otherwise.
fn read_replay<'a>(args: &'a BattleArgs, must_be: bool, context: &mut Context) -> Result<Option<(&'a Path, Verified)>> {
    let Some(path) = args.source.file.as_deref().filter(|path| must_be || path.is_file()) else { return Ok(None) };
    let bytes = source::bytes(path, format::MOST_BYTES, context)?;
    let text = format::decode(&bytes);
    if !must_be && !format::is_replay(&text) && path.extension().is_none_or(|extension| extension != "replay") {
        return Ok(None);
    }
    let verified = verify::verify(path, &text, context)?;
    let options = args.options.options(Default::default(), Default::default());
    if !args.source.reading.set.is_empty()
        || args.options.seed.or(args.battle).is_some()
        || options != ExperimentOptions::default()
    {
        let cause = "is a replay, which keeps the rules and the seed that it was recorded with";
        return Err(Error::new(format!(
            "{} {cause}; leave out --set, --seed and the flags of `matchups`",
            write::shown(path)
        )));
    }
    Ok(Some((path, verified)))
}

fn need_terminal(args: &BattleArgs, command: &str, advice: &str, context: &Context) -> Result<()> {
    // With the file on stdin, the keys come from the terminal itself.
    let has_keys = context.terminal.stdin || args.source.file.as_deref().is_some_and(|path| path == "-");
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if context.terminal.stdout && has_keys && !is_dumb {
        return Ok(());
    }
    Err(Error::new(format!("`{command}` needs a terminal, and has none; without one, {advice}")))
}

impl Opened {
    fn replay(path: &Path, verified: Verified, context: &mut Context) -> Self {
        let (title, warning) = (write::shown(path), verified.warning());
        warning.iter().for_each(|warning| context.note(format_args!("warning: {title}: {warning}")));
        let files = Files { last: file_name(path), game: verified.document.game().name(), toml: None, is_replay: true };
        Self { title, document: verified.document, steps: Some(verified.steps), files, warning }
    }

    fn scenario(args: &BattleArgs, controller: Controller, context: &mut Context) -> Result<Self> {
        let mut source = args.open(context)?;
        let is_builtin = source.is_builtin();
        if is_builtin && !has_controls(&source.document, controller) {
            // The built-in rules place no units, and here nobody else would.
            source = args.open_or_starter(context)?;
        }
        let scenario = source.load(context)?;
        scenario.start(source.document.seed(), controller).map_err(|diagnostic| source.explain(diagnostic))?;
        let files = Files {
            last: args.source.file.as_deref().filter(|_| args.battle.is_none()).and_then(file_name),
            game: source.document.game().name(),
            toml: source.toml().map(str::to_owned),
            is_replay: false,
        };
        let title = if is_builtin { format!("seed {}", source.document.seed()) } else { source.name().to_owned() };
        let warning = scenario.warnings().first().map(ToString::to_string);
        Ok(Self { title, document: source.document, steps: None, files, warning })
    }

    fn show(self, mode: Mode, context: &mut Context) -> Result<(Player, Status)> {
        let mut player =
            Player::new(&self.title, mode, self.document, self.steps.unwrap_or_default(), Box::new(self.files))?;
        self.warning.into_iter().for_each(|warning| player.warn(format!("Warning: {warning}")));
        context.interrupt.catch();
        let exit = sandtable_tui::run(&mut player, &|| context.interrupt.is_raised());
        match exit.map_err(|error| Error::new(format!("cannot use the terminal: {error}")))? {
            Exit::Quit => Ok((player, Status::Done)),
            Exit::Interrupted => Ok((player, Status::Interrupted)),
        }
    }

    fn page(self, context: &mut Context) -> Result<String> {
        let game = self.document.load()?.start(self.document.seed(), Controller::Bots)?;
        let clip = match self.steps {
            Some(steps) => Clip::replayed(self.title, game, steps.into_iter().map(|step| step.actions).collect()),
            None => Clip::played(self.title, game),
        };
        let page = sandtable_report::battle_page(&clip, &context.footer(&self.document, self.document.seed())?)?;
        page.warnings.iter().for_each(|warning| context.note(format_args!("warning: {warning}")));
        Ok(page.html)
    }
}

fn has_controls(document: &Document, controller: Controller) -> bool {
    document
        .load()
        .and_then(|scenario| scenario.start(document.seed(), controller))
        .is_ok_and(|game| game.controls().is_some())
}

fn file_name(path: &Path) -> Option<String> {
    path.to_str().filter(|_| path.is_file()).map(str::to_owned)
}
