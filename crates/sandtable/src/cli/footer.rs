//! What a page says of how it was made.

use sandtable_core::Document;
use sandtable_report::Footer;
use serde_json::Value;

use super::{Context, Result};

impl Context<'_> {
    pub(crate) fn footer(&self, rules: &Document, seed: u64) -> Result<Footer> {
        let mut rules = rules.clone();
        rules.set_seed(seed);
        let (version, command) = (env!("CARGO_PKG_VERSION").to_owned(), self.command_line.clone());
        Ok(Footer { rules: file_text(&rules.resolved()?), seed, version, command })
    }
}

/// A document as TOML, less what is unset; or as JSON if TOML cannot hold it.
pub(crate) fn file_text(document: &Value) -> String {
    toml::to_string(&without_nulls(document)).unwrap_or_else(|_| format!("{document:#}\n"))
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(table) => {
            table.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key, without_nulls(value))).collect()
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        value => value.clone(),
    }
}

/// A command line that a shell splits into these words.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.,:=/%+".contains(c));
    let quote = |word| if plain(word) { word.into() } else { shlex::try_quote(word).unwrap_or_default() };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}
