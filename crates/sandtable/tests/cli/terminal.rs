//! The command on a pseudo-terminal of 80 by 24.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};
use sandtable::Replay;

use crate::support::{Folder, finish, wait_until};

struct Window {
    /// The terminal's own end. To drop it closes the window.
    keyboard: File,
    child: Child,
    shown: Vec<u8>,
}

impl Window {
    fn open(mut command: Command) -> Self {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&keyboard, FdFlags::CLOEXEC).and_then(|()| fcntl_setfl(&keyboard, OFlags::NONBLOCK)).unwrap();
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let name = ptsname(&keyboard, Vec::new()).unwrap();
        let end = || rustix::fs::open(&name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, 0.into()).unwrap();
        command.stdin(end()).stdout(end()).stderr(end()).env("NO_COLOR", "1").env("TERM", "xterm");
        tcsetwinsize(&keyboard, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        Self { child: command.spawn().unwrap(), keyboard, shown: Vec::new() }
    }

    /// Reads on until `is_enough` for what was shown, or the command ends.
    fn read_until(&mut self, is_enough: impl Fn(&str) -> bool) -> String {
        wait_until(&mut self.child, |child| {
            let has_ended = child.try_wait().unwrap().is_some();
            // Every read ends in an error: that there is no more for now, or for good.
            _ = self.keyboard.read_to_end(&mut self.shown);
            has_ended || is_enough(&String::from_utf8_lossy(&self.shown))
        });
        String::from_utf8_lossy(&self.shown).replace("\r\n", "\n")
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }
}

/// The report as it stays on the screen. The progress bar clears its own line.
fn screen(line: &str) -> String {
    let folder = Folder::new();
    let shown = Window::open(folder.command(line)).read_until(|_| false);
    let lines = shown.lines().map(|line| line.rsplit("\x1b[2K").next().unwrap());
    lines.filter(|line| !line.starts_with("note: ")).map(|line| format!("{line}\n")).collect()
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_long_report_is_cut_to_the_screen_and_says_so() {
    for line in [
        "matchups roster --kinds slinger,lancer,pikeguard --set budget=300 --battles 4",
        "matchups arena --set width=6 --set height=3 --battles 20",
        "matchups ants --battles 1",
        "matchups artillery --battles 4",
        "matchups rts --kinds marine,zealot,zergling,dragoon --units 2 --battles 2",
        "matchups dungeon --set stages=20 --set width=7 --set height=7 --set guards=1 --battles 2",
        "sweep --vary marine.hp=20..60 --metric survival --battles 20",
        "sweep --all --kinds marine,tank,wraith --set width=4 --set height=3 --metric margin",
        "compare --set marine.ap=30 --set width=6 --set height=3 --battles 200",
    ] {
        let (short, piped) = (screen(line), Folder::new().run(line).ok());
        assert!(short.lines().count() < 24 && short.lines().all(|row| row.chars().count() <= 80), "{line}\n{short}");
        let finding = piped.split("\n- ").nth(1).unwrap().split("\n\n").next().unwrap();
        assert!(words(&short).contains(&words(finding)), "{line}\n{short}");
        assert!(words(&short).contains("--full has the rest") && !piped.contains("--full"), "{line}\n{short}");
        let rows = short.lines().filter(|row| row.trim().contains("  ")).count();
        assert!(rows >= 3, "{line} has no table\n{short}");
    }
}

#[test]
fn a_report_is_whole_if_it_fits_or_is_asked_for_in_full() {
    let line = "matchups artillery --battles 4";
    let (full, piped) = (screen(&format!("{line} --full")), Folder::new().run(line).ok());
    assert_eq!(words(&full), words(&piped));
    assert_eq!(Folder::new().run(&format!("{line} --full")).ok(), piped);
    let line = "sweep --vary marine.hp=20,30 --metric survival.marine --battles 20";
    assert_eq!(words(&screen(line)), words(&Folder::new().run(line).ok()));
}

/// The shell leaves Ctrl-C ignored, as it does for a job in the background.
#[test]
fn ctrl_c_is_acknowledged_and_gives_a_partial_result_in_the_middle_of_a_battle() {
    let script = "trap '' INT; exec \"$0\" matchups dungeon --set width=1024 --set height=1024 --set stages=100";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_sandtable")]);
    let mut window = Window::open(shell);
    window.read_until(|shown| shown.contains("0%"));
    window.signal(Signal::INT);
    let shown = window.read_until(|_| false);
    assert_eq!(finish(window.child).status, 130, "{shown}");
    let (bar, after) = shown.split_once("Stopping.").unwrap();
    assert!(bar.contains("so far") && !bar.contains("left") && after.contains("partial"), "{shown}");
}

/// A game of one move, which the player has shown.
fn played(folder: &Folder, record: &str) -> Window {
    folder.write("maze.toml", "game = 'dungeon'\nmap = 'S.H.E'");
    let mut command = folder.command(&format!("play maze.toml --record {record}"));
    command.env("TMPDIR", folder.path(""));
    let mut window = Window::open(command);
    window.read_until(|shown| shown.contains("starts"));
    // Keys are taken in order, so once the help is up, the move has been made.
    window.keyboard.write_all(b"d??").unwrap();
    window.shown.clear();
    window.read_until(|shown| shown.contains("asking"));
    window
}

#[test]
fn a_game_is_saved_if_its_terminal_is_closed_or_it_is_told_to_end() {
    for (closes, signal) in
        [(true, Some(Signal::HUP)), (true, None), (false, Some(Signal::HUP)), (false, Some(Signal::TERM))]
    {
        let folder = Folder::new();
        let Window { keyboard, child, .. } = played(&folder, "game.replay");
        let _open = (!closes).then_some(keyboard);
        signal.into_iter().for_each(|signal| kill_process(Pid::from_child(&child), signal).unwrap());
        assert_eq!(finish(child).status, 130);
        assert_eq!(Replay::open(folder.path("game.replay")).unwrap().steps().len(), 1);
    }
}

#[test]
fn a_game_whose_folder_has_gone_is_saved_elsewhere() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("games")).unwrap();
    let mut window = played(&folder, "games/game.replay");
    std::fs::remove_dir(folder.path("games")).unwrap();
    window.signal(Signal::TERM);
    let shown = window.read_until(|_| false);
    let spare = shown.split_once("the game is saved as ").unwrap().1.split_once(" instead").unwrap().0;
    assert_eq!(Replay::open(spare).unwrap().steps().len(), 1);
    assert_eq!(finish(window.child).status, 2);
}

/// The seed of the game that a command opens.
fn seed_of(folder: &Folder, arguments: &str) -> u64 {
    let mut window = Window::open(folder.command(&format!("play {arguments} --record seed.replay")));
    window.read_until(|shown| shown.contains("starts"));
    window.keyboard.write_all(b"q").unwrap();
    window.read_until(|_| false);
    let header: serde_json::Value = serde_json::from_str(folder.read("seed.replay").lines().next().unwrap()).unwrap();
    header["scenario"]["seed"].as_u64().unwrap()
}

#[test]
fn a_game_has_a_fresh_seed_unless_one_is_given() {
    let folder = Folder::new().with("own.toml", "game = 'ants'\nseed = 0").with("none.toml", "game = 'ants'");
    folder.write("arena.toml", "game = 'arena'");
    for fresh in ["artillery", "rts", "none.toml"] {
        let first = seed_of(&folder, fresh);
        assert!(first != 0 && (0..3).any(|_| seed_of(&folder, fresh) != first), "{fresh}");
    }
    let given = ["dungeon --seed 0", "duel --set seed=8", "own.toml", "arena.toml"];
    assert_eq!(given.map(|arguments| seed_of(&folder, arguments)), [0, 8, 0, 0]);
}

#[test]
fn each_game_of_a_sitting_is_recorded_and_no_other_file_is_replaced() {
    let folder = Folder::new().with("maze.toml", "game = 'dungeon'\nmap = 'S.E'").with("game-2.replay", "mine");
    let mut window = Window::open(folder.command("play maze.toml --record game.replay"));
    window.read_until(|shown| shown.contains("starts"));
    window.keyboard.write_all(b"dd\r\rndaddnq").unwrap();
    assert!(window.read_until(|_| false).contains("game 2 is saved as game-3.replay"));
    let steps = ["game.replay", "game-3.replay"].map(|name| Replay::open(folder.path(name)).unwrap().steps().len());
    assert_eq!((steps, folder.read("game-2.replay").as_str()), ([2, 4], "mine"));
}

#[test]
fn play_alone_offers_a_menu_that_a_game_leads_back_to() {
    // The menu's entry is the game, and not this file.
    let folder = Folder::new().with("ants", "game = 'dungeon'");
    let mut window = Window::open(folder.command("play"));
    for (shown_before, keys) in [("full-game", "j\r"), ("Defend", "\rm"), ("full-game", "q")] {
        assert!(window.read_until(|shown| shown.contains(shown_before)).contains(shown_before));
        window.shown.clear();
        window.keyboard.write_all(keys.as_bytes()).unwrap();
    }
    window.read_until(|_| false);
    assert_eq!(finish(window.child).status, 0);
}
