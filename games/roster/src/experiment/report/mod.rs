//! What `matchups` shows of a roster.

mod armies;
mod equal_cost;
mod kills;
mod pairs;

use sandtable_core::report::{Body, Cell, Section, Table};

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
    /// Without their names.
    rows: Vec<Vec<Cell>>,
}

impl Matrix {
    fn table(&self, is_numbered: bool) -> Table {
        let heading =
            |(index, name): (usize, &String)| if is_numbered { (index + 1).to_string() } else { name.clone() };
        let columns = self.extra_columns.iter().cloned().chain(self.names.iter().enumerate().map(heading));
        let row = |(index, (name, cells)): (usize, (&String, &Vec<Cell>))| {
            let name = if is_numbered { format!("{:>2} {name}", index + 1) } else { name.clone() };
            [Cell::text(name)].into_iter().chain(cells.iter().cloned()).collect()
        };
        Table {
            columns: [String::new()].into_iter().chain(columns).collect(),
            rows: self.names.iter().zip(&self.rows).enumerate().map(row).collect(),
        }
    }

    fn sections(&self) -> Vec<Section> {
        let section = |is_numbered| Section::new(self.title, &self.note, Body::Table(self.table(is_numbered)));
        if self.names.len() > MAX_KINDS_IN_TEXT {
            let line = format!(
                "With {} kinds this table is too wide for a terminal. The page and the JSON have all of it.",
                self.names.len()
            );
            vec![Section::new(self.title, "", Body::Lines(vec![line])).text_only(), section(false).page_only()]
        } else if self.names.iter().map(|name| name.chars().count() + 2).sum::<usize>() > MAX_HEADINGS_WIDTH {
            vec![section(true).text_only(), section(false).page_only()]
        } else {
            vec![section(false)]
        }
    }
}
