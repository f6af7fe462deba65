//! `aim`: the artillery gunner.

use super::{Context, Error, Output, Result};

/// Work out an artillery shot
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_args: Args, _context: &mut Context) -> Result<Output> {
    Err(Error::new("`aim` is not built yet"))
}
