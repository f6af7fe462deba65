//! `new`: a file to start from.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use sandtable_core::{Diagnostic, GameType, document, names};
use sandtable_formats::text;

use super::files::OfGame;
use super::{Context, Output, Reading, Result, Source, footer, rewrite};

/// Print a commented scenario to start from
#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    of: OfGame,
    /// One of the game's examples [roster: strategy, autobattler, tabletop or chart]
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// For a roster: print the model that is guessed for this sheet
    #[arg(long, value_name = "SHEET", conflicts_with_all = ["example", "set"])]
    from: Option<PathBuf>,
    /// The sheet's encoding, such as cp949, if it is not Unicode
    #[arg(long, value_name = "NAME", value_parser = text::encoding, requires = "from")]
    encoding: Option<&'static Encoding>,
}

pub(super) fn run(args: Args, context: &mut Context) -> Result<Output> {
    let game = args.of.game(context)?;
    if let Some(sheet) = &args.from {
        let reading = Reading { game: Some(game.name().into()), encoding: args.encoding, ..Reading::default() };
        let text = model_file(game, &reading, sheet, context)?;
        return Ok(Output::text(&text, document::builtin(&text)).json_if(args.of.json));
    }
    let text = args.example.as_deref().map_or(Ok(game.starter()), |name| example(game, name))?;
    let document = args.of.changes.apply(Source::example(game, text)?, context)?;
    if args.of.changes.set.is_empty() {
        return Ok(Output::text(text, document::builtin(text)).json_if(args.of.json));
    }
    let text = rewrite::with_changes(text, &document).unwrap_or_else(|| footer::file_text(&document.file()));
    Ok(Output::text(text, document.file()).json_if(args.of.json))
}

fn example(game: &dyn GameType, name: &str) -> Result<&'static str, Diagnostic> {
    let examples = game.examples();
    if let Some(example) = examples.iter().find(|example| names::same(example.name, name)) {
        return Ok(example.text);
    }
    let known = Vec::from_iter(examples.iter().map(|example| format!("`{}` for {}", example.name, example.about)));
    let advice = if known.is_empty() { "leave out --example".into() } else { format!("write {}", known.join("; or ")) };
    Err(Diagnostic::new(format!("{} has no example `{}`", game.name(), names::clipped(name))).advise(advice))
}

fn model_file(game: &dyn GameType, reading: &Reading, sheet: &Path, context: &mut Context) -> Result<String> {
    if game.name() != sandtable_roster::GAME.name() {
        return Err(Diagnostic::new(format!("{} has no model to guess", game.name()))
            .advise("write `new roster --from`")
            .into());
    }
    let source = reading.open(Some(sheet), context)?;
    source.load_without_notes(context)?;
    let scenario = sandtable_roster::Scenario::load(source.document.body())?;
    match source.sheet_from(Path::new("")).filter(|_| source.is_sheet()) {
        Some(sheet) => Ok(sandtable_roster::model_file(&scenario, &sheet)),
        None => Err(source.explain(
            Diagnostic::new("this is not a sheet that a model file could name")
                .advise("name a CSV, JSON or workbook file"),
        )),
    }
}
