//! Scenario files once they are parsed. TOML, JSON and sheets all become the same JSON value.
//!
//! A game declares its file as a `serde` and `schemars` type. Its doc comments and ranges then give the validation,
//! the JSON Schema and the list of settable fields, so the three cannot disagree.

mod coerce;
mod file;
pub mod kinds;
mod parameters;
mod schema;

pub use file::{Document, Expectation, Outside};
pub use parameters::{Parameter, field_name, is_group};
pub use schema::{Field, FieldType, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Diagnostic;

/// Parses TOML that is compiled into a game.
///
/// # Panics
/// If it is malformed, which any test of that game shows.
pub fn builtin(text: &str) -> Value {
    toml::from_str(text).expect("built-in TOML is well formed")
}

/// The typed form of a value that has been checked against that type's [`Schema`].
pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, Diagnostic> {
    T::deserialize(value).map_err(|error| Diagnostic::new(error.to_string()))
}
