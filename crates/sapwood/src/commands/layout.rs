use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use sapwood_dragon::Options;
use sapwood_explain::pictures::{ArrayPicture, DeclarationsPicture};

use super::addr::{ArrayArgs, refuse};
use crate::console::{Console, colour_results};
use crate::outcome::{Outcome, Stop};
use crate::source::Source;

/// Draw memory: an array's cells in order, or the offsets and widths of declarations
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood layout 'A[1..10,1..20]' 'A[4,5]' --order column
  sapwood layout -c 'char c; record { int tag; double x; } r;' --model c
  sapwood layout program.dragon --format svg > memory.svg")]
pub struct Args {
    /// An array, written as for `addr`, or a Dragon program's file; `-` or nothing reads standard input
    #[arg(value_name = "ARRAY|SOURCE")]
    subject: Option<OsString>,

    /// Take CODE as the program
    #[arg(short = 'c', value_name = "CODE", conflicts_with = "subject", allow_hyphen_values = true)]
    code: Option<OsString>,

    /// Elements of the array to mark
    #[arg(value_name = "ELEMENT")]
    elements: Vec<String>,

    /// Mark the element at ADDRESS
    #[arg(long, value_name = "ADDRESS", allow_hyphen_values = true)]
    at: Vec<String>,

    #[command(flatten)]
    facts: ArrayArgs,

    /// How to print the picture
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

/// The forms of a picture.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Svg,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let subject = args.subject.as_deref().unwrap_or("-".as_ref());
    let written = subject.to_str().filter(|_| !Path::new(subject).exists()).unwrap_or_default();
    let source = match &args.code {
        Some(code) => Source::from_code(code.clone()),
        // `int x; float y;`
        None if written.trim_end().trim_end_matches([';', '；']).contains([';', '；', '{']) => {
            Source::from_code(subject.into())
        }
        None if written.contains(['[', '(', '［', '（', '【']) => return draw_array(written, &args, console),
        None if written.contains([';', '；']) => Source::from_code(subject.into()),
        None => Source::read(subject.as_ref())?,
    };
    if !args.elements.is_empty() || !args.at.is_empty() || args.facts.describes_array() {
        return Err(Stop::Trouble(
            "elements, --at, --width, --base, --packed and --known are for an array, not a program".into(),
        ));
    }
    draw_declarations(&source, &args, console)
}

fn draw_declarations(source: &Source, args: &Args, console: &mut Console) -> Outcome {
    let (text, lang, storage) = (source.dragon_text(), console.lang, &args.facts.storage);
    let options = Options { order: storage.order, model: storage.model, lang, ..Options::default() };
    let refuse = |console: &mut Console, error| console.refuse(&source.name, &text, error);
    let layouts = sapwood_dragon::compile(&text, options).and_then(|program| program.layouts());
    let layouts = layouts.map_err(|error| refuse(console, error))?;
    let mut picture = || DeclarationsPicture::new(&layouts, lang).map_err(|error| refuse(console, error));
    let shown = match args.format {
        Format::Text => picture()?.to_text(colour_results()),
        Format::Svg => picture()?.to_svg().to_string(),
        Format::Json => {
            layouts.iter().map(|layout| Ok(serde_json::to_string(layout)? + "\n")).collect::<Outcome<_>>()?
        }
    };
    Ok(console.write_all(shown.as_bytes())?)
}

fn draw_array(array: &str, args: &Args, console: &mut Console) -> Outcome {
    let exercise = args.facts.exercise(array, console)?;
    let cells = exercise.cells().map_err(|refusal| refuse(refusal, console))?;
    let answers = args.elements.iter().map(|element| exercise.address_of(element));
    let answers = answers.chain(args.at.iter().map(|address| exercise.element_at(address)));
    let answers = answers.collect::<Result<Vec<_>, _>>().map_err(|refusal| refuse(refusal, console))?;
    let picture = ArrayPicture::new(cells, &answers, console.lang);
    match args.format {
        Format::Text => {
            write!(console, "{}\n\n{}", exercise.summary().join("\n"), picture.to_text(colour_results()))?;
            answers.iter().try_for_each(|answer| writeln!(console, "{}", answer.notes[0]))?;
        }
        Format::Json => writeln!(console, "{}", picture.to_json())?,
        Format::Svg => write!(console, "{}", picture.to_svg())?,
    }
    Ok(())
}
