//! `--set FIELD=VALUE`.

use sandtable_core::document::{Form, Setting, kinds};
use sandtable_core::fault::Key;
use sandtable_core::{Draft, Fault, GameType, names, path};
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
    /// The changed draft, which is valid.
    pub(crate) fn apply(&self, source: Source, context: &mut Context) -> Result<Draft> {
        let source = source.changed(&self.set)?;
        source.load(context)?;
        Ok(source.draft)
    }
}

/// A flag as it was typed, and the place that it changed.
#[derive(Clone)]
pub(super) struct Applied {
    pub flag: String,
    pub path: Vec<Key>,
}

/// The rules need to make sense only once all of the changes are in.
pub(super) fn apply(draft: &mut Draft, sets: &[String]) -> Result<Vec<Applied>, Fault> {
    if sets.is_empty() {
        return Ok(Vec::new());
    }
    let mut namesake = loadable(draft);
    let one = |set: &String| {
        let flag = format!("--set {}", names::printable(&names::clipped(set)));
        match assign(draft, set, &mut namesake) {
            Ok(path) => Ok(Applied { flag, path }),
            Err(fault) => Err(Fault { path: Vec::new(), cause: format!("{flag}: {}", fault.cause), ..fault }),
        }
    };
    sets.iter().map(one).collect()
}

/// A draft that can name its fields, even if this one is wrong until a change mends it.
fn loadable(draft: &Draft) -> Draft {
    let game = draft.game();
    if !game.has_builtin_rules() {
        return draft.clone();
    }
    let kinds = || Draft::new(game, json!({"kinds": draft.body().get("kinds")?})).ok();
    let loads = |draft: &Draft| draft.load().is_ok();
    if loads(draft) { draft.clone() } else { kinds().filter(loads).unwrap_or_else(|| Draft::builtin(game)) }
}

fn assign(draft: &mut Draft, set: &str, namesake: &mut Draft) -> Result<Vec<Key>, Fault> {
    let no_value = || Fault::new("there is no value").advise("write FIELD=VALUE; `sandtable rules` lists the fields");
    let (name, text) = sandtable_lab::assignment(set).ok_or_else(no_value)?;
    let setting = match (find(namesake, name), name.rsplit_once('.')) {
        (Err(_), None) if names::same(name, "seed") => {
            draft.set_seed(super::battle::whole(text).map_err(Fault::new)?);
            return Ok(path!["seed"].to_vec());
        }
        (Err(_), Some((kind, field))) if names::same(field, "like") => {
            let kind = names::fold(kind.strip_prefix("kinds.").unwrap_or(kind));
            *draft = likened(draft, &kind, text)?;
            *namesake = likened(namesake, &kind, text)?;
            if draft.game().has_builtin_rules() {
                namesake.load()?;
            }
            return Ok(path!["kinds", kind.as_str(), "like"].to_vec());
        }
        (setting, _) => setting?,
    };
    draft.set(&setting, value(&setting, text))?;
    Ok(setting.path)
}

/// With no built-in rules to fall back on, a draft that does not load has the fields that its file gives or could give.
fn find(draft: &Draft, name: &str) -> Result<Setting, Fault> {
    match draft.setting(name) {
        Err(_) if !draft.game().has_builtin_rules() && draft.load().is_err() => {
            unloaded_setting(draft, name).ok_or_else(|| names::unknown("field", name, []))
        }
        found => found,
    }
}

fn unloaded_setting(draft: &Draft, name: &str) -> Option<Setting> {
    let name = names::fold(name);
    let typed: Vec<&str> = name.split('.').collect();
    let (kind, stat) = name.strip_prefix("kinds.").unwrap_or(&name).rsplit_once('.').unwrap_or_default();
    let kinds = &draft.body()["kinds"];
    // Any other stat would be a misspelling, which must not pass in silence.
    let is_stat = kinds.get(kind).is_some() && kinds.as_object()?.values().any(|other| other.get(stat).is_some());
    let paths = if is_stat { vec![vec!["kinds", kind, stat]] } else { vec![[&["rules"], &typed[..]].concat(), typed] };
    paths.into_iter().filter(|path| is_stat || path[0] != "kinds").find_map(|path| {
        let form = path.iter().try_fold(draft.game().shape().form(), |form, key| match form.present() {
            Form::Named(inner) => Some(&**inner),
            form => form.fields().iter().find(|field| field.name == *key).map(|field| &field.form),
        })?;
        let is_own = !["game", "format", "seed", "expect", "sheet"].contains(&path[0]);
        let path = path.into_iter().map(Key::from).collect();
        is_own.then(|| Setting {
            name: name.clone(),
            path,
            about: String::new(),
            form: form.clone(),
            value: Value::Null,
        })
    })
}

fn value(setting: &Setting, text: &str) -> Value {
    let unsets = matches!(setting.form, Form::Optional(_)) && matches!(text.trim(), "unset" | "null");
    // What `rules` prints can be pasted: a list of lists, or quoted text with `\n`, is JSON.
    let pasted = text.trim_start().starts_with(['"', '[']).then(|| serde_json::from_str(text).ok()).flatten();
    if unsets { Value::Null } else { pasted.unwrap_or_else(|| text.into()) }
}

/// The changes ready for many drafts, if the built-in rules have all their fields. Finding a field takes far longer
/// than a battle.
pub(super) fn prepare(game: &'static dyn GameType, sets: &[String]) -> Option<Vec<(Setting, Value)>> {
    if !game.has_builtin_rules() {
        return None;
    }
    let mut builtin = Draft::builtin(game);
    let one = |set: &String| {
        let (name, text) = sandtable_lab::assignment(set)?;
        let setting = builtin.setting(name).ok()?;
        let value = value(&setting, text);
        builtin.set(&setting, value.clone()).ok().map(|()| (setting, value))
    };
    sets.iter().map(one).collect()
}

/// Adds a kind, or gives one another model.
fn likened(draft: &Draft, kind: &str, model: &str) -> Result<Draft, Fault> {
    let mut file = draft.file();
    kinds::merge(&mut file, &json!({"kinds": {kind: {"like": model.trim()}}}));
    Draft::new(draft.game(), file)
}
