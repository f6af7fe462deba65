//! Names as people type them: letter case, and space or `-` for `_`, do not matter.

use std::borrow::Cow;

use crate::Diagnostic;

/// The one spelling that stands for all the ways to type a name.
pub fn fold(name: &str) -> String {
    folded(name).collect()
}

pub fn same(a: &str, b: &str) -> bool {
    a == b || folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    let letters = name.trim().chars().map(narrow).flat_map(char::to_lowercase);
    letters.map(|c| if matches!(c, ' ' | '\u{a0}' | '\u{3000}' | '-') { '_' } else { c })
}

/// The ASCII character behind a full-width one, as East Asian keyboards type it.
pub fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    }
}

/// Where `name` stands among `known`, or a diagnostic that suggests the nearest. `what` is a noun, such as "kind".
pub fn find<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Result<usize, Diagnostic> {
    known.clone().into_iter().position(|other| same(name, other)).ok_or_else(|| unknown(what, name, known))
}

/// The diagnostic for a name that is not among `known`.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    const LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    let name = clipped(name);
    let diagnostic = Diagnostic::new(format!("unknown {what} `{name}`"));
    match nearest(&name, &known) {
        Some(near) => diagnostic.advise(format!("did you mean `{near}`?")),
        None if known.is_empty() => diagnostic,
        None if known.len() <= LISTED => diagnostic.advise(format!("write one of: {}", known.join(", "))),
        None => diagnostic.advise(format!(
            "write one of: {}, and {} more",
            known[..LISTED].join(", "),
            known.len() - LISTED
        )),
    }
}

/// The known name that `name` is most likely a typo of, if any is close enough.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = fold(name);
    let allowed = name.chars().count().div_ceil(3).min(4);
    let distances = known.iter().map(|other| (strsim::osa_distance(&name, &fold(&clipped(other))), *other));
    distances.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, near)| near)
}

/// Splits `NAME=VALUE`. A kind's name may itself start with `=`.
pub fn assignment(text: &str) -> Option<(&str, &str)> {
    let (place, _) =
        text.match_indices('=').find(|&(place, _)| !text[..place].is_empty() && !text[..place].ends_with('.'))?;
    Some((&text[..place], &text[place + 1..]))
}

/// The start of a text that may be too long to quote in a message.
pub fn clipped(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// A user's text with every character that could steer a terminal, or reorder a line, spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let escape = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_a_name_are_the_same() {
        assert_eq!(find("kind", " Smart-Mine", ["mine", "smart_mine"]), Ok(1));
        assert_eq!(fold("Smart Mine "), "smart_mine");
        assert_eq!(fold("Ｔａｎｋ２"), "tank2");
    }

    #[test]
    fn a_typo_gets_the_nearest_name_and_a_stranger_the_list() {
        let message = |name| unknown("kind", name, ["marine", "tank"]).to_string();
        assert_eq!(message("marnie"), "unknown kind `marnie`; did you mean `marine`?");
        assert_eq!(message("dragon"), "unknown kind `dragon`; write one of: marine, tank");
    }

    #[test]
    fn an_escape_character_is_spelled_out() {
        assert_eq!(printable("\u{1b}[31m해병"), "\\u{1b}[31m해병");
    }
}
