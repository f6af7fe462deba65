//! What formulas mean, read off the damage of one strike.

use sandtable_core::random::Stream;
use serde_json::{Value, json};

use crate::support::{fight, load, measure};

const FULL: f64 = 1e6;

fn roster_with(damage: &str) -> Value {
    json!({
        "rules": {"field": "none"},
        "unit": {"hp": FULL},
        "weapons": {"main": {"when": "kind == 'A-1'", "damage": damage, "ammo": 1}},
        "let": {"armor": "number(armor, 2)", "edge": "attack - target.attack"},
        "tables": {"types": {"Pierce": {"light": 2, "beast": 1.5}}},
        "kinds": {
            "A 1": {
                "Attack (base)": 7, "class": "Foot, Spear", "type": "pierce", "accuracy": "85%", "blank": "N/A", "dice": "2d6+4",
                "bonus": "horse +22, +3 light; b +1", "hp/s": 4, "ok": "yes", "range": "1-4", "armor": "0/3",
            },
            "B": {"attack": 2, "class": "horse, light, beast, b", "armor": "1/5", "price": "{\"wood\": 25; \"gold\": 45}"},
        },
    })
}

fn damage(formula: &str) -> f64 {
    let scenario = load(roster_with(formula)).unwrap_or_else(|diagnostic| panic!("{formula}: {diagnostic}"));
    ((1.0 - fight(&scenario, ["1 a_1", "1 b"], 0).armies[1].hp) * FULL * 1000.0).round() / 1000.0
}

#[test]
fn each_operator_and_function_gives_its_value() {
    for (formula, expected) in [
        ("attack + target.attack * 3", 13.0),
        ("10 - 3 - 2", 5.0),
        ("2 ^ 3 ^ 2", 512.0),
        ("10 + -2 ^ 2", 6.0),
        ("2 ^ -1", 0.5),
        ("=MAX(1, Attack, 3) + Min(4, 2, 9)", 9.0),
        ("(attack > 6) + (attack >= 8) + (attack == 7) + (attack != 7) + (attack <> 1) + (attack <= 7)", 4.0),
        ("1 + (not attack > 9 and blank or 0) + (1 or 1 / 0)", 2.0),
        ("abs(-3) + sqrt(16) + clamp(attack, 1, 5)", 12.0),
        ("floor(0.29 * 100) + ceil(0.07 * 100)", 36.0),
        ("round(1.005 * 100) + round(2.5) + round(-0.5)", 103.0),
        ("round(1.2345, 2)", 1.23),
        ("if(blank, 1 / blank, 6)", 6.0),
        ("default(blank, 3) + default(accuracy, 1) + default(target.accuracy, 10)", 13.85),
        ("has(class, 'spear') + has(target.class, 'Horse') * 2 + has(class, 'horse') * 4", 3.0),
        ("(type == 'Pierce') + (target.kind == 'b') * 2 + (attack == 'melee') * 4", 3.0),
        ("versus(target.class)", 26.0),
        ("versus(target.kind, target.class)", 26.0),
        ("vs_horse", 22.0),
        ("types(type, target.class) + types('magic', target.class)", 4.0),
        ("number(range, 1) + number(range, 2) * 10 + number(range, 3) + number(attack, 1)", 48.0),
        ("total(target.price)", 70.0),
        ("armor + target.armor * 10", 53.0),
        ("edge * 10 + target.edge", 45.0),
        ("`hp/s` + ok + 50%", 5.5),
        ("now.army + target.now.army * 10 + now.distance * 100", 121.0),
        ("now.hp / target.now.hp", 1.0),
        ("100 / 3", 33.334),
        ("0.1 * 3", 0.3),
        ("0.0000001", 0.001),
        ("5 + 1 / (now.hp - target.now.hp)", 0.0),
    ] {
        assert_eq!(damage(formula), expected, "{formula}");
    }
}

#[test]
fn dice_are_rolled_each_time_that_they_are_read() {
    for (formula, mean) in [
        ("dice", 11.0),
        ("2d6", 7.0),
        ("roll(attack, 4)", 17.5),
        ("if(chance(0.25), 8, 4)", 5.0),
        ("abs(dice - dice)", 3556.0 / 1296.0),
    ] {
        let mut file = roster_with(formula);
        file["unit"]["hp"] = 100.into();
        let readings = measure(&load(file).unwrap(), ["1 a_1", "1 b"], 20_000, 0);
        let left = readings.iter().find(|reading| reading.metric.name == "army_hp.2").unwrap().interval(0.001).unwrap();
        assert!((left.low..left.high).contains(&(1.0 - mean / 100.0)), "{formula}: {left:?}");
    }
}

/// Braces stand round each part that reads a stat.
fn random_formula(stream: &mut Stream, depth: u32) -> String {
    const LEAVES: [&str; 6] = ["{attack}", "{target.attack}", "{blank}", "{accuracy}", "{versus(target.class)}", "3"];
    const FORMS: [&str; 13] = [
        "(_ + _)",
        "(_ - _)",
        "(_ * _)",
        "(_ / (1 + abs(_)))",
        "max(_, _, _)",
        "if(_ > _, _, _)",
        "(_ and _)",
        "(_ or _)",
        "(not _)",
        "floor(_)",
        "clamp(_, 1, _)",
        "(_ == _)",
        "sqrt(abs(_))",
    ];
    if depth == 0 || stream.chance(0.15) {
        return LEAVES[stream.index(LEAVES.len())].into();
    }
    let form = FORMS[stream.index(FORMS.len())];
    form.chars().map(|c| if c == '_' { random_formula(stream, depth - 1) } else { c.into() }).collect()
}

/// Adding `now.distance - 1`, which is 0, to each stat leaves the whole formula to be evaluated in battle.
#[test]
fn a_formula_compiled_into_a_table_equals_one_evaluated_in_battle() {
    let (mut stream, mut nonzero) = (Stream::new(0, "formulas"), 0);
    for _ in 0..400 {
        let formula = random_formula(&mut stream, 4);
        let compiled = damage(&formula.replace(['{', '}'], ""));
        assert_eq!(damage(&formula.replace('{', "(now.distance - 1 + ").replace('}', ")")), compiled, "{formula}");
        nonzero += u32::from(compiled > 0.0);
    }
    assert!(nonzero > 200, "{nonzero}");
}
