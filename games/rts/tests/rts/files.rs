//! Scenario files, as people write them and get them wrong.

use sandtable_core::game::Until;
use sandtable_core::{GameRules, Scenario};
use sandtable_rts::End;
use serde_json::json;

use crate::support::{Placed, battle, file_of, map, scenario, shipped, try_load};

const PAIR: [Placed; 2] = [("vulture", 0, 48, 48), ("zealot", 1, 200, 48)];

#[test]
fn every_shipped_scenario_loads_with_no_warning() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(try_load(shipped(name, "")).unwrap().warnings(), [], "{name}");
    }
}

#[test]
fn a_kind_answers_to_every_name_that_people_use() {
    let names = ["Terran_Vulture", "terran vulture", "VULTURE", "Vulture_Spider_Mine", "tank", "Siege-Tank Siege Mode"];
    let battle = battle(&Vec::from_iter((0..).zip(names).map(|(place, name)| (name, 0, 100 + 50 * place, 100))), "");
    let kinds = Vec::from_iter(battle.units().iter().map(|unit| battle.catalog()[unit.kind].name.as_str()));
    assert_eq!(kinds, ["vulture", "vulture", "vulture", "spider_mine", "siege_tank", "sieged_tank"]);
}

#[test]
fn a_bwapi_name_under_kinds_changes_the_built_in_kind() {
    let kinds =
        "kinds.Terran_Vulture = { hp = 7, armor = 3 }\nkinds.vulture.hp = 9\nkinds.bike.like = 'Terran_Vulture'";
    let document = scenario(&PAIR, kinds).document();
    for kind in ["vulture", "bike"] {
        assert_eq!([&document["kinds"][kind]["hp"], &document["kinds"][kind]["armor"]], [9, 3]);
    }
    assert_eq!(try_load(document.clone()).unwrap().document(), document);
}

#[test]
fn a_map_is_the_same_indented_or_with_a_tile_in_each_cell() {
    let cells = ".;.;.;.;.;.;.;.\n.;.;#;.;.;.;.;.\n.;.;.;.;.;.;.;.";
    let hashes =
        ["........\n..#.....\n........", "\r\n  ........  \r\n  ..#.....\r\n\t........\r\n\r\n", cells].map(|text| {
            let mut file = file_of(&PAIR, "");
            file["map"] = text.into();
            let mut session = try_load(file).unwrap().session(0).unwrap();
            session.play_out();
            session.state_hash()
        });
    assert_eq!([hashes[0]; 3], hashes);
}

#[test]
fn faults_name_the_key_and_the_cause() {
    let unit = |fields: &str| format!("units = [{{ {fields} }}]");
    for (toml, message) in [
        (map(8, 3, |x, _| x == 1), "units[0].at: the vulture at [48, 48] is in a wall"),
        (map(4, 3, |_, _| false), "units[1].at: the zealot at [200, 48] is off the map"),
        ("map = '''\n...\n..\n'''".into(), "map: row 2 of the map has 2 tiles, but the first has 3"),
        ("map = '..x'".into(), "map: unknown map character `x` in row 1"),
        ("map = '.m.'".into(), "map: the mineral patch in row 1, column 2 is not whole"),
        ("map = ' '".into(), "map: the map is empty"),
        (map(1025, 1, |_, _| false), "map: the map is over the limit of 1024 x 1024 tiles"),
        ("controllers = ['attack']".into(), "controllers: team 1 has units but no controller"),
        ("controllers = ['atack']".into(), "controllers[0]: unknown value `atack`; did you mean `attack`?"),
        (
            unit("kind = 'Terran_Vultur', team = 0, at = [50, 50]"),
            "units[0].kind: unknown kind `Terran_Vultur`; did you mean `Terran_Vulture`?",
        ),
        (unit("kind = 'zealot', at = [50, 50]"), "units[0]: the zealot has no `team`"),
        (
            unit("kind = 'zealot', team = 0, at = [50, 50], count = 100000"),
            "units[0]: there is no room for another zealot",
        ),
        (
            unit("kind = 'pylon', team = 0, at = [50, 50] }, { kind = 'probe', team = 0, at = [60, 50]"),
            "units[1].at: the probe at [60, 50] is in a pylon",
        ),
        ("bases = [{ team = 0 }]".into(), "bases[0]: the map has 0 start locations"),
        ("kinds.vulture.lays = 'marine'".into(), "kinds.vulture.lays: `marine` is not a mine"),
        (
            "kinds.zealot.ground_weapon.min_range = 20".into(),
            "kinds.zealot.ground_weapon.range: the range 15 is below the min_range 20",
        ),
        ("kinds.pylon.traits = ['building', 'flyer']".into(), "kinds.pylon.traits: these traits do not go together"),
    ] {
        let diagnostic = try_load(file_of(&PAIR, &toml)).err().unwrap().to_string();
        assert!(diagnostic.starts_with(message), "{diagnostic}");
    }
}

#[test]
fn what_is_probably_not_meant_gets_a_warning() {
    for (units, message) in [
        (
            [("zealot", 0, 100, 100), ("zealot", 1, 100, 100)],
            "units[1].at: the zealot overlaps another unit, so it starts at [77, 81]",
        ),
        ([("zealot", 0, 100, 100), ("zealot", 0, 200, 100)], "units: only one team has units"),
        ([("zealot", 0, 100, 100), ("pylon", 1, 200, 100)], "units: team 0 has no buildings"),
        ([("zealot", 0, 100, 100), ("corsair", 1, 200, 100)], "units: no unit can hit an enemy"),
    ] {
        let warnings = scenario(&units, "").warnings();
        assert!(warnings.len() == 1 && warnings[0].to_string().starts_with(message), "{warnings:?}");
    }
}

#[test]
fn the_largest_figures_on_the_largest_map_play_to_an_end() {
    let weapon = "{ damage = 65535, hits = 16, cooldown = 1, range = 2048, splash = [0, 9, 2048] }";
    let titan = format!(
        "{{ like = 'vulture', hp = 65535, shields = 65535, armor = 65535, speed = 32, sight = 2048, extent = [127, 127, 127, 127], ground_weapon = {weapon} }}"
    );
    let toml = map(1024, 1024, |x, y| x == 500 && y == 500)
        + &format!("kinds.titan = {titan}\ncontrollers = ['attack', 'attack']");
    let mut session = scenario(&[("titan", 0, 127, 127), ("titan", 1, 32_640, 32_640)], &toml).session(0).unwrap();
    assert_eq!(session.play_out(), End::Draw);
}

#[test]
fn states_and_outcomes_have_the_promised_fields() {
    let mut session = scenario(&[("vulture", 0, 100, 100), ("dragoon", 1, 200, 100)], "kinds.dragoon.shields = 0")
        .session(0)
        .unwrap();
    session.step();
    let units = json!([
        {"kind": "vulture", "team": 0, "at": [100, 100], "hp": 65, "shields": 0},
        {"kind": "dragoon", "team": 1, "at": [200, 100], "hp": 95.25, "shields": 0},
    ]);
    assert_eq!(session.state(), Some(json!({"frame": 1, "units": units})));
    assert_eq!(session.outcome(Until::Frame(1))["end"], "limit");
    session.play_out();
    let outcome = json!({"end": "win", "winner": 1, "frame": 151, "hp": [0, 71.5], "reason": "last_side_standing"});
    assert_eq!(session.outcome(Until::End), outcome);
}
