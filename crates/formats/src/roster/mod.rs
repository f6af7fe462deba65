//! A designer's own sheet of units, as they keep it.
//!
//! Delimited text, a tab of a workbook and a JSON list of rows each become a [`grid`] of cells. [`layout`] finds the
//! table in that grid, [`headings`] names its columns, and [`kinds`] reads its rows. What the stats mean is left
//! to the game.

mod archive;
mod delimited;
mod edit;
mod grid;
mod headings;
mod kinds;
mod layout;
mod list;
mod number;
mod overlay;
mod workbook;

use encoding_rs::Encoding;
use sandtable_core::diagnostic::Key;
use sandtable_core::report::at_most;
use sandtable_core::sheet::{is_bonus, is_versus, stat_name};
use sandtable_core::{Diagnostic, names};
use serde_json::{Map, Value};

pub use self::edit::Change;
use self::grid::{Grid, Place};
pub use self::overlay::{gives, lay_over};
pub use self::workbook::is_workbook;
use crate::cell::Locale;
use crate::{Location, SyntaxError, text};

/// How many rows, columns or tabs a notice names before it counts the rest.
const LISTED: usize = 6;

/// A sheet that has been read.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Each kind's name, with each heading and its value, as they are spelled in the sheet.
    pub kinds: Map<String, Value>,
    /// What was skipped, renamed or chosen on the way.
    pub notices: Vec<Notice>,
    pub origin: Origin,
    /// Each column's stat, and where the cells of each of `kinds` are.
    stats: Vec<String>,
    places: Vec<KindPlaces>,
    locale: Locale,
}

#[derive(Clone, Debug)]
struct KindPlaces {
    folded_name: String,
    name: Place,
    cells: Vec<Place>,
}

/// What a sheet was read from. The lines of a workbook are the rows of its tab.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Empty for a workbook.
    pub text: String,
    pub tab: Option<String>,
    /// What separates the cells, if it is delimited text.
    pub delimiter: Option<u8>,
    /// The encoding, if it had to be guessed.
    pub guess: Option<&'static Encoding>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// Something that the author probably intended.
    Note(String),
    /// Something that may be a mistake.
    Warning(String),
}

/// All that is wrong with a sheet. An error of the whole file is on line 0.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub origin: Origin,
    pub syntax_errors: Vec<SyntaxError>,
    /// As much of the sheet as could be read, in which to look for further faults. No battle may be played with it.
    pub readable: Option<Box<Sheet>>,
}

impl From<SyntaxError> for Refusal {
    fn from(syntax_error: SyntaxError) -> Self {
        Self { origin: Origin::default(), syntax_errors: vec![syntax_error], readable: None }
    }
}

impl Sheet {
    /// Reads a sheet of any format, which is known by its contents.
    pub fn read(bytes: &[u8], tab: Option<&str>, encoding: Option<&'static Encoding>) -> Result<Self, Refusal> {
        if is_workbook(bytes) {
            let (grid, tab, notices) = workbook::read(bytes, tab)?;
            return Self::from_grid(Ok(grid), Origin { tab: Some(tab), ..Origin::default() }, notices);
        } else if let Some(tab) = tab {
            return Err(no_tabs(tab));
        }
        let text::Decoded { text, guess } = text::decode(bytes, encoding)?;
        let mut notices = Vec::new();
        let delimiter = (!list::is_json(&text)).then(|| delimited::delimiter(&text));
        let grid = match delimiter {
            Some(delimiter) => delimited::read(&text, delimiter, &mut notices),
            None => list::read(&text).map_err(|syntax_error| vec![syntax_error]),
        };
        Self::from_grid(grid, Origin { text, tab: None, delimiter, guess }, notices)
    }

    /// Whether most of its columns are about one opponent each.
    pub fn is_a_chart(&self) -> bool {
        2 * self.stats.iter().filter(|stat| is_versus(stat)).count() > self.stats.len()
    }

    fn from_grid(
        grid: Result<Grid, Vec<SyntaxError>>,
        origin: Origin,
        mut notices: Vec<Notice>,
    ) -> Result<Self, Refusal> {
        let refuse = |origin, syntax_errors| Err(Refusal { origin, syntax_errors, readable: None });
        let mut grid = match grid {
            Ok(grid) => grid,
            Err(syntax_errors) => return refuse(origin, syntax_errors),
        };
        let mut syntax_errors = std::mem::take(&mut grid.faults);
        let read = layout::table(grid, &mut notices).and_then(|table| match syntax_errors.first() {
            // The row that was left out may have been the real header.
            Some(first) if first.location.line < table.header_line() || table.is_across => Err(first.clone()),
            _ => kinds::read(&table, origin.delimiter, &mut notices),
        });
        let kinds::Kinds { kinds, stats, places, locale, faults } = match read {
            Ok(kinds) => kinds,
            Err(syntax_error) if syntax_errors.is_empty() => return refuse(origin, vec![syntax_error]),
            Err(_) => return refuse(origin, syntax_errors),
        };
        syntax_errors.extend(faults);
        let sheet = Self { kinds, notices, origin, stats, places, locale };
        if syntax_errors.is_empty() {
            return Ok(sheet);
        }
        Err(Refusal { origin: sheet.origin.clone(), syntax_errors, readable: Some(Box::new(sheet)) })
    }

    /// Where the cell or the kind that a diagnostic is about stands, if the sheet has that kind.
    pub fn locate(&self, diagnostic: &Diagnostic) -> Option<Location> {
        let (kind, stat) = kind_and_stat(&diagnostic.path)?;
        let kind = self.places_of(kind)?;
        let column = stat.and_then(|stat| self.column_of(stat).or_else(|| self.bonus_column(stat)));
        let place = column.map_or(kind.name, |column| kind.cells[column]);
        Some(match place.bytes() {
            bytes if bytes.is_empty() => Location::whole_line(place.line as usize),
            bytes => Location::of(&self.origin.text, bytes),
        })
    }

    fn places_of(&self, kind: &str) -> Option<&KindPlaces> {
        let kind = names::fold(kind);
        self.places.iter().find(|places| places.folded_name == kind)
    }

    fn column_of(&self, stat: &str) -> Option<usize> {
        let stat = stat_name(stat);
        self.stats.iter().position(|other| *other == stat)
    }

    /// The column whose cells, such as `cavalry +22`, a stat such as `vs_cavalry` may come from.
    fn bonus_column(&self, stat: &str) -> Option<usize> {
        is_versus(stat).then(|| self.stats.iter().position(|other| is_bonus(other)))?
    }
}

fn no_tabs(tab: &str) -> Refusal {
    let advice = format!("leave out `#{}`", names::clipped(tab));
    SyntaxError::new(0, "the file is no workbook, so it has no tabs", advice).into()
}

/// The number of a row, and the text of its cells.
type TextRow = (usize, Vec<String>);

/// The rows of a workbook's tab that hold anything, and the name of that tab.
pub(crate) fn workbook_cells(bytes: &[u8], tab: Option<&str>) -> Result<(Vec<TextRow>, String, Vec<Notice>), Refusal> {
    if let Some(tab) = tab.filter(|_| !is_workbook(bytes)) {
        return Err(no_tabs(tab));
    }
    let (grid, tab, notices) = workbook::read(bytes, tab)?;
    let row = |row: &grid::Row| (row[0].place.line as usize, row.iter().map(grid::Cell::words).collect());
    Ok((grid.rows.iter().map(row).collect(), tab, notices))
}

/// The names in a path `kinds.KIND` or `kinds.KIND.STAT`.
pub fn kind_and_stat(path: &[Key]) -> Option<(&str, Option<&str>)> {
    match path {
        [Key::Name(kinds), Key::Name(kind), Key::Name(stat), ..] if kinds == "kinds" => Some((kind, Some(stat))),
        [Key::Name(kinds), Key::Name(kind), ..] if kinds == "kinds" => Some((kind, None)),
        _ => None,
    }
}

/// Whether text of no known extension has a table with some of the usual headings.
pub(crate) fn has_usual_headings(text: &str) -> bool {
    delimited::rank(text, delimited::delimiter(text)).0 > 0
}

/// Whether text has at least two rows of several cells.
pub(crate) fn has_table(text: &str) -> bool {
    delimited::rank(text, delimited::delimiter(text)).1 > 1
}

/// One sentence about all of these things, if there are any. `what` has its singular and its plural wording.
fn about(what: [&str; 2], things: &[String]) -> Option<String> {
    match things.len() {
        0 => None,
        1 => Some(format!("{}: {}", what[0], things[0])),
        count => Some(format!("{}: {}", what[1].replace("{}", &count.to_string()), at_most(LISTED, things))),
    }
}
