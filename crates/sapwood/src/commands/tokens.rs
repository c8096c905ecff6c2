use sapwood_syntax::{tokenize, write_tokens};

use crate::console::Console;
use crate::outcome::Outcome;
use crate::source::SourceArgs;

/// List the tokens of Python source, as `python -m tokenize` does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sapwood tokens -e -c 'x = a + 1  # note'")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Name each operator, in place of OP
    #[arg(short, long)]
    exact: bool,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let source = args.source.read()?;
    let mut error = None;
    if let Ok(file) = source.decode() {
        let tokens = tokenize(&file.text);
        write_tokens(&file.text, &tokens.list, source.path().map(|_| file.encoding), args.exact, console)?;
        error = tokens.error().cloned();
    }
    // The tokens before an error are listed too, as they are the way to it.
    console.python_stage(&source, |_, _| error.map_or(Ok(()), Err))
}
