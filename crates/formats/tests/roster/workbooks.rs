//! The three files in `files/` have the same tabs: `Read me`, then `Land` with a title, merged cells and a total,
//! then `Sea` with an error and a date. The `.xlsx` also has `Unsaved`, with a formula that has no stored value.

use std::io::{Cursor, Read, Write};

use sandtable_formats::roster::Sheet;
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::{assert_has, kinds, read, said, syntax_errors};

const XLSX: &[u8] = include_bytes!("files/units.xlsx");
const XLS: &[u8] = include_bytes!("files/units.xls");
const ODS: &[u8] = include_bytes!("files/units.ods");
const LAND: &str = "xl/worksheets/sheet2.xml";

/// The workbook with one of its parts changed.
fn with_part(book: &[u8], name: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    let (mut old, mut new) = (ZipArchive::new(Cursor::new(book)).unwrap(), ZipWriter::new(Cursor::new(Vec::new())));
    let mut text = String::new();
    old.by_name(name).unwrap().read_to_string(&mut text).unwrap();
    let changed = change(&text);
    assert_ne!(changed, text);
    let own = old.index_for_name(name);
    (0..old.len())
        .filter(|&index| Some(index) != own)
        .for_each(|index| new.raw_copy_file(old.by_index(index).unwrap()).unwrap());
    let fast = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).compression_level(Some(1));
    new.start_file(name, fast).unwrap();
    new.write_all(changed.as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

#[test]
fn the_first_tab_with_hit_points_is_read_and_named() {
    let land = json!({
        "Reed Guard": {"Side": "Marsh", "HP": 60, "Attack": 5, "Cost Food": 30, "Cost Gold": 10, "Accuracy": 0.85},
        "Heron Rider": {"Side": "Marsh", "HP": 90, "Attack": "2d6", "Cost Food": 40, "Cost Gold": 60, "Accuracy": 0.3},
        "Slinger": {"Side": "Hill", "HP": 35, "Attack": 4, "Cost Food": 20, "Cost Gold": 20, "Accuracy": 1},
    });
    let two_others = "`Read me` and `Sea`";
    for (book, other_tabs) in [(XLSX, "`Read me`, `Sea` and `Unsaved`"), (XLS, two_others), (ODS, two_others)] {
        let sheet = read(book);
        assert_eq!(kinds(&sheet), land);
        assert_has(&said(&sheet), &["read the tab `Land`", other_tabs, "`Land units` (row 1)", "`Total` (row 8)"]);
    }
}

#[test]
fn a_tab_can_be_named_and_its_doubtful_cells_are_said() {
    for book in [XLSX, XLS, ODS] {
        let sheet = Sheet::read(book, Some("sea"), None).unwrap();
        assert_eq!(sheet.kinds["Barge"], json!({"HP": 200, "Attack": null}));
        assert_has(&said(&sheet), &["`#DIV/0!` in C3", "2026-01-04 in C4"]);
        assert_has(&syntax_errors(book, Some("Lnad")), &["unknown tab `Lnad`; did you mean `Land`?"]);
    }
    assert_has(
        &said(&Sheet::read(XLSX, Some("Unsaved"), None).unwrap()),
        &["warning: a formula has no stored value", "B2"],
    );
}

#[test]
fn a_hidden_tab_is_the_last_choice() {
    let hidden = with_part(XLSX, "xl/workbook.xml", |text| {
        text.replace(r#"sheetId="2" state="visible""#, r#"sheetId="2" state="hidden""#)
    });
    assert_eq!(read(hidden).origin.tab.as_deref(), Some("Sea"));
}

#[test]
fn a_workbook_that_unpacks_to_too_much_is_refused_whatever_it_declares() {
    const SIZE: usize = 65 << 20;
    let mut book = with_part(XLSX, LAND, |_| " ".repeat(SIZE));
    assert_has(&syntax_errors(&book, None), &["limit of 64 MiB"]);
    let declared = Vec::from_iter((0..book.len() - 4).filter(|&at| book[at..at + 4] == (SIZE as u32).to_le_bytes()));
    assert_eq!(declared.len(), 2);
    declared.into_iter().for_each(|at| book[at..at + 4].copy_from_slice(&100u32.to_le_bytes()));
    assert_has(&syntax_errors(&book, None), &["0: the"]);
}

#[test]
fn an_enormous_range_is_refused_and_one_stray_cell_is_not() {
    let with_rows =
        |rows: String| with_part(XLSX, LAND, |text| text.replace("</sheetData>", &format!("{rows}</sheetData>")));
    let far = |row: u32| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#);
    assert_has(&said(&read(with_rows(far(1_048_576)))), &["`1` (row 1048576)"]);
    assert_has(&syntax_errors(with_rows((100..300).map(far).collect()), Some("Land")), &["limit of 2,000,000 cells"]);

    let cells =
        r#"<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>"#;
    let rows = format!(r#"<table:table-row table:number-rows-repeated="6000">{cells}</table:table-row></table:table>"#);
    let repeated = with_part(ODS, "content.xml", |text| text.replacen("</table:table>", &rows, 1));
    assert_has(&syntax_errors(repeated, None), &["limit of 2,000,000 cells"]);
}

#[test]
fn a_workbook_that_is_cut_short_is_refused() {
    for book in [XLSX, XLS, ODS] {
        assert_has(&syntax_errors(&book[..book.len() / 3], None), &["no workbook that can be read", "save it as CSV"]);
    }
}

#[test]
fn a_workbook_that_the_parser_panics_on_is_refused() {
    let mut book = XLS.to_vec();
    book[1768] = 0;
    assert_has(&syntax_errors(book, None), &["no workbook that can be read"]);
}
