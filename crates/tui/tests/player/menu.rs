use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;
use sandtable_tui::{Answer, Entry, Menu, Theme};

const ENTRIES: [Entry; 3] = [
    Entry { name: "race", about: "Runners", game: "race", example: None },
    Entry { name: "sprint", about: "a short one", game: "race", example: Some("") },
    Entry { name: "chess", about: "Kings", game: "chess", example: None },
];

fn screen(menu: &mut Menu, width: u16, height: u16) -> String {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    menu.draw(&mut buffer, Theme::Plain);
    buffer.content.iter().map(|cell| cell.symbol()).collect()
}

#[test]
fn an_entry_is_picked_by_keys_or_a_click() {
    let mut menu = Menu::new(ENTRIES.into());
    let mut press = |code: KeyCode| menu.handle(&Event::Key(code.into()));
    assert_eq!(
        [KeyCode::Up, KeyCode::Enter, KeyCode::Esc].map(&mut press),
        [None, Some(Answer::Play(ENTRIES[2])), Some(Answer::Quit)]
    );
    assert!(screen(&mut menu, 80, 24).contains("sandtable play chess"));
    let kind = MouseEventKind::Down(MouseButton::Left);
    let click = |row| Event::Mouse(MouseEvent { kind, column: 9, row, modifiers: KeyModifiers::NONE });
    assert_eq!([9, 2].map(|row| menu.handle(&click(row))), [None, Some(Answer::Play(ENTRIES[1]))]);
}

#[test]
fn a_menu_that_does_not_fit_scrolls_and_says_so() {
    let mut menu = Menu::new(ENTRIES.into());
    menu.handle(&Event::Key(KeyCode::End.into()));
    let shown = screen(&mut menu, 80, 5);
    assert!(shown.contains("2-3 of 3") && shown.contains("Kings") && !shown.contains("Runners"), "{shown}");
    assert_eq!(screen(&mut menu, 0, 0), "");
}
