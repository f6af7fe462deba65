//! Whom medics heal, and how they get there.

use sandtable_rts::{Battle, End, Order};
use serde_json::json;

use crate::support::{BYSTANDER, Drive, Placed, at, battle, file_of, map, try_load};

#[test]
fn a_medic_heals_one_organic_ally_unless_it_is_told_to_move() {
    let units = [("marine", 0, 100, 100), ("medic", 0, 100, 150), ("gun", 1, 300, 100)];
    let gun = "kinds.gun = { hp = 999, ground_weapon = { damage = 20, cooldown = 999, range = 300 } }\nkinds.marine.speed = 0\nrules.latency = 0";
    let mut healed = battle(&units, gun);
    healed.run(10);
    assert_eq!((healed.unit(0).health.hp, healed.unit(1).energy), (20 * 256 + 2000, 50 * 256 + 80 - 1000));
    let mut left = battle(&units, gun);
    left.tell(1, Order::Move(at(40, 150))).unwrap();
    left.run(10);
    assert_eq!(left.hp(0), 20.0);
}

/// The first `wounded` of the units start with 10 hit points.
fn ward(units: &[Placed], wounded: usize, toml: &str) -> Battle {
    let mut file = file_of(&[units, &[BYSTANDER]].concat(), toml);
    (0..wounded).for_each(|index| file["units"][index]["hp"] = 10.into());
    try_load(file).unwrap().battle(0).unwrap()
}

fn healed(battle: &Battle, id: u32) -> i32 {
    battle.unit(id).health.hp - 10 * 256
}

#[test]
fn a_patient_has_one_healer_at_a_time() {
    let units = [("marine", 0, 100, 100), ("medic", 0, 100, 130), ("medic", 0, 100, 70)];
    for (toml, each_frame) in [("", 200), ("rules.unrestricted_healing = true", 400)] {
        let mut battle = ward(&units, 1, toml);
        battle.run(10);
        assert_eq!(healed(&battle, 0), 10 * each_frame, "{toml}");
    }
}

#[test]
fn a_second_medic_takes_the_next_patient() {
    let units = [("marine", 0, 100, 100), ("marine", 0, 140, 100), ("medic", 0, 100, 125), ("medic", 0, 100, 75)];
    let mut battle = ward(&units, 2, "");
    battle.run(10);
    assert_eq!([healed(&battle, 0), healed(&battle, 1)], [2000, 2000]);
}

#[test]
fn a_spent_medic_leaves_its_patient_to_another() {
    let units = [("marine", 0, 100, 100), ("spent", 0, 100, 130), ("medic", 0, 100, 70)];
    let mut battle = ward(&units, 1, "kinds.spent = { like = 'medic', energy = 1 }");
    battle.run(30);
    assert_eq!(healed(&battle, 0), 30 * 200);
}

#[test]
fn a_flyer_is_not_healed() {
    let mut battle = ward(&[("mutalisk", 0, 100, 100), ("medic", 0, 100, 130)], 1, "rules.hp_regeneration = 0");
    battle.run(10);
    assert_eq!(healed(&battle, 0), 0);
}

#[test]
fn an_idle_medic_walks_to_a_patient_within_160_px() {
    for (x, hp) in [(277, 40.0), (278, 10.0)] {
        let mut battle = ward(&[("marine", 0, 100, 100), ("medic", 0, x, 100)], 1, "");
        battle.run(100);
        assert_eq!(battle.hp(0), hp);
    }
}

#[test]
fn a_medic_passes_by_a_patient_behind_a_wall_and_a_spent_one_any() {
    let wall = map(64, 64, |x, _| x == 16 || x == 17);
    for (toml, x) in [(wall.as_str(), 490), ("rules.start_energy = 0", 720)] {
        let mut battle = ward(&[("marine", 0, x, 100), ("medic", 0, 620, 100)], 1, toml);
        battle.tell(1, Order::AttackMove(at(620, 900))).unwrap();
        battle.run(300);
        assert_eq!(battle.unit(1).at(), at(620, 900), "{toml}");
    }
}

#[test]
fn medics_follow_the_army_and_turn_a_fight() {
    for controller in ["attack", "improved"] {
        let group =
            |kind, team, x, count| json!({"kind": kind, "team": team, "at": [x, 1000], "count": count, "spread": 48});
        let wins = |medics: &[_]| {
            let units = [&[group("marine", 0, 500, 8), group("zealot", 1, 1500, 4)], medics].concat();
            let scenario = try_load(json!({"units": units, "controllers": [controller, "attack"]})).unwrap();
            (0..20).filter(|&seed| scenario.session(seed).unwrap().play_out() == End::Win(0)).count()
        };
        let (alone, with_medics) = (wins(&[]), wins(&[group("medic", 0, 450, 4)]));
        assert!(with_medics >= alone + 6, "{controller}: {alone}, then {with_medics}");
    }
}
