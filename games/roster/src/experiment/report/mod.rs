//! What `matchups` shows of a roster.

mod armies;
mod equal_cost;
mod kills;
mod pairs;

use sandtable_core::report::{Body, Cell, Keep, LeftOut, Section, Table};

pub(super) use self::armies::report as armies;
pub(super) use self::equal_cost::report as equal_cost;

/// A square table of more kinds than this is for the page alone.
const MAX_KINDS_IN_TEXT: usize = 24;
/// If the names of its columns are longer than this in all, a terminal gets their numbers.
const MAX_HEADINGS_WIDTH: usize = 60;

/// A table with a row and a column for each kind, which may have other columns first.
struct Matrix {
    title: &'static str,
    note: String,
    /// The headings of the columns between a row's name and the square.
    extra_columns: Vec<String>,
    names: Vec<String>,
    /// The cells of each row, without its name.
    rows: Vec<Vec<Cell>>,
}

impl Matrix {
    fn table(&self, is_numbered: bool) -> Table {
        let numbers = Vec::from_iter((1..=self.names.len()).map(|number| number.to_string()));
        let numbered =
            Vec::from_iter(numbers.iter().zip(&self.names).map(|(number, name)| format!("{number:>2} {name}")));
        let (rows, columns) = if is_numbered { (&numbered, &numbers) } else { (&self.names, &self.names) };
        let columns = Vec::from_iter(self.extra_columns.iter().chain(columns));
        Table::grid("", rows, &columns, |row, column| self.rows[row][column].clone())
    }

    fn sections(&self) -> Vec<Section> {
        let section = |is_numbered| {
            let numbering = if is_numbered { " The columns are the same kinds, by their numbers." } else { "" };
            Section::new(self.title, format!("{}{numbering}", self.note), self.table(is_numbered))
        };
        if self.names.len() > MAX_KINDS_IN_TEXT {
            let (mut left_out, rest) = (
                LeftOut::default(),
                "They are too wide for a terminal. The JSON has them all, and the HTML page has the table.",
            );
            left_out.cut(&self.rows, Keep::First(0), "rows", rest);
            let notice = Section::new(self.title, "", Body::Lines(Vec::new())).leaving_out(left_out);
            vec![notice.text_only(), section(false).page_only()]
        } else if self.names.iter().map(|name| name.chars().count() + 2).sum::<usize>() > MAX_HEADINGS_WIDTH {
            vec![section(true).text_only(), section(false).page_only()]
        } else {
            vec![section(false)]
        }
    }
}
