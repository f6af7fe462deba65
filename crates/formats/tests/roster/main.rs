//! A designer's own sheet, in every form that it is kept in.

mod editing;
mod reading;
mod workbooks;

use sandtable_formats::roster::{Notice, Sheet};
use serde_json::Value;

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Sheet {
    Sheet::read(bytes.as_ref(), None, None).unwrap_or_else(|refusal| panic!("{:?}", refusal.flaws))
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

/// The flaws of a sheet that must be refused, each as `LINE: FAULT`.
#[track_caller]
fn flaws(bytes: impl AsRef<[u8]>, tab: Option<&str>) -> String {
    let refusal = Sheet::read(bytes.as_ref(), tab, None).map(|sheet| sheet.kinds.len()).unwrap_err();
    refusal.flaws.iter().map(|flaw| format!("{}: {}\n", flaw.line, flaw.fault)).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}
