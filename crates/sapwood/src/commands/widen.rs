use std::io::Write;

use sapwood_dragon::Basic;
use sapwood_dragon::address::basic_type;
use sapwood_explain::pictures::Conversion;

use super::layout::Format;
use crate::console::{Console, colour_results};
use crate::outcome::{Outcome, Status};

/// Show how one basic type converts to another, and max of the two
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood widen char float
  sapwood widen char short --format svg > types.svg

The exit status is 1 if FROM does not widen to TO.")]
pub struct Args {
    /// byte, char, short, int, long, float, double or bool
    #[arg(value_parser = parse_type)]
    from: Basic,

    /// The type wanted
    #[arg(value_parser = parse_type)]
    to: Basic,

    /// How to print the answer
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let conversion = Conversion::new(args.from, args.to, console.lang);
    if conversion.path.is_none() {
        console.raise(Status::Finding);
    }
    Ok(match args.format {
        Format::Text => {
            write!(console, "{}\n\n{}", conversion.explanation.join("\n"), conversion.to_text(colour_results()))
        }
        Format::Json => writeln!(console, "{}", serde_json::to_string(&conversion)?),
        Format::Svg => write!(console, "{}", conversion.to_svg()),
    }?)
}

fn parse_type(name: &str) -> Result<Basic, String> {
    basic_type(name).ok_or_else(|| format!("the types are {}", Basic::ALL.map(Basic::name).join(", ")))
}
