//! A sheet's columns, found by what their headings usually mean.

use sandtable_core::Sort;
use sandtable_core::sheet::{self, Role};

use crate::formula::quoted;
use crate::stats::{Stat, Stats, Text};

pub(super) struct Columns<'a> {
    pub stats: &'a Stats,
    /// The role, the rank of the heading within it, and the stat. The likeliest come first.
    roles: Vec<(Role, usize, usize)>,
}

#[derive(Clone, Copy)]
pub(super) struct Column<'a> {
    stats: &'a Stats,
    stat: usize,
    pub name: &'a str,
}

impl<'a> Columns<'a> {
    pub(super) fn new(stats: &'a Stats) -> Self {
        let role = |(stat, name): (usize, &String)| sheet::role(name).map(|(role, rank)| (role, rank, stat));
        let mut roles = Vec::from_iter(stats.names.iter().enumerate().filter_map(role));
        roles.order_by_key(|&(_, rank, stat)| (rank, stat));
        Self { stats, roles }
    }

    pub(super) fn get(&self, stat: usize) -> Column<'a> {
        Column { stats: self.stats, stat, name: &self.stats.names[stat] }
    }

    fn with_role(&self, wanted: Role) -> impl Iterator<Item = Column<'a>> {
        self.roles.iter().filter(move |(role, ..)| *role == wanted).map(|&(.., stat)| self.get(stat))
    }

    /// The columns of a role that hold any number, the likeliest first. An `Armor` column of words such as `Heavy` is
    /// left out.
    pub(super) fn all(&self, role: Role) -> Vec<Column<'a>> {
        self.with_role(role).filter(Column::has_numbers).collect()
    }

    pub(super) fn find(&self, role: Role) -> Option<Column<'a>> {
        self.all(role).first().copied()
    }

    /// The likeliest column of a role that holds words.
    pub(super) fn find_words(&self, role: Role) -> Option<Column<'a>> {
        self.with_role(role).find(|column| column.texts().next().is_some())
    }

    pub(super) fn attack_is_per_second(&self) -> bool {
        let has_attack =
            [Role::Attack, Role::MostAttack, Role::RangedAttack].iter().any(|&role| self.find(role).is_some());
        !has_attack && self.find(Role::DamagePerSecond).is_some()
    }
}

impl<'a> Column<'a> {
    pub(super) fn quoted(&self) -> String {
        quoted(self.name)
    }

    pub(super) fn cell(&self, kind: usize) -> &'a Stat {
        self.stats.get(kind, self.stat)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &'a Stat> + Clone + use<'a> {
        self.stats.column(self.stat)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &'a Text> + use<'a> {
        self.cells().filter_map(|cell| if let Stat::Text(text) = cell { Some(&**text) } else { None })
    }

    /// A text cell, with two different numbers if there is such a one.
    pub(super) fn text_example(&self) -> Option<&'a Text> {
        self.texts()
            .find(|text| matches!(text.numbers[..], [first, second, ..] if first != second))
            .or(self.texts().next())
    }

    /// What `number(STAT, 1)` gives for each kind, with dice at their mean.
    pub(super) fn numbers(&self) -> impl Iterator<Item = f64> + use<'a> {
        self.cells().map(|cell| match cell {
            Stat::Empty => 0.0,
            Stat::Number(number) => *number,
            Stat::Dice(dice) => {
                let means =
                    dice.rolls.iter().map(|&(sign, count, sides)| sign * f64::from(count) * f64::from(sides + 1) / 2.0);
                means.sum::<f64>() + dice.bonus
            }
            Stat::Text(text) => text.numbers.first().copied().unwrap_or(0.0),
        })
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.cells().any(|cell| match cell {
            Stat::Empty => false,
            Stat::Text(text) => !text.numbers.is_empty(),
            Stat::Number(_) | Stat::Dice(_) => true,
        })
    }

    /// Whether its cells are the rolls to beat of a tabletop game, such as `3+`.
    pub(super) fn holds_least_rolls(&self) -> bool {
        let is_roll = |text: &Text| matches!(text.written.as_bytes(), [b'1'..=b'7', b'+']);
        self.texts().next().is_some() && self.texts().all(is_roll)
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        self.cells().flat_map(Stat::words).any(|own| own == word)
    }

    /// The median of its numbers above `floor`, or 0 if it has none.
    pub(super) fn median_above(&self, floor: f64) -> f64 {
        let mut numbers = Vec::from_iter(self.numbers().filter(|&number| number > floor));
        numbers.order_by(f64::total_cmp);
        numbers.get(numbers.len() / 2).copied().unwrap_or(0.0)
    }
}
