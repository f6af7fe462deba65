//! What the studio has open, and how it follows a file that changes on disk.
//!
//! The page names a document by an id and never by a path, so the only file that can be reached is the given one.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use sandtable_core::GameType;
use sandtable_core::hash::StateHasher;
use sandtable_studio::protocol::{Choice, DocumentView, Draft, Problem};

use super::version::Version;
use super::{Handled, Refusal, problem};
use crate::files::shown;
use crate::rules::Input;
use crate::{Error, Loader, Result};

/// The id of the file that the studio was given.
const GIVEN: &str = "file";
/// How many dropped files are kept. The oldest makes way.
const MOST_DROPPED: usize = 8;

pub(super) struct Documents {
    loader: Loader,
    open: Vec<Document>,
}

#[derive(Clone)]
pub(super) struct Document {
    id: String,
    identity: String,
    pub origin: Origin,
    pub loader: Loader,
    pub revision: u64,
    pub current: Arc<Version>,
    /// What results are compared with. It is the document as it was opened, until the user chooses a later version.
    pub baseline: Arc<Version>,
    /// How the files stood just before they were last read.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    /// Why the file on disk cannot be read, in which case `current` is as it last could be.
    pub unreadable: Vec<Problem>,
}

#[derive(Clone)]
pub(super) enum Origin {
    /// The path as the user wrote it, which may name a tab too.
    File(PathBuf),
    Builtin(&'static str),
    Example {
        game: &'static str,
        name: &'static str,
    },
    Dropped {
        name: String,
        bytes: Arc<[u8]>,
    },
}

/// When a file was last written, and its length.
type Stamp = (SystemTime, u64);

fn stamp(path: PathBuf) -> (PathBuf, Option<Stamp>) {
    let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
    (path, stamp)
}

impl Documents {
    pub(super) fn new(loader: Loader, file: Option<&Path>) -> Result<Self> {
        let mut documents = Self { loader, open: Vec::new() };
        let Some(path) = file else { return Ok(documents) };
        let (input, loader) = (Input::FileOrGame(path.into()), &documents.loader);
        let document = match input.game_name() {
            Some(word) => {
                let origin = match loader.game_choice()?.named(word).map_err(Error::request)? {
                    (game, Some(example)) => Origin::Example { game: game.name(), name: example.name },
                    (game, None) => origins(game).next().map_or(Origin::Builtin(game.name()), |(_, origin)| origin),
                };
                Document { id: GIVEN.into(), ..Document::made(origin, loader)? }
            }
            None => Document::of_file(path, loader)?,
        };
        documents.open.push(document);
        Ok(documents)
    }

    pub(super) fn given(&self) -> Option<String> {
        self.open.iter().any(|document| document.id == GIVEN).then(|| GIVEN.into())
    }

    pub(super) fn choices(&self) -> Vec<Choice> {
        let choice = |(about, origin): (&str, Origin)| {
            let (name, is_example) = match origin {
                Origin::Example { name, .. } => (name.to_owned(), true),
                _ => (origin.name(), false),
            };
            Choice { document: origin.id(), name, about: about.to_owned(), is_example }
        };
        self.loader.games.iter().flat_map(|game| origins(*game)).map(choice).collect()
    }

    /// A file is read again if it has changed.
    pub(super) fn open(&mut self, id: &str) -> Handled<&mut Document> {
        if let Some(index) = self.open.iter().position(|document| document.id == id) {
            self.open[index].follow();
            return Ok(&mut self.open[index]);
        }
        let mut all = self.loader.games.iter().flat_map(|game| origins(*game));
        let Some((_, origin)) = all.find(|(_, origin)| origin.id() == id) else {
            return Err(Refusal::because("That file is no longer open. Drop it here again, and your edits return."));
        };
        self.add(origin)
    }

    pub(super) fn at_revision(&mut self, draft: &Draft) -> Handled<&mut Document> {
        Some(self.open(&draft.document)?).filter(|it| it.revision == draft.revision).ok_or(Refusal::Outdated)
    }

    pub(super) fn upload(&mut self, name: &str, bytes: Vec<u8>) -> Handled<&mut Document> {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let origin = Origin::Dropped { name, bytes: bytes.into() };
        let id = origin.id();
        self.open.retain(|document| document.id != id);
        let is_dropped = |document: &Document| matches!(document.origin, Origin::Dropped { .. });
        if self.open.iter().filter(|document| is_dropped(document)).count() >= MOST_DROPPED
            && let Some(oldest) = self.open.iter().position(is_dropped)
        {
            self.open.remove(oldest);
        }
        self.add(origin)
    }

    fn add(&mut self, origin: Origin) -> Handled<&mut Document> {
        let index = self.open.len();
        self.open.push(Document::made(origin, &self.loader)?);
        Ok(&mut self.open[index])
    }
}

/// What a game offers to open, each with a line about it: its built-in rules, or else its examples.
fn origins(game: &'static dyn GameType) -> impl Iterator<Item = (&'static str, Origin)> {
    let builtin = game.has_builtin_rules().then(|| (game.about(), Origin::Builtin(game.name())));
    let examples = game.examples().iter().filter(|_| !game.has_builtin_rules());
    builtin.into_iter().chain(examples.map(|it| (it.about, Origin::Example { game: game.name(), name: it.name })))
}

impl Origin {
    fn id(&self) -> String {
        match self {
            Self::File(_) => GIVEN.into(),
            Self::Builtin(game) => (*game).into(),
            Self::Example { game, name } => format!("{game}-{name}"),
            Self::Dropped { name, bytes } => {
                let mut hasher = StateHasher::default();
                bytes.iter().fold(hasher.text(name), |hasher, &byte| hasher.number(u64::from(byte)));
                format!("dropped-{:x}", hasher.finish())
            }
        }
    }

    pub(super) fn name(&self) -> String {
        match self {
            Self::File(path) => shown(Path::new(path.file_name().unwrap_or_default())),
            Self::Builtin(game) => (*game).into(),
            Self::Example { name, .. } => format!("{name}.toml"),
            Self::Dropped { name, .. } => name.clone(),
        }
    }
}

impl Document {
    fn new(origin: Origin, identity: String, loader: Loader, version: Version) -> Self {
        let (id, current) = (origin.id(), Arc::new(version));
        let (baseline, stamps, unreadable) = (Arc::clone(&current), Vec::new(), Vec::new());
        Self { id, identity, origin, loader, revision: 0, current, baseline, stamps, unreadable }
    }

    fn of_file(path: &Path, loader: &Loader) -> Result<Self> {
        let version = Version::read(loader, Some(&Input::File(path.into())))?;
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let identity = format!("file-{:x}", StateHasher::default().text(&whole.to_string_lossy()).finish());
        Ok(Self::new(Origin::File(path.into()), identity, loader.clone(), version))
    }

    /// A document that no file on disk holds.
    fn made(origin: Origin, given: &Loader) -> Result<Self> {
        let own = |game: &str| Loader { games: given.games, ..Loader::new() }.game(game);
        let (loader, bytes) = match &origin {
            Origin::Builtin(game) => (own(game), None),
            Origin::Example { game, name } => {
                let example = given.find_game(game)?.examples().iter().find(|example| example.name == *name);
                (own(game), example.map(|example| example.text.as_bytes().to_vec()))
            }
            Origin::Dropped { bytes, .. } => (given.clone(), Some(bytes.to_vec())),
            Origin::File(path) => return Self::of_file(path, given),
        };
        let loader = Loader { opens_named_sheet: false, ..loader };
        let version = Version::read(&loader, bytes.map(|bytes| Input::Bytes { name: origin.name(), bytes }).as_ref())?;
        Ok(Self::new(origin.clone(), origin.id(), loader, version))
    }

    fn follow(&mut self) {
        // The files of a document that cannot be read are not all known, so it is tried every time.
        if !self.unreadable.is_empty() || self.stamps != Vec::from_iter(self.current.paths().into_iter().map(stamp)) {
            self.reload();
        }
    }

    /// Reads the file again, and starts a new revision if anything is different.
    pub(super) fn reload(&mut self) {
        let Origin::File(path) = &self.origin else { return };
        self.stamps = self.current.paths().into_iter().map(stamp).collect();
        let (version, unreadable) = match Version::read(&self.loader, Some(&Input::File(path.clone()))) {
            Ok(version) => (Some(version).filter(|version| !version.is_same_as(&self.current)), Vec::new()),
            Err(error) => (None, error.messages().iter().map(problem).collect()),
        };
        self.revision += u64::from(version.is_some() || unreadable != self.unreadable);
        self.unreadable = unreadable;
        if let Some(version) = version {
            self.current = Arc::new(version);
        }
    }

    pub(super) fn rebase(&mut self) -> &Self {
        self.baseline = Arc::clone(&self.current);
        self.revision += 1;
        self
    }

    pub(super) fn view(&self) -> DocumentView {
        DocumentView {
            document: self.id.clone(),
            identity: self.identity.clone(),
            name: self.origin.name(),
            revision: self.revision,
            game: self.current.source.document.game().name().into(),
            is_file: matches!(self.origin, Origin::File(_)),
            has_moved: !self.current.has_rules_of(&self.baseline),
            unreadable: self.unreadable.clone(),
            ..self.current.fields.view(&self.current.source, &self.baseline.fields)
        }
    }
}
