//! The commands. Each is a module with its `Args` and a `run` function.

mod completions;

use crate::console::Console;
use crate::outcome::Outcome;

// `--help` lists the commands in this order, each with the doc comment of its `Args`.
#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Args),
}

impl Command {
    /// Carries out the command.
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Self::Completions(args) => completions::run(args, console),
        }
    }
}
