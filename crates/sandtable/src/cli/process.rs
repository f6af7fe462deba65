//! The one place that touches the process: its streams and Ctrl-C.

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal};

use sandtable_core::GameType;

use super::context::Terminal;
use super::{Context, Status};
use crate::tasks::Streams;

/// Carries out a command line, given without the program's name.
pub fn main(games: &'static [&'static dyn GameType], words: impl IntoIterator<Item = impl Into<OsString>>) -> Status {
    let (mut stdin, mut stderr) = (io::stdin().lock(), io::stderr());
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout());
    let mut context = Context::new(games, &mut stdin, &mut stdout, &mut stderr);
    context.terminal = terminal();
    if cfg!(unix) {
        context.streams = Streams { input: Some("/dev/stdin".as_ref()), output: Some("/dev/stdout".as_ref()) };
    }
    let interrupt = context.interrupt.clone();
    // Without the handler, Ctrl-C still ends the process; only the partial result is lost.
    let _ = ctrlc::set_handler(move || {
        if !interrupt.raise(&mut io::stderr()) {
            std::process::exit(Status::Interrupted as i32);
        }
    });
    super::run(words, &mut context)
}

fn terminal() -> Terminal {
    let stdout = io::stdout().is_terminal();
    let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let size = console::Term::stdout().size_checked();
    Terminal {
        stdin: io::stdin().is_terminal(),
        stdout,
        stderr: io::stderr().is_terminal(),
        // On Windows, asking the terminal library is also what turns colour on.
        colour: stdout && !plain && console::Term::stdout().features().colors_supported(),
        width: size.map(|(_, columns)| columns.into()),
        height: size.map(|(rows, _)| rows.into()),
    }
}
