//! The command line that gives the same result as the studio shows.

use super::documents::Origin;
use super::draft::ValidDraft;
use crate::cli::command_line;

/// Each flag with its value.
pub(super) type Flags = Vec<(&'static str, String)>;

/// How to run `command` on a draft's rules. There is no way for a model that no file holds and no guess gives.
pub(super) fn line(draft: &ValidDraft, command: &str, flags: &Flags) -> Option<String> {
    let document = &draft.document;
    if document.current.has_blank_model {
        return None;
    }
    let file = match &document.origin {
        Origin::File(path) => path.to_string_lossy().into_owned(),
        origin => origin.name(),
    };
    let mut all = Flags::new();
    if matches!(document.origin, Origin::File(_) | Origin::Dropped { .. }) {
        all.extend(document.loader.game.clone().map(|game| ("--game", game)));
        all.extend(document.loader.encoding.clone().map(|encoding| ("--encoding", encoding)));
    }
    all.extend(draft.assignments.iter().map(|assignment| ("--set", assignment.to_string())));
    let flags = all.iter().chain(flags).flat_map(|(flag, value)| [*flag, value]);
    let line = command_line(["sandtable", command, &file].into_iter().chain(flags));
    Some(match document.origin {
        Origin::Example { game, name } => format!("sandtable new {game} --example {name} > {file} && {line}"),
        _ => line,
    })
}
