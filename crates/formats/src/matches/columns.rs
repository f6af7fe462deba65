//! Which columns hold the two picks, and which say how their matches went.

use sandtable_core::Diagnostic;
use sandtable_core::names::{self, clipped};

use super::rows::Row;
use crate::SyntaxError;

pub(super) const ADVICE: &str = "give it the columns `first`, `second` and `winner`, with a row for each match";

/// How far down the header may be, below a title and remarks.
const HEADER_ROWS: usize = 16;
/// How many columns are looked at.
const MOST_COLUMNS: usize = 256;

/// The words that tell one side's column from the other's, as in `deck_a` and `deck_b`.
const SIDES: [[&str; 2]; 20] = [
    ["winner", "loser"],
    ["winning", "losing"],
    ["1", "2"],
    ["0", "1"],
    ["a", "b"],
    ["x", "y"],
    ["one", "two"],
    ["first", "second"],
    ["left", "right"],
    ["home", "away"],
    ["white", "black"],
    ["blue", "red"],
    ["attacker", "defender"],
    ["player", "opponent"],
    ["player", "enemy"],
    ["my", "opponent"],
    ["my", "their"],
    ["", "opponent"],
    ["", "opp"],
    ["", "enemy"],
];
const OPPONENTS: [&str; 5] = ["opponent", "enemy", "against", "vs", "versus"];
const PICKS: [&str; 18] = [
    "pick",
    "deck",
    "character",
    "char",
    "hero",
    "champion",
    "fighter",
    "class",
    "faction",
    "race",
    "civ",
    "civilization",
    "unit",
    "kind",
    "army",
    "archetype",
    "build",
    "strategy",
];

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub place: usize,
    /// Empty in a file with no header.
    pub heading: String,
    words: Vec<String>,
}

pub(super) struct Columns {
    pub has_header: bool,
    pub picks: [Column; 2],
    /// The words that stand for the two sides in the picks' headings.
    pub sides: Option<[&'static str; 2]>,
    pub outcome: Outcome,
}

pub(super) enum Outcome {
    /// The first pick's column is that of the winners.
    FirstWins,
    /// It names the winner: by pick, by side, or as the other pair of columns does, such as that of the players.
    Winner(Column, Option<[Column; 2]>),
    /// It says how the match went for one side, which is the second if the flag is set.
    Result(Column, bool),
    Totals(Totals),
}

/// The columns of a row that sums up many matches, as the first pick sees them.
pub(super) struct Totals {
    pub wins: Option<Column>,
    pub losses: Option<Column>,
    pub draws: Option<Column>,
    pub matches: Option<Column>,
    pub rate: Option<Column>,
}

impl Column {
    fn new(place: usize, heading: &str) -> Self {
        Self { place, heading: heading.to_owned(), words: words(heading) }
    }

    pub(super) fn name(&self) -> String {
        if self.heading.is_empty() {
            format!("column {}", self.place + 1)
        } else {
            format!("`{}`", clipped(&self.heading))
        }
    }

    fn has(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    fn without(&self, word: &str) -> Option<Vec<&String>> {
        let place = self.words.iter().position(|own| own == word);
        let rest = self.words.iter().enumerate().filter(|&(at, _)| Some(at) != place).map(|(_, word)| word);
        (word.is_empty() || place.is_some()).then(|| rest.collect())
    }

    fn is_rate(&self) -> bool {
        self.has(&["winrate", "wr"])
            || (self.has(&["win", "wins"]) && self.has(&["rate", "%", "pct", "percent", "share"]))
    }
}

/// `p1Deck` is `p`, `1` and `deck`.
pub(super) fn words(text: &str) -> Vec<String> {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in text.chars().map(names::narrow) {
        let goes_on = (last.is_numeric() && letter.is_numeric())
            || (last.is_alphabetic() && letter.is_alphabetic() && !(last.is_lowercase() && letter.is_uppercase()));
        match words.last_mut() {
            Some(word) if goes_on => word.extend(letter.to_lowercase()),
            _ if letter.is_alphanumeric() || letter == '%' => words.push(letter.to_lowercase().collect()),
            _ => {}
        }
        last = letter;
    }
    words
}

/// The columns, and the place in `sample` of the header, or of the first match if there is no header.
pub(super) fn find(sample: &[Row], named: &[String]) -> Result<(usize, Columns), SyntaxError> {
    let wide = || (0..sample.len().min(HEADER_ROWS)).filter(|&start| sample[start].filled() > 1);
    let table = |start: usize| {
        let headings = sample[start].cells.iter().take(MOST_COLUMNS).enumerate();
        Table {
            columns: headings.map(|(place, heading)| Column::new(place, heading)).collect(),
            rows: &sample[start + 1..],
        }
    };
    let Some(widest) = wide().rev().max_by_key(|&start| sample[start].filled()) else {
        return Err(SyntaxError::new(0, "the file has no table", ADVICE));
    };
    if !named.is_empty() {
        let found = wide().find_map(|start| Some((start, table(start).as_named(named).ok()?)));
        let refuse = |fault: Diagnostic| SyntaxError::on_line(sample[widest].line, fault.see("columns"));
        return found.map_or_else(|| table(widest).as_named(named).map(|it| (widest, it)).map_err(refuse), Ok);
    }
    let by_headings = wide().find_map(|start| Some((start, table(start).by_headings()?)));
    by_headings.or_else(|| Some((widest, table(widest).by_cells(&sample[widest])?))).ok_or_else(|| {
        let cause = "it is not clear which columns hold the two picks and the winner";
        SyntaxError::new(sample[widest].line, cause, "name those three").see("columns")
    })
}

struct Table<'a> {
    columns: Vec<Column>,
    rows: &'a [Row],
}

impl Table<'_> {
    fn as_named(&self, named: &[String]) -> Result<Columns, Diagnostic> {
        let headings = self.columns.iter().map(|column| column.heading.as_str());
        let places = named.iter().map(|name| names::find("column", name, headings.clone()));
        let places = places.collect::<Result<Vec<_>, _>>()?;
        let (&[first, second, ref third @ ..], 2..=3) = (&places[..], places.len()) else {
            return Err(
                Diagnostic::new("two or three columns are needed").advise("name the two picks, and then the winner")
            );
        };
        if first == second || third.contains(&first) || third.contains(&second) {
            return Err(Diagnostic::new("a column is named twice"));
        }
        let picks = [first, second].map(|place| self.columns[place].clone());
        let outcome = match third.first().map(|&place| &self.columns[place]) {
            Some(column) if column.is_rate() || column.has(&["wins"]) => self.totals(&picks).map(Outcome::Totals),
            Some(column) => Some(self.of_match(column, &picks)),
            None => self.outcome(&picks),
        };
        let no_winner =
            || Diagnostic::new("it is not clear which column says who won").advise("name it after the two picks");
        Ok(Columns { has_header: true, sides: sides(&picks), outcome: outcome.ok_or_else(no_winner)?, picks })
    }

    fn by_headings(&self) -> Option<Columns> {
        let rank = |[first, second]: &[Column; 2]| {
            let is_numeric = self.is_numeric(first) && self.is_numeric(second);
            let is_of_a_person = first.has(&["player", "user", "name", "id", "p"]);
            (!first.has(&PICKS), is_numeric, is_of_a_person)
        };
        let is_of_totals = |[first, _]: &[Column; 2]| first.has(&["wins", "won", "win"]) || first.is_rate();
        let mut pairs = self.pairs();
        pairs.retain(|pair| !is_of_totals(pair));
        pairs.sort_by_key(rank);
        // With no such pair, the winner's cells may show which two columns it names.
        let winners = self.columns.iter().filter(|column| column.has(&["winner", "victor"]));
        pairs.extend(winners.filter_map(|winner| self.named_by(winner)));
        let of_text = self.columns.iter().filter(|column| !self.is_numeric(column) && !self.says_who_won(column));
        pairs.extend(<[Column; 2]>::try_from(Vec::from_iter(of_text.cloned())));
        let picks = pairs.into_iter().next()?;
        Some(Columns { has_header: true, sides: sides(&picks), outcome: self.outcome(&picks)?, picks })
    }

    /// For headings in any language, or none: a column whose cells repeat those of one of two others.
    fn by_cells(&self, first_row: &Row) -> Option<Columns> {
        let (winner, picks) = self.columns.iter().rev().find_map(|winner| Some((winner, self.named_by(winner)?)))?;
        let is_a_pick = |column: &Column| {
            let name = first_row.cell(column.place);
            self.rows.iter().any(|row| picks.iter().any(|pick| names::same(row.cell(pick.place), name)))
        };
        let has_header = !picks.iter().any(is_a_pick);
        let own = |column: &Column| if has_header { column.clone() } else { Column::new(column.place, "") };
        let outcome = Outcome::Winner(own(winner), None);
        Some(Columns { has_header, picks: picks.each_ref().map(own), sides: None, outcome })
    }

    /// Each two columns whose headings differ only in their side.
    fn pairs(&self) -> Vec<[Column; 2]> {
        let all = self.columns.iter().flat_map(|first| self.columns.iter().map(move |second| [first, second]));
        let is_opponent = |[first, second]: &[&Column; 2]| {
            let is_own = first.has(&PICKS) || first.place + 1 == second.place;
            first.place != second.place && is_own && second.words.len() == 1 && second.has(&OPPONENTS)
        };
        let is_pair =
            |pair: &[&Column; 2]| !pair[0].words.is_empty() && (side_words(*pair).is_some() || is_opponent(pair));
        all.filter(is_pair).map(|pair| pair.map(Column::clone)).collect()
    }

    fn says_who_won(&self, column: &Column) -> bool {
        column.has(&["winner", "victor", "winning", "result", "outcome", "won", "win", "wins"]) || column.is_rate()
    }

    fn outcome(&self, picks: &[Column; 2]) -> Option<Outcome> {
        if let Some(["winner" | "winning", _]) = sides(picks) {
            return Some(Outcome::FirstWins);
        }
        self.totals(picks).map(Outcome::Totals).or_else(|| {
            let candidates = self.others(picks).filter(|column| self.says_who_won(column));
            // `winner` is a likelier column than `winner_health`.
            let column = candidates.min_by_key(|column| (!column.has(&["winner", "victor"]), column.words.len()))?;
            Some(self.of_match(column, picks))
        })
    }

    fn of_match(&self, column: &Column, picks: &[Column; 2]) -> Outcome {
        if column.has(&["result", "outcome", "won", "win", "wins", "score"]) && !column.has(&["by"]) {
            return Outcome::Result(column.clone(), sides(picks).is_some_and(|[_, second]| column.has(&[second])));
        }
        let is_alias = |pair: &[Column; 2]| {
            let is_other = pair.iter().all(|alias| picks.iter().all(|pick| pick.place != alias.place));
            is_other
                && !self.is_numeric(&pair[0])
                && self.is_most(pair.iter().fold(0, |all, it| all | self.equal(column, it)))
        };
        let is_numbered_alias = |pair: &[Column; 2]| {
            pair[0].has(&["id"]) && self.named_by(column).is_some_and(|it| it[0].place == pair[0].place)
        };
        Outcome::Winner(column.clone(), self.pairs().into_iter().find(|pair| is_alias(pair) || is_numbered_alias(pair)))
    }

    fn totals(&self, picks: &[Column; 2]) -> Option<Totals> {
        let second = sides(picks).map(|[_, second]| second);
        let is_of_second = |column: &Column| second.is_some_and(|second| column.has(&[second]));
        let find = |is_meant: &dyn Fn(&Column) -> bool| self.others(picks).find(|column| is_meant(column)).cloned();
        let count = |words: &[&str]| find(&|column| column.has(words) && !column.is_rate() && !is_of_second(column));
        let totals = Totals {
            wins: count(&["wins"]),
            losses: count(&["losses"]).or_else(|| find(&|it| it.has(&["wins"]) && !it.is_rate() && is_of_second(it))),
            draws: count(&["draws", "ties"]),
            matches: count(&["games", "matches", "battles", "played", "total", "n", "count", "samples"]),
            rate: find(&|column| column.is_rate() && !is_of_second(column)),
        };
        let is_enough =
            totals.rate.is_some() || (totals.wins.is_some() && (totals.losses.is_some() || totals.matches.is_some()));
        // A log may give each player's record beside the winner of the match.
        (is_enough && !self.others(picks).any(|column| column.words == ["winner"])).then_some(totals)
    }

    fn others<'a>(&'a self, picks: &'a [Column; 2]) -> impl Iterator<Item = &'a Column> {
        self.columns.iter().filter(|column| picks.iter().all(|pick| pick.place != column.place))
    }

    fn is_numeric(&self, column: &Column) -> bool {
        self.rows.iter().all(|row| !row.cell(column.place).contains(char::is_alphabetic))
    }

    /// A bit for each row in which the two columns have the same text.
    fn equal(&self, a: &Column, b: &Column) -> u128 {
        let is_equal = |row: &Row| !row.cell(a.place).is_empty() && names::same(row.cell(a.place), row.cell(b.place));
        self.rows.iter().fold(0, |bits, row| bits << 1 | u128::from(is_equal(row)))
    }

    /// The rest may be draws.
    fn is_most(&self, rows: u128) -> bool {
        rows.count_ones() as usize * 10 > self.rows.len() * 7
    }

    /// The two columns that `winner` repeats one of, in most rows.
    fn named_by(&self, winner: &Column) -> Option<[Column; 2]> {
        let others = self.columns.iter().filter(|column| column.place != winner.place);
        let others = Vec::from_iter(others.map(|column| (column, self.equal(winner, column))));
        let pairs = (0..others.len()).flat_map(|first| (first + 1..others.len()).map(move |second| (first, second)));
        let (first, second) = pairs.max_by_key(|&(first, second)| (others[first].1 | others[second].1).count_ones())?;
        let pair = [others[first], others[second]];
        let is_named =
            self.is_most(pair[0].1 | pair[1].1) && (others.len() == 2 || pair.iter().all(|(_, rows)| *rows != 0));
        is_named.then(|| pair.map(|(column, _)| column.clone()))
    }
}

fn sides(picks: &[Column; 2]) -> Option<[&'static str; 2]> {
    side_words(picks.each_ref())
}

fn side_words([first, second]: [&Column; 2]) -> Option<[&'static str; 2]> {
    SIDES.into_iter().find(|[own, other]| first.without(own).is_some_and(|rest| Some(rest) == second.without(other)))
}
