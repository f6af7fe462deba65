//! `new` and `schema`: help with writing a file.

use std::path::Path;

use sandtable_core::{Diagnostic, GameType, document, names};
use sandtable_formats::toml_writer;

use super::caller::{Caller, warn_of};
use super::{Input, Output, Reading};
use crate::rules::Source;
use crate::{Error, Loader, Result, unread};

/// A game's commented starter or one of its examples, with the assignments written into it.
pub fn starter(game: &str, example: Option<&str>, reading: &Reading, caller: &mut dyn Caller) -> Result<Output> {
    let loader = reading.loader()?;
    let game = loader.find_game(game)?;
    if let Some(name) = &reading.encoding {
        caller.warn(&unread::argument("encoding", name, "no file is read"));
    }
    let text = example.map_or(Ok(game.starter()), |name| find_example(game, name)).map_err(Error::request)?;
    let rules = loader.finish(Source::example(game, text)?)?;
    warn_of(&rules, caller);
    if reading.set.is_empty() {
        return Ok(Output::text(text, document::builtin(text)));
    }
    let file = rules.document().file();
    let text = toml_writer::with_changes(text, rules.document()).unwrap_or_else(|| toml_writer::file_text(&file));
    Ok(Output::text(text, file))
}

fn find_example(game: &dyn GameType, name: &str) -> Result<&'static str, Diagnostic> {
    let examples = game.examples();
    if let Some(example) = examples.iter().find(|example| names::same(example.name, name)) {
        return Ok(example.text);
    }
    let unknown = Diagnostic::new(format!("{} has no example `{}`", game.name(), names::clipped(name)));
    let known = Vec::from_iter(examples.iter().map(|example| format!("`{}` for {}", example.name, example.about)));
    Err(match known.is_empty() {
        true => unknown.advise("name none").see("example"),
        false => unknown.advise(format!("write {}", known.join("; or "))),
    })
}

/// The model that is guessed for a roster's sheet, as a file to edit.
pub fn model_file(game: &str, sheet: &Input, reading: &Reading, caller: &mut dyn Caller) -> Result<Output> {
    let loader = reading.loader()?;
    let game = loader.find_game(game)?.name();
    if game != sandtable_roster::GAME.name() {
        let diagnostic = Diagnostic::new(format!("{game} has no model to guess")).advise("only `roster` has one");
        return Err(Error::request(diagnostic.see("from")));
    }
    let rules = Loader::game(loader, game).load(Some(sheet))?;
    rules.warnings_without_model().iter().for_each(|warning| caller.warn(warning));
    let Some(sheet) = rules.source.sheet_from(Path::new("")).filter(|_| rules.source.is_sheet()) else {
        let diagnostic = Diagnostic::new("this is not a sheet that a model file could name");
        return Err(rules.source.explain(diagnostic.advise("name a CSV, JSON or workbook file")));
    };
    let scenario = sandtable_roster::Scenario::load(rules.document().body()).map_err(Error::request)?;
    let text = sandtable_roster::model_file(&scenario, &sheet);
    Ok(Output::text(&text, document::builtin(&text)))
}

/// The JSON Schema of a game's files. No value changes it, so the assignments are only checked.
pub fn schema(game: &str, reading: &Reading, caller: &mut dyn Caller) -> Result<Output> {
    let loader = reading.loader()?;
    let game = loader.find_game(game)?;
    warn_of(&loader.finish(Source::starter(game)?)?, caller);
    for assignment in &reading.set {
        caller.warn(&unread::argument("set", assignment, "a schema holds no values of a file"));
    }
    let schema = game.schema().json_schema();
    Ok(Output::text(format!("{schema:#}"), schema.clone()))
}
