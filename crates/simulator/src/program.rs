//! A simulator that is a program of its own, with one process for each thread.

use std::collections::VecDeque;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use sandtable_core::Diagnostic;
use serde_json::Value;

use crate::connection::locked;
use crate::description::KEYS;
use crate::group::Group;
use crate::process::Process;
use crate::{Failure, Reply, Request, Transport, answer};

/// How long a program has to end by itself once its stdin is closed, so that it can finish its own logs.
const GRACE: Duration = Duration::from_millis(500);

pub struct Program {
    command: String,
    words: Vec<String>,
    timeout: Duration,
    /// `None` while no answer is wanted.
    pool: Mutex<Option<Pool>>,
    /// How the first process described itself. Every other must agree.
    description: OnceLock<Value>,
}

/// To drop it ends every process, even one that a thread is waiting for.
struct Pool {
    /// Those that no thread is using. The one that was used last is at the front.
    idle: VecDeque<Process>,
    children: Vec<Arc<Mutex<Child>>>,
    group: Option<Group>,
}

impl Program {
    pub const USUAL_TIMEOUT: Duration = Duration::from_secs(300);

    /// The command is split into words as a shell would split it. Nothing is started yet.
    pub fn new(command: &str, timeout: Duration) -> Result<Self, Diagnostic> {
        let refuse = |cause, advice| Diagnostic::new(cause).advise(advice).in_argument("simulator", command);
        // On Windows a backslash is a part of a path, and escapes nothing.
        let words = shlex::split(&if cfg!(windows) { command.replace('\\', r"\\") } else { command.to_owned() });
        let words = words.ok_or_else(|| refuse("a quote is never closed", "close it"))?;
        if words.is_empty() {
            return Err(refuse("the command is empty", "write one, such as \"python3 game.py\""));
        }
        Ok(Self { command: command.to_owned(), words, timeout, pool: Mutex::default(), description: OnceLock::new() })
    }

    fn start(&self, pool: &mut Pool) -> Result<Process, Failure> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        pool.group.iter().for_each(|group| group.admit(&mut command));
        let child = Arc::new(Mutex::new(command.spawn().map_err(|error| self.not_started(&error))?));
        pool.children.push(Arc::clone(&child));
        Process::new(&child)
    }

    fn not_started(&self, error: &std::io::Error) -> Diagnostic {
        let program = &self.words[0];
        let advice = if std::path::Path::new(program).is_file() {
            format!("name what runs it, as in \"python3 {program}\", or make it executable and give its folder too")
        } else if program.contains(['=', '~', '$']) {
            "the command is run with no shell, so put it in a script if it needs one".to_owned()
        } else {
            "check its name, or give its whole path".to_owned()
        };
        Diagnostic::new(format!("cannot start the simulator `{program}`: {error}")).advise(advice)
    }

    /// A new process is always asked to describe itself first, since a program may count on that.
    fn exchange(&self, process: &mut Process, request: Request) -> Result<Reply, Failure> {
        if process.is_described {
            return process.ask(request, self.timeout).map(Reply::Line);
        }
        let line = process.ask(Request::Describe, self.timeout)?;
        let own = answer::parse(Reply::Line(line.clone())).map_err(|failure| failure.of_request(Request::Describe))?;
        let first = self.description.get_or_init(|| own.clone());
        if KEYS.iter().any(|key| first[key] != own[key]) {
            let diagnostic = Diagnostic::new("two processes of the simulator described themselves differently")
                .advise("give the same description every time, and do not rebuild it during a run");
            return Err(Failure::from(diagnostic).after_printing(&line, 0).of_request(Request::Describe));
        }
        process.is_described = true;
        match request {
            Request::Describe => Ok(Reply::Parsed(own)),
            Request::Play { .. } => self.exchange(process, request),
        }
    }
}

impl Transport for Program {
    fn name(&self) -> &str {
        &self.command
    }

    fn ask(&self, request: Request) -> Result<Reply, Failure> {
        let (mut process, first_child) = {
            let mut pool = locked(&self.pool);
            let pool = pool.as_mut().ok_or_else(|| Diagnostic::new("the run has ended"))?;
            let is_repeat = matches!(request, Request::Play { is_repeat: true, .. });
            let idle = if is_repeat { pool.idle.pop_back() } else { pool.idle.pop_front() };
            (idle.map_or_else(|| self.start(pool), Ok)?, Arc::clone(&pool.children[0]))
        };
        let reply = self.exchange(&mut process, request)?;
        // The pool that the process came from may have been closed meanwhile, and another opened.
        let is_own = |pool: &&mut Pool| pool.children.first().is_some_and(|first| Arc::ptr_eq(first, &first_child));
        match locked(&self.pool).as_mut().filter(is_own) {
            Some(pool) if matches!(request, Request::Play { is_repeat: true, .. }) => pool.idle.push_back(process),
            Some(pool) => pool.idle.push_front(process),
            None => {}
        }
        Ok(reply)
    }

    fn timeout(&self) -> Option<Duration> {
        Some(self.timeout)
    }

    /// They are all started at once, since an engine may take seconds to load.
    fn open(&self, threads: usize) -> Result<(), Failure> {
        let mut pool = locked(&self.pool);
        if pool.is_none() {
            let group = Group::new().map_err(|error| Diagnostic::new(format!("cannot start /bin/sh: {error}")))?;
            *pool = Some(Pool { idle: VecDeque::new(), children: Vec::new(), group: Some(group) });
        }
        while let Some(pool) = pool.as_mut().filter(|pool| pool.idle.len() < threads) {
            let process = self.start(pool)?;
            pool.idle.push_back(process);
        }
        Ok(())
    }

    fn close(&self) {
        locked(&self.pool).take();
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // A process that is in the middle of a request, or has failed, is not waited for.
        let deadline = Instant::now() + if self.idle.len() == self.children.len() { GRACE } else { Duration::ZERO };
        self.idle.clear();
        let is_running = |child: &Arc<Mutex<Child>>| matches!(locked(child).try_wait(), Ok(None));
        while Instant::now() < deadline && self.children.iter().any(is_running) {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.group.take();
        for child in &self.children {
            let mut child = locked(child);
            _ = child.kill().and_then(|()| child.wait());
        }
    }
}
