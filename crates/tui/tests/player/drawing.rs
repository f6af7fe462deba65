use proptest::prelude::*;
use ratatui::crossterm::event::{KeyCode, KeyModifiers};
use ratatui::style::{Color, Modifier};
use sandtable_tui::Theme;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::driver::Driver;

#[test]
fn all_panels_fit_80_by_24() {
    let mut driver = Driver::new(json!({}));
    driver.wait(200).sees("Units").sees("Log").sees("━━━━╸─ 30").sees("space pause").sees("? help").sees("q quit");
    driver.keys("?").sees("jump to a frame").sees("quit without asking").keys("x").misses("jump to a frame");
}

#[test]
fn a_board_of_20_rows_needs_no_scrolling_at_80_by_24() {
    Driver::new(json!({"size": [20, 20]})).misses("↓").misses("↑").sees("Log");
}

#[test]
fn no_color_has_none_and_still_tells_things_apart() {
    let mut driver = Driver::new(json!({}));
    driver.theme = Theme::Plain;
    let places = [driver.find(" A "), driver.find(" B ")];
    let buffer = driver.buffer();
    let [ann, bob] = places.map(|[x, y]| buffer[(x + 1, y)].modifier);
    assert_ne!(ann, bob);
    driver.keys("]").sees("███").sees("▒");
    assert!(driver.buffer().content.iter().all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset)));
}

#[test]
fn a_choice_that_cannot_be_had_is_dimmed() {
    let mut driver = Driver::new(json!({"steered": true}));
    driver.theme = Theme::Plain;
    let [hare, snail] = ["Hare", "Snail"].map(|name| driver.find(name));
    let is_dim = |driver: &mut Driver, [x, y]: [u16; 2]| driver.buffer()[(x, y)].modifier.contains(Modifier::DIM);
    assert!(is_dim(&mut driver, snail) && !is_dim(&mut driver, hare));
}

#[test]
fn odd_names_stay_text_and_aligned() {
    let names = ["</script><b>x", "=1+1", "해병", "\u{1b}[2J", "a\nb", "해병해병해병해병해병해병해병해병"];
    let runners: Vec<_> = (0..).zip(names).map(|(row, name)| json!([name, [0, row]])).collect();
    let mut driver = Driver::new(json!({"runners": runners}));
    driver.sees("</script><b>x").sees("=1+1").sees("해병 ").sees("\\u{1b}[2J").sees("a\\nb").sees("해…");
    let screen = driver.screen();
    assert!(screen.lines().all(|line| line.width() == 80 && !line.contains(char::is_control)), "{screen}");
    let bars: Vec<usize> = screen.lines().filter_map(|line| Some(line[..line.find("━━━━╸")?].width())).collect();
    assert_eq!(bars, [bars[0]; 6]);
}

#[test]
fn a_large_board_follows_the_selection_and_scrolls_by_hand() {
    let mut driver = Driver::new(json!({"size": [1024, 1024], "runners": [["Ann", [0, 0]], ["Bob", [900, 900]]]}));
    let on_board =
        |driver: &mut Driver, symbol| driver.screen().lines().any(|line| line.chars().take(49).any(|c| c == symbol));
    assert!(on_board(driver.sees("→").misses("←"), 'A') && !on_board(&mut driver, 'B'));
    assert!(on_board(driver.keys("]]").sees("←"), 'B'));
    for _ in 0..4 {
        driver.press(KeyCode::Left, KeyModifiers::SHIFT).screen();
    }
    assert!(!on_board(&mut driver, 'B'));
}

#[test]
fn a_window_that_is_too_small_says_so_and_recovers() {
    let mut driver = Driver::new(json!({}));
    driver.size = [30, 6];
    driver.sees("too small").size = [200, 60];
    driver.sees("Units");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_keys_at_any_size_leave_whole_rows(
        size in prop::array::uniform2(prop_oneof![0_u32..40, Just(1024), Just(u32::MAX / 2)]),
        (plane, steered, plain, contest, real_time) in any::<(bool, bool, bool, bool, bool)>(),
        runners in prop::collection::vec(("\\PC{0,30}", prop::array::uniform2(prop_oneof![-2..20, any::<i32>()])), 0..30),
        turns in prop::collection::vec(("[sfunbvyzZ?:^\n ,.\\]\\[+1해]{0,4}", [0_u16..130, 0_u16..50], [0_u16..90, 0_u16..30]), 1..6),
    ) {
        let mut driver = Driver::new(json!({"size": size, "plane": plane, "steered": steered, "contest": contest, "real_time": real_time, "runners": runners}));
        driver.theme = if plain { Theme::Plain } else { Theme::Colour };
        for (keys, window, click) in turns {
            driver.size = window;
            driver.keys(&keys).click(click).wait(150);
            let buffer = driver.buffer();
            let mut last_cells = buffer.content.chunks(usize::from(window[0].max(1))).filter_map(<[_]>::last);
            prop_assert!(last_cells.all(|cell| cell.symbol().width() <= 1));
            prop_assert!(buffer.content.iter().all(|cell| !cell.symbol().contains(char::is_control)));
        }
    }
}
