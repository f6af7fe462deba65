//! One vulture against four zealots, over seeded starts.

use sandtable_core::random::battle_seed;
use sandtable_rts::End;
use serde_json::Value;

use crate::support::{Walls, map, shipped, try_load};

fn win_rate(map: &str, controller: &str, think_frames: u32, zealots: u32, starts: u64) -> f64 {
    let mut file =
        shipped(map, &format!("controllers = ['{controller}', 'attack']\nrules.classic_think_frames = {think_frames}"));
    file["units"][1]["count"] = zealots.into();
    measure(&format!("{map}: {controller}, thinking every {think_frames}, against {zealots}"), file, starts)
}

/// In percent. Every frame is checked against the walls.
fn measure(title: &str, file: Value, starts: u64) -> f64 {
    let (walls, scenario) = (Walls::of(&file), try_load(file).unwrap());
    let wins = (0..starts).filter(|&start| {
        let mut session = scenario.session(battle_seed(0, start)).unwrap();
        while session.battle.end().is_none() {
            session.step();
            walls.assert_kept(&session.battle, start);
        }
        session.battle.end() == Some(End::Win(0))
    });
    let rate = 100.0 * wins.count() as f64 / starts as f64;
    println!("{title}: {rate}% of {starts}");
    rate
}

fn kiting_wins(starts: u64) {
    for (map, least) in [("open", 95.0), ("room", 90.0)] {
        assert!(win_rate(map, "improved", 1, 4, starts) >= least, "{map}");
        assert_eq!(win_rate(map, "attack", 1, 4, starts), 0.0, "{map}");
        assert!(win_rate(map, "improved", 1, 6, starts) >= 50.0, "{map}");
    }
}

fn walls_favour_improved(starts: u64) {
    for map in ["room", "corridor", "blocks"] {
        let improved = win_rate(map, "improved", 1, 4, starts);
        for think_frames in [24, 1] {
            assert!(improved >= win_rate(map, "classic", think_frames, 4, starts) + 20.0, "{map}");
        }
    }
}

fn tight_places_are_no_trap(starts: u64) {
    for (title, map, zealots_at, least) in [
        ("a corridor of 46 x 6", map(46, 6, |_, _| false), [700, 96], 60.0),
        ("an L with arms of 24 x 6", map(24, 24, |x, y| x >= 6 && y >= 6), [96, 500], 60.0),
        ("a room of 16 x 16", map(16, 16, |_, _| false), [400, 400], 60.0),
        ("a room of 12 x 12", map(12, 12, |_, _| false), [300, 300], 20.0),
    ] {
        let mut file = shipped("room", &map);
        (file["units"][0]["at"], file["units"][1]["at"]) = ([64, 64].into(), zealots_at.into());
        (file["units"][0]["spread"], file["units"][1]["spread"]) = (32.into(), 48.into());
        assert!(measure(title, file, starts) >= least, "{title}");
    }
}

#[test]
fn improved_slips_past_the_zealots_in_tight_places() {
    tight_places_are_no_trap(5);
}

#[test]
fn an_improved_vulture_kills_the_zealots_that_kill_an_attacking_one() {
    kiting_wins(20);
}

#[test]
fn among_walls_improved_beats_classic_at_either_thinking_rate() {
    walls_favour_improved(20);
}

#[test]
#[ignore = "plays 15,000 battles, which takes a few minutes"]
fn both_hold_over_a_thousand_starts() {
    kiting_wins(1000);
    walls_favour_improved(1000);
}

/// On open ground, and deciding in every frame, `classic` beats a few enemies that kill an attacking vulture.
fn classic_kites_in_the_open(starts: u64) {
    for (enemy, count, is_enough) in [("zealot", 1, true), ("zealot", 2, false), ("zergling", 3, true)] {
        let rates = [("attack", 1), ("classic", 24), ("classic", 1)].map(|(controller, think_frames)| {
            let toml = format!("controllers = ['{controller}', 'attack']\nrules.classic_think_frames = {think_frames}");
            let mut file = shipped("open", &toml);
            (file["units"][1]["kind"], file["units"][1]["count"]) = (enemy.into(), count.into());
            measure(
                &format!("open: {controller}, thinking every {think_frames}, against {count} {enemy}"),
                file,
                starts,
            )
        });
        assert_eq!((rates[0], rates[2] >= 90.0), (0.0, is_enough), "{count} {enemy}");
    }
}

#[test]
fn classic_kites_a_zealot_or_three_zerglings() {
    classic_kites_in_the_open(10);
}

#[test]
#[ignore = "plays 9,000 battles"]
fn classic_kites_over_a_thousand_starts() {
    classic_kites_in_the_open(1000);
}

#[test]
#[ignore = "plays 400 battles, which takes a minute"]
fn tight_places_are_no_trap_over_a_hundred_starts() {
    tight_places_are_no_trap(100);
}
