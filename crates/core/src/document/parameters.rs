//! The fields of a document that can be set, varied and listed by name.

use serde_json::Value;

use super::FieldType;
use crate::diagnostic::{Key, dotted};
use crate::{Diagnostic, names};

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// What [`field_name`] makes of its path.
    pub name: String,
    pub path: Vec<Key>,
    pub about: String,
    pub field_type: FieldType,
    /// `null` if it is unset.
    pub value: Value,
}

/// Whether a table at the top of a file is one that the names of its fields leave out.
pub fn is_group(key: &Key) -> bool {
    matches!(key, Key::Name(name) if ["kinds", "rules", "parameters"].contains(&name.as_str()))
}

/// A path without its group: `marine.hp`, `gravity`, `layout.length`.
pub fn field_name(path: &[Key]) -> String {
    dotted(&path[usize::from(path.first().is_some_and(is_group))..])
}

/// The parameters of a resolved document. Lists of tables, such as `units`, are positions and not parameters.
pub(super) fn list(field_type: &FieldType, document: &Value) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    collect(field_type, "", document, &mut Vec::new(), &mut parameters);
    parameters
}

fn collect(field_type: &FieldType, about: &str, value: &Value, path: &mut Vec<Key>, parameters: &mut Vec<Parameter>) {
    let children: Vec<(&String, &FieldType, &str)> = match field_type.present() {
        FieldType::Record(fields) => {
            let settable = fields.iter().filter(|field| !field.read_only);
            settable.map(|field| (&field.name, &field.field_type, field.about.as_str())).collect()
        }
        FieldType::Named(field_type) => {
            value.as_object().into_iter().flatten().map(|(name, _)| (name, &**field_type, about)).collect()
        }
        FieldType::List { item, .. } if matches!(item.present(), FieldType::Record(_)) => return,
        _ => {
            let name = field_name(path);
            let (path, about, field_type, value) = (path.clone(), about.to_owned(), field_type.clone(), value.clone());
            return parameters.push(Parameter { name, path, about, field_type, value });
        }
    };
    for (name, field_type, about) in children {
        if let Some(value) = value.get(name) {
            path.push(name.into());
            collect(field_type, about, value, path, parameters);
            path.pop();
        }
    }
}

impl Parameter {
    /// The one of `parameters` that has this name or whole path.
    pub fn find(parameters: &[Self], name: &str) -> Result<Self, Diagnostic> {
        let by_path = parameters.iter().find(|parameter| names::same(&dotted(&parameter.path), name));
        let found = by_path.or_else(|| parameters.iter().find(|parameter| names::same(&parameter.name, name)));
        found.cloned().ok_or_else(|| unknown(parameters, name))
    }
}

/// A long shared start, such as `thrower.`, would make any field look near. So where that is right, only the last
/// word is compared, and where the last word is right, its whole name is suggested.
fn unknown(parameters: &[Parameter], name: &str) -> Diagnostic {
    fn split(name: &str) -> (&str, &str) {
        name.rsplit_once('.').unwrap_or(("", name))
    }
    let known = parameters.iter().map(|parameter| parameter.name.as_str());
    let diagnostic = names::unknown("field", name, known.clone());
    let (owner, word) = split(name);
    if owner.is_empty() {
        return match known.clone().find(|other| names::same(split(other).1, word)) {
            Some(whole) => diagnostic.advise(format!("did you mean `{whole}`?")),
            None => diagnostic,
        };
    }
    let siblings = known.map(split).filter(|(other, _)| names::same(other, owner));
    let words: Vec<&str> = siblings.map(|(_, word)| word).collect();
    match names::nearest(word, &words) {
        Some(near) => diagnostic.advise(format!("did you mean `{}.{near}`?", names::fold(owner))),
        None if words.is_empty() => diagnostic,
        None => Diagnostic { advice: names::unknown("field", word, words).advice, ..diagnostic },
    }
}
