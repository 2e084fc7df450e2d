use anyhow::Result;
use worley_recipe::{LOOKS, Look};

use crate::args::Suggest;
use crate::report::say;

/// List the built-in looks, or print one's source to start from
#[derive(clap::Args)]
pub struct Args {
    /// The look to print
    #[arg(value_parser = Suggest(LOOKS.iter().map(|look| look.name).collect()), hide_possible_values = true)]
    name: Option<String>,
}

impl Args {
    pub fn run(&self) -> Result<()> {
        if let Some(name) = &self.name {
            return say(Look::named(name)?.source.trim_end());
        }
        let width = LOOKS.iter().map(|look| look.name.len()).max().unwrap_or(0);
        LOOKS
            .iter()
            .try_for_each(|look| say(format_args!("{:width$}  {}", look.name, look.summary())))
    }
}
