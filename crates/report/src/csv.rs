//! Writes a table as CSV that a spreadsheet opens correctly and safely.

use sandtable_core::names::printable;
use sandtable_core::report::{Cell, Table};

/// Without it, Excel reads UTF-8 in the machine's old code page.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The bytes of a `.csv` file: a row of headings, then the rows. Numbers are written unrounded.
pub fn csv(table: &Table) -> Vec<u8> {
    let width = table.rows.iter().map(Vec::len).fold(table.columns.len(), usize::max);
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    let headings: Vec<String> = table.columns.iter().map(|column| escaped(column)).collect();
    let rows = table.rows.iter().map(|row| row.iter().map(field).collect());
    for mut record in std::iter::once(headings).chain(rows) {
        record.resize(width, String::new());
        writer.write_record(record).expect("records of one length go into memory");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    // Plain ASCII needs no mark, and scripts read it more easily without.
    if bytes.is_ascii() { bytes } else { [BYTE_ORDER_MARK, &bytes].concat() }
}

fn field(cell: &Cell) -> String {
    match cell.number {
        // Adding zero turns -0 into 0.
        Some(number) if number.is_finite() => (number + 0.0).to_string(),
        Some(_) => String::new(),
        None if cell.text == "-" => String::new(),
        None => escaped(&cell.text),
    }
}

/// Escapes text so that no spreadsheet runs it as a formula.
fn escaped(text: &str) -> String {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let starts_formula =
        |text: &str| text.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA);
    let text = printable(text);
    if text.parse::<f64>().is_ok_and(f64::is_finite) {
        return text.into_owned();
    }
    // Where the list separator is `;`, a spreadsheet starts a new cell after each one.
    let parts = text.split(';').map(|part| if starts_formula(part) { format!("'{part}") } else { part.to_owned() });
    parts.collect::<Vec<_>>().join(";")
}
