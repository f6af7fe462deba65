//! The fields that `--set`, `--vary` and `rules` know by name.

use serde_json::Value;

use super::Form;
use crate::fault::{Key, dotted};
use crate::{Fault, names};

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Its path without a leading `kinds` or `rules`: `marine.hp`, `gravity`, `layout.length`.
    pub name: String,
    pub path: Vec<Key>,
    pub about: String,
    pub form: Form,
    /// `null` if it is unset.
    pub value: Value,
}

/// The settings of a resolved document. Lists of tables, such as `units`, are positions and not settings.
pub(super) fn list(form: &Form, document: &Value) -> Vec<Setting> {
    let mut settings = Vec::new();
    collect(form, "", document, &mut Vec::new(), &mut settings);
    settings
}

fn collect(form: &Form, about: &str, value: &Value, path: &mut Vec<Key>, settings: &mut Vec<Setting>) {
    let children: Vec<(&String, &Form, &str)> = match form.present() {
        Form::Record(fields) => {
            let settable = fields.iter().filter(|field| !field.read_only);
            settable.map(|field| (&field.name, &field.form, field.about.as_str())).collect()
        }
        Form::Named(form) => value.as_object().into_iter().flatten().map(|(name, _)| (name, &**form, about)).collect(),
        Form::List { item, .. } if matches!(item.present(), Form::Record(_)) => return,
        _ => {
            let grouped = matches!(path.first(), Some(Key::Name(group)) if group == "kinds" || group == "rules");
            let name = dotted(&path[usize::from(grouped)..]);
            let (path, about, form, value) = (path.clone(), about.to_owned(), form.clone(), value.clone());
            return settings.push(Setting { name, path, about, form, value });
        }
    };
    for (name, form, about) in children {
        if let Some(value) = value.get(name) {
            path.push(name.into());
            collect(form, about, value, path, settings);
            path.pop();
        }
    }
}

pub(super) fn find(mut settings: Vec<Setting>, name: &str) -> Result<Setting, Fault> {
    let is_named = |setting: &Setting| names::same(&setting.name, name);
    let index = settings.iter().position(|setting| names::same(&dotted(&setting.path), name));
    match index.or_else(|| settings.iter().position(is_named)) {
        Some(index) => Ok(settings.swap_remove(index)),
        None => Err(unknown(&settings, name)),
    }
}

/// A long shared start, such as `thrower.`, would make any field look near. So where that is right, only the last
/// word is compared, and where the last word is right, its whole name is suggested.
fn unknown(settings: &[Setting], name: &str) -> Fault {
    fn split(name: &str) -> (&str, &str) {
        name.rsplit_once('.').unwrap_or(("", name))
    }
    let known = settings.iter().map(|setting| setting.name.as_str());
    let fault = names::unknown("field", name, known.clone());
    let (owner, word) = split(name);
    if owner.is_empty() {
        return match known.clone().find(|other| names::same(split(other).1, word)) {
            Some(whole) => fault.advise(format!("did you mean `{whole}`?")),
            None => fault,
        };
    }
    let siblings = known.map(split).filter(|(other, _)| names::same(other, owner));
    let words: Vec<&str> = siblings.map(|(_, word)| word).collect();
    match names::nearest(word, &words) {
        Some(near) => fault.advise(format!("did you mean `{}.{near}`?", names::fold(owner))),
        None if words.is_empty() => fault,
        None => Fault { advice: names::unknown("field", word, words).advice, ..fault },
    }
}
