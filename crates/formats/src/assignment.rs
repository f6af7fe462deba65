//! `FIELD=VALUE`: a change to one field of a document, made as if its file said so.

use std::fmt;
use std::str::FromStr;

use sandtable_core::diagnostic::Key;
use sandtable_core::document::{FieldType, Parameter, kinds};
use sandtable_core::{Diagnostic, Document, GameType, names, path};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub field: String,
    /// As a person types it. It is read as whatever type the field has.
    pub value: String,
}

impl Assignment {
    /// Says that a diagnostic comes from this assignment.
    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.in_argument("set", &self.to_string())
    }
}

impl FromStr for Assignment {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let no_value = || Diagnostic::new("there is no value").advise("write FIELD=VALUE").in_argument("set", text);
        let (field, value) = names::assignment(text).ok_or_else(no_value)?;
        Ok(Self { field: field.to_owned(), value: value.to_owned() })
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.field, self.value)
    }
}

/// Makes the changes in order, and returns the path that each one changed. The rules are not validated, since they
/// need to make sense only once all the changes are in.
pub fn apply(document: &mut Document, assignments: &[Assignment]) -> Result<Vec<Vec<Key>>, Diagnostic> {
    if assignments.is_empty() {
        return Ok(Vec::new());
    }
    let mut lookup = Lookup::of(loadable(document));
    let one = |assignment: &Assignment| {
        let assigned = assign(document, assignment, &mut lookup);
        assigned.map_err(|diagnostic| assignment.blame(Diagnostic { path: Vec::new(), ..diagnostic }))
    };
    assignments.iter().map(one).collect()
}

/// A whole number as people write it: `1000000`, `1,000,000`, `1_000_000` or `1e6`. The error says what to write.
pub fn whole_number(text: &str) -> Result<u64, String> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let digits = groups.concat().parse().ok().filter(|_| groups[1..].iter().all(|group| group.len() == 3));
    let power = || {
        // A point is taken only with an exponent, since `1.000` may be one or a thousand.
        let number: f64 = text.trim().parse().ok().filter(|_| text.contains(['e', 'E']))?;
        (number.fract() == 0.0 && (0.0..=1e15).contains(&number)).then_some(number as u64)
    };
    digits.or_else(power).ok_or_else(|| format!("write a whole number from 0 to {}", u64::MAX))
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

/// Fields are looked up in `lookup`, which loads even while `document` does not.
fn assign(document: &mut Document, assignment: &Assignment, lookup: &mut Lookup) -> Result<Vec<Key>, Diagnostic> {
    let (name, text) = (assignment.field.as_str(), assignment.value.as_str());
    let parameter = match (lookup.find(name), name.rsplit_once('.')) {
        (Err(_), None) if names::same(name, "seed") => {
            document.set_seed(whole_number(text).map_err(Diagnostic::new)?);
            return Ok(path!["seed"].to_vec());
        }
        (Err(_), Some((kind, field))) if names::same(field, "like") => {
            let kind = names::fold(kind.strip_prefix("kinds.").unwrap_or(kind));
            *document = with_parent(document, &kind, text)?;
            *lookup = Lookup::of(with_parent(&lookup.document, &kind, text)?);
            if document.game().has_builtin_rules() {
                lookup.parameters.as_ref().map_err(Diagnostic::clone)?;
            }
            return Ok(path!["kinds", kind.as_str(), "like"].to_vec());
        }
        (parameter, _) => parameter?,
    };
    document.set(&parameter, value(&parameter, text))?;
    Ok(parameter.path)
}

/// A document with its fields, which are listed only once since that takes a whole load.
struct Lookup {
    document: Document,
    parameters: Result<Vec<Parameter>, Diagnostic>,
}

impl Lookup {
    fn of(document: Document) -> Self {
        Self { parameters: document.parameters(), document }
    }

    /// With no built-in rules to fall back on, a document that does not load has the fields that its file gives or
    /// could give.
    fn find(&self, name: &str) -> Result<Parameter, Diagnostic> {
        match &self.parameters {
            Ok(parameters) => Parameter::find(parameters, name),
            Err(diagnostic) if self.document.game().has_builtin_rules() => Err(diagnostic.clone()),
            Err(_) => unloaded_parameter(&self.document, name).ok_or_else(|| names::unknown("field", name, [])),
        }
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
pub fn prepare(game: &'static dyn GameType, assignments: &[Assignment]) -> Option<Vec<(Parameter, Value)>> {
    if !game.has_builtin_rules() {
        return None;
    }
    let mut builtin = Document::builtin(game);
    let one = |assignment: &Assignment| {
        let parameter = builtin.parameter(&assignment.field).ok()?;
        let value = value(&parameter, &assignment.value);
        builtin.set(&parameter, value.clone()).ok().map(|()| (parameter, value))
    };
    assignments.iter().map(one).collect()
}

/// The document with `kind` made `like` the parent. The kind is added if it is new.
fn with_parent(document: &Document, kind: &str, parent: &str) -> Result<Document, Diagnostic> {
    let mut file = document.file();
    kinds::merge(&mut file, &json!({"kinds": {kind: {"like": parent.trim()}}}));
    Document::new(document.game(), file)
}
