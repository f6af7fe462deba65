//! `--set FIELD=VALUE`.

use sandtable_core::diagnostic::Key;
use sandtable_core::document::{FieldType, Parameter, kinds};
use sandtable_core::{Diagnostic, Document, GameType, names, path};
use serde_json::{Value, json};

use super::{Context, Result, Source};

/// For a command that reads no file.
#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct SetArgs {
    /// Change a field, such as marine.hp=40 or gravity=-0.1
    #[arg(long, value_name = "FIELD=VALUE")]
    pub set: Vec<String>,
}

impl SetArgs {
    /// The changed document, which is valid.
    pub(crate) fn apply(&self, source: Source, context: &mut Context) -> Result<Document> {
        let source = source.changed(&self.set)?;
        source.load(context)?;
        Ok(source.document)
    }
}

/// A flag as it was typed, and the place that it changed.
#[derive(Clone)]
pub(super) struct Applied {
    pub flag: String,
    pub path: Vec<Key>,
}

/// The rules need to make sense only once all of the changes are in.
pub(super) fn apply(document: &mut Document, sets: &[String]) -> Result<Vec<Applied>, Diagnostic> {
    if sets.is_empty() {
        return Ok(Vec::new());
    }
    let mut namesake = loadable(document);
    let one = |set: &String| {
        let flag = format!("--set {}", names::printable(&names::clipped(set)));
        match assign(document, set, &mut namesake) {
            Ok(path) => Ok(Applied { flag, path }),
            Err(diagnostic) => {
                Err(Diagnostic { path: Vec::new(), cause: format!("{flag}: {}", diagnostic.cause), ..diagnostic })
            }
        }
    };
    sets.iter().map(one).collect()
}

/// A document that can name its fields, even if this one is wrong until a change mends it.
fn loadable(document: &Document) -> Document {
    let game = document.game();
    if !game.has_builtin_rules() {
        return document.clone();
    }
    let kinds = || Document::new(game, json!({"kinds": document.body().get("kinds")?})).ok();
    let loads = |document: &Document| document.load().is_ok();
    if loads(document) { document.clone() } else { kinds().filter(loads).unwrap_or_else(|| Document::builtin(game)) }
}

fn assign(document: &mut Document, set: &str, namesake: &mut Document) -> Result<Vec<Key>, Diagnostic> {
    let no_value =
        || Diagnostic::new("there is no value").advise("write FIELD=VALUE; `sandtable rules` lists the fields");
    let (name, text) = sandtable_lab::assignment(set).ok_or_else(no_value)?;
    let parameter = match (find(namesake, name), name.rsplit_once('.')) {
        (Err(_), None) if names::same(name, "seed") => {
            document.set_seed(super::battle::whole(text).map_err(Diagnostic::new)?);
            return Ok(path!["seed"].to_vec());
        }
        (Err(_), Some((kind, field))) if names::same(field, "like") => {
            let kind = names::fold(kind.strip_prefix("kinds.").unwrap_or(kind));
            *document = likened(document, &kind, text)?;
            *namesake = likened(namesake, &kind, text)?;
            if document.game().has_builtin_rules() {
                namesake.load()?;
            }
            return Ok(path!["kinds", kind.as_str(), "like"].to_vec());
        }
        (parameter, _) => parameter?,
    };
    document.set(&parameter, value(&parameter, text))?;
    Ok(parameter.path)
}

/// With no built-in rules to fall back on, a document that does not load has the fields that its file gives or could give.
fn find(document: &Document, name: &str) -> Result<Parameter, Diagnostic> {
    match document.parameter(name) {
        Err(_) if !document.game().has_builtin_rules() && document.load().is_err() => {
            unloaded_parameter(document, name).ok_or_else(|| names::unknown("field", name, []))
        }
        found => found,
    }
}

fn unloaded_parameter(document: &Document, name: &str) -> Option<Parameter> {
    let name = names::fold(name);
    let typed: Vec<&str> = name.split('.').collect();
    let (kind, stat) = name.strip_prefix("kinds.").unwrap_or(&name).rsplit_once('.').unwrap_or_default();
    let kinds = &document.body()["kinds"];
    // Any other stat would be a misspelling, which must not pass in silence.
    let is_stat = kinds.get(kind).is_some() && kinds.as_object()?.values().any(|other| other.get(stat).is_some());
    let paths = if is_stat { vec![vec!["kinds", kind, stat]] } else { vec![[&["rules"], &typed[..]].concat(), typed] };
    paths.into_iter().filter(|path| is_stat || path[0] != "kinds").find_map(|path| {
        let field_type =
            path.iter().try_fold(document.game().schema().field_type(), |field_type, key| {
                match field_type.present() {
                    FieldType::Named(inner) => Some(&**inner),
                    field_type => {
                        field_type.fields().iter().find(|field| field.name == *key).map(|field| &field.field_type)
                    }
                }
            })?;
        let is_own = !["game", "format", "seed", "expect", "sheet"].contains(&path[0]);
        let path = path.into_iter().map(Key::from).collect();
        is_own.then(|| Parameter {
            name: name.clone(),
            path,
            about: String::new(),
            field_type: field_type.clone(),
            value: Value::Null,
        })
    })
}

fn value(parameter: &Parameter, text: &str) -> Value {
    let unsets = matches!(parameter.field_type, FieldType::Optional(_)) && matches!(text.trim(), "unset" | "null");
    // What `rules` prints can be pasted: a list of lists, or quoted text with `\n`, is JSON.
    let pasted = text.trim_start().starts_with(['"', '[']).then(|| serde_json::from_str(text).ok()).flatten();
    if unsets { Value::Null } else { pasted.unwrap_or_else(|| text.into()) }
}

/// The changes ready for many documents, if the built-in rules have all their fields. Finding a field takes far longer
/// than a battle.
pub(super) fn prepare(game: &'static dyn GameType, sets: &[String]) -> Option<Vec<(Parameter, Value)>> {
    if !game.has_builtin_rules() {
        return None;
    }
    let mut builtin = Document::builtin(game);
    let one = |set: &String| {
        let (name, text) = sandtable_lab::assignment(set)?;
        let parameter = builtin.parameter(name).ok()?;
        let value = value(&parameter, text);
        builtin.set(&parameter, value.clone()).ok().map(|()| (parameter, value))
    };
    sets.iter().map(one).collect()
}

/// Adds a kind, or gives one another model.
fn likened(document: &Document, kind: &str, model: &str) -> Result<Document, Diagnostic> {
    let mut file = document.file();
    kinds::merge(&mut file, &json!({"kinds": {kind: {"like": model.trim()}}}));
    Document::new(document.game(), file)
}
