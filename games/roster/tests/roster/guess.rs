//! The model that is guessed from a sheet's headings.

use sandtable_core::Scenario as _;
use serde_json::{Value, json};

use crate::support::{assert_has, file, load, roster};

fn model(kinds: &str) -> Value {
    roster(&format!("[kinds]\n{kinds}")).model().unwrap().json
}

#[test]
fn the_usual_headings_give_the_usual_model() {
    let model = model(
        "Pikeman = { Class = 'infantry, spear', Food = 35, Gold = 25, HP = 55, Attack = 4, Armor = 0, Bonus = 'cavalry +22', Range = 0, 'Reload (s)' = 3, Speed = 1, Sight = 4 }
        Knight = { Class = 'cavalry', Food = 60, Gold = 75, HP = 100, Attack = 10, Armor = 2, 'Reload (s)' = 1.8, Accuracy = '90%', Speed = 1.35 }",
    );
    assert_eq!((&model["guessed"], &model["unused"]), (&json!(true), &json!(["sight"])));
    assert_eq!(["hp", "cost", "speed"].map(|key| &model["unit"][key]), ["hp", "food + gold", "speed"]);
    let damage = "max(1, attack - target.armor) + versus(target.kind, target.class)";
    assert_eq!(
        ["damage", "hit", "reload", "range"].map(|key| &model["weapons"]["main"][key]),
        [damage, "default(accuracy, 1)", "reload", "range"]
    );
}

#[test]
fn each_doubt_is_named_beside_its_guess() {
    for (stats, key, formula, doubt) in [
        ("attackSpeed = 1.5", "reload", "1 / attackspeed", "a rate or a delay"),
        ("'Attack Speed (ms)' = 90", "reload", "attack_speed / 1000", "milliseconds"),
        ("range = 600", "range", "range / 100", "in pixels"),
        (
            "range = '2-6'",
            "min_range",
            "if(number(range, 2) > number(range, 1), number(range, 1), 0)",
            "a minimum and a maximum",
        ),
        ("accuracy = 85", "hit", "accuracy / 100", "per cent"),
        ("'Crit %' = 0.2", "damage", "damage * if(chance(`crit_%`), 2, 1)", "doubles"),
        (
            "armor = '1/3'",
            "damage",
            "max(1, damage - number(target.armor, 1))",
            "first number, or as 0 if it has none: `1/3` in armor",
        ),
        ("armor = 0.3", "damage", "damage * (1 - target.armor)", "share of damage"),
        ("armor = 35", "damage", "damage * 100 / (100 + max(0, target.armor))", "too high to subtract"),
        ("accuracy = '3+'", "hit", "if(number(accuracy, 1) > 0, (7 - number(accuracy, 1)) / 6, 0)", "six-sided die"),
        ("cooldown = 9, attack_speed = 2", "reload", "1 / attack_speed", "not from `cooldown`"),
        ("crit = 0.2, crit_damage = '50%'", "damage", "damage * if(chance(crit), 1 + crit_damage, 1)", "hit adds"),
        ("bonus = 'a +50%'", "damage", "damage * (1 + versus(target.kind))", "in per cent raises"),
        ("bonus = 'a +50%', 'vs b' = 8", "damage", "damage + versus(target.kind)", "Only some bonuses"),
        ("'vs a' = 2", "damage", "damage + versus(target.kind)", "factors?"),
        ("ranged_attack = 4", "damage", "if(ranged_attack > 0, ranged_attack, damage)", "in place of"),
        ("'air attack' = 3", "damage", "damage", "who flies"),
    ] {
        let model = model(&format!("a = {{ health = 50, damage = 10, {stats} }}"));
        assert_eq!(model["weapons"]["main"][key], formula, "{stats}");
        assert_has(&model["doubts"].to_string(), &[doubt]);
    }
}

#[test]
fn columns_that_belong_together_are_read_together() {
    for (kinds, key, formula) in [
        (
            "a = { hp = 9, attack = 7, min_damage = 1, max_damage = 3 }",
            "/weapons/main/damage",
            "(min_damage + max_damage) / 2",
        ),
        (
            "a = { hp = 9, attack = 7, flies = 1, air_attack = 3, reload = 1, air_cooldown = 2 }",
            "/weapons/air/reload",
            "air_cooldown",
        ),
        (
            "a = { hp = 9, attack = 7, flies = 1, air_attack = 3, range = 1, air_range = 6 }",
            "/weapons/air/range",
            "air_range",
        ),
        ("a = { hp = 9, attack = 7, range = 600, speed = 340 }", "/unit/speed", "speed / 100"),
        ("a = { hp = 9, attack = 7, cost = '75 gold, freeze (one free)' }", "/unit/cost", "total(cost)"),
        ("a = { hp = 9, attack = 7, ranged_attack = 'yes' }", "/weapons/main/damage", "attack"),
        (
            "a = { hp = 9, attack = 7, crit = 0.5 }\nb = { like = 'a', crit = 5, crit_mult = 2 }",
            "/weapons/main/damage",
            "attack * if(chance(crit / 100), max(1, crit_mult), 1)",
        ),
        (
            "a = { hp = 9, attack = 7, flies = 1, air_attack = 3, range = 4 }\nb = { like = 'a', air_range = 6 }",
            "/weapons/air/range",
            "if(air_range > 0, air_range, range)",
        ),
        ("a = { hp = 9, attack = 7, mana = 3 }", "/unit/cost", "mana"),
        ("a = { hp = 9, attack = 7, armor = 1 }", "/weapons/main/when", "attack > 0"),
        ("a = { 'vs a' = '55%' }", "/weapons/main/damage", "100 * versus(target.kind)"),
        (
            "a = { hp = 9, attack = 7, accuracy = '85%' }\nb = { like = 'a', accuracy = 90 }",
            "/weapons/main/hit",
            "if(accuracy > 1, accuracy / 100, accuracy)",
        ),
    ] {
        assert_eq!(model(kinds).pointer(key), Some(&json!(formula)), "{kinds}");
    }
}

#[test]
fn armor_follows_the_type_of_the_attack() {
    let model = model(
        "a = { hp = 9, attack = 5, attack_type = 'pierce', melee_armor = 1, pierce_armor = 2 }
        monk = { hp = 9, attack = 0, heal = 2, shields = 3 }",
    );
    let damage = "max(1, attack - if(has(attack_type, 'pierce'), target.pierce_armor, target.melee_armor))";
    assert_eq!(["when", "damage"].map(|key| &model["weapons"]["main"][key]), ["attack > 0", damage]);
    assert_eq!((&model["weapons"]["heal"]["heal"], &model["unit"]["shield"]), (&json!("heal"), &json!("shields")));
}

#[test]
fn a_damage_chart_gets_100_hit_points_and_with_no_range_or_speed_no_field() {
    let document = roster("kinds = { a = { 'vs b' = 55 }, b = { 'vs. a' = 20 } }").document();
    assert_eq!((&document["unit"]["hp"], &document["rules"]["field"]), (&json!(100), &json!("none")));
    assert_eq!(document["weapons"]["main"]["damage"], "versus(target.kind)");
}

#[test]
fn a_sheet_with_no_hit_points_or_no_damage_is_refused_with_its_headings() {
    for (stats, missing) in
        [("Attack = 1, Colour = 'red'", "for hit points:"), ("HP = 1, Colour = 'red'", "for damage:")]
    {
        assert_has(&load(file(&format!("kinds.a = {{ {stats} }}"))).err().unwrap().to_string(), &[missing, "`Colour`"]);
    }
}

#[test]
fn the_printed_model_is_the_guessed_one() {
    let kinds = "[kinds]\na = { hp = '7/8', 'Crit %' = 20, attack = '2-4', cost = 'free, 1 at the start' }\nb = { hp = 3, attack = 0, heal = 1, cost = 3 }";
    let guessed = roster(kinds);
    let printed = sandtable_roster::model_file(&guessed, "units.csv").replace("sheet = \"units.csv\"", "");
    let mut expected = guessed.document();
    expected["guessed"] = Value::Null;
    assert_eq!(roster(&format!("{printed}\n{kinds}")).document(), expected);
}
