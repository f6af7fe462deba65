//! Shots, splash, bounces, mines, fog and the end of a game.

use sandtable_rts::bots::{Owner, World};
use sandtable_rts::{Battle, End, Order, UnitId};

use crate::support::{BYSTANDER, Drive, at, battle, scenario};

fn fired(battle: &Battle, id: u32) -> bool {
    battle.shots().iter().any(|shot| shot.attacker == UnitId(id))
}

#[test]
fn a_unit_fires_at_its_range_once_a_cooldown_and_stands_still() {
    let mut battle = battle(&[("vulture", 0, 100, 100), ("egg", 1, 292, 100)], "");
    let frames = Vec::from_iter((1..=70).filter(|_| {
        battle.run(1);
        fired(&battle, 0)
    }));
    assert_eq!((frames, battle.unit(0).at()), (vec![1, 31, 61], at(100, 100)));
}

#[test]
fn an_idle_unit_engages_only_what_is_in_sight() {
    for (x, engages) in [(388, true), (389, false)] {
        let mut battle = battle(&[("vulture", 0, 100, 100), ("egg", 1, x, 100)], "");
        battle.run(100);
        assert_eq!(battle.hp(1) < 200.0, engages);
    }
}

#[test]
fn two_units_can_kill_each_other() {
    let mut battle = battle(&[("marine", 0, 100, 100), ("marine", 1, 300, 100)], "");
    battle.run(200);
    assert_eq!(battle.end(), Some(End::Draw));
}

#[test]
fn ties_go_to_the_lowest_id() {
    let mut battle = battle(&[("marine", 0, 300, 300), ("egg", 1, 300, 400), ("egg", 1, 300, 202)], "");
    assert_eq!(battle.unit(0).body.distance(battle.unit(1).body), battle.unit(0).body.distance(battle.unit(2).body));
    battle.run(1);
    assert_eq!(battle.shots()[0].target, UnitId(1));
}

#[test]
fn flyers_take_the_air_weapon_and_a_scourge_dies_of_its_own() {
    let mut battle =
        battle(&[("wraith", 0, 100, 100), ("carrier", 1, 200, 100), ("scourge", 1, 100, 128)], "kinds.scourge.hp = 99");
    battle.run(1);
    assert_eq!((battle.hp(0), battle.unit(2).present), (10.0, false));
    battle.run(22);
    assert_eq!(battle.unit(1).health.shields, 130 * 256 + 7);
}

#[test]
fn splash_falls_off_in_three_rings_and_hits_friends() {
    let small = "kinds.dot = { hp = 100, size = 'large', extent = [0, 0, 0, 0] }";
    let dots = [11, 12, 26, 27, 41, 42].map(|x| ("dot", 0, 400 + x, 100));
    let mut battle = battle(&[&[("sieged_tank", 0, 100, 100), ("dot", 1, 400, 100)], &dots[..]].concat(), small);
    battle.run(1);
    assert_eq!(Vec::from_iter((1..8).map(|id| 100.0 - battle.hp(id))), [70.0, 70.0, 35.0, 35.0, 17.5, 17.5, 0.0]);
}

#[test]
fn air_splash_does_half_or_a_quarter_and_spares_friends_and_the_ground() {
    let dot = "kinds.dot = { hp = 100, size = 'large', extent = [0, 0, 0, 0], traits = ['flyer'] }";
    let dots = [0, 1, 51, 52, 101, 102].map(|x| ("dot", 1, 250 + x, 100));
    let spared = [("dot", 0, 260, 100), ("egg", 1, 260, 100)];
    let mut battle = battle(&[&[("corsair", 0, 100, 100)], &dots[..], &spared].concat(), dot);
    battle.run(1);
    assert_eq!(Vec::from_iter((1..8).map(|id| 100.0 - battle.hp(id))), [5.0, 2.5, 2.5, 1.25, 1.25, 0.0, 0.0]);
    assert_eq!(battle.hp(8), 200.0);
}

#[test]
fn a_mutalisks_shot_bounces_twice_to_the_nearest_new_enemy_for_a_third_each_time() {
    let dots = "kinds.dot = { hp = 100, extent = [0, 0, 0, 0] }\nkinds.fly = { like = 'dot', traits = ['flyer'] }";
    for (gap, losses) in [(96, [9.0, 3.0, 1.0, 0.0, 0.0]), (97, [9.0, 3.0, 0.0, 0.0, 0.0])] {
        let units = [
            ("mutalisk", 0, 100, 100),
            ("dot", 1, 200, 100),
            ("fly", 1, 230, 100),
            ("dot", 1, 230 + gap, 100),
            ("dot", 1, 250 + gap, 100),
            ("dot", 0, 210, 100),
        ];
        let mut battle = battle(&units, dots);
        battle.run(1);
        assert_eq!(Vec::from_iter((1..6).map(|id| 100.0 - battle.hp(id))), losses);
    }
}

#[test]
fn a_shot_bounces_between_air_and_ground_only_if_both_weapons_do() {
    let units = [("wraith", 0, 100, 100), ("carrier", 1, 200, 100), ("medic", 1, 260, 100)];
    for (toml, is_hurt) in [("", false), ("kinds.wraith.ground_weapon.bounces = 1", true)] {
        let mut battle = battle(&units, &format!("kinds.wraith.air_weapon.bounces = 1\n{toml}"));
        battle.run(1);
        assert_eq!(battle.hp(2) < 60.0, is_hurt, "{toml}");
    }
}

#[test]
fn a_mine_with_no_weapon_is_spent_all_the_same() {
    let dud = "kinds.dud = { hp = 20, speed = 16, traits = ['mine', 'suicide'] }";
    let mut battle = battle(&[("dud", 0, 1000, 1000), ("marine", 0, 100, 100), ("medic", 1, 1060, 1000)], dud);
    battle.run(100);
    assert_eq!((battle.hp(0), battle.hp(2)), (0.0, 60.0));
}

#[test]
fn a_sieged_tank_passes_over_what_is_too_near() {
    let mut battle = battle(&[("sieged_tank", 0, 100, 100), ("egg", 1, 195, 100), ("egg", 1, 100, 500)], "");
    battle.run(1);
    assert_eq!((battle.hp(1), battle.hp(2)), (200.0, 155.0));
}

#[test]
fn shields_zerg_and_energy_regenerate() {
    let mut battle = battle(
        &[
            ("vulture", 0, 100, 100),
            ("probe", 1, 200, 100),
            ("medic", 1, 900, 900),
            ("vulture", 0, 1500, 100),
            ("larva", 1, 1600, 100),
        ],
        "",
    );
    battle.run(10);
    assert_eq!(
        (battle.unit(1).health.shields, battle.unit(2).energy, battle.unit(4).health.hp),
        (70, 50 * 256 + 80, 15 * 256 + 40)
    );
}

#[test]
fn a_mine_hides_then_wakes_for_a_soldier_within_96_px_and_explodes() {
    let units = [
        ("mine", 0, 500, 500),
        ("egg", 0, 20, 20),
        ("zealot", 1, 900, 500),
        ("probe", 1, 500, 900),
        ("vulture", 1, 900, 900),
    ];
    let mut battle = battle(&units, "kinds.mine.hp = 99");
    assert_eq!(battle.run_until(|battle| battle.unit(0).is_hidden()), 60);
    battle.tell(2, Order::Move(at(616, 500))).unwrap();
    battle.tell(3, Order::Move(at(500, 610))).unwrap();
    battle.tell(4, Order::Move(at(400, 610))).unwrap();
    battle.run(200);
    assert!(battle.unit(0).is_hidden() && battle.hp(0) == 99.0);
    battle.tell(2, Order::Move(at(615, 500))).unwrap();
    battle.run_until(|battle| !battle.unit(0).present);
    assert_eq!(battle.hp(2), 68.0);
}

#[test]
fn a_mine_hides_again_when_its_target_dies() {
    let mut battle = battle(&[("mine", 0, 500, 500), ("egg", 1, 600, 600), BYSTANDER], "");
    battle.run(61);
    assert!(!battle.unit(0).is_hidden());
    battle.kill(UnitId(1));
    battle.run(1);
    assert!(battle.unit(0).is_hidden());
}

#[test]
fn only_a_detector_shows_a_hidden_mine() {
    for (x, is_shown) in [(800, true), (1000, false)] {
        let mut battle =
            battle(&[("mine", 0, 500, 500), ("turret", 1, x, 500)], "rules = { defeat = 'units', fog = false }");
        battle.run(61);
        let mut seen = Vec::new();
        battle.view(1).units(&mut seen);
        assert_eq!(seen.iter().any(|unit| unit.owner == Owner::Enemy), is_shown);
    }
}

#[test]
fn a_hidden_mine_takes_splash_only_within_the_inner_radius() {
    let mut battle = battle(
        &[("mine", 0, 500, 500), ("egg", 1, 600, 500), ("mine", 0, 500, 500), ("mine", 0, 480, 500), BYSTANDER],
        "rules.mine_wake_range = 76",
    );
    battle.kill(UnitId(2));
    battle.run_until(|battle| !battle.unit(0).present);
    let distance = battle.unit(3).body.distance(battle.unit(0).at().into());
    assert!((51..=75).contains(&distance) && battle.hp(3) == 20.0, "{distance}");
}

#[test]
fn a_vulture_lays_three_mines_once_they_are_researched() {
    assert!(battle(&[("vulture", 0, 100, 100), BYSTANDER], "").tell(0, Order::LayMine(at(200, 100))).is_err());
    let mut battle = battle(&[("vulture", 0, 100, 100), BYSTANDER], "rules.mines = true");
    for x in [200, 300, 400] {
        battle.tell(0, Order::LayMine(at(x, 100))).unwrap();
        battle.run(30);
    }
    assert_eq!((battle.count(0, "spider_mine"), battle.unit(4).at()), (3, at(400, 100)));
    assert!(battle.tell(0, Order::LayMine(at(500, 100))).is_err());
}

#[test]
fn a_tile_is_visible_within_sight_and_explored_ever_after() {
    let mut battle = battle(&[("vulture", 0, 112, 112), BYSTANDER], "rules.fog = true");
    assert_eq!([11, 12].map(|x| battle.view(0).is_visible(at(x, 3))), [true, false]);
    battle.tell(0, Order::Move(at(112, 1500))).unwrap();
    battle.run(300);
    let view = battle.view(0);
    for tile in sandtable_rts::geometry::Rect::sized(at(0, 0), view.size()).points() {
        assert_eq!(view.is_visible(tile), (tile - battle.unit(0).at().tile()).length_squared() <= 64);
    }
    assert_eq!([11, 12].map(|x| view.is_explored(at(x, 3))), [true, false]);
    let mut seen = Vec::new();
    view.units(&mut seen);
    assert_eq!(seen.len(), 1);
}

#[test]
fn armies_that_cannot_hurt_each_other_draw_at_the_frame_limit() {
    for controller in ["idle", "attack", "classic", "improved"] {
        let controllers = format!("controllers = ['{controller}', '{controller}']");
        let mut session =
            scenario(&[("vulture", 0, 100, 100), ("corsair", 1, 200, 100)], &controllers).session(0).unwrap();
        assert_eq!((session.play_out(), session.battle.frame()), (End::FrameLimit, 10_000));
    }
}
