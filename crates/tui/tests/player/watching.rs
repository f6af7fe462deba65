use proptest::prelude::*;
use ratatui::crossterm::event::{Event, KeyCode};
use sandtable_tui::Mode;
use serde_json::json;

use crate::driver::Driver;
use crate::race::{MOST_GAMES, STEPS};

#[test]
fn a_battle_plays_pauses_and_changes_speed() {
    let mut driver = Driver::new(json!({}));
    assert_eq!(driver.wait(300).sees("playing").sees("lap 3 is run").frame(), 3);
    assert_eq!(driver.keys(" ").wait(500).sees("paused").frame(), 3);
    assert_eq!(driver.player.rest(), None);
    assert_eq!(driver.keys(" +").wait(200).sees("2×").frame(), 7);
    assert_eq!(driver.wait(1000).sees("The battle is over.").frame(), 12);
    assert_eq!(driver.keys(" v").wait(50).frame(), 1);
}

#[test]
fn a_step_back_takes_the_log_and_the_bots_thoughts_with_it() {
    let mut driver = Driver::new(json!({}));
    driver.keys(":9\n]").sees("thought 9").sees("lap 9 is run");
    driver.keys(",,").sees("thought 7").sees("lap 7 is run").misses("lap 8");
    assert_eq!(driver.key(KeyCode::Right).frame(), 8);
}

#[test]
fn a_jump_stops_at_the_end_and_a_typo_is_named() {
    let mut driver = Driver::new(json!({}));
    assert_eq!(driver.keys(":1,000\n").frame(), 12);
    assert_eq!(driver.keys(":x\n").sees("`x` is not a frame").frame(), 12);
    assert_eq!(driver.key(KeyCode::Home).frame(), 0);
    let [_, row] = driver.find("●");
    assert_eq!(driver.click([39, row]).frame(), 6);
}

#[test]
fn a_long_jump_can_be_stopped() {
    let mut driver = Driver::new(json!({"frames": u64::MAX}));
    driver.player.handle(&Event::Key(KeyCode::End.into()));
    assert!((0..100).all(|_| driver.player.work()));
    assert_eq!(driver.sees("jumping").key(KeyCode::Esc).sees("paused").frame(), 100);
}

#[test]
fn a_replay_ends_with_its_steps() {
    let mut live = Driver::new(json!({"steered": true}));
    let steps = live.keys("sss").player.battle().1.to_vec();
    let mut replay = Driver::with_steps(json!({"steered": true}), Mode::Replay, steps);
    assert_eq!(replay.wait(1000).keys("s.").sees("end of the replay").sees("lane 3").frame(), 3);
}

#[test]
fn going_back_in_30_000_frames_takes_few_steps_and_few_states() {
    let mut driver = Driver::new(json!({"frames": 30_000}));
    driver.key(KeyCode::End);
    let mut costs = Vec::new();
    for _ in 0..2000 {
        STEPS.set(0);
        driver.keys(",");
        costs.push(STEPS.get());
    }
    assert_eq!(driver.frame(), 28_000);
    assert!(costs.iter().all(|&steps| steps < 512));
    assert!(costs.iter().sum::<u64>() < 2000 * 6);
    assert!(MOST_GAMES.get() <= 100, "{}", MOST_GAMES.get());
}

#[test]
fn a_crowd_keeps_fewer_states() {
    let mut driver = Driver::new(json!({"frames": 1000, "runners": vec![json!(["imp", [1, 1]]); 50_000]}));
    driver.key(KeyCode::End).keys(",,,");
    assert_eq!(driver.frame(), 997);
    assert!(MOST_GAMES.get() <= 22, "{}", MOST_GAMES.get());
}

#[test]
fn a_shell_flies_before_its_result_is_shown() {
    let mut driver = Driver::new(json!({"plane": true, "size": [800, 400], "frames": 1}));
    let early = driver.wait(200).misses("lap 1").find("●");
    let late = driver.wait(500).misses("over").find("●");
    assert!(early[0] < late[0] && early[1] == late[1], "{early:?} {late:?}");
    driver.wait(500).sees("lap 1").sees("over");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_way_to_a_frame_gives_the_state_of_playing_straight_there(frames in prop::collection::vec(0_u64..3000, 1..12)) {
        let mut driver = Driver::new(json!({"frames": 3000}));
        for frame in frames {
            driver.keys(&format!(":{frame}\n"));
            prop_assert_eq!((driver.frame(), driver.player.game().state_hash()), (frame, frame / 7));
        }
    }
}
