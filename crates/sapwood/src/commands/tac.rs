use std::io::Write;

use sapwood_dragon::code::{self, Program};
use sapwood_dragon::machine::{Limits, Machine};
use sapwood_dragon::{Jumps, Options};
use sapwood_source::Diagnostic;

use crate::console::Console;
use crate::dragon::jumps_parser;
use crate::outcome::{Outcome, Stop};
use crate::source::SourceArgs;
use crate::storage::StorageArgs;

/// Translate a program to three-address code, and perhaps run it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood tac -c 'int[2][3] a; int c, i, j, x; x = c + a[i][j];'
  sapwood tac -c 'a == b && (c == d || e == f)' --jumps backpatch
  sapwood tac -c 'a + a * (b - c) + (b - c) * d' --form dag --format svg > dag.svg
  sapwood tac -c 'int n, f = 1; while (n > 1) f *= n--;' --run --let n=5")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// How to show the code
    #[arg(long, default_value = "code", ignore_case = true, conflicts_with = "run")]
    form: Form,

    /// The style of jumping code
    #[arg(long, default_value = "fall", ignore_case = true, value_parser = jumps_parser())]
    jumps: Jumps,

    #[command(flatten)]
    storage: StorageArgs,

    /// How to print it; svg and dot are for the forms dag and cfg
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,

    /// Run the code, and print the variables of the outermost block
    #[arg(long, help_heading = "Running")]
    run: bool,

    /// Give a variable its first value: n=5, or a=[[1,2],[3,4]]
    #[arg(long = "let", value_name = "NAME=VALUE", requires = "run", help_heading = "Running")]
    lets: Vec<String>,

    /// Stop after this many instructions
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.steps, requires = "run", help_heading = "Running")]
    max_steps: u64,

    /// Stop when this many calls are in progress
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.depth, requires = "run", help_heading = "Running")]
    max_depth: usize,

    /// Stop when variables and frames take this many bytes
    #[arg(long, value_name = "N", default_value_t = Limits::DEFAULT.memory, requires = "run", help_heading = "Running")]
    max_memory: usize,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// One instruction a line
    Code,
    /// Quadruples
    Quads,
    /// Triples
    Triples,
    /// Indirect triples
    Indirect,
    /// The DAG, with value numbers
    Dag,
    /// Basic blocks and the flow graph
    Cfg,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
    Dot,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    if matches!(args.format, Format::Svg | Format::Dot) && !matches!(args.form, Form::Dag | Form::Cfg) {
        return Err(Stop::Trouble("only `--form dag` and `--form cfg` can be drawn".into()));
    }
    let source = args.source.read()?;
    let options =
        Options { jumps: args.jumps, order: args.storage.order, model: args.storage.model, lang: console.lang };
    let text = source.dragon_text();
    let refuse = |console: &mut Console, error| console.refuse(&source.name, &text, error);
    let mut program = sapwood_dragon::compile(&text, options).map_err(|error| refuse(console, error))?;
    console.with_report(|report| report.diagnose(&source.name, &text, program.warnings.drain(..)))?;
    if !args.run {
        return show(&program, &text, &args, console)?.map_err(|error| refuse(console, error));
    }
    let limits = Limits { steps: args.max_steps, depth: args.max_depth, memory: args.max_memory };
    let mut machine = Machine::new(&program, limits).map_err(|error| refuse(console, error))?;
    args.lets.iter().try_for_each(|given| machine.set(given)).map_err(|error| Stop::BadInput(error.message))?;
    machine.run().map_err(|error| refuse(console, error))?;
    if args.format == Format::Text {
        return Ok(write!(console, "{}", machine.results())?);
    }
    serde_json::to_writer(&mut *console, &machine.results())?;
    Ok(writeln!(console)?)
}

/// The inner error says why the program cannot be shown in this form.
fn show(program: &Program, text: &str, args: &Args, console: &mut Console) -> Outcome<Result<(), Diagnostic>> {
    let form = match args.form {
        Form::Code => code::Form::Code,
        Form::Quads => code::Form::Quads,
        Form::Triples => code::Form::Triples,
        Form::Indirect => code::Form::Indirect,
        Form::Dag => code::Form::Dag,
        Form::Cfg => code::Form::Cfg,
    };
    let shown = match args.format {
        Format::Text => form.text(program, text),
        Format::Json => Ok(serde_json::to_string(&form.data(program, text))? + "\n"),
        Format::Svg => form.graph(program).map(|graph| graph.to_svg(&form.caption(program)).to_string()),
        Format::Dot => form.graph(program).map(|graph| graph.to_dot()),
    };
    match shown {
        Ok(shown) => Ok(Ok(console.write_all(shown.as_bytes())?)),
        Err(error) => Ok(Err(error)),
    }
}
