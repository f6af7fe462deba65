//! `studio`: the local web app.

use std::path::PathBuf;

use sandtable_core::Diagnostic;
use sandtable_studio::Server;

use super::flags::ReadingArgs;
use super::{Context, Result, Status};
use crate::studio::Studio;
use crate::tasks::values;

/// Edit the units in a browser, and watch the balance move
#[derive(clap::Args)]
pub(super) struct Args {
    /// A sheet, workbook or rule set, or a game's name. With none, the page offers examples and takes a dropped sheet
    file: Option<PathBuf>,
    /// The port to listen on, at 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
    /// How many threads play [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The game, where the file does not say it
    #[arg(long, requires = "file")]
    game: Option<String>,
    /// The file's encoding, such as cp949, if it is not Unicode
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

pub(super) fn run(
    Args { file, port, no_open, threads, game, encoding }: Args,
    context: &mut Context,
) -> Result<Status> {
    let is_stream = |path: &PathBuf| path == "-" || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
    if file.as_ref().is_some_and(is_stream) {
        let diagnostic = Diagnostic::new("the studio follows its file as it changes, so it cannot read a pipe");
        return Err(diagnostic.advise("name a file").into());
    }
    let reading = ReadingArgs { game, encoding, ..ReadingArgs::default() }.reading(context);
    let studio = Studio::new(&reading, file.as_deref(), threads)?;
    let port = port.unwrap_or(0);
    let server = Server::bind(port).map_err(|error| {
        Diagnostic::new(format!("cannot listen on port {port}: {error}")).advise("name another port").see("port")
    })?;
    writeln!(context.stdout, "{}", server.address())?;
    context.stdout.flush()?;
    if !no_open && let Err(error) = open::that_detached(server.address()) {
        context.say(format_args!("note: no browser could be started ({error}); open the address above"));
    }
    context.say("The studio runs until you press Ctrl-C.");
    server.run(Box::new(studio)).map_err(|error| Diagnostic::new(format!("the server stopped: {error}")))?;
    Ok(Status::Done)
}
