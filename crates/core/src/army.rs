//! Armies as people write them: `2 tank, 1 turret`.

use std::fmt;
use std::str::FromStr;

use crate::{Fault, limits, names};

/// How many units of which kinds. The game looks the names up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Army(pub Vec<(u32, String)>);

impl Army {
    /// Each unit's place among `kinds`. A plural, as in `5 marines`, finds its kind too.
    pub fn muster(&self, kinds: &[&str]) -> Result<Vec<usize>, Fault> {
        let find = |name: &str| names::find("kind", name, kinds.iter().copied());
        let mut units = Vec::new();
        for (count, name) in &self.0 {
            let singular = name.strip_suffix(['s', 'S']).unwrap_or(name);
            let kind = find(name).or_else(|fault| find(singular).or(Err(fault)))?;
            units.extend(std::iter::repeat_n(kind, *count as usize));
        }
        Ok(units)
    }
}

impl FromStr for Army {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let refuse = |cause: &str| {
            Fault::new(format!("the army `{}` {cause}", names::clipped(text)))
                .advise("write counts and kinds, such as \"2 tank, 1 turret\"")
        };
        let is_number = |word: &str| word.parse::<f64>().is_ok_and(f64::is_finite);
        let mut groups = Vec::new();
        for group in text.split(',').map(str::trim).filter(|group| !group.is_empty()) {
            groups.push(match group.split_once(char::is_whitespace) {
                Some((count, kind)) if is_number(count) => match count.parse::<u32>() {
                    Ok(count @ 1..) => (count, kind.trim().to_owned()),
                    _ => return Err(refuse(&format!("has the count {count}, not one from 1 to {}", limits::UNITS))),
                },
                _ => (1, group.to_owned()),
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
        let groups: Vec<String> = self.0.iter().map(|(count, kind)| format!("{count} {kind}")).collect();
        f.write_str(&groups.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_army_is_read_as_typed() {
        let army: Army = " 2 Tanks,smart mine, ".parse().unwrap();
        assert_eq!(army.muster(&["smart_mine", "tank"]), Ok(vec![1, 1, 0]));
    }

    #[test]
    fn an_empty_or_endless_army_is_refused() {
        for text in ["", "0 tank", "-1 tank", "1.5 tank", "99999999999 tank", "60000 tank, 60000 mine"] {
            assert!(text.parse::<Army>().is_err(), "{text}");
        }
    }
}
