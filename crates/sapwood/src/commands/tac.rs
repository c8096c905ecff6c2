use std::io::Write;

use sapwood_dragon::code::{self, Program};
use sapwood_dragon::machine::{Limits, Machine};
use sapwood_dragon::{Jumps, Options, compile};
use sapwood_explain::bridge;
use sapwood_source::Diagnostic;
use sapwood_syntax::{Mode, Tree};
use serde::Serialize;
use serde_json::json;

use crate::console::Console;
use crate::dragon::{Language, jumps_parser};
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
  sapwood tac -c 'int n, f = 1; while (n > 1) f *= n--;' --run --let n=5
  sapwood tac --language python -c 's: short; x: float = s / 2' --form stack")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// The language of the source [default: Python for a .py file, and otherwise Dragon]
    #[arg(long, ignore_case = true)]
    language: Option<Language>,

    /// How to show the code [default: code, or with --run not at all]
    #[arg(long, ignore_case = true)]
    form: Option<Form>,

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
    /// Each statement of a Python source beside CPython's stack code for it
    Stack,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
    Dot,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    if matches!(args.format, Format::Svg | Format::Dot)
        && (args.run || !matches!(args.form, Some(Form::Dag | Form::Cfg)))
    {
        return Err(Stop::Trouble("only `--form dag` and `--form cfg` can be drawn, without `--run`".into()));
    }
    let source = args.source.read()?;
    let options =
        Options { jumps: args.jumps, order: args.storage.order, model: args.storage.model, lang: console.lang };
    let is_python = args.language.or(source.language()) == Some(Language::Python);
    let python = is_python.then(|| console.parse(&source, Mode::Exec)).transpose()?;
    let text = python.as_ref().map_or_else(|| source.dragon_text(), |tree| tree.source().into());
    let refuse = |console: &mut Console, error| console.refuse(&source.name, &text, error);

    let program = python.as_ref().map_or_else(|| compile(&text, options), |tree| bridge::translate(tree, options));
    let mut program = program.map_err(|error| refuse(console, error))?;
    console.with_report(|report| report.diagnose(&source.name, &text, program.warnings.drain(..)))?;
    // JSON is one object, which for a run is its results.
    if !args.run || (args.form.is_some() && args.format == Format::Text) {
        show(&program, &text, python.as_ref(), &args, console, refuse)?;
        if args.run {
            writeln!(console)?;
        }
    }
    if args.run { execute(&program, &args, console, refuse) } else { Ok(()) }
}

fn show(
    program: &Program,
    text: &str,
    python: Option<&Tree>,
    args: &Args,
    console: &mut Console,
    refuse: impl Fn(&mut Console, Diagnostic) -> Stop,
) -> Outcome {
    let form = match args.form.unwrap_or(Form::Code) {
        Form::Code => code::Form::Code,
        Form::Quads => code::Form::Quads,
        Form::Triples => code::Form::Triples,
        Form::Indirect => code::Form::Indirect,
        Form::Dag => code::Form::Dag,
        Form::Cfg => code::Form::Cfg,
        Form::Stack => {
            let tree = python.ok_or_else(|| Stop::Trouble("`--form stack` is for Python source".into()))?;
            let statements = bridge::compare(tree, program).map_err(|error| refuse(console, error))?;
            let texts = statements.iter().map(|statement| statement.to_text(program.options.lang));
            return match args.format {
                Format::Text => Ok(write!(console, "{}", texts.collect::<Vec<_>>().join("\n"))?),
                _ => write_json(console, &json!({ "statements": statements })),
            };
        }
    };
    let shown = match args.format {
        Format::Json => return write_json(console, &form.data(program, text)),
        Format::Text if form.is_listing(program) => return Ok(program.write_listing(console)?),
        Format::Text => form.text(program, text),
        Format::Svg => form.graph(program).map(|graph| graph.to_svg(&form.caption(program)).to_string()),
        Format::Dot => form.graph(program).map(|graph| graph.to_dot()),
    };
    let shown = shown.map_err(|error| refuse(console, error))?;
    Ok(console.write_all(shown.as_bytes())?)
}

fn execute(
    program: &Program,
    args: &Args,
    console: &mut Console,
    refuse: impl Fn(&mut Console, Diagnostic) -> Stop,
) -> Outcome {
    let limits = Limits { steps: args.max_steps, depth: args.max_depth, memory: args.max_memory };
    let mut machine = Machine::new(program, limits).map_err(|error| refuse(console, error))?;
    args.lets.iter().try_for_each(|given| machine.set(given)).map_err(|error| Stop::BadInput(error.message))?;
    machine.run().map_err(|error| refuse(console, error))?;
    match args.format {
        Format::Text => Ok(write!(console, "{}", machine.results())?),
        _ => write_json(console, &machine.results()),
    }
}

fn write_json(console: &mut Console, value: &impl Serialize) -> Outcome {
    serde_json::to_writer(&mut *console, value)?;
    Ok(writeln!(console)?)
}
