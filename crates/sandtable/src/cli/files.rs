//! `check` and `schema`: help with writing a scenario file.

use sandtable_core::GameType;
use sandtable_core::experiment::{Engine, Purpose};
use sandtable_core::report::{listed, thousands};
use serde_json::{Value, json};

use super::{Context, ExperimentArgs, Output, Result, SetArgs, Source, SourceArgs};

/// Validate a file without playing it
#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.required(true)))]
pub(super) struct Check {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    options: ExperimentArgs,
}

pub(super) fn check(args: Check, context: &mut Context) -> Result<Output> {
    let source = args.source.open(context)?;
    let scenario = source.load(context)?;
    let options = args.options.options(Purpose::Lab, Engine::Auto);
    super::expect::check(&source.document, &*scenario, &options).map_err(|diagnostic| source.explain(diagnostic))?;
    let (game, document) = (source.document.game().name(), scenario.document());
    let warnings = source.warnings(&*scenario);
    let counts = [
        (document["kinds"].as_object().map_or(0, |kinds| kinds.len()), "kind"),
        (document["units"].as_array().map_or(0, Vec::len), "unit"),
        (source.document.expectations().len(), "expectation"),
        (warnings.len(), "warning"),
    ];
    let describe = |&(count, what): &(usize, &str)| {
        format!("{} {what}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
    };
    let counts: Vec<String> = counts.iter().filter(|(count, _)| *count > 0).map(describe).collect();
    let with = if counts.is_empty() { "" } else { ", with " };
    let text = format!("{}: ok for {game}{with}{}", source.name(), listed(&counts));
    let mut json = json!({"ok": true, "game": game, "warnings": warnings});
    if let Some(model) = scenario.model() {
        json["model"] = model.json;
    }
    Ok(Output::text(text, json).json_if(args.json))
}

#[derive(clap::Args)]
pub(super) struct OfGame {
    /// One of the games that `sandtable --help` lists
    #[arg(value_name = "GAME", required_unless_present = "game")]
    name: Option<String>,
    #[arg(long, hide = true, conflicts_with = "name")]
    game: Option<String>,
    #[command(flatten)]
    pub changes: SetArgs,
    /// Print one JSON value
    #[arg(long)]
    pub json: bool,
}

impl OfGame {
    pub(super) fn game(&self, context: &Context) -> Result<&'static dyn GameType> {
        Ok(context.game(self.name.as_ref().or(self.game.as_ref()).map_or("", String::as_str))?)
    }
}

/// No value changes the shape of a file, so `--set` is only checked.
pub(super) fn schema(args: OfGame, context: &mut Context) -> Result<Output> {
    let starter = args.changes.apply(Source::starter(args.game(context)?)?, context)?;
    let schema: &Value = starter.game().schema().json_schema();
    Ok(Output::text(format!("{schema:#}"), schema.clone()))
}
