//! A designer's own sheet, in every form that it is kept in.

mod editing;
mod reading;
mod workbooks;

use sandtable_formats::roster::{Notice, Sheet};
use serde_json::Value;

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Sheet {
    Sheet::read(bytes.as_ref(), None, None).unwrap_or_else(|refusal| panic!("{:?}", refusal.syntax_errors))
}

fn kinds(sheet: &Sheet) -> Value {
    sheet.kinds.clone().into()
}

/// The notices, one a line.
fn said(sheet: &Sheet) -> String {
    let line = |notice: &Notice| match notice {
        Notice::Note(text) => format!("note: {text}\n"),
        Notice::Warning(text) => format!("warning: {text}\n"),
    };
    sheet.notices.iter().map(line).collect()
}

/// The syntax errors of a sheet that must be refused, each as `LINE: MESSAGE`.
#[track_caller]
fn syntax_errors(bytes: impl AsRef<[u8]>, tab: Option<&str>) -> String {
    let refusal = Sheet::read(bytes.as_ref(), tab, None).map(|sheet| sheet.kinds.len()).unwrap_err();
    refusal
        .syntax_errors
        .iter()
        .map(|syntax_error| format!("{}: {}\n", syntax_error.location.line, syntax_error.diagnostic))
        .collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}
