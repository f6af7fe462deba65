//! Which columns say how the matches of two picks went.

use super::columns::{PICKS, Picks, Table};
use super::sides::{Column, Sides};

const WINNERS: [&str; 3] = ["winner", "victor", "winning"];
const LOSERS: [&str; 2] = ["loser", "losing"];
const RESULTS: [&str; 2] = ["result", "outcome"];
const WINS: [&str; 3] = ["won", "win", "wins"];
const LOSSES: [&str; 3] = ["lost", "loss", "losses"];
const DRAWS: [&str; 6] = ["draw", "draws", "drawn", "tie", "ties", "tied"];
const SCORES: [&str; 5] = ["score", "points", "goals", "pts", "rounds"];
const COUNTS: [&str; 9] = ["games", "matches", "battles", "n", "samples", "sample", "count", "frequency", "freq"];
/// Only a row of totals may have one of these alone. In a log, `played` is a date.
const VAGUE_COUNTS: [&str; 2] = ["played", "total"];
const SHARES: [&str; 7] = ["rate", "%", "pct", "percent", "share", "winrate", "wr"];
/// The stems of `winner` and `loser` in other languages. To take one for the other would turn every figure round.
const TRANSLATIONS: [(&str, &str); 2] = [
    ("winner", "sieger gewinner gagnant vainqueur ganador vencedor vincit победител 勝者 胜者 승자"),
    ("loser", "verlierer perdant perdedor perdent проигравш 敗者 败者 패자"),
];
/// Words that add nothing to a heading.
const FILLERS: [&str; 19] = [
    "match", "matchup", "matches", "game", "games", "final", "text", "is", "did", "has", "name", "id", "team",
    "player", "p", "side", "of", "num", "%",
];

pub(super) enum Outcome {
    /// The column of this side is that of the winners.
    Always(usize),
    /// It names the winner: by pick, by side, or as another pair of columns does, such as that of the players.
    Winner {
        column: Column,
        aliases: Option<[Column; 2]>,
        names_the_loser: bool,
    },
    /// It says whether this side won.
    Result(Column, usize),
    /// The higher one wins.
    Scores([Column; 2]),
    Totals(Box<Totals>),
}

/// The columns of a row that sums up many matches, as the first pick sees them.
pub(super) struct Totals {
    pub wins: Option<Column>,
    pub losses: Option<Column>,
    pub draws: Option<Column>,
    pub matches: Option<Column>,
    pub rate: Option<Column>,
    pub draw_rate: Option<Column>,
    pub loss_rate: Option<Column>,
}

impl Outcome {
    pub(super) fn names_the_loser(&self) -> bool {
        matches!(self, Self::Winner { names_the_loser: true, .. })
    }

    pub(super) fn columns(&self) -> Vec<&Column> {
        match self {
            Self::Always(_) => Vec::new(),
            Self::Winner { column, .. } | Self::Result(column, _) => vec![column],
            Self::Scores(scores) => scores.iter().collect(),
            Self::Totals(it) => {
                let parts = [&it.wins, &it.losses, &it.draws, &it.rate, &it.draw_rate, &it.loss_rate, &it.matches];
                parts.into_iter().flatten().collect()
            }
        }
    }
}

/// Whether a heading is about a number of matches and nothing else, as `games_played` is and `unit_count` is not.
fn counts_matches(column: &Column) -> bool {
    let words = [&COUNTS[..], &VAGUE_COUNTS, &["match", "game", "of", "num", "number", "size"]].concat();
    (column.has(&COUNTS) || column.has(&VAGUE_COUNTS)) && column.words.iter().all(|word| words.contains(&word.as_str()))
}

/// Whether it can only be the number of matches. `games` may be the length of one.
pub(super) fn is_sure_count(column: &Column) -> bool {
    column.has(&["count", "frequency", "freq"]) && !column.has(&["game", "games"])
}

fn is_share(column: &Column) -> bool {
    column.has(&SHARES)
}

pub(super) fn is_rate(column: &Column) -> bool {
    column.has(&["winrate", "wr"]) || (column.has(&WINS) && is_share(column))
}

/// The column with the English word for its heading, if that is about the winner or the loser in another language.
pub(super) fn translated(column: &Column) -> Option<Column> {
    let heading = column.heading.to_lowercase();
    let (english, _) =
        TRANSLATIONS.into_iter().find(|(_, stems)| stems.split(' ').any(|stem| heading.contains(stem)))?;
    Some(Column { words: vec![english.into()], ..column.clone() })
}

pub(super) fn says_who_won(column: &Column) -> bool {
    [&WINNERS[..], &LOSERS, &RESULTS, &WINS, &LOSSES].into_iter().any(|words| column.has(words)) || is_rate(column)
}

/// Whether a heading says no more than one of these words and a side, as `match_winner` does and `toss_winner` does not.
fn is_plainly(words: &[&[&str]], column: &Column, picks: &Picks) -> bool {
    let is_meant = |word: &String| words.iter().any(|words| words.contains(&word.as_str()));
    let is_idle = |word: &String| {
        FILLERS.contains(&word.as_str())
            || PICKS.contains(&word.as_str())
            || picks.columns[0].words.contains(word)
            || (picks.sides.named(word).is_some() && picks.sides.owner(column).is_some())
    };
    column.words.iter().any(is_meant) && column.words.iter().all(|word| is_meant(word) || is_idle(word))
}

impl Table<'_> {
    fn others<'a>(&'a self, picks: &'a Picks) -> impl Iterator<Item = &'a Column> + Clone {
        self.columns.iter().filter(|column| picks.columns.iter().all(|pick| pick.place != column.place))
    }

    /// `None` if no column says who won, or if several might.
    pub(super) fn outcome(&self, picks: &Picks) -> Option<Outcome> {
        let winners = picks.columns.iter().position(|column| column.has(&WINNERS));
        if let Some(side) = winners.filter(|&side| picks.columns[1 - side].has(&LOSERS)) {
            return Some(Outcome::Always(side));
        }
        let plain = |words: &[&[&str]]| self.others(picks).find(|column| is_plainly(words, column, picks));
        let won = plain(&[&["won", "win"]]).filter(|column| self.is_flag(column));
        let is_beside_a_flag =
            |totals: &Totals| won.is_some_and(|won| totals.wins.as_ref().is_none_or(|wins| wins.place != won.place));
        // A log may give each player's record beside the result of the match.
        if let Some(column) = plain(&[&WINNERS]).or_else(|| plain(&[&RESULTS])).or_else(|| plain(&[&LOSERS])) {
            return Some(self.of_match(column, picks));
        } else if let Some(totals) = self.totals(picks, None).filter(|totals| !is_beside_a_flag(totals)) {
            return Some(Outcome::Totals(Box::new(totals)));
        } else if let Some(column) = won.or_else(|| plain(&[&WINS])).or_else(|| plain(&[&LOSSES])) {
            return Some(self.of_match(column, picks));
        } else if let Some(scores) = plain(&[&SCORES]).and_then(|column| self.with_twin(column, picks)) {
            return Some(Outcome::Scores(scores));
        }
        // In `bot_won`, the other word is probably one of the sides.
        match Vec::from_iter(self.others(picks).filter(|column| says_who_won(column)))[..] {
            [only] if !only.has(&WINS) && !only.has(&LOSSES) => Some(self.of_match(only, picks)),
            _ => None,
        }
    }

    /// The outcome that a column is known to be a part of.
    pub(super) fn outcome_in(&self, column: &Column, picks: &Picks) -> Outcome {
        let is_its = |part: &Option<Column>| part.as_ref().is_some_and(|part| part.place == column.place);
        match self.totals(picks, Some(column)) {
            Some(totals) if is_its(&totals.rate) => {
                Outcome::Totals(Box::new(Totals { wins: None, losses: None, ..totals }))
            }
            Some(totals) if is_its(&totals.wins) || is_its(&totals.losses) => Outcome::Totals(Box::new(totals)),
            _ => self.of_match(column, picks),
        }
    }

    fn of_match(&self, column: &Column, picks: &Picks) -> Outcome {
        let owner = picks.sides.owner(column);
        let is_a_score = column.has(&SCORES) || column.has(&WINNERS) || !says_who_won(column);
        if let Some(scores) = self.with_twin(column, picks).filter(|_| is_a_score) {
            return Outcome::Scores(scores);
        }
        let is_about_a_side = [&RESULTS[..], &WINS, &LOSSES, &SCORES].into_iter().any(|words| column.has(words));
        if (is_about_a_side && !column.has(&["by"]))
            || (column.has(&WINNERS) && owner.is_some() && self.is_flag(column))
        {
            return Outcome::Result(column.clone(), owner.unwrap_or(0) ^ usize::from(column.has(&LOSSES)));
        }
        let names_the_loser = column.has(&LOSERS) || column.has(&LOSSES);
        Outcome::Winner { column: column.clone(), aliases: self.aliases(column, picks), names_the_loser }
    }

    /// A column of one side's figures with that of the other side's, in the order of the picks.
    fn with_twin(&self, column: &Column, picks: &Picks) -> Option<[Column; 2]> {
        let is_of_figures = |column: &Column| self.is_numeric(column) || self.is_flag(column);
        let side = picks.sides.owner(column).unwrap_or(0);
        let rest =
            |column: &Column| Vec::from_iter(column.words.iter().filter(|it| picks.sides.named(it).is_none()).cloned());
        let is_twin = |other: &&Column| {
            other.place != column.place && picks.sides.owner(other).unwrap_or(0) != side && rest(other) == rest(column)
        };
        let twin = self.others(picks).find(is_twin).filter(|twin| is_of_figures(twin) && is_of_figures(column))?;
        Some(if side == 0 { [column, twin] } else { [twin, column] }.map(Column::clone))
    }

    /// The other pair of columns whose cells `winner` repeats, in the order of the picks.
    fn aliases(&self, winner: &Column, picks: &Picks) -> Option<[Column; 2]> {
        let repeats = |pair: &[Column; 2]| pair.iter().fold(0, |all, it| all | self.equal(winner, it)).count_ones();
        let is_alias = |pair: &[Column; 2]| {
            let is_other = pair.iter().all(|alias| self.others(picks).any(|other| other.place == alias.place));
            let is_repeated = repeats(pair) > repeats(&picks.columns);
            is_other && is_repeated && !says_who_won(&pair[0]) && (!self.is_numeric(&pair[0]) || pair[0].has(&["id"]))
        };
        let mut pair = self.pairs().into_iter().find(is_alias)?;
        let own_mark = Sides::of(pair.each_ref()).marks().and_then(|[mark, _]| picks.sides.named(mark));
        let are_crossed = (pair[0].place < pair[1].place) != (picks.columns[0].place < picks.columns[1].place);
        if own_mark.map_or(are_crossed, |side| side == 1) {
            pair.reverse();
        }
        Some(pair)
    }

    /// A column that the user has `named` comes before any other that could have its part.
    fn totals(&self, picks: &Picks, named: Option<&Column>) -> Option<Totals> {
        let find = |side: usize, is_meant: &dyn Fn(&Column) -> bool, plain_words: &[&[&str]]| {
            let is_its = |column: &&Column| is_meant(column) && picks.sides.owner(column).unwrap_or(0) == side;
            let words = [plain_words, &[&["total", "count"]]].concat();
            let mut candidates = self.others(picks).filter(is_its);
            let plain = candidates.clone().find(|column| is_plainly(&words, column, picks));
            let only = candidates.next().filter(|only| is_share(only) && candidates.next().is_none());
            named.filter(is_its).or(plain).or(only).cloned()
        };
        // A letter, or a word such as `won`, is a count only if it stands over numbers.
        let count = |side: usize, words: &[&str], letters: &[&str]| {
            let is_count = |column: &Column| {
                (column.has(words) || column.has(letters)) && !is_share(column) && self.is_numeric(column)
            };
            let is_plural = |column: &Column| column.has(words) && column.has(&["wins", "losses", "draws", "ties"]);
            let find = |is_meant| find(side, is_meant, &[words, letters]);
            find(&|column| is_plural(column) && !is_share(column)).or_else(|| find(&is_count))
        };
        let rate = |words: &[&str]| find(0, &|column| column.has(words) && is_share(column), &[words, &SHARES]);
        let [wins, losses] = [0, 1].map(|side| count(side, &WINS, &["w"]).or_else(|| count(1 - side, &LOSSES, &["l"])));
        let totals = Totals {
            draws: count(0, &DRAWS, &["d", "t"]),
            matches: self.others(picks).filter(|it| counts_matches(it)).min_by_key(|it| !it.has(&COUNTS)).cloned(),
            rate: find(0, &is_rate, &[&WINS, &SHARES]),
            draw_rate: rate(&DRAWS),
            loss_rate: rate(&LOSSES),
            wins,
            losses,
        };
        // With `won` as 0 or 1 and nothing for the losses, a column `games` is the length of one match.
        let are_sums = |wins: &Column| totals.matches.is_some() && (wins.has(&["wins"]) || !self.is_flag(wins));
        let is_enough =
            totals.rate.is_some() || totals.wins.as_ref().is_some_and(|it| totals.losses.is_some() || are_sums(it));
        is_enough.then_some(totals)
    }

    fn is_flag(&self, column: &Column) -> bool {
        self.cells(column).all(|cell| flag(cell).is_some())
    }

    pub(super) fn drawn(&self, picks: &Picks) -> Option<Column> {
        self.others(picks)
            .find(|column| is_plainly(&[&DRAWS], column, picks) && self.is_flag(column))
            .filter(|column| picks.sides.owner(column).is_none())
            .cloned()
    }

    pub(super) fn count(&self, picks: &Picks) -> Option<Column> {
        let numbers_the_rows = |column: &Column| {
            let numbers = Vec::from_iter(self.cells(column).filter_map(|cell| cell.parse::<u32>().ok()));
            numbers.len() > 2 && numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1))
        };
        let is_count = |column: &&Column| {
            counts_matches(column)
                && column.has(&COUNTS)
                && self.is_numeric(column)
                && !(column.has(&["n"]) && numbers_the_rows(column))
        };
        self.others(picks).find(is_count).cloned()
    }
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "1" | "1.0" | "true" | "t" | "yes" | "y" => Some(true),
        "0" | "0.0" | "false" | "f" | "no" | "n" => Some(false),
        _ => None,
    }
}

/// The two numbers of a score such as `2-1` or `6:4`.
pub(super) fn score(cell: &str) -> Option<[f64; 2]> {
    let (own, other) = cell.split_once(['-', '–', ':'])?;
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    Some([number(own)?, number(other)?])
}
