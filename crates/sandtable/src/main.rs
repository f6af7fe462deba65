use std::process::ExitCode;

use sandtable::cli;

fn main() -> ExitCode {
    ExitCode::from(cli::main(cli::GAMES, std::env::args_os().skip(1)) as u8)
}
