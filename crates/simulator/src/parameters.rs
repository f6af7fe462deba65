//! A file's `[parameters]`. TOML reads `boss.hp = 320` as a table `boss`, and `"boss.hp" = 320` as one key. Both name
//! the parameter `boss.hp`.

use sandtable_core::diagnostic::{Key, dotted};
use sandtable_core::document::Parameter;
use sandtable_core::{Diagnostic, names, path};
use serde_json::{Map, Value};

use crate::Description;
use crate::description::type_of;

pub(crate) const TABLE: &str = "parameters";

/// The values of a file's table, each under its described name and with its described type.
pub(crate) fn read(table: &Value, description: &Description) -> Result<Map<String, Value>, Diagnostic> {
    let parameter = |(name, value): (&String, &Value)| Parameter {
        name: name.clone(),
        path: path![TABLE, name].to_vec(),
        about: String::new(),
        field_type: type_of(value),
        value: value.clone(),
    };
    let known = Vec::from_iter(description.parameters.iter().map(parameter));
    let mut values = Map::new();
    let read_one = |(path, value): (Vec<Key>, &Value)| {
        let given = Parameter::find(&known, &dotted(&path)).and_then(|Parameter { name, field_type, .. }| match values
            .insert(name.clone(), field_type.coerce(value.clone())?)
        {
            Some(_) => Err(Diagnostic::new(format!("`{name}` is given twice")).advise("keep one")),
            None => Ok(()),
        });
        given.map_err(|diagnostic| diagnostic.at(path).at(path![TABLE]))
    };
    Diagnostic::collect(leaves(table).into_iter().map(read_one))?;
    Ok(values)
}

/// Where a file's table has the parameter of this name, or else where to add it.
pub fn written_path(table: &Value, name: &str) -> Vec<Key> {
    let written = leaves(table).into_iter().map(|(path, _)| path).find(|path| names::same(&dotted(path), name));
    [path![TABLE].to_vec(), written.unwrap_or_else(|| path![name].to_vec())].concat()
}

fn leaves(table: &Value) -> Vec<(Vec<Key>, &Value)> {
    let mut found = Vec::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        let inner = if value.is_object() { leaves(value) } else { vec![(Vec::new(), value)] };
        found.extend(inner.into_iter().map(|(path, value)| ([vec![key.into()], path].concat(), value)));
    }
    found
}
