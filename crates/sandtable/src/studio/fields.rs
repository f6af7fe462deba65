//! A document's fields as the page shows them: a table of kinds, a roster's model, and the other rules.

use std::collections::HashMap;

use sandtable_core::diagnostic::{Key, dotted};
use sandtable_core::document::{FieldType, Parameter};
use sandtable_core::sheet::stat_name;
use sandtable_core::{Diagnostic, Document, Sort, names, path};
use sandtable_formats::roster;
use sandtable_studio::protocol::{Column, DocumentView, Field, KindRow};
use serde_json::{Map, Value, json};

use crate::rules::Source;

/// The tables of a roster's file that hold formulas.
const MODEL: [&str; 5] = ["unit", "weapons", "effects", "let", "tables"];

pub(super) struct Fields {
    all: Vec<Parameter>,
    /// The index of each field, by its name and by its whole path.
    indices: HashMap<String, usize>,
}

impl Fields {
    pub(super) fn of(source: &Source) -> Result<Self, Diagnostic> {
        let document = &source.document;
        let mut all = match document.parameters() {
            Err(_) if source.roster().is_some() => of_invalid_roster(document)?,
            parameters => parameters?,
        };
        all.push(Parameter {
            name: "seed".into(),
            path: path!["seed"],
            about: "Decides all that is left to chance.".into(),
            field_type: FieldType::Whole { min: 0, max: u64::MAX.into() },
            value: document.seed().into(),
        });
        let mut indices = HashMap::from_iter(all.iter().enumerate().map(|(index, field)| (dotted(&field.path), index)));
        for (index, field) in all.iter_mut().enumerate() {
            // A kind may be called `unit`, and its `unit.hp` must not be taken for the model's.
            if *indices.entry(field.name.clone()).or_insert(index) != index {
                field.name = dotted(&field.path);
            }
        }
        Ok(Self { all, indices })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Parameter> {
        self.all.iter()
    }

    /// The field with this name or path.
    pub(super) fn get(&self, name: &str) -> Option<&Parameter> {
        self.indices.get(name).or_else(|| self.indices.get(&names::fold(name))).map(|&index| &self.all[index])
    }

    pub(super) fn of_kind(&self, kind: &str, stat: &str) -> Option<&Parameter> {
        self.get(&format!("kinds.{kind}.{stat}"))
    }

    /// Only the fields of the view are filled in.
    pub(super) fn view(&self, source: &Source, baseline: &Self) -> DocumentView {
        let field = |parameter: &Parameter, about: String| {
            let saved = typed(&parameter.value);
            let old = baseline.get(&parameter.name).map_or_else(String::new, |old| typed(&old.value));
            let options = match parameter.field_type.present() {
                FieldType::Flag => vec!["true".into(), "false".into()],
                FieldType::Choice(options) => options.clone(),
                _ => Vec::new(),
            };
            let (name, is_given) = (parameter.name.clone(), given(&source.document, parameter).is_some());
            Field { name, baseline: (old != saved).then_some(old), saved, is_given, about, options }
        };
        let (kinds, columns) = self.layout(source);
        let row = |name: String| {
            let label = source.document.body()["labels"][&name].as_str().unwrap_or(&name).to_owned();
            let cell = |column: &Column| {
                let parameter = self.of_kind(&name, &column.stat)?;
                let about = match source.roster() {
                    Some(_) => overruled(source, parameter).unwrap_or_default(),
                    None => format!("{} Write {}.", parameter.about, parameter.field_type.describe()),
                };
                Some(field(parameter, about))
            };
            KindRow { cells: columns.iter().map(cell).collect(), name, label }
        };
        let kinds = kinds.into_iter().map(row).collect();
        let is_model =
            |it: &&Parameter| source.roster().is_some() && MODEL.iter().any(|top| it.path[0] == (*top).into());
        let (model, rules): (Vec<_>, Vec<_>) = self.iter().filter(|it| kind_of(it).is_none()).partition(is_model);
        let [model, rules] = [model, rules].map(|all| all.iter().map(|it| field(it, it.about.clone())).collect());
        DocumentView { columns, kinds, model, rules, ..DocumentView::default() }
    }

    /// The rows and columns. A roster has those of its sheet or file, in their order and spelling.
    fn layout(&self, source: &Source) -> (Vec<String>, Vec<Column>) {
        let (mut kinds, mut columns) = (Vec::<String>::new(), Vec::<Column>::new());
        let mut add = |kind: String, stat: String, heading: &str| {
            if !kinds.iter().rev().any(|known| *known == kind) {
                kinds.push(kind);
            }
            if stat != "like" && columns.iter().all(|column| column.stat != stat) {
                columns.push(Column { heading: heading.to_owned(), stat });
            }
        };
        if let Some(roster) = source.roster() {
            let tables = roster.sheet.iter().map(|file| &file.sheet.kinds).chain(roster.own_kinds());
            for (kind, stats) in tables.flatten() {
                for heading in stats.as_object().into_iter().flat_map(Map::keys) {
                    add(names::fold(kind), stat_name(heading), heading);
                }
            }
        } else {
            let mut fields = Vec::from_iter(self.iter().filter_map(|field| Some((kind_of(field)?, field))));
            // Numbers are what a designer changes most, so they get the first columns.
            fields.order_by_key(|(_, it)| {
                !matches!(it.field_type.present(), FieldType::Whole { .. } | FieldType::Number { .. })
            });
            for (kind, field) in fields {
                let stat = dotted(&field.path[2..]);
                add(kind.to_owned(), stat.clone(), &stat);
            }
        }
        (kinds, columns)
    }
}

fn kind_of(parameter: &Parameter) -> Option<&str> {
    roster::kind_and_stat(&parameter.path).map(|(kind, _)| kind)
}

/// A field's value, if the document itself gives it.
fn given<'a>(document: &'a Document, parameter: &Parameter) -> Option<&'a Value> {
    parameter.path.iter().try_fold(document.body(), |value, key| match key {
        Key::Name(name) => value.get(name),
        Key::Index(index) => value.get(index),
    })
}

/// A sentence for a cell that the file sets in place of its sheet, since a change to the sheet would then do nothing.
fn overruled(source: &Source, parameter: &Parameter) -> Option<String> {
    let roster = source.roster()?;
    let sheet = roster.sheet.as_ref()?;
    roster::gives(roster.own_kinds()?, &parameter.path)
        .then(|| format!("{} sets this value, whatever {} says.", source.name(), sheet.name))
}

/// A roster that does not load cannot list its fields. One with the same kinds and harmless formulas can, and then the
/// roster's own values are put back.
fn of_invalid_roster(document: &Document) -> Result<Vec<Parameter>, Diagnostic> {
    let body = document.body();
    let each = |table: &str, value: Value| -> Map<String, Value> {
        body[table].as_object().into_iter().flat_map(Map::keys).map(|name| (name.clone(), value.clone())).collect()
    };
    let harmless = json!({
        "kinds": body["kinds"],
        "unit": {"hp": 1},
        "weapons": each("weapons", json!({})),
        "effects": each("effects", json!({"seconds": 1})),
        "let": each("let", 0.into()),
    });
    let mut parameters = Document::new(document.game(), harmless)?.parameters()?;
    for parameter in &mut parameters {
        match given(document, parameter) {
            Some(value) => parameter.value = value.clone(),
            None if parameter.path == path!["unit", "hp"] => parameter.value = Value::Null,
            None => {}
        }
    }
    Ok(parameters)
}

/// A value as it is typed in a cell. Typing this gives the same value again.
pub(super) fn typed(value: &Value) -> String {
    let is_plain = |item: &Value| item.is_number() || item.as_str().is_some_and(|word| !word.contains([',', ';']));
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) if items.iter().all(is_plain) => Vec::from_iter(items.iter().map(typed)).join(", "),
        value => value.to_string(),
    }
}
