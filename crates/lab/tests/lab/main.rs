mod calibration;
mod meta;
mod questions;
mod raid;
mod runner;
mod training;

use sandtable_core::experiment::{ExperimentOptions, Purpose};
use sandtable_core::{Diagnostic, Document};
use sandtable_lab::{Answer, Lab, Progress, Sampling, Threads};
use serde_json::Value;

fn rules(file: Value) -> Document {
    Document::new(&raid::Raid, file).unwrap()
}

fn battles(battles: u64) -> ExperimentOptions {
    ExperimentOptions { purpose: Purpose::Lab, battles: Some(battles), ..ExperimentOptions::default() }
}

fn seed(seed: u64) -> Sampling {
    Sampling { seed, precision: None }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

fn parsed<T: std::str::FromStr<Err = Diagnostic>>(text: &str) -> Result<Vec<T>, Diagnostic> {
    text.split_whitespace().map(str::parse).collect()
}

fn in_lab<T>(work: impl FnOnce(&Lab) -> T) -> T {
    work(&Lab::new(&Threads::new(Some(1)), &Progress::default()))
}

fn ask<T>(question: impl FnOnce(&Lab) -> Result<Answer<T>, Diagnostic>) -> Value {
    json_of(in_lab(question).unwrap())
}

fn json_of<T>(Answer { mut report, all_figures, .. }: Answer<T>) -> Value {
    if let Some(all_figures) = all_figures {
        all_figures.complete_json(&mut report.json);
    }
    report.json
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}
