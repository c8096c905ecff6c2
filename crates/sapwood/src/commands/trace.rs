use std::io::Write;

use sapwood_explain::explorer::{self, playable};
use sapwood_explain::python;
use sapwood_explain::steps::{Ending, STEPS_PER_PHASE};

use crate::console::{Console, colour_results};
use crate::outcome::{Outcome, Status, Stop};
use crate::source::SourceArgs;
use crate::web;

/// Show step by step how a source is compiled and evaluated
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood trace -c 'a + b * c' --let a=2 --let b=3 --let c=4
  sapwood trace -c 'x = 2 * 3 + y' --lang zh
  sapwood trace lesson.py --format html > lesson.html

No Python is started. The exit status is 1 if the program fails, as it does when it divides by zero.")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Give a variable a value, written as a literal: n=5, "s='text'", xs=[1,2]
    #[arg(long = "let", value_name = "NAME=VALUE")]
    lets: Vec<String>,

    /// How to print the steps
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,

    /// Tell at most N steps of each phase, and sum up the rest
    #[arg(long, value_name = "N", default_value_t = STEPS_PER_PHASE)]
    steps: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// One file with the player in it, to hand out
    Html,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let (source, lang) = (args.source.read()?, console.lang);
    let values = args
        .lets
        .iter()
        .map(|given| python::binding(given, lang))
        .collect::<Result<Vec<_>, _>>()
        .map_err(Stop::BadInput)?;
    let trace = console
        .python_stage(&source, |file, warnings| python::trace(&file.text, &values, lang, args.steps, warnings))?;
    if trace.ending == Ending::Failed {
        console.raise(Status::Finding);
    }
    match args.format {
        Format::Text => write!(console, "{}", trace.to_text(colour_results()))?,
        Format::Json => {
            serde_json::to_writer(&mut *console, &trace)?;
            writeln!(console)?;
        }
        Format::Html => {
            write!(console, "{}", web::handout(&source, &playable(trace, explorer::Language::Python), lang)?)?
        }
    }
    Ok(())
}
