//! Choosing the battles of a study that are worth watching.

use std::cmp::Reverse;

/// A battle worth watching, by its number in its study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotableBattle {
    pub label: String,
    pub battle: u64,
}

impl NotableBattle {
    pub fn new(label: impl Into<String>, battle: u64) -> Self {
        Self { label: label.into(), battle }
    }

    /// The choice for a study in which no battle stands out.
    pub fn first() -> Self {
        Self::new("First battle", 0)
    }
}

/// Each outcome with its battles, the most common outcome first. Ties keep the order in which they were given.
pub fn group_by_outcome<O: PartialEq, B>(battles: impl IntoIterator<Item = (O, B)>) -> Vec<(O, Vec<B>)> {
    let mut groups: Vec<(O, Vec<B>)> = Vec::new();
    for (outcome, battle) in battles {
        match groups.iter_mut().find(|(other, _)| *other == outcome) {
            Some((_, group)) => group.push(battle),
            None => groups.push((outcome, vec![battle])),
        }
    }
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    groups
}

/// Which of a list of battles counts as typical.
#[derive(Clone, Copy, Debug)]
pub enum Typical {
    /// The first one with the most common outcome.
    MostCommon,
    /// The middle one, of a list that is sorted by some score.
    Median,
}

/// Given each battle's outcome and number: the typical battle, and then the first with another outcome that
/// `can_be_upset`, if there is one.
pub fn typical_and_upset<O: Copy + PartialEq>(
    battles: &[(O, u64)],
    typical: Typical,
    upset_label: &str,
    can_be_upset: impl Fn(O) -> bool,
) -> Vec<NotableBattle> {
    let typical = match typical {
        Typical::MostCommon => group_by_outcome(battles.iter().copied()).first().map(|(usual, all)| (*usual, all[0])),
        Typical::Median => battles.get(battles.len() / 2).copied(),
    };
    let Some((usual, typical)) = typical else { return Vec::new() };
    let upset = battles.iter().find(|&&(outcome, _)| outcome != usual && can_be_upset(outcome));
    let upset = upset.map(|&(_, battle)| NotableBattle::new(upset_label, battle));
    [NotableBattle::new("A typical battle", typical)].into_iter().chain(upset).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_upset_is_the_first_allowed_outcome_that_is_not_the_typical_one() {
        let battles = [("draw", 10), ("red", 11), ("blue", 12), ("red", 13), ("blue", 14)];
        let chosen = |typical| {
            let notable = typical_and_upset(&battles, typical, "An upset", |outcome| outcome != "draw");
            Vec::from_iter(notable.iter().map(|notable| notable.battle))
        };
        assert_eq!(chosen(Typical::MostCommon), [11, 12]);
        assert_eq!(chosen(Typical::Median), [12, 11]);
    }
}
