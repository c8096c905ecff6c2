use std::io::Write;

use sapwood_syntax::{Mode, unparse};

use crate::console::Console;
use crate::outcome::Outcome;
use crate::python::SourceMode;
use crate::source::SourceArgs;

/// Write Python source anew from its tree, as `ast.unparse` does
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  sapwood unparse -c 'x=((a+b))*c  # gone'

Comments and layout are not in the tree. To change code and keep them, use `sapwood rewrite`.")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// What the source is
    #[arg(short, long, value_enum, default_value = "exec", ignore_case = true)]
    mode: SourceMode,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let tree = console.parse(&args.source.read()?, Mode::from(args.mode))?;
    Ok(writeln!(console, "{}", unparse(&tree, tree.root()))?)
}
