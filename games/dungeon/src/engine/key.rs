//! What the player can do, as keys and as the words of a replay.

use sandtable_core::controls::latin_key;
use sandtable_core::{Diagnostic, names};

use crate::Item;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Up,
    Left,
    Down,
    Right,
    Attack,
    Use(Item),
}

/// The order that stands for a key with no meaning.
pub(crate) const IGNORED: &str = "ignored";

impl Key {
    /// In the order of [`crate::Maze::neighbours`].
    pub const MOVES: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];
    pub const ALL: [Self; 8] = [
        Self::Up,
        Self::Left,
        Self::Down,
        Self::Right,
        Self::Attack,
        Self::Use(Item::Potion),
        Self::Use(Item::Shield),
        Self::Use(Item::Boost),
    ];

    /// The key that a character stands for, in either case.
    pub fn from_char(typed: char) -> Option<Self> {
        Some(match typed.to_ascii_lowercase() {
            'w' => Self::Up,
            'a' => Self::Left,
            's' => Self::Down,
            'd' => Self::Right,
            'r' => Self::Attack,
            '1' => Self::Use(Item::Potion),
            '2' => Self::Use(Item::Shield),
            '3' => Self::Use(Item::Boost),
            _ => return None,
        })
    }

    /// The key that a character of a scenario's `keys` stands for. They may have been typed with a Korean layout on.
    pub(crate) fn from_script(typed: char) -> Option<Self> {
        Self::from_char(latin_key(typed).unwrap_or(typed))
    }

    pub fn to_char(self) -> char {
        self.spellings().0
    }

    pub fn order(self) -> &'static str {
        self.spellings().1
    }

    fn spellings(self) -> (char, &'static str) {
        match self {
            Self::Up => ('w', "up"),
            Self::Left => ('a', "left"),
            Self::Down => ('s', "down"),
            Self::Right => ('d', "right"),
            Self::Attack => ('r', "attack"),
            Self::Use(Item::Potion) => ('1', "use H"),
            Self::Use(Item::Shield) => ('2', "use B"),
            Self::Use(Item::Boost) => ('3', "use A"),
        }
    }

    /// Reads an order. It gives `None` for [`IGNORED`].
    pub(crate) fn from_order(order: &str) -> Result<Option<Self>, Diagnostic> {
        let known = Self::ALL.map(Self::order).into_iter().chain([IGNORED]);
        Ok(Self::ALL.get(names::find("order", order, known)?).copied())
    }
}
