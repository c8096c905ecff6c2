use std::io::Write;

use sapwood_explain::pictures::ArrayPicture;

use super::addr::{ArrayArgs, refuse};
use crate::console::{Console, colour_results};
use crate::outcome::Outcome;

/// Draw memory: an array's cells in order, or the offsets and widths of declarations
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood layout 'A[1..10,1..20]' 'A[4,5]' --order column")]
pub struct Args {
    /// An array, written as for `addr`
    array: String,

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
    draw_array(&args.array, &args, console)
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
