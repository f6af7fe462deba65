//! What turning, gathering speed and firing cost.

use sandtable_rts::geometry::{Angle, Point, Rect};
use sandtable_rts::{Battle, Order, UnitId};

use crate::support::{BYSTANDER, Drive, at, battle};

/// A unit of this kind that has been going east for long enough to reach its top speed, and an egg behind it.
fn heading_east(kind: &str, toml: &str) -> Battle {
    let toml = format!("rules.latency = 0\n{toml}");
    let mut battle = battle(&[(kind, 0, 500, 500), ("egg", 1, 460, 500)], &toml);
    battle.tell(0, Order::Move(at(1500, 500))).unwrap();
    battle.run(18);
    battle
}

fn frames_until(battle: &mut Battle, holds: impl FnMut(&Battle) -> bool) -> u32 {
    let start = battle.frame();
    battle.run(1);
    battle.run_until(holds) - start
}

fn frames_until_it_moves(battle: &mut Battle, to: Point) -> u32 {
    let from = battle.unit(0).at();
    battle.tell(0, Order::Move(to)).unwrap();
    frames_until(battle, |battle| battle.unit(0).at() != from)
}

#[test]
fn an_angle_is_within_a_256th_of_the_true_one_and_mirrors_exactly() {
    let offsets = Rect::from(Point::ZERO).grown(70).points().chain([at(32_767, -32_767), at(-1, 32_767)]);
    for offset in offsets.filter(|&offset| offset != Point::ZERO) {
        let (angle, exact) =
            (Angle::of(offset), f64::from(offset.y).atan2(offset.x.into()).to_degrees() * 256.0 / 360.0);
        let error = (f64::from(angle.0) - exact + 128.0).rem_euclid(256.0) - 128.0;
        assert!(error.abs() < 1.0, "{offset:?}");
        assert_eq!(Angle::of(at(-offset.x, offset.y)).0, 128u8.wrapping_sub(angle.0), "{offset:?}");
    }
}

#[test]
fn a_vulture_gains_100_256ths_a_frame_up_to_its_top_speed() {
    let mut battle = battle(&[("vulture", 0, 100, 100), BYSTANDER], "rules.latency = 0");
    battle.tell(0, Order::Move(at(1000, 100))).unwrap();
    let mut covered = 0;
    for frame in 1..=40 {
        battle.run(1);
        covered += (100 * frame).min(1638);
        assert_eq!(battle.unit(0).at(), at(100 + covered / 256, 100));
    }
}

#[test]
fn a_unit_loses_speed_as_it_stands() {
    for (frames, speed) in [(0, 1638), (5, 1238), (60, 100)] {
        let mut battle = heading_east("vulture", "kinds.vulture.sight = 0\nkinds.vulture.ground_weapon.range = 0");
        battle.tell(0, Order::Stop).unwrap();
        battle.run(frames);
        let from = battle.unit(0).at().x;
        battle.tell(0, Order::Move(at(1500, 500))).unwrap();
        battle.run(1);
        assert!((speed / 256..=speed / 256 + 1).contains(&(battle.unit(0).at().x - from)), "{frames}");
    }
}

/// A unit moves once it is less than 32 256ths off its way. One that gathers speed steers at half its turn rate.
#[test]
fn turning_back_takes_frames() {
    for (kind, frames) in [("marine", 3), ("zergling", 4), ("tank", 8), ("vulture", 5), ("wraith", 5)] {
        assert_eq!(frames_until_it_moves(&mut heading_east(kind, ""), at(100, 500)), frames, "{kind}");
    }
    let mut nimble = heading_east("vulture", "kinds.vulture.turn_rate = 128");
    assert_eq!(frames_until_it_moves(&mut nimble, at(100, 500)), 1);
}

#[test]
fn a_unit_faces_its_target_to_fire_unless_it_has_a_turret() {
    for (kind, frames) in [("vulture", 4), ("hydralisk", 5), ("tank", 1)] {
        let mut battle = heading_east(kind, "");
        battle.tell(0, Order::Attack(UnitId(1))).unwrap();
        assert_eq!(frames_until(&mut battle, |battle| !battle.shots().is_empty()), frames, "{kind}");
    }
}

#[test]
fn an_attack_holds_a_unit_in_place() {
    for (kind, frames) in [("marine", 8), ("dragoon", 7), ("hydralisk", 3), ("tank", 1)] {
        let mut battle = battle(&[(kind, 0, 500, 500), ("egg", 1, 630, 500)], "rules.latency = 0");
        battle.run_until(|battle| !battle.shots().is_empty());
        assert_eq!(frames_until_it_moves(&mut battle, at(560, 500)), frames, "{kind}");
    }
}
