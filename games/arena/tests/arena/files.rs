//! What a file may say, and what it is told when it may not.

use sandtable_arena::GAME;
use sandtable_core::{Diagnostic, Document};
use serde_json::{Value, json};

use crate::document;
use crate::random::{Dice, seeds};

fn diagnostic(file: Value) -> Diagnostic {
    Document::new(GAME, file).and_then(|document| document.load()).err().unwrap()
}

#[test]
fn a_fault_names_the_key_and_the_cause() {
    let marine = |fields: Value| json!({"kinds": {"sniper": {"like": "marine"}, "marine": fields}});
    for (file, message) in [
        (
            json!({"units": [{"kind": "marine", "at": [16, 0]}]}),
            "units[0].at: [16, 0] is off the board, which is 16 by 8",
        ),
        (json!({"units": [{"kind": "marine", "at": [0, -1]}]}), "units[0].at: [0, -1] is off the board"),
        (
            json!({"units": [{"kind": "marnie", "at": [0, 0]}]}),
            "units[0].kind: unknown kind `marnie`; did you mean `marine`?",
        ),
        (json!({"units": [{"kind": "mine", "at": [0, 0], "steps": 0}]}), "units[0].steps: 0 is not allowed here"),
        (json!({"rules": {"width": 1025}}), "rules.width: 1025 is over the limit of 1024"),
        (
            json!({"kinds": {"marien": {"ap": 3}}}),
            "kinds.marien: the new kind `marien` has no `hp`; did you mean `marine`?",
        ),
        (marine(json!({"hp": 65_536})), "kinds.marine.hp: 65536 is over the limit of 65535"),
        (marine(json!({"symbol": "\u{1b}"})), "kinds.marine.symbol: `\\u{1b}` is not one visible character"),
        (
            marine(json!({"range": 1, "min_range": 2})),
            "kinds.marine.min_range: a `min_range` of 2 is above the `range` of 1",
        ),
        (
            marine(json!({"zone": "ooo\no*\nooo"})),
            "kinds.marine.zone: the zone is ragged: row 2 has 2 tiles, and row 1 has 3",
        ),
        (marine(json!({"zone": "ooo"})), "kinds.marine.zone: the zone does not show where the unit stands"),
        (marine(json!({"zone": "*o@"})), "kinds.marine.zone: the zone shows the unit twice"),
        (marine(json!({"zone": "*x"})), "kinds.marine.zone: `x` has no meaning in a zone"),
        (
            marine(json!({"zone": format!("*{}", "o".repeat(255))})),
            "kinds.marine.zone: the zone is over the limit of 255",
        ),
    ] {
        let diagnostic = diagnostic(file).to_string();
        assert!(diagnostic.starts_with(message), "{diagnostic}");
    }
    assert_eq!(diagnostic(marine(json!({"zone": "\nooo\no*"}))).row, Some(2));
}

#[test]
fn a_zone_is_read_as_typed() {
    let offsets = |zone: &str| {
        let arena = crate::arena(json!({"kinds": {"marine": {"zone": zone}}}));
        Vec::from_iter(arena.rules.kinds[0].zone_within(9).map(<[i32; 2]>::from))
    };
    for typed in ["..o\n.@.\n...\n", "\r\n  . . O\r\n  . @ .\r\n", "..o/.@./…", ".o|@."] {
        assert_eq!(offsets(typed), [[1, -1], [0, 0]], "{typed:?}");
    }
}

#[test]
fn a_zone_beyond_its_vision_is_a_warning() {
    let warnings = |file| {
        Vec::from_iter(document(file).load().unwrap().warnings().iter().map(|diagnostic| diagnostic.cause.clone()))
    };
    assert_eq!(warnings(json!({})), [""; 0]);
    assert_eq!(
        warnings(json!({"kinds": {"marine": {"zone": "*..o"}}})),
        ["its zone reaches 3 tiles, beyond its vision of 2"]
    );
}

#[test]
fn a_resolved_document_resolves_to_itself() {
    for seed in seeds(20) {
        let mut file = Dice::new(seed, "document").rule_set(seed % 2 == 0);
        file["kinds"]["marine"] = json!({"like": "k0", "symbol": "해"});
        file["units"] = json!([{"kind": "Smart Mine", "at": [0, 0], "team": "red"}, {"kind": "k0", "at": [0, 0]}]);
        let resolved = document(file).resolved().unwrap();
        assert_eq!(document(resolved.clone()).resolved(), Ok(resolved));
    }
}
