//! What is refused and what is warned of, with the words that lead to the cause.

use crate::support::{assert_has, file, load, roster, warnings};

const KINDS: &str = "
    [kinds]
    knight = { hp = 10, attack = 5, armor = 2, range = 'Melee', class = 'horse' }
    archer = { hp = 5, attack = 3, armor = 0, range = '1-4', bonus = 'hrose +2, fast' }
    page = { hp = 5, range = 'Melee' }
";

#[track_caller]
fn refused(model: &str, parts: &[&str]) {
    let diagnostic = load(file(&format!("{model}\n{KINDS}"))).err().expect("it is refused");
    assert_has(&diagnostic.to_string(), parts);
}

#[track_caller]
fn damage_refused(damage: &str, parts: &[&str]) {
    refused(&format!("unit.hp = 'hp'\nweapons.main.damage = '''{damage}'''"), parts);
}

#[test]
fn a_fault_in_a_formula_names_its_key_and_its_place() {
    damage_refused(
        "attack - target.armr",
        &["weapons.main.damage: at column 10", "unknown stat `armr`; did you mean `armor`?"],
    );
    damage_refused("mx(1, attack)", &["unknown function `mx`; did you mean `max`?"]);
    damage_refused("max(1, attack", &["column 1", "never closed"]);
    damage_refused("attack +", &["at the end", "a value is missing"]);
    damage_refused("2 attack", &["column 3", "an operator is missing"]);
    damage_refused("attack × 2", &["write *"]);
    damage_refused("1,5", &["decimals with a point"]);
    damage_refused("if(attack, 1)", &["`if` cannot take 2 arguments"]);
    damage_refused("1 < attack < 3", &["do not chain"]);
    damage_refused("now.mana", &["unknown state `mana`"]);
    damage_refused("now.dealt", &["only `drain` reads it"]);
    damage_refused("5000d6", &["the limit is 1000 dice"]);
    damage_refused("1e999", &["not a finite number"]);
    refused("unit.hp = 'target.hp'", &["unit.hp", "the target cannot be read here"]);
    refused("unit.hp = 1\nweapons.main = { damage = 1, range = 'target.hp' }", &["do not read the target"]);
}

#[test]
fn a_result_that_is_not_finite_names_the_kinds_concerned() {
    damage_refused(
        "min(9, attack / target.armor)",
        &["column 15", "division by zero for every kind against archer and page"],
    );
    damage_refused("now.hp / armor", &["division by zero for archer and page"]);
    damage_refused("sqrt(attack - 4)", &["not a finite number for archer and page"]);
}

#[test]
fn a_formula_that_no_battle_reads_is_no_fault() {
    let scenario =
        roster(&format!("unit.hp = 'hp'\nweapons.main = {{ damage = 'attack', reload = '1 / attack' }}\n{KINDS}"));
    assert_has(&warnings(&scenario), &["page can hurt or heal nobody"]);
}

#[test]
fn all_bad_cells_and_all_bad_formulas_come_in_one_run() {
    refused(
        "unit = { hp = 'hp', speed = 'class' }\nweapons.main = { damage = 1, range = 'range' }",
        &["archer (`1-4`), knight (`Melee`) and page (`Melee`)", "number(range, 1)", "class is used as a number"],
    );
    refused(
        "unit = { hp = 'hq', cost = '(' }\nweapons.main.applies.fire = 1\neffects.ice = {}",
        &["`hq`", "unit.cost", "`fire`", "`seconds` is missing"],
    );
}

#[test]
fn a_formula_has_limits_on_its_length_depth_and_size() {
    damage_refused(&format!("{}1{}", "(".repeat(10_000), ")".repeat(10_000)), &["over the limit of 4000 characters"]);
    for deep in [format!("{}1{}", "(".repeat(1000), ")".repeat(1000)), "-".repeat(3000) + "1", "1+".repeat(1000) + "1"]
    {
        damage_refused(&deep, &["over the limit of 100 levels"]);
    }
    let doubling: String = (0..40).map(|step| format!("let.x{step} = 'x{0} + x{0}'\n", step + 1)).collect();
    refused(&format!("{doubling}let.x40 = 1\nunit.hp = 'x0'"), &["over the limit of 4000 parts"]);
    refused("let = { a = 'b + 1', b = 'a' }\nunit.hp = 1", &["a cycle: a -> b -> a"]);
}

#[test]
fn a_written_model_guesses_nothing() {
    refused("weapons.main.damage = 'attack'", &["unit: `hp` is missing"]);
    refused("unit.hp = 1\nweapons.main = { damage = 1, heal = 1 }", &["both `damage` and `heal`"]);
}

#[test]
fn tactics_maps_armies_and_like_are_checked() {
    let refused = |toml: &str, parts: &[&str]| {
        assert_has(&load(file(&format!("unit.hp = 1\n{toml}"))).err().unwrap().to_string(), parts)
    };
    refused("kinds.a = { targeting = 'weakst', stance = 'run' }", &["did you mean `weakest`?", "unknown stance `run`"]);
    refused("kinds = { a.like = 'b', b.like = 'a' }", &["cycle"]);
    refused("kinds.a = {}\nrules.map = '1.x2'", &["`x` is not a tile"]);
    refused("kinds.a = {}\nrules.map = '1..'", &["army 2 has nowhere to start"]);
    refused(
        "kinds.a = {}\nrules.map = '1..2'\narmies = ['3 a', 'a']",
        &["armies[0]", "2 units that the map has room for"],
    );
    refused("kinds.a = {}\narmies = ['a', '2001 a']", &["over the limit of 2000 units"]);
    refused("", &["no kinds"]);
}

#[test]
fn what_is_probably_not_meant_is_warned_of() {
    let model = "
        unit = { hp = 'hp - 5', speed = -1 }
        weapons.main = { damage = 'attack + versus(target.class) * types(class, target.class)', hit = 85, range = 600 }
        weapons.dud = { damage = 1, reload = 0 }
        effects.fire.seconds = 1
        tables.types.foot.light = 2";
    assert_has(
        &warnings(&roster(&format!("{model}\n{KINDS}"))),
        &[
            "unit.hp: it is 0 or less for archer and page",
            "unit.speed: it is below 0 for knight",
            "weapons.main.hit: this chance is 2 or more",
            "ranges are in pixels",
            "weapons.dud.reload: it is 0 or less for knight, so that weapon is unusable",
            "bonuses against hrose match no kind or class",
            "`fast` of archer",
            "never mentions horse",
            "no weapon applies this effect",
        ],
    );
}
