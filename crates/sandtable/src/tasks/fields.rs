//! `rules`: every field that can be set, and every metric that can be measured.

use sandtable_core::diagnostic::{ArgumentStyle, Key, dotted};
use sandtable_core::document::Parameter;
use sandtable_core::experiment::{ExperimentOptions, Metric, MetricKind, Purpose};
use sandtable_core::names::printable;
use serde_json::{Value, json};
use textwrap::core::display_width;

use super::Output;
use super::caller::{Caller, warn_of};
use crate::{Error, Result, Rules};

/// `width` is that of the terminal, if it is known.
pub fn fields(rules: &Rules, width: Option<usize>, caller: &mut dyn Caller) -> Result<Output> {
    warn_of(rules, caller);
    let game = rules.document().game();
    let options = ExperimentOptions { purpose: Purpose::Lab, ..ExperimentOptions::default() };
    let experiment = rules.scenario.experiment(&options).map_err(|diagnostic| rules.source.explain(diagnostic))?;
    let parameters = rules.document().parameters().map_err(Error::request)?;
    let metrics: Vec<&Metric> = experiment.studies().iter().flat_map(|study| &study.metrics).collect();

    let mut listing =
        Listing { text: String::new(), width: width.unwrap_or(100).clamp(40, 120), style: caller.style() };
    listing.paragraph(&format!("{}: {}", game.name(), game.about()), 0);
    listing.rules(&parameters);
    listing.kinds(&parameters);
    listing.metrics(&metrics);

    let field = |field: &Parameter| json!({"name": field.name, "value": field.value, "about": field.about, "allowed": field.field_type.describe()});
    let metric = |metric: &&Metric| {
        let unit = match metric.kind {
            MetricKind::Share => "share",
            MetricKind::Margin => "margin",
            MetricKind::Amount => "amount",
        };
        json!({"name": metric.name, "about": metric.about, "unit": unit})
    };
    let json = json!({
        "game": game.name(),
        "fields": parameters.iter().map(field).collect::<Value>(),
        "metrics": metrics.iter().map(metric).collect::<Value>(),
    });
    Ok(Output::text(listing.text, json))
}

fn kind_of(parameter: &Parameter) -> Option<&Key> {
    parameter.path.get(1).filter(|_| parameter.path[0] == "kinds".into())
}

fn drawing(parameter: &Parameter) -> Option<&str> {
    parameter.value.as_str().filter(|text| text.trim().contains('\n'))
}

/// `FIELD=VALUE`, in the form that sets the field again.
fn assignment(parameter: &Parameter) -> String {
    fn describe(value: &Value) -> String {
        match value {
            Value::Null => "unset".into(),
            Value::String(text) if !text.is_empty() && !text.contains(char::is_whitespace) => text.clone(),
            Value::Array(items) if !items.is_empty() && !items.iter().any(Value::is_array) => {
                items.iter().map(describe).collect::<Vec<_>>().join(",")
            }
            value => value.to_string(),
        }
    }
    let value = if drawing(parameter).is_some() { String::new() } else { describe(&parameter.value) };
    printable(&format!("{}={value}", parameter.name)).into_owned()
}

fn meaning(parameter: &Parameter) -> String {
    format!("{} [{}]", parameter.about, parameter.field_type.describe())
}

struct Listing {
    text: String,
    width: usize,
    style: ArgumentStyle,
}

impl Listing {
    fn heading(&mut self, title: &str) {
        self.text.push('\n');
        self.paragraph(title, 0);
    }

    fn paragraph(&mut self, text: &str, indent: usize) {
        let indent = " ".repeat(indent);
        self.wrapped(text, &indent, &indent);
    }

    fn wrapped(&mut self, text: &str, first: &str, later: &str) {
        let options =
            textwrap::Options::new(self.width).initial_indent(first).subsequent_indent(later).break_words(false);
        self.text.extend([textwrap::fill(text, options).trim_end(), "\n"]);
    }

    /// Terms with their meanings beside them, or below a long one.
    fn glossary(&mut self, entries: &[(String, String)]) {
        let widths = entries.iter().map(|(term, _)| display_width(term));
        let column = 4 + widths.filter(|&width| width < self.width / 3).max().unwrap_or(0);
        let indent = " ".repeat(column);
        for (term, meaning) in entries {
            match indent.get(display_width(term) + 2..).filter(|gap| gap.len() >= 2) {
                Some(gap) => self.wrapped(meaning, &format!("  {term}{gap}"), &indent),
                None => {
                    self.paragraph(term, 2);
                    self.paragraph(meaning, column);
                }
            }
        }
    }

    fn drawings<'a>(&mut self, parameters: impl IntoIterator<Item = &'a Parameter>) {
        for (parameter, drawing) in
            parameters.into_iter().filter_map(|parameter| Some((parameter, drawing(parameter)?)))
        {
            self.paragraph(&assignment(parameter), 2);
            drawing.lines().for_each(|row| self.text.extend(["    ", &printable(row), "\n"]));
        }
    }

    fn rules(&mut self, parameters: &[Parameter]) {
        let rules: Vec<&Parameter> = parameters.iter().filter(|parameter| kind_of(parameter).is_none()).collect();
        self.heading(&format!("Rules (change one with {} FIELD=VALUE)", (self.style)("set")));
        let mut entries: Vec<(String, String)> = Vec::new();
        for rule in &rules {
            let meaning = meaning(rule);
            match entries.iter_mut().find(|entry| entry.1 == meaning) {
                Some((alike, _)) => alike.extend(["  ", &assignment(rule)]),
                None => entries.push((assignment(rule), meaning)),
            }
        }
        self.glossary(&entries);
        self.drawings(rules);
    }

    fn kinds(&mut self, parameters: &[Parameter]) {
        let kinds = parameters.chunk_by(|a, b| kind_of(a) == kind_of(b)).filter(|kind| kind_of(&kind[0]).is_some());
        let mut fields: Vec<(String, String)> = Vec::new();
        for parameter in kinds.clone().flatten() {
            let name = printable(&dotted(&parameter.path[2..])).into_owned();
            if fields.iter().all(|(other, _)| *other != name) {
                fields.push((name, meaning(parameter)));
            }
        }
        if fields.is_empty() {
            return;
        }
        self.heading("Fields of a kind (a new kind starts as the one that it is `like`)");
        self.glossary(&fields);
        self.heading("Kinds");
        for (index, kind) in kinds.enumerate() {
            self.text.push_str(if index > 0 { "\n" } else { "" });
            let plain: Vec<String> = kind.iter().filter(|field| drawing(field).is_none()).map(assignment).collect();
            self.paragraph(&plain.join("  "), 2);
            self.drawings(kind);
        }
    }

    fn metrics(&mut self, metrics: &[&Metric]) {
        const NAMED: usize = 12;
        let mut families: Vec<(&str, &str, Vec<&str>)> = Vec::new();
        for metric in metrics {
            let stem = &*metric.family;
            match families.iter_mut().find(|family| (family.0, family.1) == (stem, metric.about)) {
                Some((_, _, names)) => names.push(&metric.name),
                None => families.push((stem, metric.about, vec![&metric.name])),
            }
        }
        self.heading("Metrics (for sweep, compare, tune and test; the JSON lists them all)");
        for (_, about, names) in families {
            let more = if names.len() > NAMED { format!(" and {} more", names.len() - NAMED) } else { String::new() };
            self.paragraph(&printable(&(names[..names.len().min(NAMED)].join(", ") + &more)), 2);
            self.paragraph(about, 6);
        }
    }
}
