//! Whom a unit fights by itself.

use sandtable_core::random::Stream;
use sandtable_rts::spec::Trait;
use sandtable_rts::{Battle, End, Kind, Unit, UnitId};
use serde_json::json;

use crate::support::{Drive, at, battle, map, scenario, try_load};

const NO_FOG: &str = "rules = { defeat = 'units', fog = false }";

#[test]
fn threats_come_first_then_workers_unarmed_units_buildings_and_eggs() {
    let units = [
        ("vulture", 0, 500, 500),
        ("zealot", 1, 680, 500),
        ("probe", 1, 500, 660),
        ("medic", 1, 370, 500),
        ("pylon", 1, 500, 400),
        ("egg", 1, 540, 540),
    ];
    let mut battle = battle(&units, NO_FOG);
    for id in (1..6).map(UnitId) {
        battle.run(1);
        assert_eq!(battle.unit(0).target, Some(id));
        battle.kill(id);
    }
}

#[test]
fn what_cannot_hit_back_is_no_threat() {
    for (kind, target) in [("wraith", 2), ("marine", 1)] {
        let mut battle = battle(&[(kind, 0, 500, 500), ("zealot", 1, 560, 500), ("hydralisk", 1, 500, 620)], "");
        battle.run(1);
        assert_eq!(battle.unit(0).target, Some(UnitId(target)), "{kind}");
    }
}

#[test]
fn marines_leave_a_depot_for_those_who_shoot_them() {
    let file = |has_priority: bool| {
        json!({
            "controllers": ["attack", "idle"],
            "rules": {"defeat": "units", "fog": false, "target_priority": has_priority},
            "units": [
                {"kind": "marine", "team": 0, "at": [900, 1000], "count": 4, "spread": 20},
                {"kind": "supply_depot", "team": 1, "at": [976, 1056]},
                {"kind": "marine", "team": 1, "at": [1030, 990], "count": 2, "spread": 4},
            ],
        })
    };
    let end = |file| try_load(file).unwrap().session(0).unwrap().play_out();
    assert_eq!([true, false].map(file).map(end), [End::Win(0), End::Win(1)]);
    let mut led_by_the_bot = file(true);
    led_by_the_bot["controllers"][0] = "improved".into();
    assert_eq!(end(led_by_the_bot), End::Win(0));
}

#[test]
fn zealots_cut_their_way_through_a_screen_to_the_marines_behind_it() {
    let group = |kind, team, at: [i32; 2], count, spread| json!({"kind": kind, "team": team, "at": at, "count": count, "spread": spread});
    let workers = json!({"units": [
        group("zealot", 0, [864, 1024], 6, 68), group("scv", 1, [1184, 1024], 14, 68), group("marine", 1, [1300, 1024], 3, 40),
    ]});
    let wall = |kind, rows: &[i32]| {
        let wall = rows.iter().map(|&y| group(kind, 1, [400, y], 1, 0));
        let fighters = [group("zealot", 0, [100, 32], 3, 10), group("marine", 1, [500, 32], 1, 0)];
        json!({"map": format!("{0}\n{0}", ".".repeat(30)), "controllers": ["attack", "idle"], "units": Vec::from_iter(wall.chain(fighters))})
    };
    for file in [workers, wall("medic", &[10, 32, 53]), wall("larva", &[12, 32, 52])] {
        let scenario = try_load(file.clone()).unwrap();
        let wins = (0..10).filter(|&seed| scenario.session(seed).unwrap().play_out() == End::Win(0)).count();
        assert!(wins >= 7, "{wins} of 10: {file}");
    }
}

#[test]
fn a_threat_that_a_unit_cannot_get_at_is_passed_over() {
    let walled = map(64, 64, |x, _| x == 18) + NO_FOG;
    let mut battle = battle(&[("zealot", 0, 500, 500), ("pylon", 1, 450, 500), ("marine", 1, 680, 500)], &walled);
    battle.run(1);
    assert_eq!(battle.unit(0).target, Some(UnitId(1)));

    let units = [("turret", 0, 500, 500), ("carrier", 1, 600, 500), ("wraith", 1, 500, 830)];
    let mut battle = scenario(&units, NO_FOG).battle(0).unwrap();
    battle.run(1);
    assert_eq!((battle.shots()[0].target, battle.unit(0).at()), (UnitId(1), at(500, 500)));
}

fn rank(kind: &Kind, attacker: &Kind) -> u32 {
    match kind.weapon_against(attacker) {
        Some(_) if !kind.is(Trait::Worker) => 0,
        _ if kind.is_armed() => 1,
        _ if kind.speed > 0 => 2,
        _ => 3,
    }
}

/// The enemy that a unit fires at in the next frame if it is loaded, by a search of all. There is no fog and no wall.
fn plain_target(battle: &Battle, unit: &Unit) -> Option<UnitId> {
    let kind = &battle.catalog()[unit.kind];
    let foes = battle.active().filter(|(_, foe)| foe.team() != unit.team()).filter_map(|(id, foe)| {
        let their = &battle.catalog()[foe.kind];
        let (weapon, distance) = (kind.weapon_against(their)?, unit.body.distance(foe.body));
        let reach = if kind.speed > 0 { weapon.range.max(kind.spec.sight as i32) } else { weapon.range };
        (weapon.min_range..=reach).contains(&distance).then_some((rank(their, kind), distance, id, weapon.range))
    });
    let foes = Vec::from_iter(foes);
    let &(first_rank, distance, nearest, _) = foes.iter().min_by_key(|&&(_, distance, id, _)| (distance, id))?;
    let their = &battle.catalog()[battle.unit(nearest.0).kind];
    let are_walkers = !kind.is(Trait::Flyer) && !their.is(Trait::Flyer);
    let stays = distance <= 15 && are_walkers && (unit.is_hemmed_in() || their.weapon_against(kind).is_some());
    let eligible = foes.iter().filter(|&&(rank, distance, _, range)| !stays || distance <= range || rank >= first_rank);
    eligible.min().filter(|&&(_, distance, _, range)| distance <= range).map(|&(_, _, id, _)| id)
}

/// Units look for enemies only when one could have come near. The plain rule has them look in every frame.
#[test]
fn no_shot_is_missed_and_each_goes_to_the_nearest_of_the_first_rank() {
    let kinds = "marine vulture zealot zergling dragoon hydralisk mutalisk wraith sieged_tank tank scv medic egg";
    let kinds = Vec::from_iter(kinds.split(' '));
    // A unit that had to turn would fire later.
    let nimble = json!(serde_json::Map::from_iter(kinds.iter().map(|&kind| (kind.into(), json!({"turn_rate": 128})))));
    let mut shots = 0;
    for seed in 0..30 {
        let mut random = Stream::new(seed, "armies");
        let group = |index: u32| json!({"kind": kinds[random.index(kinds.len())], "team": index % 3, "at": [1000, 1000], "spread": 700, "count": 1 + index});
        let file = json!({"units": Vec::from_iter((0..9).map(group)), "kinds": nimble});
        let mut session = try_load(file).unwrap().session(seed).unwrap();
        while session.battle.end().is_none() && session.battle.frame() < 500 {
            let battle = &session.battle;
            let loaded = battle.active().filter(|(_, unit)| battle.cooldown(unit) <= 1);
            let due = Vec::from_iter(loaded.filter_map(|(id, unit)| Some((id, plain_target(battle, unit)?))));
            session.step();
            let fired = Vec::from_iter(session.battle.shots().iter().map(|shot| (shot.attacker, shot.target)));
            assert_eq!(fired, due, "seed {seed}, frame {}", session.battle.frame());
            shots += due.len();
        }
    }
    assert!(shots > 3000, "{shots}");
}
