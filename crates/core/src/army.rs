//! Armies as people write them: `2 tank, 1 turret`.

use std::fmt;
use std::str::FromStr;

use crate::{Diagnostic, limits, names};

/// How many units of which kinds. The game looks the names up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Army(pub Vec<(u32, String)>);

impl Army {
    /// Each entry's place among `kinds`, with its count. A plural, as in `5 marines`, finds its kind too.
    pub fn resolve(&self, kinds: &[&str]) -> Result<Vec<(usize, u32)>, Diagnostic> {
        let position = |name: &str| kinds.iter().position(|kind| names::same(kind, name));
        let entry = |(count, name): &(u32, String)| {
            let kind = position(name).or_else(|| position(name.strip_suffix(['s', 'S'])?));
            Ok((kind.ok_or_else(|| names::unknown("kind", name, kinds.iter().copied()))?, *count))
        };
        self.0.iter().map(entry).collect()
    }

    /// Each unit's place among `kinds`.
    pub fn unit_kinds(&self, kinds: &[&str]) -> Result<Vec<usize>, Diagnostic> {
        Ok(self
            .resolve(kinds)?
            .into_iter()
            .flat_map(|(kind, count)| std::iter::repeat_n(kind, count as usize))
            .collect())
    }
}

/// The parts of a text between its commas. A comma inside double quotes parts nothing.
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
