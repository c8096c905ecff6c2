use std::io::Write;

use sapwood_draw::shorten;
use sapwood_syntax::{literal_eval, literal_text};

use crate::console::Console;
use crate::outcome::{Outcome, Stop};
use crate::source::SourceArgs;

/// Print the value of a Python literal, without running any code
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood literal -c \"{'a': [1, 2, (3, 4)]}\"
  sapwood literal data.txt --json > data.json")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Print JSON, with tuples and sets as arrays
    #[arg(long)]
    json: bool,
}

/// CPython's message quotes the refused node, strings of any length included.
const WIDEST_MESSAGE: usize = 200;

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let source = args.source.read()?;
    let value = console.python_stage(&source, |file, _| {
        Ok(literal_eval(&file.text).map_err(|error| (literal_text(&file.text).to_owned(), error)))
    })?;
    let value = value.map_err(|(text, error)| {
        let mut diagnostic = error.to_diagnostic(&text);
        diagnostic.message = shorten(&diagnostic.message, WIDEST_MESSAGE).into_owned();
        console.refuse(&source.name, &text, diagnostic)
    })?;

    let mut text = Vec::with_capacity(source.bytes.len() + 1);
    let written = if args.json { value.as_ref().write_json(&mut text) } else { value.as_ref().write_repr(&mut text) };
    written.map_err(|error| Stop::BadInput(error.to_string()))?;
    // The process is about to end, and freeing a large value takes as long as printing it.
    std::mem::forget(value);
    text.push(b'\n');
    Ok(console.write_all(&text)?)
}
