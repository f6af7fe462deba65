//! A person's game from its opening to the next one.

use ratatui::crossterm::event::{KeyCode, KeyModifiers, MouseButton, MouseEventKind};
use sandtable_tui::Mode;
use serde_json::json;

use crate::driver::Driver;

fn contest(frames: u64) -> Driver {
    Driver::new(json!({"steered": true, "contest": true, "frames": frames}))
}

fn in_real_time() -> Driver {
    let runners = json!([["Ann", [20, 20]], ["Bob", [200, 100]]]);
    let file = json!({"steered": true, "real_time": true, "plane": true, "size": [300, 150], "runners": runners});
    let mut driver = Driver::new(file);
    driver.screen();
    driver
}

#[test]
fn a_game_opens_on_its_goal_and_the_key_that_closes_that_is_no_move() {
    let mut driver = contest(9);
    driver.sees("Swerve to win.").sees("Lane 5 is a ditch.").sees("enter starts");
    driver.keys("\n").misses("Swerve to win.").misses("(edited)").keys("?").sees("Swerve to win.");
    assert_eq!(contest(9).keys("s").misses("Swerve to win.").frame(), 1);
}

#[test]
fn the_pages_of_the_help_leave_nothing_out_at_any_size() {
    for size in [[80, 24], [40, 12]] {
        let mut driver = contest(9);
        driver.size = size;
        let pages: String = (0..16).map(|_| driver.keys("?").screen()).collect();
        assert!((0..30).all(|index| pages.contains(&format!("runner {index} "))), "{pages}");
        assert!(pages.contains("Swerve to win.") && pages.contains("ctrl+n") && !pages.contains('…'), "{pages}");
    }
}

#[test]
fn the_timeline_and_the_frame_show_only_when_looking_back() {
    let mut driver = contest(9);
    driver.keys("ss").sees("seed 0").misses("frame").misses("●").keys(",").sees("frame 1").sees("●");
}

#[test]
fn the_result_stays_whatever_moves_are_pressed() {
    let mut driver = contest(3);
    driver
        .keys("sss\n\n s")
        .key(KeyCode::Left)
        .wait(1000)
        .sees("You win!")
        .sees("It ends in lane 3.")
        .sees("n new game");
    contest(3).keys("fff").sees("You lose.");
}

#[test]
fn a_new_game_has_another_seed_and_the_last_one_is_kept() {
    let mut driver = contest(3);
    assert_eq!(driver.keys("sssn").sees("seed 1").sees("lane 0").misses("Swerve to win.").frame(), 0);
    assert_eq!(driver.player.battles().count(), 1);
    driver.keys("u").sees("seed 0").sees("You win!").keys("bs").sees("seed 0").sees("lane 1");
    assert_eq!(Vec::from_iter(driver.player.battles().map(|(_, steps)| steps.len())), [3, 1]);
    driver.press(KeyCode::Char('n'), KeyModifiers::CONTROL).sees("Give this game up").keys("n").sees("lane 1");
    driver.keys("ny").sees("seed 1");
}

#[test]
fn no_undo_cuts_a_game_that_is_only_looked_at_without_asking() {
    let steps = |driver: &Driver| driver.player.battle().1.len();
    let mut driver = contest(4);
    assert_eq!(steps(driver.keys("ssss,,u").sees("lose all that followed it?").keys("un")), 4);
    assert_eq!(steps(driver.key(KeyCode::End).keys("nsuuuuu").sees("lose all that followed it?")), 4);
    assert_eq!(steps(driver.keys("yu")), 2);
}

#[test]
fn a_game_that_was_left_before_its_first_move_comes_back() {
    contest(3).keys("\nn").sees("seed 1").keys("u").sees("seed 0");
}

#[test]
fn an_undo_in_a_pause_takes_back_only_the_orders_that_wait() {
    let mut driver = in_real_time();
    assert_eq!(driver.keys("s").wait(600).keys(" su ").wait(400).sees("lane 1").frame(), 5);
}

#[test]
fn a_setback_holds_the_game_until_it_has_been_read() {
    let mut driver = contest(9);
    assert_eq!(driver.keys("sssssss").sees("You lose.").sees("enter try again").frame(), 5);
    assert_eq!(driver.keys("\n").misses("You lose.").keys("s").frame(), 6);
}

#[test]
fn a_game_in_real_time_waits_for_the_first_order_and_takes_orders_in_a_pause() {
    let mut driver = in_real_time();
    assert_eq!(driver.wait(1000).sees("give an order to start").sees("0.5×").frame(), 0);
    assert_eq!(driver.keys("s").wait(200).sees("lane 1").frame(), 1);
    assert_eq!(driver.wait(400).keys(" s").wait(1000).sees("paused").frame(), 3);
    assert_eq!(driver.keys(" ").wait(400).sees("lane 2").frame(), 5);

    // An undo goes back to the last order, in a saved game too.
    let (document, steps) = driver.player.battle();
    let mut resumed = Driver::with_steps(document.file(), Mode::Play, steps.to_vec());
    for driver in [&mut driver, &mut resumed] {
        assert_eq!(driver.keys("u").wait(1000).sees("lane 1").frame(), 3);
    }
}

#[test]
fn in_real_time_a_click_near_a_piece_is_on_it_and_a_drag_is_no_click() {
    let mut driver = in_real_time();
    let board = |driver: &mut Driver| {
        let screen = driver.screen();
        let found = (0..)
            .zip(screen.lines())
            .find_map(|(row, line)| Some([line.chars().take(49).position(|c| c == 'B')? as u16, row]));
        found.unwrap()
    };
    let [x, y] = board(&mut driver);
    driver.click([x + 1, y]).sees("cursor [200, 100]");
    driver.mouse(MouseEventKind::Down(MouseButton::Right), [x, y]).sees("cursor [-200, -100]");
    driver.click_on("Ann").sees("cursor [20, 20]").mouse(MouseEventKind::Down(MouseButton::Left), [x, y]);
    driver.mouse(MouseEventKind::Up(MouseButton::Left), [x - 9, y - 2]).sees("cursor [-1");
}
