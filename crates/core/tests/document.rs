use std::collections::BTreeMap;
use std::sync::LazyLock;

use sandtable_core::document::{self, kinds};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Document, Experiment, Game, GameType, Scenario, Schema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct File {
    rules: Rules,
    kinds: BTreeMap<String, Kind>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Rules {
    friendly_fire: bool,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Kind {
    /// Hit points.
    #[schemars(range(min = 1, max = 100))]
    hp: u32,
    layer: Option<Layer>,
    hits: Vec<Layer>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Layer {
    /// It walks.
    Ground,
    HighAir,
}

struct Toy;

impl GameType for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }
    fn about(&self) -> &'static str {
        "Rules and no battle"
    }
    fn starter(&self) -> &'static str {
        "[kinds.marine]\nhp = 35"
    }
    fn schema(&self) -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::of::<File>("toy"));
        &SCHEMA
    }
    fn load(&self, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic> {
        let kinds = kinds::resolve(&document::builtin(self.starter())["kinds"], &body["kinds"], kinds::merge)?;
        Ok(Box::new(File { kinds: kinds.into_iter().collect(), ..document::typed(body)? }))
    }
}

impl Scenario for File {
    fn document(&self) -> Value {
        json!(self)
    }
    fn start(&self, _: u64, _: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Err(Diagnostic::new("no battle"))
    }
    fn experiment(&self, _: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic> {
        Err(Diagnostic::new("no battle"))
    }
}

fn resolved(file: Value) -> Result<Value, String> {
    Document::new(&Toy, file).and_then(|document| document.resolved()).map_err(|diagnostic| diagnostic.to_string())
}

#[test]
fn a_file_as_typed_equals_the_clean_one() {
    let typed = json!({"Rules": {"Friendly fire": "Yes"}, "kinds": {"Big-Bird": {"HP": " 40 ", "layer": "High air", "hits": "ground, high-air"}}});
    let clean = json!({"rules": {"friendly_fire": true}, "kinds": {"big_bird": {"hp": 40, "layer": "high_air", "hits": ["ground", "high_air"]}}});
    assert_eq!(resolved(typed).unwrap(), resolved(clean).unwrap());
}

#[test]
fn a_kind_follows_the_one_it_is_like_as_set() {
    let mut document = Document::new(&Toy, json!({"kinds": {"sniper": {"like": "Marine"}}})).unwrap();
    let hp = document.parameter("Marine.HP").unwrap();
    assert_eq!((hp.about.as_str(), &hp.value), ("Hit points.", &json!(35)));
    document.set(&hp, "50".into()).unwrap();
    let file = document.resolved().unwrap();
    assert_eq!(file["kinds"]["sniper"]["hp"], 50);
    assert_eq!(resolved(file.clone()), Ok(file));
}

#[test]
fn faults_name_the_key_the_value_and_the_cure() {
    for (file, message) in [
        (json!({"kinds": {"a": {"hp": -5}}}), "kinds.a.hp: -5 is not allowed here; write a whole number from 1 to 100"),
        (json!({"kinds": {"a": {"hp": 101}}}), "kinds.a.hp: 101 is over the limit of 100"),
        (json!({"rule": {}}), "rule: unknown key `rule`; did you mean `rules`?"),
        (json!({"format": 2, "new": 1}), "format: format 2 is newer than this sandtable"),
        (
            json!({"kinds": {"a": {"like": "b"}, "b": {"like": "a"}}}),
            "kinds.b.like: `like` goes round in a cycle: a -> b -> a",
        ),
        (json!({"kinds": {"a": {}, "A": {}}}), "kinds.A: `a` is given twice"),
        (json!({"expect": [{"metric": "m"}]}), "expect[0]: `within` is missing"),
    ] {
        let diagnostic = resolved(file).unwrap_err();
        assert!(diagnostic.starts_with(message), "{diagnostic}");
    }
}

#[test]
fn an_unknown_field_gets_advice_that_fits_it() {
    let advice = |name| Document::builtin(&Toy).parameter(name).unwrap_err().advice.unwrap();
    assert_eq!(advice("hp"), "did you mean `marine.hp`?");
    assert_eq!(advice("Marine.layr"), "did you mean `marine.layer`?");
    assert_eq!(advice("marnie.hp"), "did you mean `marine.hp`?");
    assert_eq!(advice("marine.life"), "write one of: hp, layer, hits");
}
