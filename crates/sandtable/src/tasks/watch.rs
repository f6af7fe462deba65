//! `replay`: opening a battle to watch, checking it, and making a page of it.

use std::path::{Path, PathBuf};

use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Step, names};
use sandtable_formats::replay::{self as format, Divergence};
use sandtable_report::Highlight;
use serde_json::json;

use super::caller::{Caller, Failure, warn_of};
use super::writing::{carry_on, check_target, is_stdout, save};
use super::{Bare, BattleChoice, Input, Output, Reading, Status, load_battle};
use crate::files::Inputs;
use crate::report::footer;
use crate::{Battle, Error, ErrorKind, Message, Page, Replay, Result, Rules, unread};

/// A battle to show: a replay, or a scenario that is yet to be played.
pub struct Watched {
    pub(crate) rules: Rules,
    pub(crate) replay: Option<Replay>,
    pub(crate) title: String,
    /// Whether it is a game by its name alone, so that the title has only the seed to tell.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the terminal player reads it"))]
    pub(crate) is_bare: bool,
}

#[derive(Clone, Debug)]
pub struct Replaying {
    /// The input must be a replay, and the output says that it plays as it was recorded.
    pub verify: bool,
    /// A replay that does not verify is then a failed output with the frame that differs, and no error.
    pub as_json: bool,
    /// Where to write a page that plays the battle.
    pub html: Option<PathBuf>,
}

/// It also returns the battle, for a caller that can show it.
pub fn replay(
    reading: &Reading,
    choice: &BattleChoice,
    request: &Replaying,
    caller: &mut dyn Caller,
) -> Result<(Output, Option<Watched>), Failure> {
    let (verify, html) = (request.verify, request.html.as_deref());
    // To read a replay is to play it, so the page is checked before that against the one input that is known.
    let mut inputs = Inputs::default();
    choice.input.iter().filter_map(Input::path).for_each(|path| inputs.add(path));
    check_target(html, &inputs, caller)?;
    // Whatever can be read only once cannot be tried as a replay first and as a scenario after.
    let is_read_once = |input: &Input| input.path().is_none_or(|path| path.exists() && !path.is_file());
    let must_be = verify || (choice.battle.is_none() && choice.input.as_ref().is_some_and(is_read_once));
    let (checked, frame) = match read_replay(reading, choice, must_be) {
        Ok(Some(replay)) if verify => match replay.verified.divergence {
            Some(Divergence::Differs { frame, .. }) => (replay.verify().map(|()| None), frame),
            _ => (Ok(Some(replay)), 0),
        },
        Ok(None) if verify => {
            return Err(Diagnostic::new("there is no replay to verify").advise("name its file").into());
        }
        // A replay that cannot even start differs at frame 0.
        read => (read, 0),
    };
    let replay = match checked {
        Err(error) if request.as_json && error.kind() == ErrorKind::CheckFailed => {
            error.messages().iter().for_each(|message| caller.warn(message));
            let json = json!({"ok": false, "frame": frame, "error": error.to_string()});
            return Ok((Output::text("", json).with_status(Status::CheckFailed), None));
        }
        checked => checked?,
    };
    if request.as_json && !verify {
        caller.warn(&unread::argument("json", "", "only the check of a replay has a result to give"));
    }
    let mut output = replay.as_ref().filter(|_| verify).map_or_else(Output::streamed, verified);
    let watched = Watched::of(replay, reading, choice, Controller::Bots, caller)?;
    if let Some(path) = html {
        watched.rules.source.inputs.refuse(path)?;
        let page = watched.page(&caller.origin())?;
        page.warnings.iter().for_each(|warning| caller.warn(warning));
        let written = save(path, page.html.as_bytes(), &watched.rules.source.inputs, caller);
        output = match verify && !is_stdout(path) {
            true => output.with_status(carry_on(Status::Done, written, caller)),
            false => written.map(|()| Output::streamed())?,
        };
    }
    Ok((output, Some(watched)))
}

/// A saved game to resume, or a scenario for a person to play.
#[cfg(feature = "cli")]
pub(crate) fn open_watched(reading: &Reading, choice: &BattleChoice, caller: &mut dyn Caller) -> Result<Watched> {
    Watched::of(read_replay(reading, choice, false)?, reading, choice, Controller::Person, caller)
}

fn verified(replay: &Replay) -> Output {
    let (game, frames) = (replay.verified.document.game().name(), replay.verified.last_frame());
    let text = format!("{}: {game}, frames 0 to {frames} play as recorded", replay.name);
    let complete = replay.verified.divergence.is_none();
    Output::text(text, json!({"ok": true, "game": game, "frames": frames, "complete": complete}))
}

/// The input, checked, if it is a replay or must be one.
fn read_replay(reading: &Reading, choice: &BattleChoice, must_be: bool) -> Result<Option<Replay>> {
    let Some(input) = choice.input.as_ref().filter(|input| must_be || input.path().is_some_and(Path::is_file)) else {
        return Ok(None);
    };
    // A replay needs no loader, but a bad encoding or assignment is still refused.
    reading.loader()?;
    let contents = input.read(format::MOST_BYTES)?;
    if !must_be && contents.extension() != "replay" && !format::is_replay(&format::decode(&contents.bytes)) {
        return Ok(None);
    }
    let replay = Replay::of(&contents, reading.games)?;
    if !reading.set.is_empty() || choice.battles.seed.or(choice.battle).is_some() || choice.battles.describes_a_run() {
        let cause =
            format!("{} is a replay, which keeps the rules and the seed that it was recorded with", replay.name);
        let advice = "change no field, and give no seed and nothing that describes a `matchups` run";
        return Err(Error::request(Diagnostic::new(cause).advise(advice)));
    }
    Ok(Some(replay))
}

fn unread_by(replay: &Replay, reading: &Reading) -> Vec<Message> {
    let own = replay.verified.document.game().name();
    let game = reading.game.iter().filter(|game| !names::same(game, own));
    let game = game.map(|game| unread::argument("game", game, &format!("this is a replay of {own}")));
    let encoding = reading.encoding.iter().map(|name| unread::argument("encoding", name, "a replay is always Unicode"));
    game.chain(encoding).collect()
}

impl Watched {
    fn of(
        replay: Option<Replay>,
        reading: &Reading,
        choice: &BattleChoice,
        controller: Controller,
        caller: &mut dyn Caller,
    ) -> Result<Self> {
        if let Some(replay) = replay {
            replay.warning().iter().chain(&unread_by(&replay, reading)).for_each(|warning| caller.warn(warning));
            return Ok(Self {
                rules: replay.rules()?,
                title: replay.name.clone(),
                replay: Some(replay),
                is_bare: false,
            });
        }
        let bare = if controller == Controller::Person { Bare::Playable } else { Bare::Starter };
        let rules = load_battle(reading, choice, bare)?;
        warn_of(&rules, caller);
        let seed = rules.document().seed();
        rules.scenario.start(seed, controller).map_err(|diagnostic| rules.source.explain(diagnostic))?;
        let is_game = |input: &Input| input.game_name().is_some_and(|word| names::same(word, rules.game()));
        let is_bare = choice.battle.is_none() && choice.input.as_ref().is_none_or(is_game);
        let title = if is_bare { format!("seed {seed}") } else { rules.source.name().to_owned() };
        Ok(Self { rules, replay: None, title, is_bare })
    }

    /// Whether nobody has chosen the seed, so that a person's game may have any. A user's file in which nothing is left
    /// to chance is not given a seed either, since it would be saved with it.
    #[cfg(feature = "cli")]
    pub(crate) fn wants_seed(&self, reading: &Reading, choice: &BattleChoice) -> bool {
        let is_seed =
            |assignment: &String| assignment.split('=').next().is_some_and(|field| names::same(field.trim(), "seed"));
        let is_asked_for = choice.battles.seed.or(choice.battle).is_some()
            || choice.battles.describes_a_run()
            || reading.set.iter().any(is_seed);
        let keeps_own = self.rules.source.is_users_own()
            && (self.rules.document().file().get("seed").is_some()
                || !sandtable_core::game::is_left_to_chance(&*self.rules.scenario));
        self.replay.is_none() && !is_asked_for && !keeps_own
    }

    /// The recorded steps, unless it is yet to be played.
    pub(crate) fn steps(&self) -> Option<&[Step]> {
        self.replay.as_ref().map(|replay| replay.verified.steps.as_slice())
    }

    fn page(&self, origin: &str) -> Result<Page> {
        let game = Battle::new(&self.rules)?.game;
        let highlight = match self.steps() {
            Some(steps) => {
                Highlight::replayed(&self.title, game, steps.iter().map(|step| step.actions.clone()).collect())
            }
            None => Highlight::played(&self.title, game),
        };
        sandtable_report::battle_page(&highlight, &footer(Some(self.rules.document()), origin)?)
            .map(Page::of)
            .map_err(Error::request)
    }
}
