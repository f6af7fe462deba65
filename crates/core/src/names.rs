//! Names as people type them: letter case, and space or `-` for `_`, do not matter.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::Diagnostic;
use crate::sheet::{self, Role};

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
    let known: Vec<&str> = known.into_iter().collect();
    with_hint(what, name, &known, nearest(&clipped(name), &known))
}

/// The same for a key of a file or a heading of a sheet. See [`meant_key`].
pub fn unknown_key<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    let known: Vec<&str> = known.into_iter().collect();
    with_hint(what, name, &known, meant_key(name, &known))
}

fn with_hint(what: &str, name: &str, known: &[&str], hint: Option<&str>) -> Diagnostic {
    const LISTED: usize = 16;
    let name = clipped(name);
    let diagnostic = Diagnostic::new(format!("unknown {what} `{name}`"));
    match hint {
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

/// The known name that `name` is most likely a typo of, if exactly one is close enough.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = fold(name);
    only_best(known, |other| {
        // What two names such as `survival.tank` and `survival.mine` share says nothing about a typo.
        let own = name.split('.').filter(|part| !other.split('.').any(|shared| shared == *part));
        let length: usize = own.map(|part| part.chars().count()).sum();
        let distance = strsim::osa_distance(&name, other);
        let is_other_word = sheet::is_usual_word(name.rsplit('.').next()?) && !is_slip(&name, other);
        (distance <= ((length + 1) / 4).clamp(1, 3) && distance < length && !is_other_word).then_some(distance)
    })
}

/// The known key that a key or a heading stands for: one that it is a typo of, or a designer's other word for.
///
/// People bring words from their own games, and many are one letter off a field of ours, as `age` is off `aoe`. So
/// this asks for more likeness than [`nearest`] does.
pub fn meant_key<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = sheet::stat_name(&clipped(name));
    let is_usual = sheet::is_usual_word(&name);
    let typo = only_best(known, |other| {
        let distance = strsim::osa_distance(&name, other);
        // Two changes within one short word make another word, as in `max_range` and `min_range`.
        let is_close = match name.chars().count() {
            0..=4 => false,
            5..=9 => distance == 1,
            _ => distance <= 2 && name.chars().take(3).eq(other.chars().take(3)),
        };
        (distance == 0 || (is_close && !is_usual) || is_slip(&name, other)).then_some(distance)
    });
    let role =
        || sheet::role(&name).map(|(role, _)| role).or_else(|| sheet::misspelt_role(&name).filter(|_| !is_usual));
    typo.or_else(|| fields_of(role()?).iter().find_map(|field| known.iter().copied().find(|other| other == field)))
}

/// What the built-in games call the stats that designers have many words for.
fn fields_of(role: Role) -> &'static [&'static str] {
    match role {
        Role::HitPoints => &["hp", "health"],
        Role::Attack => &["ap", "damage", "ground_weapon.damage"],
        Role::Armor => &["armor"],
        Role::Range => &["range", "max_range", "ground_weapon.range"],
        Role::Reload => &["cooldown", "ground_weapon.cooldown"],
        Role::Speed => &["speed"],
        Role::Flies => &["flies"],
        Role::Cost => &["cost"],
        _ => &[],
    }
}

/// Whether two letters were swapped, or one was dropped, doubled or added. Such slips seldom make another word, as a
/// changed letter or another first letter often does.
pub fn is_slip(typed: &str, known: &str) -> bool {
    let [typed_letters, known_letters] = [typed, known].map(|name| Vec::from_iter(name.chars()));
    let has_same_start = typed_letters.first() == known_letters.first();
    strsim::osa_distance(typed, known) == 1
        && match typed_letters.len().cmp(&known_letters.len()) {
            Ordering::Equal => strsim::levenshtein(typed, known) == 2,
            Ordering::Less => has_same_start && typed_letters.len() >= 3,
            Ordering::Greater if known_letters.len() >= 4 => has_same_start,
            Ordering::Greater => typed_letters.windows(2).any(|pair| pair[0] == pair[1]),
        }
}

/// The name at the least distance, unless another is as near. `distance` is given each name folded.
fn only_best<'a>(known: &[&'a str], distance: impl Fn(&str) -> Option<usize>) -> Option<&'a str> {
    let near = Vec::from_iter(known.iter().filter_map(|name| Some((distance(&fold(&clipped(name)))?, *name))));
    let best = near.iter().min()?;
    near.iter().all(|other| other.0 > best.0 || other == best).then_some(best.1)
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
    fn a_key_gets_a_hint_only_if_it_is_likely_to_be_right() {
        let known = ["like", "hp", "ap", "aoe", "vision", "range", "min_range", "cost", "armor", "side", "width"];
        for (typed, meant) in
            [("life", "hp"), ("helth", "hp"), ("hpp", "hp"), ("rnage", "range"), ("Armour", "armor"), ("Attack", "ap")]
        {
            assert_eq!(meant_key(typed, &known), Some(meant), "{typed}");
        }
        for typed in ["race", "age", "count", "mp", "xp", "map", "rank", "size", "version", "cast", "line"] {
            assert_eq!(meant_key(typed, &known), None, "{typed}");
        }
    }

    #[test]
    fn a_name_that_is_as_near_to_two_or_only_shares_a_family_gets_no_hint() {
        assert_eq!(nearest("mp", &["hp", "ap"]), None);
        assert_eq!(nearest("survival.tent", &["survival.tank"]), None);
        assert_eq!(nearest("clear.7", &["clear.1"]), None);
        assert_eq!(nearest("marine.age", &["marine.aoe"]), None);
    }

    #[test]
    fn an_escape_character_is_spelled_out() {
        assert_eq!(printable("\u{1b}[31m해병"), "\\u{1b}[31m해병");
    }
}
