//! The words of a heading, and which of a match's two sides they stand for.

use sandtable_core::names::{self, clipped};

/// The words that number the sides.
const ORDINALS: [[&str; 2]; 5] = [["1", "2"], ["a", "b"], ["x", "y"], ["one", "two"], ["first", "second"]];
/// Other words for the two sides, of which the first always comes first.
const RANKED: [[&str; 2]; 4] = [["winner", "loser"], ["winning", "losing"], ["0", "1"], ["white", "black"]];
/// Those that come in whichever order a file has them.
const SEATS: [[&str; 2]; 5] =
    [["left", "right"], ["home", "away"], ["blue", "red"], ["attacker", "defender"], ["host", "guest"]];
const OWN: [&str; 8] = ["player", "my", "me", "our", "own", "your", "you", "ally"];
pub(super) const OPPONENTS: [&str; 9] =
    ["opponent", "opp", "opposing", "rival", "enemy", "their", "against", "vs", "versus"];

/// A number after one of these is no side.
const PARTS: [&str; 5] = ["game", "round", "set", "map", "leg"];

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub place: usize,
    /// Empty in a file with no header.
    pub heading: String,
    pub words: Vec<String>,
}

impl Column {
    pub(super) fn new(place: usize, heading: &str) -> Self {
        Self { place, heading: heading.to_owned(), words: words(heading) }
    }

    pub(super) fn name(&self) -> String {
        if self.heading.is_empty() {
            format!("column {}", self.place + 1)
        } else {
            format!("`{}`", clipped(&self.heading))
        }
    }

    pub(super) fn has(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }
}

/// `p1Deck` is `p`, `1` and `deck`.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in text.replace("'s", "").replace("’s", "").chars().map(names::narrow) {
        let goes_on = (last.is_numeric() && letter.is_numeric())
            || (last.is_alphabetic() && letter.is_alphabetic() && !(last.is_lowercase() && letter.is_uppercase()));
        match words.last_mut() {
            Some(word) if goes_on => word.extend(letter.to_lowercase()),
            _ if letter.is_alphanumeric() || letter == '%' => words.push(letter.to_lowercase().collect()),
            _ => {}
        }
        last = letter;
    }
    words
}

/// For each of two columns, the words that only its heading has: `a` and `b` for `deck_a` and `deck_b`.
#[derive(Clone, Debug)]
pub(super) struct Sides([Vec<String>; 2]);

impl Sides {
    pub(super) fn of([first, second]: [&Column; 2]) -> Self {
        let only =
            |own: &Column, other: &Column| own.words.iter().filter(|it| !other.words.contains(it)).cloned().collect();
        Self([only(first, second), only(second, first)])
    }

    /// The one word of each side, which is empty if it has none. A side with several has no such word.
    pub(super) fn marks(&self) -> Option<[&str; 2]> {
        self.0
            .iter()
            .all(|own| own.len() <= 1)
            .then(|| self.0.each_ref().map(|own| own.first().map_or("", String::as_str)))
    }

    /// Whether these are well-known words for two sides, in the right order. `are_in_order` is about their columns.
    pub(super) fn are_known(&self, are_in_order: bool) -> bool {
        let Some(marks @ [first, second]) = self.marks() else { return false };
        ORDINALS.contains(&marks)
            || RANKED.contains(&marks)
            || (are_in_order && (SEATS.contains(&marks) || SEATS.contains(&[second, first])))
            || ((first.is_empty() || OWN.contains(&first)) && OPPONENTS.contains(&second))
    }

    /// Whether the order of two picks is a part of the game, so that the other order is other matches.
    pub(super) fn are_seats(&self) -> bool {
        let seats = SEATS.iter().chain(&[["first", "second"], ["white", "black"]]);
        self.marks().is_some_and(|[first, _]| seats.flatten().any(|&seat| seat == first))
    }

    /// Whether a row is one player's view of a match.
    pub(super) fn are_views(&self) -> bool {
        self.opponent().is_some()
    }

    pub(super) fn opponent(&self) -> Option<usize> {
        self.side_with(&OPPONENTS)
    }

    fn side_with(&self, words: &[&str]) -> Option<usize> {
        self.0.iter().position(|own| own.iter().any(|word| words.contains(&word.as_str())))
    }

    /// The side that a word stands for. A word such as `second` counts in the order of the picks, unless their own
    /// headings number them.
    pub(super) fn named(&self, word: &str) -> Option<usize> {
        let by_number = || {
            let number = ORDINALS.iter().find_map(|pair| pair.iter().position(|&own| own == word))?;
            let is_from_zero = self.side_with(&["0"]).is_some();
            let numbered = self.side_with(&ORDINALS.map(|pair| pair[number])).filter(|_| !is_from_zero);
            Some(numbered.unwrap_or(number)).filter(|_| !is_from_zero || word != "2")
        };
        match self.side_with(&[word]) {
            Some(side) => Some(side),
            None if OPPONENTS.contains(&word) => self.opponent().or(Some(1)),
            None if OWN.contains(&word) => self.opponent().map(|side| 1 - side),
            None => by_number(),
        }
    }

    /// The side that a heading is about, as `b_won` is about `deck_b`. In `player_2_won`, the number decides.
    pub(super) fn owner(&self, column: &Column) -> Option<usize> {
        let is_part = |place: usize| place > 0 && PARTS.contains(&column.words[place - 1].as_str());
        let is_side = |&(place, word): &(usize, &String)| !(is_part(place) && word.contains(char::is_numeric));
        column.words.iter().enumerate().rev().filter(is_side).find_map(|(_, word)| self.named(word))
    }

    /// The first letter of each side's word, as in `H` and `A`.
    pub(super) fn initials(&self) -> Option<[char; 2]> {
        let [first, second] = self
            .marks()
            .filter(|_| !self.are_views())?
            .map(|mark| mark.chars().next().filter(|letter| letter.is_alphabetic()));
        Some([first?, second?]).filter(|[first, second]| first != second)
    }
}
