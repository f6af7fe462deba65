//! Measures a zipped workbook before it is parsed, since a few kilobytes can unpack to gigabytes.

use std::collections::HashMap;
use std::io::{self, BufReader, Cursor, Read};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use sandtable_core::Diagnostic;
use zip::ZipArchive;

use super::grid::{self, MOST_CELLS};

/// Room for a damage chart of the most kinds, at some 40 bytes of XML a cell.
pub(super) const MOST_BYTES: usize = 64 << 20;

pub(super) fn too_large() -> Diagnostic {
    Diagnostic::new(format!("the workbook unpacks to more than the limit of {} MiB", MOST_BYTES >> 20))
        .advise("copy the tab of units to a workbook of its own, or save it as CSV")
}

pub(super) fn damaged(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!(
        "the file is no workbook that can be read ({})",
        sandtable_core::names::clipped(&error.to_string())
    ))
    .advise("in a spreadsheet, save it as CSV or as .xlsx, with no password")
}

pub(super) enum Archive {
    Excel,
    /// With the merged cells of each tab, in the order of the tabs.
    OpenDocument(HashMap<usize, Vec<Dimensions>>),
}

pub(super) fn measure(bytes: &[u8]) -> Result<Archive, Diagnostic> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut declared = 0u64;
    for index in 0..zip.len() {
        declared = declared.saturating_add(zip.by_index_raw(index).map_err(damaged)?.size());
    }
    if declared > MOST_BYTES as u64 {
        return Err(too_large());
    }
    // The sizes that an archive declares may be false.
    let mut left = MOST_BYTES as u64 + 1;
    for index in 0..zip.len() {
        left -= io::copy(&mut zip.by_index(index).map_err(damaged)?.take(left), &mut io::sink()).map_err(damaged)?;
        if left == 0 {
            return Err(too_large());
        }
    }
    match zip.by_name("content.xml") {
        Ok(content) => measure_open_document(content).map(Archive::OpenDocument),
        Err(_) => Ok(Archive::Excel),
    }
}

/// An OpenDocument file says that a row or a cell is repeated, perhaps a million times, and the parser writes them all
/// out. So the repeats are counted first. The parser does not report merged cells, so this also collects them.
fn measure_open_document(content: impl Read) -> Result<HashMap<usize, Vec<Dimensions>>, Diagnostic> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut walk, mut buffer) = (Walk::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => walk.open(&tag),
            Event::Text(text) if !text.trim().is_empty() => walk.fill(text.len() as u64),
            Event::Eof => return Ok(walk.merges),
            _ => {}
        }
        if walk.earlier_cells.saturating_add(walk.cells()) > MOST_CELLS as u64 {
            return Err(grid::too_many_cells());
        } else if walk.text_bytes > MOST_BYTES as u64 {
            return Err(too_large());
        }
    }
}

#[derive(Default)]
struct Walk {
    tabs: usize,
    /// The current row and cell, each with how often it is repeated.
    row: (u64, u64),
    column: (u64, u64),
    /// The rows and columns up to the last filled cell of this tab.
    used: (u64, u64),
    earlier_cells: u64,
    text_bytes: u64,
    merges: HashMap<usize, Vec<Dimensions>>,
}

impl Walk {
    fn cells(&self) -> u64 {
        self.used.0.saturating_mul(self.used.1)
    }

    fn open(&mut self, tag: &BytesStart) {
        match tag.name().as_ref() {
            "table:table" => {
                self.earlier_cells += self.cells();
                (self.tabs, self.row, self.column, self.used) = (self.tabs + 1, (0, 0), (0, 0), (0, 0));
            }
            "table:table-row" => {
                self.row = (self.row.0 + self.row.1, count(tag, "table:number-rows-repeated"));
                self.column = (0, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.column = (self.column.0 + self.column.1, count(tag, "table:number-columns-repeated"));
                let is_content = |key: &str| key.starts_with("office:") || key == "table:formula";
                for attribute in tag.attributes().flatten().filter(|attribute| is_content(attribute.key.as_ref())) {
                    self.fill(attribute.value.len() as u64);
                }
                self.note_merge(count(tag, "table:number-rows-spanned"), count(tag, "table:number-columns-spanned"));
            }
            "text:s" => self.fill(count(tag, "text:c")),
            _ => {}
        }
    }

    fn fill(&mut self, bytes: u64) {
        self.used = (self.row.0 + self.row.1, self.used.1.max(self.column.0 + self.column.1));
        let copies = self.row.1.saturating_mul(self.column.1);
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
    }

    fn note_merge(&mut self, rows: u64, columns: u64) {
        let corner = |row: u64, column: u64| u32::try_from(row).ok().zip(u32::try_from(column).ok());
        let (row, column) = (self.row.0, self.column.0);
        if let Some((start, end)) = corner(row, column).zip(corner(row + rows - 1, column + columns - 1))
            && start != end
        {
            self.merges.entry(self.tabs.saturating_sub(1)).or_default().push(Dimensions::new(start, end));
        }
    }
}

/// An attribute that counts something, and is 1 if it is absent. Its bound keeps the sums of counts from overflowing.
fn count(tag: &BytesStart, name: &str) -> u64 {
    let written = tag.try_get_attribute(name).ok().flatten();
    written.map_or(1, |count| count.value.parse::<u64>().unwrap_or(u64::MAX).clamp(1, u32::MAX.into()))
}
