//! The tabs of `.xlsx`, `.xls` and `.ods` files, as grids of the values that were stored when they were last saved.

use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

use calamine::{Data, DataRef, Dimensions, Ods, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};
use sandtable_core::report::at_most;
use sandtable_core::{Diagnostic, Sort, names};
use unicode_normalization::UnicodeNormalization;

use super::archive::{self, Archive, damaged};
use super::grid::{self, Cell, Content, Grid, MOST_CELLS, Place, Row};
use super::{LISTED, Notice, Origin, Refusal, layout};
use crate::SyntaxError;

/// Whether the bytes start as a zip archive or an old Office file does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..])
}

/// The grid of the tab that is asked for, or else of the likeliest, and that tab's name.
pub(super) fn read(bytes: &[u8], asked: Option<&str>) -> Result<(Grid, String, Vec<Notice>), Refusal> {
    let syntax_error = || SyntaxError::on_line(0, damaged("it is damaged"));
    without_panic(|| read_tab(bytes, asked)).unwrap_or_else(|| Err(syntax_error().into()))
}

/// The parser panics on some damaged `.xls` files. The cause is bad input, so the panic is caught and not printed.
fn without_panic<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    thread_local!(static IS_PARSING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_PARSING.get() {
                usual(info);
            }
        }));
    });
    IS_PARSING.set(true);
    let result = panic::catch_unwind(work);
    IS_PARSING.set(false);
    result.ok()
}

fn read_tab(bytes: &[u8], asked: Option<&str>) -> Result<(Grid, String, Vec<Notice>), Refusal> {
    let of_file = |diagnostic| Refusal::from(SyntaxError::on_line(0, diagnostic));
    let mut book = Book::open(bytes).map_err(of_file)?;
    let tabs = book.tabs();
    let Some(asked) = asked else { return likeliest(&mut book, &tabs) };
    let exact = tabs.iter().position(|tab| tab == asked);
    let tab =
        &tabs[exact.map_or_else(|| names::find("tab", asked, tabs.iter().map(String::as_str)), Ok).map_err(of_file)?];
    Ok((book.grid(tab).map_err(|diagnostic| of_tab(tab, diagnostic))?, tab.clone(), Vec::new()))
}

fn of_tab(tab: &str, diagnostic: Diagnostic) -> Refusal {
    Refusal {
        origin: Origin { tab: Some(tab.to_owned()), ..Origin::default() },
        syntax_errors: vec![SyntaxError::on_line(0, diagnostic)],
        readable: None,
    }
}

/// The first tab with a heading for hit points, else the first with several usual ones, else the first with a table.
fn likeliest(book: &mut Book, tabs: &[String]) -> Result<(Grid, String, Vec<Notice>), Refusal> {
    const BEST: u8 = 4;
    let (mut chosen, mut unread) = (None::<(u8, Grid, &String)>, Vec::new());
    for tab in tabs {
        let grid = match book.grid(tab) {
            Ok(grid) => grid,
            Err(diagnostic) => {
                unread.push((tab, diagnostic));
                continue;
            }
        };
        let rank = match layout::usual_headings(&grid) {
            _ if grid.rows.len() < 2 => 0,
            usual if usual.has_hit_points && usual.count >= 2 => BEST,
            usual if usual.has_hit_points => 3,
            usual if usual.count >= 2 => 2,
            _ => 1,
        };
        if chosen.as_ref().is_none_or(|(best, ..)| rank > *best) {
            chosen = Some((rank, grid, tab));
        }
        if rank == BEST {
            break;
        }
    }
    let Some((_, grid, tab)) = chosen.filter(|(rank, ..)| *rank >= 2 || unread.is_empty()) else {
        let no_tabs = || SyntaxError::on_line(0, damaged("it has no tab of cells")).into();
        return Err(unread.into_iter().next().map_or_else(no_tabs, |(tab, diagnostic)| of_tab(tab, diagnostic)));
    };
    let quoted = |tab: &String| format!("`{}`", names::clipped(tab));
    let skip = |(tab, diagnostic): &(&String, Diagnostic)| {
        Notice::Warning(format!("skipped the tab {}: {diagnostic}", quoted(tab)))
    };
    let mut notices: Vec<Notice> = unread.iter().map(skip).collect();
    let others: Vec<String> = tabs.iter().filter(|other| *other != tab).map(quoted).collect();
    if !others.is_empty() {
        let (tab, others) = (quoted(tab), at_most(LISTED, &others));
        notices.push(Notice::Note(format!("read the tab {tab}; for another, add #NAME to the file's name: {others}")));
    }
    Ok((grid, tab.clone(), notices))
}

enum Book<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
    Xls(Box<Xls<Cursor<&'a [u8]>>>),
    Ods(Box<Ods<Cursor<&'a [u8]>>>, HashMap<usize, Vec<Dimensions>>),
}

impl<'a> Book<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let file = Cursor::new(bytes);
        if bytes.starts_with(b"PK") {
            return Ok(match archive::measure(bytes)? {
                Archive::Excel => Self::Xlsx(Xlsx::new(file).map_err(damaged)?.into()),
                Archive::OpenDocument(merges) => Self::Ods(Ods::new(file).map_err(damaged)?.into(), merges),
            });
        }
        let mut options = XlsOptions::default();
        options.max_cells = MOST_CELLS;
        match Xls::new_with_options(file, options) {
            Ok(book) => Ok(Self::Xls(book.into())),
            Err(XlsError::CellLimitExceeded { .. }) => Err(grid::too_many_cells()),
            Err(error) => Err(damaged(error)),
        }
    }

    /// The tabs that hold cells and not charts. The hidden ones come last, since they are often old copies.
    fn tabs(&self) -> Vec<String> {
        let mut tabs = match self {
            Self::Xlsx(book) => book.sheets_metadata().to_vec(),
            Self::Xls(book) => book.sheets_metadata().to_vec(),
            Self::Ods(book, _) => book.sheets_metadata().to_vec(),
        };
        tabs.retain(|tab| tab.typ == SheetType::WorkSheet);
        tabs.order_by_key(|tab| tab.visible != SheetVisible::Visible);
        tabs.into_iter().map(|tab| tab.name).collect()
    }

    fn grid(&mut self, tab: &str) -> Result<Grid, Diagnostic> {
        let mut cells = Cells::default();
        let merges = match self {
            Self::Xlsx(book) => {
                // Cell by cell, since one stray value far away would make a whole range take gigabytes.
                let mut reader = book.worksheet_cells_reader(tab).map_err(damaged)?;
                while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
                    let is_unsaved = cell.formula.is_some() && cell.value == DataRef::Empty;
                    cells.add(cell.pos, if is_unsaved { Content::Formula } else { content(&cell.value.into()) })?;
                }
                drop(reader);
                book.merge_cells_by_sheet_name(tab).map_err(damaged)?
            }
            Self::Xls(book) => {
                cells.add_range(&book.worksheet_range(tab).map_err(damaged)?)?;
                book.merge_cells_by_sheet_name(tab).map_err(damaged)?
            }
            Self::Ods(book, merges) => {
                cells.add_range(&book.worksheet_range(tab).map_err(damaged)?)?;
                let index = book.sheet_names().iter().position(|other| other == tab);
                index.and_then(|index| merges.get(&index).cloned()).unwrap_or_default()
            }
        };
        cells.cover(&merges)?;
        Grid::new(cells.rows.into_values().collect())
    }
}

/// The rows that hold anything, by their numbers from 0.
#[derive(Default)]
struct Cells {
    rows: BTreeMap<u32, Row>,
    width: usize,
    text_bytes: usize,
}

impl Cells {
    fn add_range(&mut self, range: &calamine::Range<Data>) -> Result<(), Diagnostic> {
        let (top, left) = range.start().unwrap_or_default();
        range
            .used_cells()
            .try_for_each(|(row, column, data)| self.add((top + row as u32, left + column as u32), content(data)))
    }

    fn add(&mut self, (record, column): (u32, u32), content: Content) -> Result<(), Diagnostic> {
        if content == Content::Empty {
            return Ok(());
        }
        self.width = self.width.max(column as usize + 1);
        if self.width.saturating_mul(self.rows.len().max(1)) > MOST_CELLS {
            return Err(grid::too_many_cells());
        }
        let place = |column| Place { line: record.saturating_add(1), record, column, span: (0, 0) };
        let cell = Cell::new(content, place(column));
        self.count_text(&cell)?;
        let row = self.rows.entry(record).or_default();
        row.extend((row.len() as u32..=column).map(|column| Cell::new(Content::Empty, place(column))));
        row[column as usize] = cell;
        Ok(())
    }

    /// Limits the total length of text. A workbook stores a text once, so a small file can repeat it in every cell.
    fn count_text(&mut self, cell: &Cell) -> Result<(), Diagnostic> {
        if let Content::Text(text) = &cell.content {
            self.text_bytes += text.len();
        }
        if self.text_bytes > archive::MOST_BYTES { Err(archive::too_large()) } else { Ok(()) }
    }

    /// Gives each cell under a merged one its content, as far as the table reaches.
    fn cover(&mut self, merges: &[Dimensions]) -> Result<(), Diagnostic> {
        let mut covered = 0;
        for &Dimensions { start: (top, left), end: (bottom, right) } in merges {
            let Some(merged) = self.rows.get(&top).and_then(|row| row.get(left as usize)).cloned() else { continue };
            let records: Vec<u32> = self.rows.range(top..=bottom.max(top)).map(|(record, _)| *record).collect();
            let columns = left..=right.clamp(left, self.width as u32 - 1);
            covered += records.len() * columns.clone().count();
            if covered > MOST_CELLS {
                return Err(grid::too_many_cells());
            }
            for place in records.into_iter().flat_map(|record| columns.clone().map(move |at| (record, at))).skip(1) {
                self.add(place, merged.content.clone())?;
                if let Some(cell) = self.rows.get_mut(&place.0).and_then(|row| row.get_mut(place.1 as usize)) {
                    cell.is_covered = true;
                }
            }
        }
        Ok(())
    }
}

fn content(data: &Data) -> Content {
    match data {
        Data::Empty => Content::Empty,
        Data::Int(number) => Content::Number(*number as f64),
        // A spreadsheet shows and exports 15 digits, so its 0.1 + 0.2 is 0.3.
        Data::Float(number) if number.is_finite() => {
            Content::Number(format!("{number:.14e}").parse().unwrap_or(*number))
        }
        Data::Float(number) => Content::Error(number.to_string()),
        Data::String(text) if text.is_ascii() => Content::from_text(text),
        Data::String(text) => Content::from_text(&text.nfc().collect::<String>()),
        Data::Bool(flag) => Content::Flag(*flag),
        Data::Error(error) => Content::Error(error.to_string()),
        Data::DateTimeIso(text) | Data::DurationIso(text) => Content::Date(text.clone()),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let is_time = time.is_duration() || time.as_f64() < 1.0;
            Content::Date(if is_time {
                format!("{hour}:{minute:02}:{second:02}")
            } else {
                format!("{year}-{month:02}-{day:02}")
            })
        }
    }
}
