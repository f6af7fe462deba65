//! Where a rule set or scenario comes from, and the way back from a fault to its line.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use sandtable_core::document;
use sandtable_core::names::{self, printable};
use sandtable_core::{Draft, Fault, GameType, Scenario, limits, path};
use serde_json::Value;

use super::context::find_game;
use super::write::shown;
use super::{Context, Error, Listed, Result, set};
use sandtable_formats::{self as formats, Flaw, Format, text};

/// How a file is read and changed.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub(crate) struct Reading {
    /// The game, where no file says it [default: arena]
    #[arg(long)]
    pub game: Option<String>,
    /// Change a field, such as marine.hp=40 or gravity=-0.1
    #[arg(long, value_name = "FIELD=VALUE")]
    pub set: Vec<String>,
    /// The file's encoding, such as cp949, if it is not Unicode
    #[arg(long, value_name = "NAME", value_parser = text::encoding)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct SourceArgs {
    /// A scenario, rule set, sheet of kinds or map; - for stdin; or a game's name
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

impl SourceArgs {
    pub(crate) fn open(&self, context: &mut Context) -> Result<Source> {
        self.reading.open(self.file.as_deref(), context)
    }
}

impl Reading {
    /// The file with `--set` applied. No file, or a game's name, gives the built-in rules.
    pub(crate) fn open(&self, file: Option<&Path>, context: &mut Context) -> Result<Source> {
        self.open_unchanged(file, context)?.changed(&self.set)
    }

    pub(crate) fn open_unchanged(&self, file: Option<&Path>, context: &mut Context) -> Result<Source> {
        let games = self.games(context)?;
        let Some(file) = file else { return Ok(Source::builtin(games.usual())) };
        // A bare word that is no file is taken for a game.
        if let Some(word) =
            file.to_str().filter(|word| word.chars().all(char::is_alphanumeric) && (file.is_dir() || !file.exists()))
        {
            let no_game = |fault: Fault| Fault { cause: format!("`{word}` is no file and no game"), ..fault };
            let game = context.game(word).map_err(no_game)?;
            return Ok(Source::builtin(games.agree(game)?));
        }
        let name = name_of(file);
        let decoded = text::decode(&bytes(file, limits::SCENARIO_BYTES, context)?, self.encoding);
        let text::Decoded { text, guess } = decoded.map_err(|flaw| flawed(&name, "", &flaw))?;
        if let Some(guess) = guess {
            context.note(format_args!("note: {name}: {}", text::guess_note(guess)));
        }
        let extension = file.extension().unwrap_or_default().to_string_lossy();
        let (value, format) =
            formats::parse(&text, &extension, games.usual()).map_err(|flaw| flawed(&name, &text, &flaw))?;
        let origin = Origin::File(Arc::new((text, format)));
        let mut source = Source { origin, ..Source::made(name, Draft::builtin(games.usual())) };
        source.draft = games.draft(value).and_then(refuse_misspelt_kind).map_err(|fault| source.explain(fault))?;
        Ok(source)
    }

    pub(super) fn games(&self, context: &Context) -> Result<Games, Fault> {
        Ok(Games { all: context.games, asked: self.game.as_deref().map(|name| context.game(name)).transpose()? })
    }
}

/// The games that a file can be of.
#[derive(Clone, Copy)]
pub(super) struct Games {
    all: &'static [Listed],
    asked: Option<&'static dyn GameType>,
}

impl Games {
    /// The game of a file that names none.
    fn usual(&self) -> &'static dyn GameType {
        self.asked.unwrap_or_else(|| self.all[0].game())
    }

    fn agree(&self, game: &'static dyn GameType) -> Result<&'static dyn GameType, Fault> {
        match self.asked.filter(|asked| asked.name() != game.name()) {
            Some(asked) => Err(Fault::new(format!("the game is {}, but --game says {}", game.name(), asked.name()))
                .advise("drop --game")),
            None => Ok(game),
        }
    }

    pub(super) fn draft(&self, mut file: Value) -> Result<Draft, Fault> {
        // It tells an editor where to find the JSON Schema.
        if let Some(fields) = file.as_object_mut() {
            fields.retain(|key, _| key != "$schema");
        }
        let entries = || file.as_object().into_iter().flatten();
        if let Some((key, name)) = entries().find(|(key, _)| names::same(key, "game")) {
            let name = name.as_str().map_or_else(|| name.to_string(), String::from);
            let game = find_game(self.all, &name).and_then(|game| self.agree(game));
            return Draft::new(game.map_err(|fault| fault.at(path![key]))?, file);
        }
        let has_the_keys = |game: &&dyn GameType| entries().all(|(key, _)| formats::field(*game, key).is_some());
        let usual = self.usual();
        let likelier = if has_the_keys(&usual) { None } else { self.all.iter().map(Listed::game).find(has_the_keys) };
        Draft::new(usual, file).map_err(|fault| match likelier {
            Some(game) => fault.advise(format!("it was read as {}; add game = \"{}\"", usual.name(), game.name())),
            None => fault,
        })
    }
}

/// `[kinds.marnie]` would add a kind and leave the marine alone. A kind that is meant to be new says what it is
/// `like`, or has a symbol.
fn refuse_misspelt_kind(draft: Draft) -> Result<Draft, Fault> {
    let Some(kinds) = draft.body().get("kinds").and_then(Value::as_object) else { return Ok(draft) };
    let builtin = Draft::builtin(draft.game()).load()?.document();
    let is_doubtful = |(name, kind): &(&String, &Value)| {
        builtin["kinds"].get(name).is_none() && kind.get("like").is_none() && kind.get("symbol").is_none()
    };
    for (name, _) in kinds.iter().take(limits::KINDS).filter(is_doubtful) {
        let name = names::clipped(name);
        let mut known = builtin["kinds"].as_object().into_iter().flat_map(|kinds| kinds.keys());
        if let Some(near) = known.find(|known| strsim::osa_distance(&name, known) <= 1 + known.len() / 8) {
            let advice = format!("did you mean `{near}`? To add a kind, give it a `like` or a `symbol`");
            return Err(Fault::new(format!("unknown kind `{name}`")).advise(advice).at(path!["kinds", &*name]));
        }
    }
    Ok(draft)
}

/// A draft that knows where each of its values was written.
#[derive(Clone)]
pub(crate) struct Source {
    pub draft: Draft,
    name: String,
    origin: Origin,
    sets: Vec<set::Applied>,
}

#[derive(Clone)]
enum Origin {
    Builtin,
    Made,
    File(Arc<(String, Format)>),
}

impl Source {
    /// A draft that no file holds.
    pub(crate) fn made(name: String, draft: Draft) -> Self {
        Self { draft, name, origin: Origin::Made, sets: Vec::new() }
    }

    pub(crate) fn builtin(game: &'static dyn GameType) -> Self {
        Self { origin: Origin::Builtin, ..Self::made(String::new(), Draft::builtin(game)) }
    }

    /// What `new` prints.
    pub(crate) fn starter(game: &'static dyn GameType) -> Result<Self> {
        Ok(Self::made(format!("the {} starter", game.name()), Draft::new(game, document::builtin(game.starter()))?))
    }

    /// Applies `--set` flags.
    pub(crate) fn changed(mut self, sets: &[String]) -> Result<Self> {
        self.sets.extend(set::apply(&mut self.draft, sets)?);
        Ok(self)
    }

    pub(crate) fn name(&self) -> &str {
        if self.is_builtin() { "the built-in rules" } else { &self.name }
    }

    /// No file and no `--battle` lies behind it.
    pub(crate) fn is_builtin(&self) -> bool {
        matches!(self.origin, Origin::Builtin)
    }

    /// The file's text, if it is TOML.
    pub(crate) fn toml(&self) -> Option<&str> {
        let Origin::File(file) = &self.origin else { return None };
        (file.1 == Format::Toml).then_some(&file.0)
    }

    /// Validates the draft, and prints its warnings.
    pub(crate) fn load(&self, context: &mut Context) -> Result<Box<dyn Scenario>> {
        const SHOWN: usize = 20;
        let scenario = self.draft.load().map_err(|fault| self.explain(fault))?;
        let warnings = scenario.warnings();
        for message in self.messages(&warnings[..warnings.len().min(SHOWN)]) {
            context.note(format_args!("warning: {message}"));
        }
        if warnings.len() > SHOWN {
            context.note(format_args!("warning: and {} more", warnings.len() - SHOWN));
        }
        Ok(scenario)
    }

    /// Gives a fault its file and line, or the `--set` that caused it.
    pub(crate) fn explain(&self, fault: Fault) -> Error {
        Error::new(self.messages(&[fault]).concat())
    }

    fn messages(&self, faults: &[Fault]) -> Vec<String> {
        let (text, lines) = match &self.origin {
            Origin::File(file) if !faults.is_empty() => (file.0.as_str(), file.1.lines_of(&file.0, faults)),
            _ => ("", vec![None; faults.len()]),
        };
        let message = |(fault, line): (&Fault, Option<usize>)| {
            let set = self.sets.iter().rev().find(|set| fault.path.starts_with(&set.path));
            match (set, line) {
                (Some(set), _) => format!("{}: {fault}", set.flag),
                (None, Some(line)) => quoting(&self.name, text, line, fault),
                (None, None) if self.is_builtin() => fault.to_string(),
                (None, None) => format!("{}: {fault}", self.name),
            }
        };
        faults.iter().zip(lines).map(message).collect()
    }
}

fn flawed(name: &str, text: &str, flaw: &Flaw) -> Error {
    Error::new(quoting(name, text, flaw.line, &flaw.fault))
}

fn quoting(name: &str, text: &str, line: usize, fault: &Fault) -> String {
    let message = format!("{name}:{line}: {fault}");
    match text.lines().nth(line.saturating_sub(1)).map(str::trim).filter(|quote| !quote.is_empty()) {
        Some(quote) => format!("{message}\n  line {line} | {}", printable(&names::clipped(quote).replace('\t', " "))),
        None => message,
    }
}

pub(super) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { shown(path) }
}

/// Opens a file, and notes it as an input. `None` stands for stdin.
pub(super) fn open(path: &Path, context: &mut Context) -> Result<Option<File>> {
    if path == Path::new("-") {
        return Ok(None);
    }
    context.inputs.extend(path.canonicalize());
    File::open(path).map(Some).map_err(|error| unreadable(path, &error))
}

pub(super) fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot read {}: {error}", name_of(path)))
}

/// The bytes of a file, or of stdin for `-`. More than `limit` are refused.
pub(crate) fn bytes(path: &Path, limit: usize, context: &mut Context) -> Result<Vec<u8>> {
    let mut file = open(path, context)?;
    let stream: &mut dyn Read = match &mut file {
        Some(file) => file,
        None => &mut context.stdin,
    };
    let mut bytes = Vec::new();
    stream.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    if bytes.len() > limit {
        return Err(Error::new(format!("{}: {}", name_of(path), formats::size::too_long("file", limit))));
    }
    Ok(bytes)
}
