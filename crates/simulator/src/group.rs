//! Keeps the simulator's processes, and all that they start, from outliving sandtable.

use std::process::Command;

/// A process group, led by a watchdog that waits for a line on its stdin and then kills the whole group.
///
/// The pipe closes however sandtable ends, even by `kill -9`, so no signal handler is needed. A group of its own also
/// keeps the terminal's Ctrl-C from the simulator, which would otherwise seem to have crashed.
#[cfg(unix)]
pub(crate) struct Group(std::process::Child);

#[cfg(unix)]
impl Group {
    pub(crate) fn new() -> std::io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "trap '' HUP INT TERM TTIN TTOU; read line; kill -s KILL 0"]).process_group(0);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub(crate) fn admit(&self, command: &mut Command) {
        std::os::unix::process::CommandExt::process_group(command, self.0.id().cast_signed());
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // To close the pipe is not enough, since a fork of a Python process may hold it too.
        _ = self.0.stdin.take().map(|mut stdin| std::io::Write::write_all(&mut stdin, b"\n"));
        _ = self.0.wait();
    }
}

/// Elsewhere only the processes that sandtable itself started are ended.
#[cfg(not(unix))]
pub(crate) struct Group;

#[cfg(not(unix))]
impl Group {
    pub(crate) fn new() -> std::io::Result<Self> {
        Ok(Self)
    }

    pub(crate) fn admit(&self, _: &mut Command) {}
}
