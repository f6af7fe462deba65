//! What is doubtful about a file's kinds in any game that has kinds of its own.

use std::collections::BTreeMap;

use sandtable_core::document::kinds;
use sandtable_core::report::at_most;
use sandtable_core::{Diagnostic, Document, GameType, Symbol, names, path};
use serde_json::{Map, Value, json};

/// Fields that say what a kind is called or how it is drawn, and not how it fights.
const LABELS: [&str; 3] = ["symbol", "bwapi", "aliases"];

/// A row that gives this many stats describes a whole kind, and is no mere change to one.
const WHOLE_KIND: usize = 5;

/// A game's own kinds, with every field written out.
pub(crate) struct BuiltinKinds {
    kinds: Value,
    names: Vec<String>,
}

impl BuiltinKinds {
    /// `None` if the document gives no kinds, or its game has none.
    pub(crate) fn for_kinds_of(document: &Document) -> Option<Self> {
        (document.game().has_builtin_rules() && document.body().get("kinds").is_some())
            .then(|| Self::of(document.game()))
    }

    pub(crate) fn of(game: &'static dyn GameType) -> Self {
        let kinds = resolved_kinds(&Document::builtin(game));
        Self { names: kinds.as_object().into_iter().flat_map(Map::keys).cloned().collect(), kinds }
    }

    pub(crate) fn misspelt(&self, document: &Document) -> Vec<Diagnostic> {
        kinds::misspelt(&document.body()["kinds"], &self.names)
    }

    pub(crate) fn warnings(&self, document: &Document) -> Vec<Diagnostic> {
        let own = document.body()["kinds"].as_object().into_iter().flatten();
        let symbols = own.filter_map(|(name, fields)| {
            Some(invisible(fields["symbol"].as_str()?)?.at(path!["kinds", name, "symbol"]))
        });
        symbols.chain(self.borrowed_names(document)).collect()
    }

    /// The built-in kind that a name or an alias stands for.
    fn find(&self, name: &str) -> Option<&String> {
        let answers = |known: &&String| {
            let kind = &self.kinds[known];
            let bwapi =
                kind["bwapi"].as_str().into_iter().flat_map(|it| [it, it.split_once('_').map_or(it, |(_, rest)| rest)]);
            let aliases = kind["aliases"].as_array().into_iter().flatten().filter_map(Value::as_str);
            aliases.chain(bwapi).any(|alias| names::same(alias, name))
        };
        self.names.iter().find(|known| *known == name).or_else(|| self.names.iter().find(answers))
    }

    /// A designer's own `tank`, written out like the new kinds beside it, is still a change to the built-in tank. It
    /// keeps every trait that its row does not mention.
    fn borrowed_names(&self, document: &Document) -> Vec<Diagnostic> {
        let unlike = kinds::from_scratch(&document.body()["kinds"], |_| false);
        let unlike = Vec::from_iter(unlike.map(|(name, fields)| (name, self.find(name), stats(fields))));
        let mut resolved = None;
        let warning = |(name, builtin, given): &(&String, Option<&String>, BTreeMap<String, &Value>)| {
            let builtin = (*builtin)?;
            let is_written_alike = |other: &BTreeMap<String, &Value>| {
                let shared = other.keys().filter(|field| given.contains_key(*field)).count();
                shared >= 2 && 4 * shared >= 3 * other.len()
            };
            let sibling = unlike.iter().find(|(_, builtin, other)| builtin.is_none() && is_written_alike(other));
            if sibling.is_none() && given.len() < WHOLE_KIND {
                return None;
            }
            let resolved = resolved.get_or_insert_with(|| resolved_kinds(document));
            let new = match sibling {
                Some((new, ..)) => resolved.get(new)?.clone(),
                None => {
                    let alone = json!({"kinds": {"own": document.body()["kinds"][name]}});
                    resolved_kinds(&Document::new(document.game(), alone).ok()?).get("own")?.clone()
                }
            };
            let (own, plain) = (stats(&resolved[builtin]), stats(&new));
            let is_replaced = |field: &str| field == "zone" && given.contains_key("range");
            let kept = own.iter().filter(|(field, value)| {
                !given.contains_key(*field) && !is_replaced(field) && plain.get(*field) != Some(value)
            });
            let kept = Vec::from_iter(kept.map(|(field, value)| match value {
                Value::Bool(_) | Value::Number(_) => format!("{field} = {value}"),
                _ => format!("its {field}"),
            }));
            let cause = format!("this changes the built-in {builtin}, and so keeps {}", at_most(8, &kept));
            let advice = "give it another name if it is a kind of your own, or set those fields too";
            (!kept.is_empty()).then(|| Diagnostic::new(cause).advise(advice).at(path!["kinds", *name]))
        };
        unlike.iter().filter_map(warning).collect()
    }
}

fn resolved_kinds(document: &Document) -> Value {
    document.load().map(|scenario| scenario.document()["kinds"].take()).unwrap_or_default()
}

/// The values of a kind that bear on a fight, each under a name such as `ground_weapon.range`.
fn stats(kind: &Value) -> BTreeMap<String, &Value> {
    let mut found = BTreeMap::new();
    for (field, value) in kind.as_object().into_iter().flatten().filter(|(field, _)| !LABELS.contains(&field.as_str()))
    {
        match value {
            Value::Null => {}
            Value::Object(_) => {
                found.extend(stats(value).into_iter().map(|(part, it)| (format!("{field}.{part}"), it)))
            }
            _ => _ = found.insert(field.clone(), value),
        }
    }
    found
}

fn invisible(symbol: &str) -> Option<Diagnostic> {
    Symbol::parse_any(symbol).ok().filter(|symbol| !symbol.is_drawable())?;
    let cause =
        format!("`{}` is not a visible character, so the kind cannot be seen on a board", symbol.escape_unicode());
    Some(Diagnostic::new(cause).advise("write one such as \"S\""))
}
