//! A JSON list of rows, such as `[{"name": "Pikeman", "hp": 55, "cost": {"food": 35}}]`.

use std::collections::HashMap;

use sandtable_core::names;
use serde_json::{Map, Value};

use super::grid::{self, Cell, Content, Grid, MOST_CELLS, Place, Row};
use super::headings;
use crate::{SyntaxError, json};

pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('{') || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']))
}

pub(super) fn read(text: &str) -> Result<Grid, SyntaxError> {
    let advice = r#"write a list with a table for each unit, such as [{"name": "Pikeman", "hp": 55}]"#;
    let Some(items) = json::list(text)? else {
        return Err(SyntaxError::new(1, "the JSON is not a list of rows", advice));
    };
    let mut columns = Columns::default();
    let mut rows = Vec::new();
    for (record, &(ref item, line)) in items.iter().enumerate() {
        let Value::Object(fields) = item else {
            let cause = format!("the entry {} of the list is not a table", names::clipped(&item.to_string()));
            return Err(SyntaxError::new(line, cause, advice));
        };
        let mut contents = Vec::new();
        columns.collect(fields, &mut Vec::new(), &mut contents);
        if (rows.len() + 2) * columns.headings.len() > MOST_CELLS {
            return Err(SyntaxError::on_line(line, grid::too_many_cells()));
        }
        let place =
            |column: usize| Place { line: line as u32, record: record as u32, column: column as u32, span: (0, 0) };
        let mut row: Row = (0..columns.headings.len()).map(|column| Cell::new(Content::Empty, place(column))).collect();
        contents.into_iter().for_each(|(column, content)| row[column].content = content);
        if grid::filled(&row).next().is_some() {
            rows.push(row);
        }
    }
    if rows.is_empty() {
        return Err(SyntaxError::new(1, "the list has no units", advice));
    }
    let heading = |text: String| Cell::new(Content::Text(text), Place { line: 1, ..Place::default() });
    rows.insert(0, columns.headings.into_iter().map(heading).collect());
    Ok(Grid { is_list: true, ..Grid::new(rows).map_err(|diagnostic| SyntaxError::on_line(0, diagnostic))? })
}

/// A column for each path of keys that any row has.
#[derive(Default)]
struct Columns {
    headings: Vec<String>,
    by_path: HashMap<Vec<String>, usize>,
}

impl Columns {
    /// A row's own fields come before those of the tables in it, so that they keep their names if the two clash.
    fn collect<'a>(
        &mut self,
        fields: &'a Map<String, Value>,
        path: &mut Vec<&'a str>,
        row: &mut Vec<(usize, Content)>,
    ) {
        for (key, value) in fields.iter().filter(|(_, value)| !is_nested(value)) {
            row.push((self.column(&[path, &[key.as_str()][..]].concat()), content(value)));
        }
        for (key, value) in fields.iter().filter(|(_, value)| is_nested(value)) {
            path.push(key);
            match value {
                Value::Object(inner) => self.collect(inner, path, row),
                list => self.collect_list(list, path, row),
            }
            path.pop();
        }
    }

    /// The tables of a list such as `weapons` give `weapons 1 damage`, `weapons 2 damage` and so on.
    fn collect_list(&mut self, list: &Value, path: &[&str], row: &mut Vec<(usize, Content)>) {
        let items = list.as_array().into_iter().flatten().enumerate();
        let numbered: Map<String, Value> = items.map(|(index, item)| ((index + 1).to_string(), item.clone())).collect();
        self.collect(&numbered, &mut path.to_vec(), row);
    }

    fn column(&mut self, path: &[&str]) -> usize {
        *self.by_path.entry(path.iter().map(|key| (*key).to_owned()).collect()).or_insert_with(|| {
            self.headings.push(path.iter().fold(String::new(), |group, key| headings::joined(&group, key)));
            self.headings.len() - 1
        })
    }
}

fn is_nested(value: &Value) -> bool {
    value.is_object() || value.as_array().is_some_and(|items| items.iter().any(|it| it.is_object() || it.is_array()))
}

fn content(value: &Value) -> Content {
    let word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), String::from);
    match value {
        Value::Bool(flag) => Content::Flag(*flag),
        Value::Number(number) => number.as_f64().map_or(Content::Empty, Content::Number),
        Value::String(text) => Content::from_text(text),
        // A formula reads `[1, 4]` as it reads the cell `1/4`.
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_number) => {
            Content::from_text(&items.iter().map(word).collect::<Vec<_>>().join("/"))
        }
        Value::Array(items) if !items.is_empty() => {
            Content::List(items.iter().filter(|item| !item.is_null()).map(word).collect())
        }
        _ => Content::Empty,
    }
}
