//! The character that stands for a kind on a board.

use unicode_width::UnicodeWidthChar;

use crate::{Diagnostic, names};

/// One character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(char);

impl Symbol {
    /// The symbol that a file gives, which must be one visible character.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Self::parse_any(text)
            .ok()
            .filter(|symbol| symbol.is_visible())
            .ok_or_else(|| refusal(text, "visible character"))
    }

    /// As [`Symbol::parse`], for a game whose released files may have a blank or a control character as a symbol.
    pub fn parse_any(text: &str) -> Result<Self, Diagnostic> {
        text.parse().map(Self).map_err(|_| refusal(text, "character"))
    }

    /// The character, or `?` in place of one that could steer a terminal.
    pub fn printable(self) -> char {
        if names::printable(self.0.encode_utf8(&mut [0; 4])).starts_with(self.0) { self.0 } else { '?' }
    }

    /// Whether it leaves a mark of its own on a board, as a zero-width character or a lone accent does not.
    pub fn is_drawable(self) -> bool {
        self.is_visible() && self.0.width().is_some_and(|width| width > 0)
    }

    fn is_visible(self) -> bool {
        !self.0.is_whitespace() && self.printable() == self.0
    }
}

fn refusal(text: &str, what: &str) -> Diagnostic {
    Diagnostic::new(format!("`{}` is not one {what}", names::clipped(text))).advise("write one, such as \"S\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_is_one_visible_character() {
        assert!(["S", "\\", "?", "해"].iter().all(|text| Symbol::parse(text).is_ok()));
        assert!(["", "ab", " ", "\u{1b}", "\u{202e}"].iter().all(|text| Symbol::parse(text).is_err()));
        assert_eq!(Symbol::parse_any("\u{1b}").map(Symbol::printable), Ok('?'));
        assert!(Symbol::parse_any("ab").is_err());
    }
}
