use std::process::ExitCode;

use sandtable::cli;

fn main() -> ExitCode {
    cli::main(cli::GAMES)
}
