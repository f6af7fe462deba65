//! The files that the player saves.

use std::path::{Path, PathBuf};

use sandtable_core::game::Until;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Document, Events, Step};
use sandtable_formats::replay::Recorder;
use sandtable_formats::toml_writer::{self, file_text};
use sandtable_tui::{Saving, Store};

use crate::files::{self, has_extension};

pub(super) struct Files {
    /// The name to offer first: that of the file that was opened, or saved last.
    pub last: Option<String>,
    pub game: &'static str,
    /// The TOML that was opened, whose comments a saved scenario keeps.
    pub toml: Option<String>,
    /// Whether `last` holds a battle.
    pub is_replay: bool,
}

impl Store for Files {
    fn suggest(&self, saving: Saving) -> String {
        let last = self.last.as_deref().unwrap_or(self.game);
        let (extension, is_same_kind) = match saving {
            Saving::Battle => ("replay", self.is_replay),
            Saving::Scenario => ("toml", !self.is_replay),
        };
        if is_same_kind && holds(last) == saving {
            return last.to_owned();
        }
        let stem = Path::new(last).with_extension("");
        let numbers = std::iter::once(String::new()).chain((2..1000).map(|number| format!("-{number}")));
        let mut names = numbers.map(|number| format!("{}{number}.{extension}", stem.display()));
        names.find(|name| !self.exists(name)).unwrap_or_default()
    }

    fn exists(&self, name: &str) -> bool {
        place(name).symlink_metadata().is_ok()
    }

    fn forget_battle(&mut self) {
        self.is_replay = false;
    }

    fn save(&mut self, name: &str, document: &Document, steps: &[Step]) -> Result<Saving, String> {
        let saving = holds(name);
        let bytes = match saving {
            Saving::Battle => record(document, steps).map_err(|diagnostic| diagnostic.to_string())?,
            Saving::Scenario if has_extension(name.as_ref(), &["json"]) => {
                format!("{:#}\n", document.file()).into_bytes()
            }
            Saving::Scenario => match &self.toml {
                None => file_text(&document.file()).into_bytes(),
                Some(toml) => match toml_writer::with_changes(toml, document) {
                    Some(text) => text.into_bytes(),
                    None if self.exists(name) => {
                        return Err(format!("The changes do not fit into {name} with its comments; use a new name."));
                    }
                    None => file_text(&document.file()).into_bytes(),
                },
            },
        };
        files::replace(&place(name), &bytes).map_err(|error| error.to_string())?;
        (self.last, self.is_replay) = (Some(name.to_owned()), saving == Saving::Battle);
        Ok(saving)
    }
}

/// The replay of these steps.
pub(super) fn record(document: &Document, steps: &[Step]) -> Result<Vec<u8>, Diagnostic> {
    let mut game = document.load()?.start(document.seed(), Controller::Bots)?;
    let mut recorder = Recorder::new(document, &*game)?;
    for Step { actions, .. } in steps {
        game.step(actions, &mut Events::default())?;
        recorder.step(actions, &*game)?;
    }
    recorder.finish(&*game, Until::End)
}

/// `game-2.replay`, `game-3.replay` and so on, for `game.replay`. Stdout has room for one replay only, so for `-` they
/// are those same names.
pub(super) fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let path = if path == "-" { Path::new("game.replay") } else { path };
    (2_u64..).map(move |number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    })
}

fn holds(name: &str) -> Saving {
    if has_extension(name.as_ref(), &["toml", "json"]) { Saving::Scenario } else { Saving::Battle }
}

/// No shell has seen the name, so `~/` is still in it.
fn place(name: &str) -> PathBuf {
    let at_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| name.into())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Replay;

    #[test]
    fn the_name_decides_what_is_saved_and_a_taken_one_is_not_offered() {
        let folder = tempfile::tempdir().unwrap();
        let name = |name: &str| folder.path().join(name).display().to_string();
        let read = |file: &str| std::fs::read_to_string(name(file)).unwrap();
        let units = json!([{"kind": "marine", "at": [1, 1]}, {"kind": "tank", "at": [1, 2]}]);
        let file = json!({"game": "arena", "units": units});
        let document = Document::new(sandtable_arena::GAME, file.clone()).unwrap();
        let steps = [Step { frame: 1, actions: Vec::new() }];
        let toml = Some("# Mine\ngame = \"arena\"\n".into());
        let mut files = Files { last: Some(name("duel.csv")), game: "arena", toml, is_replay: false };

        assert_eq!(files.suggest(Saving::Scenario), name("duel.toml"));
        assert_eq!(files.save(&name("duel.replay"), &document, &steps), Ok(Saving::Battle));
        let replay = Replay::open(name("duel.replay")).unwrap();
        assert!(replay.steps().len() == 1 && replay.warning().is_none());
        assert_eq!(files.suggest(Saving::Battle), name("duel.replay"));
        files.forget_battle();
        assert_eq!(files.suggest(Saving::Battle), name("duel-2.replay"));

        assert_eq!(files.save(&name("duel.JSON"), &document, &steps), Ok(Saving::Scenario));
        assert_eq!(serde_json::from_str::<Value>(&read("duel.JSON")).unwrap(), file);
        assert_eq!(files.save(&name("duel.toml"), &document, &steps), Ok(Saving::Scenario));
        assert_eq!(toml::from_str::<Value>(&read("duel.toml")).unwrap(), file);
        assert!(read("duel.toml").starts_with("# Mine\n"));
        assert_eq!(files.suggest(Saving::Battle), name("duel-2.replay"));
        assert!(files.save(&name("no/folder.toml"), &document, &steps).is_err_and(|why| why.contains("cannot write")));
    }
}
