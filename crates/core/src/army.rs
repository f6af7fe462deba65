//! Armies as people write them: `2 tank, 1 turret`. Also the names under which every game measures them.

use std::fmt;
use std::str::FromStr;

use crate::{Diagnostic, limits, names};

/// The name of the study in which the armies that a user gave fight each other.
pub const STUDY: &str = "armies";
pub(crate) const WINS_FAMILY: &str = "army";
pub(crate) const MARGIN_FAMILY: &str = "army_margin";

/// The name of the metric for an army's share of wins. Armies count from 1.
pub fn wins_metric(number: usize) -> String {
    format!("{WINS_FAMILY}.{number}")
}

/// The name of the metric for the share of its health that an army has left, minus that of the best other army.
pub fn margin_metric(number: usize) -> String {
    format!("{MARGIN_FAMILY}.{number}")
}

/// Looks a kind up with `find`: as it is written, or else as a plural such as `marines`. An error is about the name as
/// it is written.
pub fn find_kind<K, E>(name: &str, find: impl Fn(&str) -> Result<K, E>) -> Result<K, E> {
    find(name).or_else(|error| name.strip_suffix(['s', 'S']).and_then(|singular| find(singular).ok()).ok_or(error))
}

/// How many units of which kinds. The game looks the names up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Army(pub Vec<(u32, String)>);

impl Army {
    /// Each entry's index in `kinds`, with its count. A plural, as in `5 marines`, finds its kind too.
    pub fn resolve(&self, kinds: &[&str]) -> Result<Vec<(usize, u32)>, Diagnostic> {
        let position = |name: &str| kinds.iter().position(|kind| names::same(kind, name)).ok_or(());
        let entry = |(count, name): &(u32, String)| {
            let kind = find_kind(name, position).map_err(|()| names::unknown("kind", name, kinds.iter().copied()))?;
            Ok((kind, *count))
        };
        self.0.iter().map(entry).collect()
    }

    /// Each unit's index in `kinds`.
    pub fn unit_kinds(&self, kinds: &[&str]) -> Result<Vec<usize>, Diagnostic> {
        Ok(self
            .resolve(kinds)?
            .into_iter()
            .flat_map(|(kind, count)| std::iter::repeat_n(kind, count as usize))
            .collect())
    }
}

/// Reads lists with commas between their entries, where a kind's name may itself hold a comma.
#[derive(Clone, Debug, Default)]
pub struct Lists {
    /// The folded name of each kind.
    kinds: Vec<String>,
}

impl Lists {
    pub fn new(kinds: Vec<String>) -> Self {
        Self { kinds }
    }

    /// Kinds or metrics that a caller may have cut at each comma, with the pieces of each name joined again.
    pub fn names(&self, pieces: &[String]) -> Vec<String> {
        let is_whole = |piece: &String| piece.contains(',') && self.kinds.contains(&names::fold(piece));
        let quoted = |piece: &String| if is_whole(piece) { format!("\"{piece}\"") } else { piece.clone() };
        if !self.kinds.iter().any(|kind| kind.contains(',')) {
            return pieces.to_vec();
        }
        let text = Vec::from_iter(pieces.iter().map(quoted)).join(",");
        self.entries(&text).iter().map(|entry| unquoted(entry)).collect()
    }

    /// The parts of a text between its commas. A comma inside double quotes, or inside a kind's name, does not count.
    fn entries(&self, text: &str) -> Vec<String> {
        let (has_pairs, mut is_quoted) = (text.matches('"').count().is_multiple_of(2), false);
        let pieces = Vec::from_iter(text.split(move |c| {
            is_quoted ^= has_pairs && c == '"';
            c == ',' && !is_quoted
        }));
        let (mut entries, mut rest) = (Vec::new(), &pieces[..]);
        while !rest.is_empty() {
            let (entry, after) = rest.split_at(self.pieces_in_name(rest));
            entries.push(entry.join(",").trim().to_owned());
            rest = after;
        }
        entries.retain(|entry| !entry.is_empty());
        entries
    }

    /// How many of the first pieces make up one name. Pieces that are each a kind by themselves stay apart.
    fn pieces_in_name(&self, pieces: &[&str]) -> usize {
        let is_kind = |piece: &&str| {
            let name = split_count(piece.trim()).1;
            find_kind(name, |name| self.kinds.iter().find(|kind| names::same(kind, name)).ok_or(())).is_ok()
        };
        let length = |kind: &String| {
            let own = pieces.get(..kind.split(',').count()).filter(|own| own.len() > 1)?;
            let is_spelt = !own.iter().any(|piece| piece.contains(',')) && names::fold(&own.join(",")).contains(kind);
            (is_spelt && !own.iter().all(is_kind)).then_some(own.len())
        };
        self.kinds.iter().filter_map(length).max().unwrap_or(1)
    }

    pub fn army(&self, text: &str) -> Result<Army, Diagnostic> {
        let refuse = |cause: &str| {
            Diagnostic::new(format!("the army `{}` {cause}", names::clipped(text)))
                .advise("write counts and kinds, such as \"2 tank, 1 turret\"")
        };
        let mut groups = Vec::new();
        for group in self.entries(text) {
            let (count, kind) = split_count(&group);
            match count.parse::<u32>() {
                Ok(count @ 1..) => groups.push((count, unquoted(kind))),
                _ => return Err(refuse(&format!("has the count {count}, not one from 1 to {}", limits::UNITS))),
            }
        }
        match groups.iter().map(|(count, _)| u64::from(*count)).sum::<u64>() {
            0 => Err(refuse("has no units")),
            size if size > limits::UNITS as u64 => {
                Err(refuse(&format!("is over the limit of {} units", limits::UNITS)))
            }
            _ => Ok(Army(groups)),
        }
    }
}

/// The count and the kind of an entry such as `2 tank`. The count is 1 if none is written.
fn split_count(entry: &str) -> (&str, &str) {
    let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
    entry.split_once(char::is_whitespace).filter(|(count, _)| is_number(count)).unwrap_or(("1", entry))
}

/// A kind's name needs quotes only if it has a comma.
fn unquoted(kind: &str) -> String {
    let inner = kind.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| inner.contains(',')).unwrap_or(kind.trim()).to_owned()
}

impl FromStr for Army {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        Lists::default().army(text)
    }
}

impl fmt::Display for Army {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |(count, kind): &(u32, String)| {
            if kind.contains(',') { format!("{count} \"{kind}\"") } else { format!("{count} {kind}") }
        };
        let groups: Vec<String> = self.0.iter().map(entry).collect();
        f.write_str(&groups.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_army_is_read_as_typed() {
        let army: Army = " 2 Tanks,smart mine, ".parse().unwrap();
        assert_eq!(army.unit_kinds(&["smart_mine", "tank"]), Ok(vec![1, 1, 0]));
    }

    #[test]
    fn a_kind_with_a_comma_is_quoted() {
        let army = Army(vec![(2, "priest, healer".into()), (1, "tank".into())]);
        assert_eq!(army.to_string(), "2 \"priest, healer\", 1 tank");
        assert_eq!(army.to_string().parse(), Ok(army));
    }

    #[test]
    fn a_known_name_needs_no_quotes_unless_its_parts_are_kinds_too() {
        let lists = |kinds: &[&str]| Lists::new(kinds.iter().map(|kind| names::fold(kind)).collect());
        let army = |kinds: &[&str], text| lists(kinds).army(text).unwrap().to_string();
        assert_eq!(army(&["priest, healer", "tank"], "2 Priest, healers, tank"), "2 \"Priest, healers\", 1 tank");
        assert_eq!(army(&["priest, healer", "priest", "healer"], "2 priest, healer"), "2 priest, 1 healer");
        let pieces = ["duel.tank.a", "_b", "\"a", " b\"", "a, b", "tank"].map(String::from);
        assert_eq!(lists(&["a, b", "tank"]).names(&pieces), ["duel.tank.a,_b", "a, b", "a, b", "tank"]);
    }

    #[test]
    fn an_empty_or_endless_army_is_refused() {
        for text in ["", "0 tank", "-1 tank", "1.5 tank", "99999999999 tank", "60000 tank, 60000 mine"] {
            assert!(text.parse::<Army>().is_err(), "{text}");
        }
    }
}
