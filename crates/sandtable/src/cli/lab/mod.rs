//! The lab commands.

use super::{Context, Output, Result};

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

pub(crate) fn run(command: Command, _context: &mut Context) -> Result<Output> {
    match command {}
}
