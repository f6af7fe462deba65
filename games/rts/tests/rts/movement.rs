//! Speed, latency, walls and bodies.

use sandtable_core::document;
use sandtable_core::random::Stream;
use sandtable_rts::{End, Order};
use serde_json::json;

use crate::support::{BYSTANDER, Drive, Walls, at, battle, file_of, map, scenario, try_load};

#[test]
fn an_order_acts_after_the_latency_and_a_walker_starts_at_top_speed() {
    for latency in [0, 2, 7] {
        let mut battle = battle(&[("zergling", 0, 100, 100), BYSTANDER], &format!("rules.latency = {latency}"));
        battle.tell(0, Order::Move(at(1000, 100))).unwrap();
        battle.run(latency);
        assert_eq!(battle.unit(0).at(), at(100, 100));
        battle.run(100);
        assert_eq!(battle.unit(0).at(), at(100 + 1405 * 100 / 256, 100));
    }
}

#[test]
fn a_walker_goes_round_a_wall_and_a_flyer_over_it() {
    let wall = map(64, 64, |x, y| x == 10 && y < 20);
    let mut battle = battle(&[("vulture", 0, 100, 100), ("wraith", 0, 100, 100), BYSTANDER], &wall);
    (0..2).for_each(|id| battle.tell(id, Order::Move(at(600, 100))).unwrap());
    assert_eq!(battle.run_until(|battle| battle.unit(1).at() == at(600, 100)), 90);
    // The shortest way round is 1,257 px, or 197 frames at top speed, and getting up to that costs 8.
    assert!((205..225).contains(&battle.run_until(|battle| battle.unit(0).at() == at(600, 100))));
}

#[test]
fn a_move_into_a_wall_or_a_sealed_room_ends_at_the_nearest_reachable_point() {
    let room = map(64, 64, |x, y| (10..=20).contains(&x) && y <= 20 && (x <= 12 || x == 20 || y == 20));
    for goal in [at(340, 300), at(430, 300)] {
        let mut battle = battle(&[("vulture", 0, 100, 900), BYSTANDER], &room);
        battle.tell(0, Order::Move(goal)).unwrap();
        battle.run(300);
        assert_eq!(battle.unit(0).at(), at(304, 300));
    }
}

#[test]
fn every_kind_finds_its_way_through_a_maze_one_tile_wide() {
    let maze =
        map(64, 64, |x, y| x < 21 && y < 12 && (y == 11 || (x % 2 == 1 && y != if x % 4 == 1 { 10 } else { 0 })));
    for kind in ["vulture", "dragoon", "marine", "zergling", "scv"] {
        let mut battle = battle(&[(kind, 0, if kind == "dragoon" { 15 } else { 16 }, 48), BYSTANDER], &maze);
        battle.tell(0, Order::Move(at(800, 100))).unwrap();
        assert!(battle.run_until(|battle| battle.unit(0).at() == at(800, 100)) < 1200, "{kind}");
    }
}

#[test]
fn a_body_wider_than_a_gap_takes_the_long_way() {
    let giant = map(64, 64, |x, y| x == 10 && y != 3 && y < 20)
        + "kinds.giant = { like = 'vulture', extent = [24, 24, 23, 23] }";
    let mut battle = battle(&[("giant", 0, 100, 112), BYSTANDER], &giant);
    battle.tell(0, Order::Move(at(600, 112))).unwrap();
    assert!((190..240).contains(&battle.run_until(|battle| battle.unit(0).at() == at(600, 112))));
}

#[test]
fn a_walker_gets_out_of_a_pocket_of_bodies() {
    let pocket =
        [(400, 236), (400, 268), (400, 300), (400, 332), (400, 364), (368, 236), (336, 236), (368, 364), (336, 364)];
    let units = [&[("marine", 0, 100, 300), BYSTANDER], &pocket.map(|(x, y)| ("egg", 0, x, y))[..]].concat();
    let mut battle = battle(&units, "");
    battle.tell(0, Order::Move(at(900, 300))).unwrap();
    assert!(battle.run_until(|battle| battle.unit(0).at() == at(900, 300)) < 320);
}

#[test]
fn a_crowd_passes_a_gap_two_tiles_wide() {
    let mut file =
        file_of(&[("marine", 0, 200, 400), BYSTANDER], &map(64, 64, |x, y| x == 15 && !(12..14).contains(&y)));
    file["units"][0]["count"] = 40.into();
    let mut battle = try_load(file).unwrap().battle(0).unwrap();
    (0..40).for_each(|id| battle.tell(id, Order::Move(at(1200, 400))).unwrap());
    assert!(battle.run_until(|battle| (0..40).all(|id| battle.unit(id).at().x > 900)) < 700);
}

#[test]
fn an_enemy_that_cannot_be_reached_is_a_draw_and_one_within_range_of_the_wall_is_shot() {
    let split = map(30, 10, |x, _| x == 15) + "rules.frame_limit = 2000\ncontrollers = ['attack', 'attack']";
    assert_eq!(
        scenario(&[("zealot", 0, 100, 100), ("zealot", 1, 800, 200)], &split).session(0).unwrap().play_out(),
        End::FrameLimit
    );
    assert_eq!(
        scenario(&[("vulture", 0, 100, 100), ("zealot", 1, 800, 200)], &split).session(0).unwrap().play_out(),
        End::Win(0)
    );
}

#[test]
fn on_random_maps_nobody_enters_a_wall_or_a_body_or_outruns_its_speed() {
    let kinds = ["marine", "vulture", "zealot", "zergling", "dragoon", "mutalisk", "medic", "tank", "probe"];
    let controllers = ["attack", "classic", "improved"];
    let mut decided = 0;
    for seed in 0..40 {
        let mut random = Stream::new(seed, "maps");
        let mut file = document::builtin(
            &(map(24, 20, |_, _| random.chance(0.12)) + "rules = { mines = true, frame_limit = 1500 }"),
        );
        let group = |index: u32| json!({"kind": kinds[random.index(9)], "team": index % 2, "at": [150 + index % 2 * 460, 320], "spread": 130, "count": 3});
        file["units"] = (0..6).map(group).collect();
        file["controllers"] = json!([controllers[seed as usize % 3], controllers[seed as usize / 3 % 3]]);
        let (walls, mut session) = (Walls::of(&file), try_load(file).unwrap().session(seed).unwrap());
        while session.battle.end().is_none() {
            let before = Vec::from_iter(session.battle.units().iter().map(|unit| unit.at()));
            session.step();
            walls.assert_kept(&session.battle, seed);
            for (unit, before) in session.battle.units().iter().zip(before) {
                let most = i64::from(session.battle.catalog()[unit.kind].speed / 256 + 3);
                assert!((unit.at() - before).length_squared() <= most * most, "seed {seed}");
            }
        }
        decided += u32::from(session.battle.end() != Some(End::FrameLimit));
    }
    assert!(decided >= 25, "{decided}");
}
