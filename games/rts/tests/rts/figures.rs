//! The built-in kinds against their source, and the rules' check values.

use sandtable_rts::Catalog;
use sandtable_rts::bots::kite::{flee_vector, latency_rank, wait};
use sandtable_rts::damage::{Health, ltd, ltd_with_hits};
use sandtable_rts::geometry::Rect;
use serde_json::{Value, json};

use crate::support::at;

#[test]
fn each_kind_has_the_figures_of_its_source() {
    let (source, catalog) =
        (serde_json::from_str::<Value>(include_str!("rts-units.json")).unwrap(), Catalog::builtin());
    assert_eq!(source["units"].as_object().unwrap().len(), catalog.iter().count());
    for (name, unit) in source["units"].as_object().unwrap() {
        let kind = &catalog[catalog.find(name).unwrap()];
        let ours = json!(kind.spec);
        assert_eq!(ours["extent"], json!([unit["left"], unit["up"], unit["right"], unit["down"]]), "{name}");
        assert_eq!(ours["tiles"], if kind.is_fixture() { unit["tiles"].clone() } else { json!([1, 1]) }, "{name}");
        assert_eq!(json!(kind.speed), if kind.is_fixture() { json!(0) } else { unit["speed_256"].clone() }, "{name}");
        if kind.is_resource() {
            continue;
        }
        for field in
            "hp shields energy armor size sight minerals gas supply_used supply_provided build_frames".split(' ')
        {
            assert_eq!(ours[field], unit[field], "{name}.{field}");
        }
        for weapon in ["ground_weapon", "air_weapon"] {
            for field in ["damage", "hits", "type", "cooldown", "min_range", "range"] {
                assert_eq!(ours[weapon][field], unit[weapon][field], "{name}.{weapon}.{field}");
            }
            assert_eq!(ours[weapon]["splash"], unit[weapon]["splash"]["radii"], "{name}.{weapon}");
        }
        for flag in unit["flags"].as_array().unwrap().iter().filter(|flag| *flag != "can_move" && *flag != "mechanical")
        {
            assert!(ours["traits"].as_array().unwrap().contains(flag), "{name}: {flag}");
        }
    }
}

#[test]
fn attacks_to_kill() {
    let catalog = Catalog::builtin();
    for (attacker, target, hp_lost, attacks) in [
        ("vulture", "zergling", 20.0, 2),
        ("vulture", "zealot", 19.0, 9),
        ("vulture", "hydralisk", 10.0, 8),
        ("vulture", "dragoon", 4.75, 26),
        ("zealot", "vulture", 16.0, 5),
        ("dragoon", "vulture", 15.0, 6),
        ("marine", "zealot", 5.0, 30),
        ("marine", "larva", 0.5, 50),
        ("mine", "zealot", 62.0, 3),
    ] {
        let [kind, victim] = [attacker, target].map(|name| &catalog[catalog.find(name).unwrap()]);
        let hit = |health: Health| health.after_attack(kind.weapon_against(victim).unwrap(), victim);
        let bare = Health { hp: victim.hp, shields: 0 };
        assert_eq!(f64::from(bare.hp - hit(bare).hp) / 256.0, hp_lost, "{attacker} on {target}");
        let alive = std::iter::successors(Some(Health::full(victim)), |&health| {
            Some(hit(health)).filter(|health| health.hp > 0)
        });
        assert_eq!(alive.count(), attacks, "{attacker} on {target}");
    }
}

#[test]
fn shields_below_one_absorb_nothing_and_a_spent_shield_waives_the_least_damage() {
    let catalog = Catalog::builtin();
    let [marine, zealot] = ["marine", "zealot"].map(|name| &catalog[catalog.find(name).unwrap()]);
    let hit = |shields| Health { hp: 2560, shields }.after_attack(&marine.weapons[0].unwrap(), zealot);
    assert_eq!(hit(255), Health { hp: 1280, shields: 255 });
    assert_eq!(hit(5 * 256), Health { hp: 2560, shields: 0 });
}

#[test]
fn ltd_on_a_vulture() {
    let catalog = Catalog::builtin();
    let kind = |name| &catalog[catalog.find(name).unwrap()];
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    let values =
        ["marine", "zergling", "dragoon", "zealot", "turret"].map(|name| rounded(ltd(kind(name), kind("vulture"))));
    assert_eq!(values, [0.4, 0.625, 0.667, 0.364, 0.0]);
    assert_eq!(rounded(ltd_with_hits(kind("zealot"), kind("vulture"))), 0.727);
}

#[test]
fn distance_is_edge_to_edge() {
    let catalog = Catalog::builtin();
    let body = |name, x, y| catalog[catalog.find(name).unwrap()].body_at(at(x, y));
    let distances =
        [(287, 100), (300, 100), (250, 250)].map(|(x, y)| body("vulture", 100, 100).distance(body("zealot", x, y)));
    assert_eq!(distances, [160, 173, 166]);
}

/// The search for the nearest enemy prunes by this.
#[test]
fn distance_is_never_less_than_the_larger_gap() {
    for (long, short) in (0..32_767).flat_map(|long| [(long, long / 4 + 1), (long, long)]) {
        assert!(Rect::from(at(0, 0)).distance(at(long + 1, short + 1).into()) >= long, "{long}, {short}");
    }
}

#[test]
fn a_vultures_wait() {
    assert_eq!([160, 173, 256].map(|distance| wait(distance, 160, 1638, 0)), [0, 2, 15]);
    assert_eq!(wait(100, 160, 1638, 2), 4);
    assert_eq!([2, 5, 7, 9, 14, 19, 24].map(latency_rank), [0, 1, 2, 3, 4, 5, 6]);
}

#[test]
fn flee_vectors() {
    assert_eq!([at(30, -40), at(-150, -150), at(0, 0)].map(flee_vector), [at(38, -51), at(-45, -45), at(64, 0)]);
}
