use anyhow::Result;
use clap::CommandFactory;

use crate::report::say;

/// Print a shell's completions for this command
#[derive(clap::Args)]
#[command(
    after_help = "For example: worley completions bash > ~/.local/share/bash-completion/completions/worley"
)]
pub struct Args {
    /// The shell to print them for
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Command::command(), "worley", &mut script);
        say(String::from_utf8_lossy(&script).trim_end())
    }
}
