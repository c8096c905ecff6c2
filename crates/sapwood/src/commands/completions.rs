use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::console::Console;
use crate::outcome::Outcome;

/// Print a script that completes Sapwood's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sapwood completions bash > ~/.local/share/bash-completion/completions/sapwood")]
pub struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    // The generator panics if a write fails, so it is not given the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "sapwood", &mut script);
    Ok(console.write_all(&script)?)
}
