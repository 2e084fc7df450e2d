//! The `worley` command, as a function, so that the Python package can install it too.

mod args;
mod commands;
mod file;
mod frames;
mod gpu;
mod inputs;
mod positions;
mod report;
mod set;
mod watch;

use std::ffi::OsString;

use clap::Parser;

pub use file::save;

/// Exact cellular (Worley, Voronoi) noise, baked into textures, volumes and materials
#[derive(Parser)]
#[command(name = "worley", bin_name = "worley", version, args_override_self = true)]
// So that `--seed -1` is told what a seed may be, and not that there is no option `-1`.
#[command(mut_subcommands = |command: clap::Command| command.allow_negative_numbers(true))]
#[command(after_help = "Start with: worley render mud -o mud.png")]
enum Command {
    Render(commands::render::Args),
    Material(commands::material::Args),
    Shader(commands::shader::Args),
    Looks(commands::looks::Args),
    Noise(commands::noise::Args),
    Points(commands::points::Args),
    Outline(commands::outline::Args),
    Mesh(commands::mesh::Args),
    Completions(commands::completions::Args),
}

/// Runs the command with `arguments`, of which the first is its own name.
///
/// Returns the exit status: 0, 2 for a bad option, or 1 for any other failure.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let outcome = match Command::try_parse_from(arguments) {
        Ok(Command::Render(args)) => args.run(),
        Ok(Command::Material(args)) => args.run(),
        Ok(Command::Shader(args)) => args.run(),
        Ok(Command::Looks(args)) => args.run(),
        Ok(Command::Noise(args)) => args.run(),
        Ok(Command::Points(args)) => args.run(),
        Ok(Command::Outline(args)) => args.run(),
        Ok(Command::Mesh(args)) => args.run(),
        Ok(Command::Completions(args)) => args.run(),
        Err(usage) => {
            usage.print().ok();
            return usage.exit_code() as u8;
        }
    };
    outcome.map_or_else(|error| report::failure(&error), |()| 0)
}
