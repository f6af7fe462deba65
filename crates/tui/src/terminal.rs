//! The real terminal and the real clock.

use std::io::{self, BufWriter};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::crossterm::{cursor, execute};

use signal_hook::consts::SIGTERM;
use signal_hook::flag;

use crate::{Player, Theme};

/// The longest that the battle is played between two looks at the screen and the keys.
const WORK_SLICE: Duration = Duration::from_millis(50);
const SHORTEST_FRAME: Duration = Duration::from_millis(16);
/// How often a waiting player checks for a signal.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    Interrupted,
}

/// Runs the player until the person quits or `is_interrupted`. The terminal is put back on every way out.
pub fn run(player: &mut Player, is_interrupted: &dyn Fn() -> bool) -> io::Result<Exit> {
    let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let theme = if no_color { Theme::Plain } else { Theme::Colour };
    let _screen = Screen::take()?;
    let mut terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())))?;
    let mut clock = Instant::now();
    let mut is_stale = true;
    while !player.has_quit() {
        is_stale |= work(player);
        if is_stale {
            terminal.draw(|frame| player.draw(frame.buffer_mut(), theme))?;
        }
        let rest = player.rest();
        let wait = rest.map_or(LONGEST_WAIT, |rest| rest.clamp(SHORTEST_FRAME, LONGEST_WAIT));
        let mut has_event = event::poll(wait.saturating_sub(clock.elapsed()))?;
        is_stale = has_event || rest.is_some();
        player.elapse(std::mem::replace(&mut clock, Instant::now()).elapsed());
        while has_event && !player.has_quit() {
            let event = event::read()?;
            if is_ctrl_c(&event) {
                return Ok(Exit::Interrupted);
            }
            player.handle(&event);
            work(player);
            has_event = clock.elapsed() < WORK_SLICE && event::poll(Duration::ZERO)?;
        }
        if is_interrupted() || IS_TERMINATED.load(Ordering::SeqCst) {
            return Ok(Exit::Interrupted);
        }
    }
    Ok(Exit::Quit)
}

/// Returns whether anything was played.
fn work(player: &mut Player) -> bool {
    let start = Instant::now();
    let has_worked = player.work();
    while start.elapsed() < WORK_SLICE && player.work() {}
    has_worked
}

fn is_ctrl_c(event: &Event) -> bool {
    matches!(event, Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL)
}

/// The terminal in raw mode, on its second screen, for as long as this lives.
struct Screen;

static IS_FREE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static IS_TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

impl Screen {
    fn take() -> io::Result<Self> {
        static HOOKS: Once = Once::new();
        HOOKS.call_once(|| {
            // SIGTERM ends the process at once as usual, unless the terminal has to be restored first.
            _ = flag::register_conditional_default(SIGTERM, IS_FREE.clone());
            _ = flag::register(SIGTERM, IS_TERMINATED.clone());
            // A panic's message is printed before anything is dropped, and would vanish with the second screen.
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                Self::give_back();
                report(panic);
            }));
        });
        enable_raw_mode()?;
        IS_FREE.store(false, Ordering::SeqCst);
        let screen = Self;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(screen)
    }

    fn give_back() {
        if !IS_FREE.swap(true, Ordering::SeqCst) {
            // If these fail the terminal is gone, and there is nobody to tell.
            _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
            _ = disable_raw_mode();
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        Self::give_back();
    }
}
