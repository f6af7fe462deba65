//! One running copy of a simulator: a line goes in, and a line comes out.

use std::io::{ErrorKind, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sandtable_core::Diagnostic;

use crate::answer::{other_text, several_lines};
use crate::connection::locked;
use crate::waiting::{PATIENCE, spawn};
use crate::{Failure, Request};

const LONGEST_ANSWER_BYTES: usize = 64 << 20;
const CHUNK_BYTES: usize = 64 << 10;
/// How many chunks may wait to be read. It bounds the memory that a program which never stops printing can take.
const WAITING_CHUNKS: usize = 16;

/// A thread serves each pipe, since a read or a write of a pipe cannot time out.
pub(crate) struct Process {
    child: Arc<Mutex<Child>>,
    requests: Sender<String>,
    output: Receiver<Vec<u8>>,
    pub is_described: bool,
}

impl Process {
    /// The child's stdin and stdout must be pipes. Its stdin closes once this is dropped.
    pub(crate) fn new(child: &Arc<Mutex<Child>>) -> Result<Self, Failure> {
        let pipes = {
            let mut child = locked(child);
            child.stdin.take().zip(child.stdout.take())
        };
        let (stdin, stdout) = pipes.expect("the child was started with pipes");
        let ((requests, unsent), (read, output)) = (mpsc::channel(), mpsc::sync_channel(WAITING_CHUNKS));
        spawn(move || write_all(stdin, &unsent))?;
        spawn(move || read_all(stdout, &read))?;
        Ok(Self { child: Arc::clone(child), requests, output, is_described: false })
    }

    pub(crate) fn ask(&mut self, request: Request, timeout: Duration) -> Result<String, Failure> {
        let mut printed = Vec::new();
        let answered = self.exchange(request, timeout, &mut printed);
        let printed = String::from_utf8_lossy(&printed);
        // C# may start its output with a byte order mark.
        let printed = printed.trim_start_matches('\u{feff}').trim();
        match answered.and_then(|()| if printed.contains('\n') { Err(second_line(printed)) } else { Ok(()) }) {
            Ok(()) => Ok(printed.to_owned()),
            Err(diagnostic) => Err(Failure::from(diagnostic).after_printing(printed, 0).of_request(request)),
        }
    }

    /// Collects what is printed until that holds a whole line.
    fn exchange(&self, request: Request, timeout: Duration, printed: &mut Vec<u8>) -> Result<(), Diagnostic> {
        // A line from before the request would be taken for its answer. A banner is left to the first one.
        printed.extend(self.output.try_iter().take(WAITING_CHUNKS).flatten());
        if self.is_described && !printed.trim_ascii().is_empty() {
            return Err(other_text());
        }
        // If the program has closed its stdin, the wait below finds out why.
        _ = self.requests.send(format!("{request}\n"));
        let (start, mut searched, mut status) = (Instant::now(), 0, None);
        loop {
            let text = printed.trim_ascii_start();
            if text[searched..].contains(&b'\n') {
                return Ok(());
            } else if printed.len() > LONGEST_ANSWER_BYTES {
                return Err(Diagnostic::new("the simulator's answer is over the limit of 64 MiB"));
            }
            searched = text.len();
            match self.output.recv_timeout(PATIENCE) {
                Ok(chunk) => printed.extend(chunk),
                Err(_) if status.is_some() => return Err(ended(status)),
                // A process that the program started may hold the pipe open after the program has ended.
                Err(RecvTimeoutError::Timeout) => status = self.status(),
                Err(RecvTimeoutError::Disconnected) => return Err(ended(self.status_soon())),
            }
            if start.elapsed() > timeout && !printed.trim_ascii_start().ends_with(b"\n") {
                return Err(too_slow(timeout));
            }
        }
    }

    fn status(&self) -> Option<ExitStatus> {
        locked(&self.child).try_wait().ok().flatten()
    }

    /// A program closes its pipes a moment before it has a status.
    fn status_soon(&self) -> Option<ExitStatus> {
        (0..20).find_map(|_| {
            std::thread::sleep(PATIENCE);
            self.status()
        })
    }
}

fn write_all(mut stdin: ChildStdin, lines: &Receiver<String>) {
    _ = lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes()));
}

fn read_all(mut stdout: ChildStdout, chunks: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        match stdout.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(length @ 1..) if chunks.send(buffer[..length].to_vec()).is_ok() => {}
            _ => return,
        }
    }
}

fn second_line(printed: &str) -> Diagnostic {
    match printed.lines().next().map(str::trim) {
        Some("{") => several_lines(),
        _ => other_text(),
    }
}

fn ended(status: Option<ExitStatus>) -> Diagnostic {
    match status {
        Some(status) if status.success() => Diagnostic::new("the simulator ended before it had answered")
            .advise("answer each line of stdin with a line, until stdin closes"),
        Some(status) => Diagnostic::new(format!("the simulator crashed ({status})")),
        None => Diagnostic::new("the simulator closed its stdout before it had answered"),
    }
}

fn too_slow(timeout: Duration) -> Diagnostic {
    Diagnostic::new(format!("the simulator did not answer within {} s", timeout.as_secs_f64()))
        .advise("end each answer with a line break and flush stdout, or allow more time")
        .see("timeout")
}
