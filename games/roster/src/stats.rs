//! The roster's data: a row for each kind, and a column for each stat.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sandtable_core::sheet::{self, is_bonus};
use sandtable_core::{Diagnostic, limits, names, path};

use crate::file::{Cell, Kinds};
use crate::phrases::some_of;

/// The most dice in one roll, and the most sides of a die.
pub(crate) const MAX_DICE: u32 = 1000;
pub(crate) const MAX_SIDES: u32 = 1_000_000;
/// Kinds times stats. A damage chart of the most kinds fits.
const MAX_CELLS: usize = 1_100_000;

pub(crate) const TARGETING: &str = "targeting";
pub(crate) const STANCE: &str = "stance";

/// The value of one cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Stat {
    #[default]
    Empty,
    Number(f64),
    Dice(Arc<Dice>),
    Text(Arc<Text>),
}

/// A sum of rolls, such as `2d6+1d4-1`.
#[derive(Debug, PartialEq)]
pub(crate) struct Dice {
    pub written: String,
    /// Each roll's sign, number of dice and sides.
    pub rolls: Vec<(f64, u32, u32)>,
    pub bonus: f64,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Text {
    pub written: String,
    /// The words between its commas, normalised as names.
    pub words: Vec<String>,
    pub numbers: Vec<f64>,
    /// The kind and stat of its cell, so that an error can name them. Text in a formula has none.
    pub cell: Option<(usize, usize)>,
}

impl Text {
    fn new(written: &str, cell: Option<(usize, usize)>) -> Arc<Self> {
        let words = written.split(',').map(names::fold).filter(|word| !word.is_empty()).collect();
        let numbers = sheet::numbers(written).into_iter().map(|(number, _)| number).collect();
        Arc::new(Self { written: written.to_owned(), words, numbers, cell })
    }
}

impl Dice {
    fn parse(written: &str) -> Option<Self> {
        let text = written.to_ascii_lowercase().replace(' ', "").replace('-', "+-");
        let mut dice = Self { written: written.to_owned(), rolls: Vec::new(), bonus: 0.0 };
        for term in text.strip_prefix('+').unwrap_or(&text).split('+') {
            let (sign, term) = term.strip_prefix('-').map_or((1.0, term), |term| (-1.0, term));
            match term.split_once('d') {
                Some((count, sides)) => {
                    let count = if count.is_empty() { 1 } else { count.parse().ok()? };
                    dice.rolls.push((sign, count, sides.parse().ok()?));
                }
                None => dice.bonus += sign * plain_number(term)?,
            }
        }
        let fits = |&(_, count, sides): &(f64, u32, u32)| count <= MAX_DICE && (1..=MAX_SIDES).contains(&sides);
        ((1..=8).contains(&dice.rolls.len()) && dice.rolls.iter().all(fits)).then_some(dice)
    }
}

fn plain_number(text: &str) -> Option<f64> {
    let number = match text.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.parse::<f64>(),
    };
    number.ok().filter(|number| number.is_finite())
}

impl Stat {
    fn read(cell: &Cell, place: (usize, usize)) -> Self {
        let text = match cell {
            Cell::Whole(number) => return Self::Number(*number as f64),
            Cell::Number(number) => return Self::Number(*number),
            Cell::Flag(flag) => return Self::Number(u8::from(*flag).into()),
            Cell::Words(words) => &words.join(", "),
            Cell::Text(text) => text,
        };
        Self::of_text(text, Some(place))
    }

    /// Text in a formula is read as a cell is, so that `flying == 'yes'` can be true. It has no `cell`.
    pub(crate) fn of_text(text: &str, cell: Option<(usize, usize)>) -> Self {
        let text = text.trim();
        match text.to_lowercase().as_str() {
            _ if sheet::is_blank(text) => Self::Empty,
            "yes" | "true" => Self::Number(1.0),
            "no" | "false" => Self::Number(0.0),
            _ => plain_number(text)
                .map(Self::Number)
                .or_else(|| Dice::parse(text).map(|dice| Self::Dice(Arc::new(dice))))
                .unwrap_or_else(|| Self::Text(Text::new(text, cell))),
        }
    }

    pub(crate) fn cell(&self) -> Option<Cell> {
        match self {
            Self::Empty => None,
            Self::Number(number) => Some(Cell::number(*number)),
            Self::Dice(dice) => Some(Cell::Text(dice.written.clone())),
            Self::Text(text) => Some(Cell::Text(text.written.clone())),
        }
    }

    /// Equal for two cells that no formula can tell apart.
    pub(crate) fn key(&self) -> (u64, &str) {
        match self {
            Self::Empty => (0, ""),
            Self::Number(number) => (number.to_bits(), "number"),
            Self::Dice(dice) => (1, &dice.written),
            Self::Text(text) => (2, &text.written),
        }
    }

    pub(crate) fn words(&self) -> &[String] {
        if let Self::Text(text) = self { &text.words } else { &[] }
    }
}

/// Kinds and stats are both sorted by name, so that the order of a sheet's rows and columns decides nothing.
#[derive(Debug)]
pub(crate) struct Stats {
    pub kinds: Vec<String>,
    pub names: Vec<String>,
    /// Each kind's name, as the text that `kind` gives in a formula.
    pub kind_texts: Vec<Stat>,
    /// Row by row.
    cells: Vec<Stat>,
}

type Row = BTreeMap<String, Option<Cell>>;

impl Stats {
    /// Follows each `like`, and turns bonus columns into `vs_` stats.
    pub(crate) fn new(kinds: &Kinds, warnings: &mut Vec<Diagnostic>) -> Result<Self, Diagnostic> {
        if kinds.len() > limits::ROSTER_KINDS {
            let cause = format!("{} kinds are over the limit of {} kinds", kinds.len(), limits::ROSTER_KINDS);
            return Err(Diagnostic::new(cause).at(path!["kinds"]));
        }
        let columns = BTreeSet::from_iter(kinds.values().flat_map(Row::keys));
        refuse_too_many_cells(kinds.len(), columns.len())?;
        let (mut rows, mut diagnostics, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for name in kinds.keys() {
            match inherit(name, kinds) {
                Ok(row) => rows.push(with_bonuses(name, row, &mut unread)),
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
        Diagnostic::gather(diagnostics)?;
        if !unread.is_empty() {
            let cause =
                format!("these bonuses lack an amount or a target, and count for nothing: {}", some_of(&unread));
            warnings.push(Diagnostic::new(cause).advise("write them as `cavalry +22, siege +3`"));
        }

        let names = rows.iter().flat_map(Row::keys).map(String::as_str).chain([TARGETING, STANCE]);
        let names = Vec::from_iter(BTreeSet::from_iter(names).into_iter().map(String::from));
        refuse_too_many_cells(kinds.len(), names.len())?;
        let mut cells = Vec::with_capacity(rows.len() * names.len());
        for (kind, row) in rows.iter().enumerate() {
            cells.extend(names.iter().enumerate().map(|(stat, name)| match row.get(name) {
                Some(Some(cell)) => Stat::read(cell, (kind, stat)),
                _ => Stat::Empty,
            }));
        }
        let kind_text =
            |name: &String| Text { written: name.clone(), words: vec![name.clone()], numbers: Vec::new(), cell: None };
        let kind_texts = kinds.keys().map(|name| Stat::Text(Arc::new(kind_text(name)))).collect();
        Ok(Self { kinds: kinds.keys().cloned().collect(), names, kind_texts, cells })
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.names.binary_search_by(|known| known.as_str().cmp(name)).ok()
    }

    pub(crate) fn get(&self, kind: usize, stat: usize) -> &Stat {
        &self.row(kind)[stat]
    }

    pub(crate) fn row(&self, kind: usize) -> &[Stat] {
        &self.cells[kind * self.names.len()..][..self.names.len()]
    }

    pub(crate) fn column(&self, stat: usize) -> impl Iterator<Item = &Stat> + Clone {
        (0..self.kinds.len()).map(move |kind| self.get(kind, stat))
    }

    /// Each `vs_WORD` stat, with its word.
    pub(crate) fn bonuses(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.names.iter().enumerate().filter_map(|(stat, name)| Some((stat, name.strip_prefix("vs_")?)))
    }

    /// The stats whose words say what a kind is. Bonuses and tactics name other kinds.
    pub(crate) fn descriptive(&self) -> impl Iterator<Item = usize> + Clone {
        let describes = |name: &str| !is_bonus(name) && name != TARGETING && name != STANCE;
        (0..self.names.len()).filter(move |&stat| describes(&self.names[stat]))
    }

    /// Every stat of every kind, the empty ones too, so that each can be set by name.
    pub(crate) fn written_out(&self) -> Kinds {
        let row = |kind| self.names.iter().cloned().zip(self.row(kind).iter().map(Stat::cell)).collect();
        self.kinds.iter().enumerate().map(|(kind, name)| (name.clone(), row(kind))).collect()
    }
}

fn refuse_too_many_cells(kinds: usize, stats: usize) -> Result<(), Diagnostic> {
    if kinds * stats <= MAX_CELLS {
        return Ok(());
    }
    let cause = format!("{kinds} kinds with {stats} stats are over the limit of {MAX_CELLS} cells");
    Err(Diagnostic::new(cause).at(path!["kinds"]))
}

/// A kind's own stats, over those of the kind that it is `like`. An empty cell inherits too.
fn inherit(name: &String, kinds: &Kinds) -> Result<Row, Diagnostic> {
    let mut line = vec![name];
    let mut row = kinds[name].clone();
    while let Some(Some(like)) = row.remove("like") {
        let here = path!["kinds", line[line.len() - 1], "like"];
        let like = match like {
            Cell::Text(text) if sheet::is_blank(&text) => break,
            Cell::Text(text) => text,
            other => serde_json::json!(other).to_string(),
        };
        let Some((parent, inherited)) = kinds.get_key_value(&names::fold(&like)) else {
            return Err(names::unknown("kind", &like, kinds.keys().map(String::as_str)).at(here));
        };
        if line.contains(&parent) {
            let cause = format!("`like` goes round in a cycle through {}", some_of(&line));
            return Err(Diagnostic::new(cause).advise("remove one `like`, or name a kind outside the cycle").at(here));
        }
        line.push(parent);
        for (stat, cell) in inherited {
            let own = row.entry(stat.clone()).or_default();
            *own = own.take().or_else(|| cell.clone());
        }
    }
    Ok(row)
}

/// A `vs_` stat that is given by itself overrules the bonus cell, so that a single bonus can be changed by name.
fn with_bonuses(kind: &str, mut row: Row, unread: &mut Vec<String>) -> Row {
    let mut amounts: BTreeMap<String, f64> = BTreeMap::new();
    for cell in row.iter().filter(|(stat, _)| is_bonus(stat)).filter_map(|(_, cell)| cell.as_ref()) {
        let text = match cell {
            Cell::Text(text) => text,
            Cell::Words(words) => &words.join(", "),
            _ => continue,
        };
        for entry in sheet::bonuses(text) {
            match entry {
                Ok(bonus) => {
                    bonus.targets.into_iter().for_each(|word| *amounts.entry(word).or_default() += bonus.amount)
                }
                Err(text) => unread.push(format!("`{}` of {kind}", names::clipped(text))),
            }
        }
    }
    for (word, amount) in amounts {
        row.entry(format!("vs_{word}")).or_default().get_or_insert(Cell::number(amount));
    }
    row
}
