//! The `worley` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    worley_cli::run(std::env::args_os()).into()
}
