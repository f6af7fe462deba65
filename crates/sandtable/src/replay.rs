//! A recorded battle.

use std::path::{Path, PathBuf};

use sandtable_core::{Diagnostic, GameType};
use sandtable_formats::replay::{self, Divergence, Refusal, Verified};

use crate::games::GAMES;
use crate::rules::{Contents, Input, Source};
use crate::{Battle, Error, ErrorKind, Message, Order, Result, Rules};

/// A recorded battle, as far as it plays the way that it was recorded. Opening one plays it through, to check that.
///
/// ```
/// use sandtable::{Battle, Replay, Rules};
///
/// let mut battle = Battle::recorded(&Rules::starter("artillery")?)?;
/// while battle.advance()?.is_some() {}
///
/// let replay = Replay::from_bytes("duel.replay", battle.recording()?)?;
/// replay.verify()?;
/// let mut again = replay.start()?;
/// for orders in replay.steps() {
///     again.step(&orders)?;
/// }
/// assert_eq!(again.outcome(), battle.outcome());
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) name: String,
    pub(crate) verified: Verified,
    path: Option<PathBuf>,
}

impl Replay {
    /// Reads a replay file.
    ///
    /// # Errors
    /// If the file cannot be read or is no replay. If its battle does not even start as it was recorded, the error is
    /// of the kind [`ErrorKind::CheckFailed`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(&Input::File(path.as_ref().into()).read(replay::MOST_BYTES)?, GAMES)
    }

    /// Reads what a replay file would hold. Messages call it `name`.
    ///
    /// # Errors
    /// As for [`Self::open`].
    pub fn from_bytes(name: &str, contents: impl Into<Vec<u8>>) -> Result<Self> {
        Self::of(&Input::Bytes { name: name.to_owned(), bytes: contents.into() }.read(replay::MOST_BYTES)?, GAMES)
    }

    pub(crate) fn of(contents: &Contents, games: &[&'static dyn GameType]) -> Result<Self> {
        let name = contents.name.clone();
        match replay::verify(&replay::decode(&contents.bytes), games) {
            Ok(verified) => {
                Ok(Self { name, verified, path: contents.address.as_ref().map(|address| address.path.clone()) })
            }
            Err(Refusal::Unreadable(diagnostic)) => Err(Error::in_file(ErrorKind::Syntax, &name, diagnostic)),
            Err(Refusal::StartDiffers(why)) => Err(difference(&name, 0, &why)),
        }
    }

    /// Checks that every step in the file plays as it was recorded. A file that is only cut off passes.
    ///
    /// # Errors
    /// One of the kind [`ErrorKind::CheckFailed`] names the first frame that differs.
    pub fn verify(&self) -> Result<()> {
        match &self.verified.divergence {
            Some(Divergence::Differs { frame, why }) => Err(difference(&self.name, *frame, why)),
            Some(Divergence::CutOff) | None => Ok(()),
        }
    }

    /// Why [`Self::steps`] ends early, if the file is cut off or a frame differs.
    pub fn warning(&self) -> Option<Message> {
        Some(Message::warning(self.verified.warning()?).in_file(&self.name))
    }

    /// The rules and the seed that the battle was recorded with.
    ///
    /// # Errors
    /// If those rules are invalid, which opening the replay has already ruled out.
    pub fn rules(&self) -> Result<Rules> {
        let mut source = Source::made(self.name.clone(), self.verified.document.clone());
        self.path.iter().for_each(|path| source.inputs.add(path));
        source.path.clone_from(&self.path);
        Rules::validate(source)
    }

    /// The battle before its first step.
    ///
    /// # Errors
    /// As for [`Self::rules`].
    pub fn start(&self) -> Result<Battle> {
        Battle::new(&self.rules()?)
    }

    /// The orders of each step, for [`Battle::step`].
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Vec<Order>> {
        self.verified.steps.iter().map(|step| step.actions.iter().cloned().map(Order::of).collect())
    }
}

fn difference(name: &str, frame: u64, why: &str) -> Error {
    Error::in_file(ErrorKind::CheckFailed, name, Diagnostic::new(format!("frame {frame} differs: {why}")))
}
