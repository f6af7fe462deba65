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

/// The parts of a text between its commas. A comma inside double quotes does not count.
fn entries(text: &str) -> impl Iterator<Item = &str> {
    let (has_pairs, mut is_quoted) = (text.matches('"').count().is_multiple_of(2), false);
    let parts = text.split(move |c| {
        is_quoted ^= has_pairs && c == '"';
        c == ',' && !is_quoted
    });
    parts.map(str::trim).filter(|entry| !entry.is_empty())
}

/// A kind's name needs quotes only if it has a comma.
fn unquoted(kind: &str) -> String {
    let inner = kind.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| inner.contains(',')).unwrap_or(kind.trim()).to_owned()
}

impl FromStr for Army {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| {
            Diagnostic::new(format!("the army `{}` {cause}", names::clipped(text)))
                .advise("write counts and kinds, such as \"2 tank, 1 turret\"")
        };
        let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
        let mut groups = Vec::new();
        for group in entries(text) {
            groups.push(match group.split_once(char::is_whitespace) {
                Some((count, kind)) if is_number(count) => match count.parse::<u32>() {
                    Ok(count @ 1..) => (count, unquoted(kind)),
                    _ => return Err(refuse(&format!("has the count {count}, not one from 1 to {}", limits::UNITS))),
                },
                _ => (1, unquoted(group)),
            });
        }
        match groups.iter().map(|(count, _)| u64::from(*count)).sum::<u64>() {
            0 => Err(refuse("has no units")),
            size if size > limits::UNITS as u64 => {
                Err(refuse(&format!("is over the limit of {} units", limits::UNITS)))
            }
            _ => Ok(Self(groups)),
        }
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
    fn an_empty_or_endless_army_is_refused() {
        for text in ["", "0 tank", "-1 tank", "1.5 tank", "99999999999 tank", "60000 tank, 60000 mine"] {
            assert!(text.parse::<Army>().is_err(), "{text}");
        }
    }
}
