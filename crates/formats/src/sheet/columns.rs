//! What each column of a sheet of kinds holds.

use sandtable_core::document::FieldType;
use sandtable_core::report::at_most;
use sandtable_core::{Diagnostic, Sort, names, sheet};

/// Columns of remarks, which are skipped unless a game has such a field. So is one whose heading starts with `#`.
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "description", "remarks"];

/// No sheet that was meant for a built-in game has more columns than this.
const MOST_HINTS: usize = 256;

pub(super) enum Column<'a> {
    Kind,
    /// The path to a field within a kind.
    Field(Vec<&'a str>, &'a FieldType),
    Remark,
    Unnamed,
    /// Its heading is wrong. This is the field that it may be meant for, or else the heading.
    Refused(String),
}

impl Column<'_> {
    pub(super) fn is_numeric(&self) -> bool {
        let Self::Field(_, field_type) = self else { return false };
        matches!(field_type.present(), FieldType::Whole { .. } | FieldType::Number { .. })
    }
}

/// Whether a cell that starts with `#` can be a value under this heading, and need not start a comment.
pub(crate) fn may_start_with_hash(heading: &str, cell: &str) -> bool {
    let heading = names::fold(heading.trim_start_matches('#'));
    (heading == "symbol" && cell == "#") || REMARKS.contains(&heading.as_str())
}

/// Each column, and the number of each faulty one with what is wrong.
pub(super) fn read<'f>(
    headings: &[&str],
    name_column: usize,
    kind: &'f FieldType,
) -> (Vec<Column<'f>>, Vec<(usize, Diagnostic)>) {
    let mut fields = Vec::new();
    flatten(kind, &mut Vec::new(), &mut fields);
    let known = Vec::from_iter(fields.iter().map(|(path, _)| path.join(".")));
    let known = Vec::from_iter(known.iter().map(String::as_str));
    let folded = Vec::from_iter(headings.iter().map(|heading| names::fold(heading)));
    let hints = Vec::from_iter(headings.iter().take(MOST_HINTS).map(|heading| names::meant_key(heading, &known)));
    // Of the headings that may mean one field, only the likeliest does: `reload` and not `attack_delay`.
    let is_likeliest = |meant: &str, index: usize| {
        let rivals = (0..hints.len()).filter(|&rival| hints[rival] == Some(meant));
        let rank = |&rival: &usize| (folded[rival] != meant, sheet::role(headings[rival]).map(|(_, rank)| rank));
        rivals.min_by_key(rank) == Some(index)
    };
    let (mut columns, mut faults, mut last_foreign) = (Vec::new(), Vec::new(), None);
    for (index, (heading, name)) in headings.iter().zip(&folded).enumerate() {
        let shown = names::clipped(heading);
        let (column, fault) = match known.iter().position(|field| field == name) {
            _ if index == name_column && name == "kind" => (Column::Kind, None),
            _ if index == name_column => {
                let diagnostic = Diagnostic::new("this is a sheet of units, but it has no `kind` column");
                let advice = format!("rename `{shown}` to `kind`, or read the sheet as the game `roster`");
                (Column::Kind, Some(diagnostic.advise(advice).see("game")))
            }
            None if name.is_empty() => (Column::Unnamed, None),
            None if name.starts_with('#') || REMARKS.contains(&name.as_str()) => (Column::Remark, None),
            field if (field.is_some() || name == "kind") && folded[..index].contains(name) => {
                let diagnostic = Diagnostic::new(format!("the column `{name}` is given twice")).advise("keep one");
                (Column::Refused(name.clone()), Some(diagnostic))
            }
            Some(field) => (Column::Field(fields[field].0.clone(), fields[field].1), None),
            None => {
                let meant = hints.get(index).copied().flatten().filter(|meant| is_likeliest(meant, index));
                let advice =
                    meant.map_or("start its heading with # to skip it".into(), |it| format!("did you mean `{it}`?"));
                if meant.is_none_or(|_| sheet::role(heading).is_some()) {
                    last_foreign = Some(faults.len());
                }
                let diagnostic = Diagnostic::new(format!("unknown column `{shown}`")).advise(advice);
                (Column::Refused(meant.unwrap_or(name).to_owned()), Some(diagnostic))
            }
        };
        columns.push(column);
        faults.extend(fault.map(|fault| (index, fault)));
    }
    if let Some((_, fault)) = last_foreign.map(|last| &mut faults[last]) {
        let advice = fault.advice.take().unwrap_or_default();
        let stop = if advice.ends_with('?') { "" } else { "." };
        let advice =
            format!("{advice}{stop} The columns here are {}; the game `roster` takes any column", at_most(12, &known));
        *fault = fault.clone().advise(advice).see("game");
    }
    // A missing `kind` column is the root of the other faults.
    faults.order_by_key(|&(index, _)| index != name_column);
    (columns, faults)
}

fn flatten<'f>(field_type: &'f FieldType, path: &mut Vec<&'f str>, fields: &mut Vec<(Vec<&'f str>, &'f FieldType)>) {
    for field in field_type.fields() {
        path.push(&field.name);
        match field.field_type.fields() {
            [] => fields.push((path.clone(), &field.field_type)),
            _ => flatten(&field.field_type, path, fields),
        }
        path.pop();
    }
}
