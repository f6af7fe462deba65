//! The player in a process of its own, on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};
use serde_json::json;

use crate::driver::Driver;

const LEAVE_SECOND_SCREEN: &str = "\x1b[?1049l";
const IS_CHILD: &str = "SANDTABLE_TEST_PLAYER";

#[test]
#[ignore = "the process that the other tests start"]
fn child() {
    if std::env::var_os(IS_CHILD).is_some() {
        let exit = sandtable_tui::run(&mut Driver::new(json!({"steered": true})).player, &|| false);
        println!("left by {exit:?}");
    }
}

/// What the player prints after it has given the terminal back.
fn last_words(end: impl FnOnce(&mut File, &Child)) -> String {
    let mut keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
    let name = ptsname(&keyboard, Vec::new()).unwrap().into_string().unwrap();
    let terminal = || File::options().read(true).write(true).open(&name).unwrap();
    let (stdin, stdout, stderr) = (terminal(), terminal(), terminal());
    tcsetwinsize(&keyboard, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["terminal::child", "--exact", "--ignored", "--nocapture"])
        .env(IS_CHILD, "1")
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr)
        .spawn()
        .unwrap();
    // If the player hangs, killing it ends the reads below, and the test fails.
    let (_is_running, has_ended) = mpsc::channel::<()>();
    let player = Pid::from_child(&child);
    std::thread::spawn(move || {
        if has_ended.recv_timeout(Duration::from_secs(120)) == Err(mpsc::RecvTimeoutError::Timeout) {
            _ = kill_process(player, Signal::KILL);
        }
    });
    let is_cooked = |keyboard: &File| tcgetattr(keyboard).unwrap().local_modes.contains(LocalModes::ICANON);

    let mut output = Vec::new();
    while !output.ends_with(b"swerve") {
        let mut byte = [0];
        keyboard.read_exact(&mut byte).unwrap();
        output.extend(byte);
    }
    assert!(!is_cooked(&keyboard));
    end(&mut keyboard, &child);
    // Linux reports the other side's closing as an error.
    _ = keyboard.read_to_end(&mut output);
    child.wait().unwrap();
    assert!(is_cooked(&keyboard));
    String::from_utf8_lossy(&output).split_once(LEAVE_SECOND_SCREEN).unwrap().1.to_owned()
}

#[test]
fn the_terminal_is_given_back_on_every_way_out() {
    let typing = |key: &[u8]| last_words(|keyboard, _| keyboard.write_all(key).unwrap());
    assert!(typing(b"q").contains("left by Ok(Quit)"));
    assert!(typing(b"\x03").contains("left by Ok(Interrupted)"));
    assert!(typing(b"!").contains("a runner has tripped"));
    for signal in [Signal::TERM, Signal::HUP] {
        let killed = last_words(|_, child| kill_process(Pid::from_child(child), signal).unwrap());
        assert!(killed.contains("left by Ok(Interrupted)"));
    }
}
