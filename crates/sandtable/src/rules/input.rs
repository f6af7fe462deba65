//! What can be loaded: a file, or bytes that no file holds.

use std::path::{Path, PathBuf};

use super::sheet::Address;
use crate::Result;
use crate::files::{self, Inputs};

/// Where rules or a replay come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// A file. A `#` after its path names a tab of a workbook.
    File(PathBuf),
    /// The same, except that a bare word which is no file is the name of a game or of an example.
    FileOrGame(PathBuf),
    /// What a file would hold.
    Bytes {
        /// What messages call it. Its extension, if it has one, tells the format.
        name: String,
        /// The contents.
        bytes: Vec<u8>,
    },
    /// A roster's model and its sheet, neither of which is a file.
    WithSheet {
        /// The model, in TOML or JSON.
        model: Box<Self>,
        /// The sheet.
        sheet: GivenSheet,
    },
}

/// What messages call a sheet, and its contents.
pub(crate) type GivenSheet = (String, Vec<u8>);

/// An input once it has been read.
pub(crate) struct Contents {
    pub name: String,
    pub bytes: Vec<u8>,
    pub address: Option<Address>,
    pub sheet: Option<GivenSheet>,
}

impl Input {
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::FileOrGame(path) => Some(path),
            Self::Bytes { .. } | Self::WithSheet { .. } => None,
        }
    }

    /// The word, if it can only be meant as the name of a game or of an example.
    pub(crate) fn game_name(&self) -> Option<&str> {
        let Self::FileOrGame(path) = self else { return None };
        let is_word = |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        path.to_str().filter(|word| is_word(word) && (path.is_dir() || !path.exists()))
    }

    /// More than `limit` bytes are refused.
    pub(crate) fn read(&self, limit: usize) -> Result<Contents> {
        let contents = match self {
            Self::File(path) | Self::FileOrGame(path) => {
                let address = Address::of(Path::new(""), path);
                let bytes = files::read(&address.path, limit)?;
                Contents { name: files::shown(&address.path), bytes, address: Some(address), sheet: None }
            }
            Self::Bytes { name, bytes } => {
                Contents { name: name.clone(), bytes: bytes.clone(), address: None, sheet: None }
            }
            Self::WithSheet { model, sheet } => {
                files::refuse_too_long(&sheet.0, &sheet.1, limit)?;
                Contents { sheet: Some(sheet.clone()), ..model.read(limit)? }
            }
        };
        files::refuse_too_long(&contents.name, &contents.bytes, limit)?;
        Ok(contents)
    }
}

impl Contents {
    pub(crate) fn extension(&self) -> String {
        Path::new(&self.name).extension().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        self.address.iter().for_each(|address| inputs.add(&address.path));
        inputs
    }
}
