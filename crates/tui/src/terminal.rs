//! The real terminal and the real clock.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyModifiers};
use ratatui::crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use ratatui::crossterm::{cursor, execute};

use signal_hook::consts::signal;
use signal_hook::flag;

use crate::keys::Keys;
use crate::{Answer, Entry, Menu, Player, Theme};

/// The longest that the battle is played between two looks at the screen and the keys.
const WORK_SLICE: Duration = Duration::from_millis(50);
const SHORTEST_FRAME: Duration = Duration::from_millis(16);
/// How often a waiting player checks for a signal.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

/// The signals that ask a process to end. SIGHUP comes when its terminal is closed.
const ENDING_SIGNALS: &[i32] = &[
    signal::SIGTERM,
    #[cfg(unix)]
    signal::SIGHUP,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Quit,
    /// The person wants the menu back.
    Menu,
    Interrupted,
}

/// Runs the player until the person quits, the terminal is closed, a signal ends it or `is_interrupted`. The terminal is
/// put back on every way out.
pub fn run(player: &mut Player, is_interrupted: &dyn Fn() -> bool) -> io::Result<Exit> {
    on_screen(is_interrupted, Exit::Interrupted, |terminal, must_leave| show(player, terminal, must_leave))
}

/// Shows a menu until the person picks an entry. If they leave instead, the error says how.
pub fn choose(menu: &mut Menu, is_interrupted: &dyn Fn() -> bool) -> io::Result<Result<Entry, Exit>> {
    on_screen(is_interrupted, Err(Exit::Interrupted), |terminal, must_leave| {
        let (keys, theme) = (Keys::start()?, theme());
        while !must_leave() {
            terminal.draw(|frame| menu.draw(frame.buffer_mut(), theme))?;
            let Some(event) = keys.next(LONGEST_WAIT, must_leave)? else { continue };
            match menu.handle(&event) {
                _ if is_ctrl_c(&event) => break,
                Some(Answer::Play(entry)) => return Ok(Ok(entry)),
                Some(Answer::Quit) => return Ok(Err(Exit::Quit)),
                None => {}
            }
        }
        Ok(Err(Exit::Interrupted))
    })
}

type Output = Terminal<CrosstermBackend<BufWriter<Stdout>>>;

/// Lends the terminal to `work`, with a test of whether it must leave. If it fails for that reason, the result is
/// `interrupted`.
fn on_screen<T>(
    is_interrupted: &dyn Fn() -> bool,
    interrupted: T,
    work: impl FnOnce(&mut Output, &dyn Fn() -> bool) -> io::Result<T>,
) -> io::Result<T> {
    let _screen = Screen::take()?;
    // A terminal that was closed no longer counts as one.
    let must_leave = || is_interrupted() || IS_TERMINATED.load(Ordering::SeqCst) || !io::stdout().is_terminal();
    let terminal = Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout())));
    // To drop it would panic if the terminal is gone. All that it would do is show the cursor, as `Screen` does.
    let result = terminal.and_then(|terminal| work(&mut ManuallyDrop::new(terminal), &must_leave));
    result.or_else(|error| if must_leave() { Ok(interrupted) } else { Err(error) })
}

fn theme() -> Theme {
    let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if no_color { Theme::Plain } else { Theme::Colour }
}

fn show(player: &mut Player, terminal: &mut Output, must_leave: &dyn Fn() -> bool) -> io::Result<Exit> {
    let (keys, theme) = (Keys::start()?, theme());
    let mut clock = Instant::now();
    let mut is_stale = true;
    loop {
        if let Some(exit) = player.exit {
            return Ok(exit);
        }
        is_stale |= work(player);
        if is_stale {
            terminal.draw(|frame| player.draw(frame.buffer_mut(), theme))?;
        }
        let rest = player.rest();
        let wait = rest.map_or(LONGEST_WAIT, |rest| rest.clamp(SHORTEST_FRAME, LONGEST_WAIT));
        let mut next = keys.next(wait.saturating_sub(clock.elapsed()), must_leave)?;
        is_stale = next.is_some() || rest.is_some();
        player.elapse(std::mem::replace(&mut clock, Instant::now()).elapsed());
        while let Some(event) = next.take() {
            if is_ctrl_c(&event) {
                return Ok(Exit::Interrupted);
            }
            player.handle(&event);
            work(player);
            if !player.has_quit() && clock.elapsed() < WORK_SLICE {
                next = keys.next(Duration::ZERO, must_leave)?;
            }
        }
        if must_leave() {
            return Ok(Exit::Interrupted);
        }
    }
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

static IS_FREE: AtomicBool = AtomicBool::new(true);
static IS_TERMINATED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

impl Screen {
    fn take() -> io::Result<Self> {
        static HOOKS: Once = Once::new();
        HOOKS.call_once(|| {
            // They stay caught after the player has left. A closed terminal sends more than one, and the last of them
            // must not cut short the saving of the game.
            for &signal in ENDING_SIGNALS {
                _ = flag::register(signal, IS_TERMINATED.clone());
            }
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
