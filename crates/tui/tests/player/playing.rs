use ratatui::crossterm::event::KeyCode;
use sandtable_tui::Mode;
use serde_json::json;

use crate::driver::Driver;

fn steered() -> Driver {
    Driver::new(json!({"steered": true}))
}

#[test]
fn the_game_waits_for_the_person_and_says_what_it_refuses() {
    let mut driver = steered();
    assert_eq!(driver.wait(1000).sees("your move").sees("s swerve").frame(), 0);
    assert_eq!(driver.keys("sf").sees("lane 1").frame(), 2);
    assert_eq!(driver.screen().lines().nth(22).unwrap().trim(), "Runners cannot fly.");
}

#[test]
fn a_key_works_with_a_korean_layout_on() {
    // `ㄴ` is on the key `s`, and `ㅋ` on `z`, which the game does not use.
    assert_eq!(steered().keys("ㄴㅋㄴ").sees("lane 2").frame(), 2);
}

#[test]
fn clicks_reach_the_board_the_menu_and_the_list() {
    let mut driver = steered();
    driver.click_on("B   ").sees("cursor [1, 3]").sees("[B]");
    driver.click_on("Snail").sees("›Snail");
    driver.click_on("Ann").sees("thought");
}

#[test]
fn undo_takes_back_a_move_and_keeps_the_cursor() {
    let mut driver = steered();
    driver.keys("s").click_on("B   ").keys("su").sees("lane 1").sees("cursor [2, 3]");
    assert_eq!(driver.player.battle().1.len(), 1);
    driver.keys("uu").sees("Nothing to undo").sees("lane 0");
}

#[test]
fn a_new_move_in_the_past_asks_before_it_replaces_what_followed() {
    let mut driver = Driver::new(json!({"steered": true, "frames": 100}));
    driver.keys(&"s".repeat(40)).keys(":3\nf").sees("lose all that followed?").keys("\nn");
    assert_eq!((driver.keys("s").frame(), driver.player.battle().1.len()), (4, 40));
    driver.keys(",fy").keys(&"f".repeat(36)).keys(":0\n:35\n").sees("lane 3 ");
    assert_eq!(driver.player.battle().1.len(), 40);
}

#[test]
fn a_saved_game_is_resumed_and_can_be_undone() {
    let mut driver = steered();
    driver.keys("sss^\n").sees("`sandtable play Battle` resumes it");
    let (file, steps) = driver.shelf.0.borrow()["Battle"].clone();
    Driver::with_steps(file, Mode::Play, steps).sees("your move").sees("lane 3").keys("u").sees("lane 2");
}

#[test]
fn edits_are_undone_and_saved() {
    let mut driver = steered();
    driver.click_on("B   ").keys("\n\n\nu").sees("(edited)").sees("cursor [1, 3]").keys("^\n").misses("(edited)");
    assert_eq!(driver.shelf.0.borrow()["Scenario"].0["runners"].as_array().unwrap().len(), 4);
}

#[test]
fn no_file_is_overwritten_unasked() {
    let mut driver = steered();
    driver.shelf.0.borrow_mut().insert("Scenario".into(), Default::default());
    driver.keys("\n^\n").sees("Overwrite Scenario?").keys("\nn").sees("Save as: Scenario").key(KeyCode::Esc);
    assert!(driver.shelf.0.borrow()["Scenario"].0.is_null());
    driver.keys("^\ny");
    assert_eq!(driver.shelf.0.borrow()["Scenario"].0["game"], "race");
}

#[test]
fn quitting_asks_only_while_something_would_be_lost() {
    assert!(steered().keys("q").player.has_quit());
    let mut driver = steered();
    assert!(!driver.keys("sq").sees("Quit without saving?").player.has_quit());
    driver.keys("s/x\n").sees("no such folder").keys("q").sees("Quit without saving?");
    assert!(driver.keys("s\nq").player.has_quit());
    assert!(steered().keys("\nqq").player.has_quit());
}
