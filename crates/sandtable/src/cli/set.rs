//! `--set FIELD=VALUE`.

use sandtable_core::document::Form;
use sandtable_core::fault::Key;
use sandtable_core::{Draft, Fault, names};
use serde_json::{Value, json};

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
    let namesake = loadable(draft);
    let one = |set: &String| {
        let flag = format!("--set {}", names::printable(&names::clipped(set)));
        match assign(draft, set, &namesake) {
            Ok(path) => Ok(Applied { flag, path }),
            Err(fault) => Err(Fault { path: Vec::new(), cause: format!("{flag}: {}", fault.cause), ..fault }),
        }
    };
    sets.iter().map(one).collect()
}

/// A draft that can name its fields, even if this one is wrong until a change mends it.
fn loadable(draft: &Draft) -> Draft {
    let game = draft.game();
    let kinds = || Draft::new(game, json!({"kinds": draft.body().get("kinds")?})).ok();
    let loads = |draft: &Draft| draft.load().is_ok();
    if loads(draft) { draft.clone() } else { kinds().filter(loads).unwrap_or_else(|| Draft::builtin(game)) }
}

fn assign(draft: &mut Draft, set: &str, namesake: &Draft) -> Result<Vec<Key>, Fault> {
    let no_value = || Fault::new("there is no value").advise("write FIELD=VALUE; `sandtable rules` lists the fields");
    let (name, text) = set.split_once('=').ok_or_else(no_value)?;
    let setting = namesake.setting(name)?;
    let unsets = matches!(setting.form, Form::Optional(_)) && matches!(text.trim(), "unset" | "null");
    // What `rules` prints can be pasted: a list of lists, or quoted text with `\n`, is JSON.
    let pasted = text.trim_start().starts_with(['"', '[']).then(|| serde_json::from_str(text).ok()).flatten();
    draft.set(&setting, if unsets { Value::Null } else { pasted.unwrap_or_else(|| text.into()) })?;
    Ok(setting.path)
}
