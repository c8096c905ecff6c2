use std::io::Write;

use sapwood_dragon::{Jumps, Options};
use sapwood_explain::explorer::{self, playable};
use sapwood_explain::steps::{Ending, STEPS_PER_PHASE, Trace};
use sapwood_explain::{dragon, python};

use crate::console::{Console, colour_results};
use crate::dragon::{Language, jumps_parser};
use crate::outcome::{Outcome, Status, Stop};
use crate::source::{Source, SourceArgs};
use crate::storage::StorageArgs;
use crate::web;

/// Show step by step how a source is compiled and evaluated
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood trace -c 'a + b * c' --let a=2 --let b=3 --let c=4
  sapwood trace -c 'x = 2 * 3 + y' --lang zh
  sapwood trace lesson.py --format html > lesson.html
  sapwood trace --language dragon -c 'int[2][3] a; short i; if (i < 2) a[i][1] = 7;' --let i=1

No Python is started. The exit status is 1 if the program fails, as it does when it divides by zero.")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The language of the source [default: Dragon for a .dragon or .t file, and otherwise Python]
    #[arg(long, ignore_case = true)]
    language: Option<Language>,

    /// Give a variable a value, written as a literal: n=5, "s='text'", xs=[1,2]
    #[arg(long = "let", value_name = "NAME=VALUE")]
    lets: Vec<String>,

    /// How to print the steps
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,

    /// Tell at most N steps of each phase, and sum up the rest
    #[arg(long, value_name = "N", default_value_t = STEPS_PER_PHASE)]
    steps: usize,

    /// The style of jumps in three-address code
    #[arg(long, default_value = "backpatch", ignore_case = true, value_parser = jumps_parser())]
    jumps: Jumps,

    #[command(flatten)]
    storage: StorageArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// One file with the player in it, to hand out
    Html,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let source = args.source.read()?;
    let options =
        Options { jumps: args.jumps, order: args.storage.order, model: args.storage.model, lang: console.lang };
    let trace = match args.language.or(source.language()) {
        Some(Language::Dragon) => trace_dragon(&source, options, &args, console)?,
        Some(Language::Python) | None => trace_python(&source, options, &args, console)?,
    };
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
            write!(console, "{}", web::handout(&source, &playable(trace, explorer::Language::Python), options.lang)?)?
        }
    }
    Ok(())
}

fn trace_python(source: &Source, options: Options, args: &Args, console: &mut Console) -> Outcome<Trace> {
    let values = args.lets.iter().map(|given| python::binding(given, options.lang));
    let values = values.collect::<Result<Vec<_>, _>>().map_err(Stop::BadInput)?;
    console
        .python_stage(source, |file, warnings| dragon::trace_python(&file.text, &values, options, args.steps, warnings))
}

fn trace_dragon(source: &Source, options: Options, args: &Args, console: &mut Console) -> Outcome<Trace> {
    let text = source.dragon_text();
    let traced = dragon::trace(&text, options, &args.lets, args.steps);
    let (trace, warnings) = traced.map_err(|error| console.refuse(&source.name, &text, error))?;
    console.with_report(|report| report.diagnose(&source.name, &text, warnings))?;
    Ok(trace)
}
