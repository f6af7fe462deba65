//! `check`: all that can be said of a file without playing it, and of a simulator from a few battles.

use sandtable_core::Diagnostic;
use sandtable_core::experiment::{Engine, Purpose};
use sandtable_core::names::printable;
use sandtable_core::report::{counted, listed};
use serde_json::json;

use super::Output;
use super::caller::{Caller, Failure};
use crate::lab::simulated::try_out;
use crate::message::folded;
use crate::rules::expectations::{self, Review};
use crate::{Battles, Message, Rules, Severity, unread};

/// `battles` are those that the expectations are meant for.
pub fn check(rules: &Rules, battles: &Battles, caller: &mut dyn Caller) -> Result<Output, Failure> {
    rules.warnings().iter().filter(|warning| !warning.is_about_expectation()).for_each(|warning| caller.warn(warning));
    let options = battles.options(rules.document(), Purpose::Lab, Engine::Auto)?;
    let Review { errors, bands, conditions } = expectations::review(rules.document(), &*rules.scenario, &options);
    let refused = |band: Diagnostic| Diagnostic { cause: format!("`test` refuses this band: {}", band.cause), ..band };
    let of_expectations = Vec::from_iter(bands.into_iter().map(refused).chain(conditions));
    folded(&rules.source.messages(Severity::Warning, &of_expectations)).iter().for_each(|warning| caller.warn(warning));
    Diagnostic::gather(errors).map_err(|error| rules.source.explain(error))?;

    let simulator = rules.source.simulator.as_ref();
    let mut idle = if rules.document().expectations().is_empty() { battles.given() } else { Vec::new() };
    idle.retain(|&(name, _)| name != "seed" || simulator.is_none());
    let mut late = Vec::from_iter(
        idle.iter().map(|(name, value)| unread::argument(name, value, "there is no expectation to check")),
    );
    let tried =
        simulator.map(|it| try_out(it, rules, battles.seed_for(rules), &|| caller.is_interrupted())).transpose()?;
    let tried = tried.map(|tried| tried.ok_or(Failure::Interrupted)).transpose()?;
    late.extend(tried.iter().flat_map(|tried| tried.warnings.clone()));
    late.iter().for_each(|warning| caller.warn(warning));

    let of_reading =
        rules.source.notices.iter().flat_map(Message::parts).filter(|it| it.severity() == Severity::Warning);
    let warnings: Vec<String> = of_reading
        .chain(&late)
        .map(|warning| warning.first_line(caller.style()))
        .chain(rules.doubts.iter().chain(&of_expectations).map(|warning| warning.message(caller.style())))
        .collect();
    let resolved = rules.scenario.document();
    let counts = [
        (resolved["kinds"].as_object().map_or(0, |kinds| kinds.len()), "kind"),
        (resolved["units"].as_array().map_or(0, Vec::len), "unit"),
        (rules.document().expectations().len(), "expectation"),
        (warnings.len(), "warning"),
    ];
    let counts =
        Vec::from_iter(counts.iter().filter(|(count, _)| *count > 0).map(|&(n, noun)| counted(n as u64, noun)));
    let with = if counts.is_empty() { "" } else { ", with " };
    let mut json = json!({"ok": true, "game": rules.game(), "warnings": warnings});
    let text = match simulator.zip(tried) {
        Some((simulator, tried)) => {
            json["simulator"] = tried.json;
            let first = format!("{}: ok{with}{}", simulator.name(), listed(&counts));
            Vec::from_iter([first].iter().chain(&tried.lines).map(|line| printable(line))).join("\n")
        }
        None => format!("{}: ok for {}{with}{}", printable(rules.source.name()), rules.game(), listed(&counts)),
    };
    if let Some(model) = rules.scenario.model() {
        json["model"] = model.json;
    }
    Ok(Output::text(text, json))
}
