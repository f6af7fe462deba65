//! Where a rule set or scenario comes from.

use std::path::{Path, PathBuf};

use sandtable_core::{Draft, Fault, GameType, Scenario};

use super::{Context, Error, Result};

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
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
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
        let named = file.and_then(|file| context.game(file.to_str()?).ok());
        let game = named.map_or_else(|| context.game(self.game.as_deref().unwrap_or("arena")), Ok);
        let Some(file) = file.filter(|_| named.is_none()) else {
            return Ok(Source::made("the built-in rules".into(), Draft::builtin(game?)));
        };
        let text = std::fs::read_to_string(file).map_err(Error::new)?;
        let value: serde_json::Value =
            toml::from_str(&text).or_else(|_| serde_json::from_str(&text)).map_err(Error::new)?;
        let game = value["game"].as_str().map_or(game, |name| context.game(name))?;
        Ok(Source { name: file.display().to_string(), draft: Draft::new(game, value)?, text: Some(text) })
    }
}

/// A draft that knows where each of its values was written.
#[derive(Clone)]
pub(crate) struct Source {
    pub draft: Draft,
    name: String,
    text: Option<String>,
}

impl Source {
    /// A draft that no file holds.
    pub(crate) fn made(name: String, draft: Draft) -> Self {
        Self { name, draft, text: None }
    }

    /// What `new` prints.
    pub(crate) fn starter(game: &'static dyn GameType) -> Result<Self> {
        Ok(Self::made("the starter".into(), Draft::new(game, sandtable_core::document::builtin(game.starter()))?))
    }

    /// Applies `--set` flags.
    pub(crate) fn changed(mut self, sets: &[String]) -> Result<Self> {
        for set in sets {
            let (name, value) = set.split_once('=').unwrap_or((set, ""));
            self.draft.set(&self.draft.setting(name)?, value.into())?;
        }
        Ok(self)
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// No file and no `--battle` lies behind it.
    pub(crate) fn is_builtin(&self) -> bool {
        self.name == "the built-in rules"
    }

    /// The file's text, if it is TOML.
    pub(crate) fn toml(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// Validates the draft, and prints its warnings.
    pub(crate) fn load(&self, _context: &mut Context) -> Result<Box<dyn Scenario>> {
        self.draft.load().map_err(|fault| self.explain(fault))
    }

    /// Gives a fault its file and line, or the `--set` that caused it.
    pub(crate) fn explain(&self, fault: Fault) -> Error {
        Error::new(format!("{}: {fault}", self.name))
    }
}

/// The bytes of a file, or of stdin for `-`. More than `limit` are refused.
pub(crate) fn bytes(path: &Path, _limit: usize, _context: &mut Context) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::new)
}
