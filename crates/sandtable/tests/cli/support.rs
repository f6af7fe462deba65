//! Runs the binary in an empty folder.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub(crate) struct Folder(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub(crate) struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command line, split as a shell would, without the program's name.
pub(crate) fn sandtable(line: &str) -> Ran {
    Folder::new().run(line)
}

/// No test waits longer than this for a process, so that a fault fails the test and does not hang it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(300);

/// Waits for something that a running process brings about. If that never happens, the process is killed.
#[track_caller]
pub(crate) fn wait_until(child: &mut Child, mut has_happened: impl FnMut(&mut Child) -> bool) {
    let start = Instant::now();
    while !has_happened(child) {
        if start.elapsed() > PATIENCE {
            child.kill().unwrap();
            panic!("the command has hung");
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Waits for a process to end, and reads what is left in its pipes.
#[track_caller]
pub(crate) fn finish(mut child: Child) -> Ran {
    fn text(pipe: Option<impl Read>) -> String {
        pipe.map(|pipe| std::io::read_to_string(pipe).unwrap()).unwrap_or_default()
    }
    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    // The readers are not scoped, since a killed shell may leave behind a process that keeps the pipes open.
    let (stdout, stderr) = (std::thread::spawn(|| text(stdout)), std::thread::spawn(|| text(stderr)));
    wait_until(&mut child, |child| child.try_wait().unwrap().is_some());
    let status = child.wait().unwrap().code().unwrap_or(-1);
    Ran { status, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Ran {
        self.pipe("", line)
    }

    pub(crate) fn pipe(&self, stdin: impl AsRef<[u8]>, line: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
        std::thread::scope(|scope| {
            // The command need not read it all.
            scope.spawn(move || pipe.write_all(stdin).ok());
            finish(child)
        })
    }
}

impl Ran {
    /// The stdout of a command that must have succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub(crate) fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts bad input, with each of these in the message.
    #[track_caller]
    pub(crate) fn refused(self, parts: &[&str]) {
        assert_eq!(self.status, 2, "{}{}", self.stdout, self.stderr);
        for part in parts {
            assert!(self.stderr.contains(part), "no `{part}` in: {}", self.stderr);
        }
    }
}
