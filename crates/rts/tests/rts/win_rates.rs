//! One vulture against four zealots, over seeded starts.

use sandtable_core::random::battle_seed;
use sandtable_rts::End;

use crate::support::{Walls, shipped, try_load};

/// In percent. Every frame is checked against the walls.
fn win_rate(map: &str, controller: &str, think_frames: u32, zealots: u32, starts: u64) -> f64 {
    let mut file =
        shipped(map, &format!("controllers = ['{controller}', 'attack']\nrules.classic_think_frames = {think_frames}"));
    file["units"][1]["count"] = zealots.into();
    let (walls, scenario) = (Walls::of(&file), try_load(file).unwrap());
    let wins = (0..starts).filter(|&start| {
        let mut battle = scenario.battle(battle_seed(0, start)).unwrap();
        while battle.sim.end().is_none() {
            battle.step();
            walls.assert_kept(&battle.sim, start);
        }
        battle.sim.end() == Some(End::Win(0))
    });
    let rate = 100.0 * wins.count() as f64 / starts as f64;
    println!("{map}: {controller}, thinking every {think_frames}, against {zealots}: {rate}% of {starts}");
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

#[test]
fn an_improved_vulture_kills_the_zealots_that_kill_an_attacking_one() {
    kiting_wins(20);
}

#[test]
fn among_walls_improved_beats_classic_at_either_thinking_rate() {
    walls_favour_improved(20);
}

#[test]
#[ignore = "plays 15,000 battles, which takes a minute or two"]
fn both_hold_over_a_thousand_starts() {
    kiting_wins(1000);
    walls_favour_improved(1000);
}
