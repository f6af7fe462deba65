//! A person's controls, as data: a game names its keys and answers them, and knows no terminal.

use serde_json::Value;

use crate::Action;
use crate::picture::{Mark, Piece, Point};

/// A key or click that the player passes on to the game.
///
/// While its controls are shown, the game gets each key first. It must leave these to the player: `q`, `?`, `u` (undo),
/// `,` `.` (step), `[` `]` (select), `+` `-` (speed) and `:` (jump). Escape and Ctrl keys never reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Char(char),
    Up,
    Down,
    Left,
    Right,
    Enter,
    Tab,
    BackTab,
    Delete,
    /// A click on the board, in the picture's coordinates.
    Click(Point),
    /// A right click on the board. Only a game in real time gets one.
    RightClick(Point),
    /// Two opposite corners of a box that was dragged over the board. Only a game in real time gets one.
    Drag([Point; 2]),
    /// A click on an entry of [`Controls::menu`].
    Choose(usize),
}

/// The Latin letter on the key that types this character while a Korean layout is on.
pub fn latin_key(typed: char) -> Option<char> {
    const KOREAN: &str = "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ";
    const LATIN: &str = "qwertyuiopasdfghjklzxcvbnmQWERTOP";
    KOREAN.chars().zip(LATIN.chars()).find(|&(korean, _)| korean == typed).map(|(_, latin)| latin)
}

/// A game's answer to an [`Input`].
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// Not one of this game's keys.
    Ignored,
    /// Only the controls have changed.
    Handled,
    /// A hint, or why nothing happened.
    Say(String),
    /// Play a step with these actions.
    Step(Vec<Action>),
    /// Add these actions to the bots' own in the next step of a game in real time.
    Queue(Vec<Action>),
    /// The person has edited the scenario: these top-level fields have new values, and the battle starts again.
    /// `inputs` are given to the new game, to bring its cursor back to where it was.
    Edit { fields: Vec<(&'static str, Value)>, inputs: Vec<Input> },
}

/// What a person sees on top of the picture while it is their move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    /// The keys and their effects, the most useful first: `("enter", "place")`.
    pub keys: Vec<(&'static str, &'static str)>,
    pub cursor: Option<Point>,
    pub menu: Vec<Choice>,
    /// Text beside the board, such as the angle and power.
    pub lines: Vec<String>,
    /// Marks on the board, such as the line of aim.
    pub marks: Vec<Mark>,
    /// Pieces that are planned and not yet played.
    pub ghosts: Vec<Piece>,
    /// Set if the battle goes on while the person thinks.
    pub real_time: Option<RealTime>,
}

/// The part of the controls that only a game in real time has. A click on one of its pieces comes as that piece's
/// own point.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RealTime {
    /// The pieces that take the person's orders, in rising order. The view follows the first.
    pub selection: Vec<u32>,
    /// The most pixels that a character may stand for, if the game is to be played well. A larger board opens zoomed in.
    pub grain: u32,
}

/// An entry of a menu, such as an ant to place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub label: String,
    /// Its cost and effect, in so few words that they fit beside the label.
    pub detail: String,
    pub selected: bool,
    pub available: bool,
}
