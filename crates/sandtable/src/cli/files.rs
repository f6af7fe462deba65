//! `check`, `new` and `schema`: help with writing a scenario file.

use sandtable_core::experiment::{Engine, Purpose};
use sandtable_core::report::{listed, thousands};
use sandtable_core::{Fault, Scenario, document, names, path};
use serde_json::{Value, json};

use super::{Context, Output, Result, SetupArgs, Source, SourceArgs};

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
    setup: SetupArgs,
}

pub(super) fn check(args: Check, context: &mut Context) -> Result<Output> {
    let source = args.source.open(context)?;
    let scenario = source.load(context)?;
    check_expectations(&source, &*scenario, &args.setup).map_err(|fault| source.explain(fault))?;
    let (game, document) = (source.draft.game().name(), scenario.document());
    let warnings: Vec<String> = scenario.warnings().iter().map(Fault::to_string).collect();
    let counts = [
        (document["kinds"].as_object().map_or(0, |kinds| kinds.len()), "kind"),
        (document["units"].as_array().map_or(0, Vec::len), "unit"),
        (source.draft.expectations().len(), "expectation"),
        (warnings.len(), "warning"),
    ];
    let spell = |&(count, what): &(usize, &str)| {
        format!("{} {what}{}", thousands(count as u64), if count == 1 { "" } else { "s" })
    };
    let counts: Vec<String> = counts.iter().filter(|(count, _)| *count > 0).map(spell).collect();
    let with = if counts.is_empty() { "" } else { ", with " };
    let text = format!("{}: ok for {game}{with}{}", source.name(), listed(&counts));
    Ok(Output::text(text, json!({"ok": true, "game": game, "warnings": warnings})).json_if(args.json))
}

fn check_expectations(source: &Source, scenario: &dyn Scenario, setup: &SetupArgs) -> Result<(), Fault> {
    if source.draft.expectations().is_empty() {
        return Ok(());
    }
    let experiment = scenario.experiment(&setup.setup(Purpose::Lab, Engine::Auto))?;
    let metrics = experiment.studies().iter().flat_map(|study| &study.metrics).map(|metric| metric.name.as_str());
    for (index, expectation) in source.draft.expectations().iter().enumerate() {
        let here = |fault: Fault, key| fault.at(path!["expect", index, key]);
        names::find("metric", &expectation.metric, metrics.clone()).map_err(|fault| here(fault, "metric"))?;
        let [low, high] = expectation.within;
        if low > high {
            let fault = Fault::new(format!("[{low}, {high}] is reversed")).advise(format!("write [{high}, {low}]"));
            return Err(here(fault, "within"));
        }
    }
    Ok(())
}

#[derive(clap::Args)]
pub(super) struct OfGame {
    /// One of the games that `sandtable --help` lists
    game: String,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

pub(super) fn new(args: OfGame, context: &mut Context) -> Result<Output> {
    let starter = context.game(&args.game)?.starter();
    Ok(Output::text(starter, document::builtin(starter)).json_if(args.json))
}

pub(super) fn schema(args: OfGame, context: &mut Context) -> Result<Output> {
    let schema: &Value = context.game(&args.game)?.shape().json_schema();
    Ok(Output::text(format!("{schema:#}"), schema.clone()))
}
