//! Brings the scenario of an older replay up to the present format, so that it plays by the rules of its day.
//!
//! A replay spells out every field that there was when it was recorded. A field that came later would take today's
//! default, so a migration gives it the value under which the game plays as before. What is written here is history,
//! and stays as it is when a game's defaults change.

use serde_json::{Value, json};

pub(super) fn migrate(scenario: &mut Value, format: u64) {
    if format < 2 && scenario["game"] == "rts" {
        rts_to_format_2(scenario);
    }
}

/// In format 1, units turned, started and fired at no cost, and fought whatever was nearest.
fn rts_to_format_2(scenario: &mut Value) {
    let rules = json!({
        "target_priority": false,
        "heal_seek_range": 0,
        "unrestricted_healing": true,
        "crowding_frames": 0,
        "builder_takes_gas": false,
    });
    add(scenario.get_mut("rules"), &rules);
    for kind in scenario.get_mut("kinds").and_then(Value::as_object_mut).into_iter().flat_map(|all| all.values_mut()) {
        add(Some(kind), &json!({"acceleration": null, "turn_rate": null, "attack_frames": 1}));
        for weapon in ["ground_weapon", "air_weapon"] {
            add(kind.get_mut(weapon), &json!({"splash_type": "radial", "bounces": 0}));
        }
    }
}

/// Adds fields to a table. Anything else is left for the game's validation, which also takes `null` for no weapon.
fn add(table: Option<&mut Value>, fields: &Value) {
    if let (Some(Value::Object(table)), Value::Object(fields)) = (table, fields) {
        table.extend(fields.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_rts_scenario_of_format_1_changes() {
        let of = |game| json!({"game": game, "rules": {}, "kinds": {"gun": {"ground_weapon": {}, "air_weapon": null}}});
        let migrated = |mut scenario: Value, format| {
            migrate(&mut scenario, format);
            scenario
        };
        assert_eq!(migrated(of("arena"), 1), of("arena"));
        assert_eq!(migrated(of("rts"), 2), of("rts"));
        let gun = &migrated(of("rts"), 1)["kinds"]["gun"];
        assert_eq!((&gun["ground_weapon"]["bounces"], &gun["air_weapon"]), (&json!(0), &Value::Null));
    }

    #[test]
    fn a_malformed_scenario_is_left_for_validation() {
        let malformed = json!({"game": "rts", "rules": 7, "kinds": {"gun": [], "tank": "big"}});
        let mut scenario = malformed.clone();
        migrate(&mut scenario, 1);
        assert_eq!(scenario, malformed);
    }
}
