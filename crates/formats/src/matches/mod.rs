//! The results of matches that were played elsewhere, in the forms that people keep them in:
//!
//! - A [`log`] has a row for each match, with two picks and who won.
//! - A [`summary`] has a row for each pair of picks, with its wins or its win rate.
//! - A [`chart`] has a row and a column for each pick, and a win rate in each cell.

mod chart;
mod code;
mod columns;
mod directed;
mod log;
mod outcome;
mod rates;
mod rows;
mod sides;
mod summary;
mod typos;

use std::collections::HashMap;

use encoding_rs::Encoding;
use sandtable_core::matches::{Matches, Score};
use sandtable_core::report::{at_most, counted, thousands};
use sandtable_core::{Diagnostic, limits, names};

use self::columns::Columns;
use self::outcome::Outcome;
use self::rows::{Row, Rows};
use self::sides::Column;
use crate::cell::{self, Locale};
use crate::roster::{self, Notice, Origin, Refusal};
use crate::{SyntaxError, text};

/// How many rows are looked at to learn what the columns are. There is one bit of a `u128` for each.
const SAMPLE_ROWS: usize = 128;
const MOST_ERRORS: usize = 20;
/// The lab's sums hold this many, and a float counts them exactly.
const MOST_MATCHES: f64 = 1e12;
/// What a database writes for a pick that is missing.
const NO_PICK: [&str; 5] = ["", "null", "nan", "n/a", "#n/a"];

pub struct Read {
    pub matches: Matches,
    pub notices: Vec<Notice>,
    pub origin: Origin,
}

/// `named` are the headings of the two picks and of who won, if the user has said which they are.
pub fn read(
    bytes: &[u8],
    tab: Option<&str>,
    encoding: Option<&'static Encoding>,
    named: &[String],
) -> Result<Read, Refusal> {
    let mut reader = Reader::default();
    let (origin, read) = if roster::is_workbook(bytes) || tab.is_some() {
        let (cells, tab, notices) = roster::workbook_cells(bytes, tab)?;
        reader.notices = notices;
        let rows = cells.into_iter().map(|(line, cells)| Ok(Row { line, cells }));
        (Origin { tab: Some(tab), ..Origin::default() }, reader.read(Box::new(rows), b',', named))
    } else {
        let text::Decoded { text, guess } = text::decode(bytes, encoding)?;
        let delimiter = rows::delimiter(&text);
        let read = cell::check_declaration(&text)
            .and_then(|()| reader.read(rows::of_text(&text, delimiter), delimiter, named));
        (Origin { text, tab: None, delimiter: Some(delimiter), guess }, read)
    };
    reader.errors.extend(read.err());
    if reader.errors.is_empty() {
        let warnings =
            reader.notices.iter().filter_map(|it| if let Notice::Warning(text) = it { Some(text) } else { None });
        reader.matches.doubts = warnings.cloned().collect();
        return Ok(Read { matches: reader.matches, notices: reader.notices, origin });
    }
    reader.errors.sort_by_key(|error| error.location.line);
    Err(Refusal { origin, syntax_errors: reader.errors, readable: None })
}

/// Whether a file that was given as a sheet of units reads well as results. A chart of damage does not, since the two
/// figures of its pairs seldom add up to the whole.
pub fn are_likely(bytes: &[u8], tab: Option<&str>, encoding: Option<&'static Encoding>) -> bool {
    read(bytes, tab, encoding, &[]).is_ok_and(|Read { matches, .. }| {
        let has_names = matches.picks.iter().all(|pick| pick.contains(char::is_alphabetic));
        let is_whole = |score: &Score| score.wins[0] + score.wins[1] > 0.95 * score.matches;
        let meet_again = matches.pairs.len() >= matches.picks.len();
        has_names
            && meet_again
            && (matches.are_counted || (matches.doubts.is_empty() && matches.pairs.values().all(is_whole)))
    })
}

#[derive(Default)]
struct Reader {
    matches: Matches,
    /// The place of each pick, by each spelling that has been met and by its folded name.
    places: HashMap<String, usize>,
    notices: Vec<Notice>,
    errors: Vec<SyntaxError>,
    /// The lines with a single cell, such as a title or a remark.
    skipped: Vec<usize>,
    locale: Option<Locale>,
    /// The cells of the header.
    width: Option<usize>,
}

impl Reader {
    fn read(&mut self, mut rows: Rows, delimiter: u8, named: &[String]) -> Result<(), SyntaxError> {
        let mut sample = rows.by_ref().take(SAMPLE_ROWS).collect::<Result<Vec<_>, _>>()?;
        let cells = sample.iter().flat_map(|row| &row.cells);
        self.locale = Some(Locale::of(cells.filter_map(|cell| cell::decimal_mark(cell)), delimiter));
        let (start, columns) = match chart::header(&sample).filter(|_| named.is_empty()) {
            Some(header) => (header, None),
            None => match columns::find(&sample, named) {
                Ok((start, columns)) => (start, Some(columns)),
                Err(error) => (chart::header_of_shares(&sample).filter(|_| named.is_empty()).ok_or(error)?, None),
            },
        };
        self.skipped.extend(sample.drain(..start).map(|row| row.line));
        let has_header = columns.as_ref().is_none_or(|columns| columns.has_header);
        let header = has_header.then(|| sample.remove(0));
        self.width = header.as_ref().map(|header| header.cells.len());

        let mut skipped = Vec::new();
        let is_data = |row: &Result<Row, SyntaxError>| match row {
            Ok(row) if row.filled() < 2 && columns.is_some() => {
                skipped.push(row.line);
                false
            }
            // Logs that were joined end to end each bring their header.
            Ok(row) => header.as_ref().is_none_or(|header| header.cells != row.cells),
            Err(_) => true,
        };
        let rows = Box::new(sample.into_iter().map(Ok).chain(rows).filter(is_data));
        match (&columns, &header) {
            (Some(columns @ Columns { outcome: Outcome::Totals(totals), .. }), _) => {
                self.read_summary(rows, columns, totals)
            }
            (Some(columns), _) => self.read_log(rows, columns),
            (None, header) => self.read_chart(rows, header.as_ref().expect("a chart has a header")),
        }?;
        self.skipped.extend(skipped);
        if let Some(Columns { unused, .. }) = columns.filter(|columns| !columns.unused.is_empty()) {
            let verb = if unused.len() == 1 { "is" } else { "are" };
            let unused = at_most(4, &Vec::from_iter(unused.iter().map(Column::name)));
            self.matches.reading += &format!(" {unused} {verb} not used.");
        }
        if !self.skipped.is_empty() {
            self.notices.push(Notice::Note(format!(
                "skipped {}, which {} no result",
                lines(&self.skipped),
                if self.skipped.len() == 1 { "holds" } else { "hold" }
            )));
        }
        if self.errors.is_empty() && self.matches.pairs.is_empty() {
            return Err(SyntaxError::new(0, "the file has no match between two different picks", columns::ADVICE));
        }
        Ok(())
    }

    /// Notes what is wrong with a row. The reading ends once there is too much.
    fn refuse(&mut self, line: usize, diagnostic: Diagnostic) -> Result<(), SyntaxError> {
        if self.errors.len() == MOST_ERRORS {
            return Err(SyntaxError::on_line(line, Diagnostic::new("there are more faults, which are not shown")));
        }
        self.errors.push(SyntaxError::on_line(line, diagnostic));
        Ok(())
    }

    /// The place of a pick. One that is new gets the next, and keeps the spelling that it has here.
    fn pick(&mut self, name: &str, line: usize) -> Result<usize, SyntaxError> {
        if let Some(&place) = self.places.get(name) {
            return Ok(place);
        }
        let place = *self.places.entry(names::fold(name)).or_insert(self.matches.picks.len());
        if place == limits::ROSTER_KINDS {
            let cause = format!("there are more than {} picks", thousands(place as u64));
            let advice = "if these are the players, name the columns of what they picked";
            return Err(SyntaxError::new(line, cause, advice).see("columns"));
        } else if place == self.matches.picks.len() {
            self.matches.picks.push(name.to_owned());
        } else if self.matches.picks[place].to_lowercase() != name.to_lowercase() {
            let [name, known] = [name, &self.matches.picks[place]].map(names::clipped);
            self.notices.push(Notice::Note(format!("`{name}`, on line {line}, is taken for `{known}`")));
        }
        self.places.insert(name.to_owned(), place);
        Ok(place)
    }

    /// The two picks of a row, unless it lacks one or has too many cells, which is a fault.
    fn picks(&mut self, row: &Row, columns: &Columns) -> Result<Option<[usize; 2]>, SyntaxError> {
        if self.width.is_some_and(|width| row.cells.iter().skip(width).any(|cell| !cell.is_empty())) {
            let diagnostic = Diagnostic::new("the row has more cells than the header");
            return self
                .refuse(row.line, diagnostic.advise("put quotes round a name that holds a delimiter"))
                .map(|()| None);
        }
        let is_blank = |column: &&Column| NO_PICK.iter().any(|it| row.cell(column.place).eq_ignore_ascii_case(it));
        if let Some(blank) = columns.picks.columns.iter().find(is_blank) {
            let diagnostic = Diagnostic::new(format!("the row has no pick in {}", blank.name()));
            return self.refuse(row.line, diagnostic.advise("fill it in, or remove the row")).map(|()| None);
        }
        let [first, second] = columns.picks.columns.each_ref().map(|column| row.cell(column.place));
        Ok(Some([self.pick(first, row.line)?, self.pick(second, row.line)?]))
    }

    /// A cell's number, with a percentage as a part of 1. `None` if it is no number.
    fn number(&self, text: &str, is_whole: bool) -> Result<Option<f64>, Diagnostic> {
        let digits = cell::number(text, is_whole, self.locale.unwrap_or(Locale::Unknown))?;
        Ok(digits.as_deref().unwrap_or(text).parse().ok().filter(|number: &f64| number.is_finite()))
    }

    /// An empty cell is no wins or no draws, but it leaves the number of matches unknown.
    fn matches_in(&self, row: &Row, column: &Column) -> Result<f64, Diagnostic> {
        if row.cell(column.place).is_empty() {
            return Err(Diagnostic::new(format!("the row has nothing in {}", column.name()))
                .advise("write its number of matches"));
        }
        self.count(row, column)
    }

    fn count(&self, row: &Row, column: &Column) -> Result<f64, Diagnostic> {
        let cell = row.cell(column.place);
        let count = if cell.is_empty() { Some(0.0) } else { self.number(cell, true)? };
        count.filter(|count| count.fract() == 0.0 && (0.0..=MOST_MATCHES).contains(count)).ok_or_else(|| {
            Diagnostic::new(format!("`{}` in {} is no count", names::clipped(cell), column.name()))
                .advise("write a whole number, 0 or more")
        })
    }
}

/// `line 3`, or `4 lines (1, 2, 8 and 9)`.
fn lines(numbers: &[usize]) -> String {
    match numbers {
        [only] => format!("line {only}"),
        _ => {
            let some = at_most(4, &Vec::from_iter(numbers.iter().map(usize::to_string)));
            format!("{} ({some})", counted(numbers.len() as u64, "line"))
        }
    }
}
