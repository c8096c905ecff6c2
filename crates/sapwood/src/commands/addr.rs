use std::io::Write;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sapwood_dragon::address::{Description, Exercise, Packing, Refusal};
use sapwood_dragon::messages::address as say;
use sapwood_source::Span;

use crate::console::Console;
use crate::outcome::{Outcome, Stop};
use crate::storage::StorageArgs;

/// Work out the addresses of an array's elements, showing each step
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood addr 'A[1..10,1..20]' 'A[4,5]' --order column
  sapwood addr 'A[1..n,1..m]' 'A[i,j]' --base LOC --width w
  sapwood addr 'A[0..?,0..?]' 'A[5,5]' --width 1 --known 'A[0,0]=100' --known 'A[3,3]=220'
  sapwood addr 'A[1..10,1..10]' --packed symmetric-lower --at 128")]
pub struct Args {
    /// The array: A[1..10,1..20], A[1:10][1:20], int A[10][20] (from 0) or A(1:10,1:20)
    array: String,

    /// Elements, such as A[4,5]; with none, the formula for any element
    #[arg(value_name = "ELEMENT")]
    elements: Vec<String>,

    /// Find the element at ADDRESS
    #[arg(long, value_name = "ADDRESS", allow_hyphen_values = true)]
    at: Vec<String>,

    #[command(flatten)]
    facts: ArrayArgs,

    /// How to print the answers
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

/// What an exercise may say about an array besides its bounds.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct ArrayArgs {
    /// The bytes in an element: a number, a symbol or ? [default: that of the declared type, or 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    width: Option<String>,

    /// The address of the first element: a number or a symbol [default: 0, or what --known implies]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    base: Option<String>,

    #[command(flatten)]
    pub storage: StorageArgs,

    /// Store only part of a square matrix
    #[arg(long, value_name = "PART", ignore_case = true, value_parser = packing_parser())]
    packed: Option<Packing>,

    /// An address that is given; the base, and bounds written ?, are solved for
    #[arg(long, value_name = "ELEMENT=ADDRESS")]
    known: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// One line for each answer
    Json,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let exercise = args.facts.exercise(&args.array, console)?;
    let mut answers: Vec<_> = args.elements.iter().map(|element| exercise.address_of(element)).collect();
    answers.extend(args.at.iter().map(|address| exercise.element_at(address)));
    if answers.is_empty() {
        answers.push(exercise.general_address());
    }
    if args.format == Format::Text {
        writeln!(console, "{}", exercise.summary().join("\n"))?;
        if answers.iter().any(Result::is_ok) {
            writeln!(console, "{}", say::legend(console.lang))?;
        }
    }
    for answer in answers {
        match (answer, args.format) {
            (Ok(answer), Format::Text) => write!(console, "\n{}", answer.to_text(console.lang))?,
            (Ok(answer), Format::Json) => writeln!(console, "{}", serde_json::to_string(&answer)?)?,
            // One bad element does not stop the others.
            (Err(refusal), _) => match refuse(refusal, console) {
                Stop::Reported => {}
                other => return Err(other),
            },
        }
    }
    Ok(())
}

impl ArrayArgs {
    /// Whether any option was given that only an array has.
    pub fn describes_array(&self) -> bool {
        self.width.is_some() || self.base.is_some() || self.packed.is_some() || !self.known.is_empty()
    }

    /// The exercise about `array`.
    pub fn exercise(&self, array: &str, console: &mut Console) -> Outcome<Exercise> {
        let description = Description {
            array,
            width: self.width.as_deref(),
            base: self.base.as_deref(),
            order: self.storage.order,
            model: self.storage.model,
            packing: self.packed,
            known: &self.known,
        };
        Exercise::new(&description, console.lang).map_err(|refusal| refuse(refusal, console))
    }
}

/// Shows why a question has no answer, with a caret under the argument at fault.
pub fn refuse(refusal: Refusal, console: &mut Console) -> Stop {
    let Refusal { text, mut diagnostic } = refusal;
    diagnostic.span.get_or_insert(Span::new(0, text.len() as u32));
    console.refuse("<argument>", &text, *diagnostic)
}

fn packing_parser() -> impl TypedValueParser<Value = Packing> {
    PossibleValuesParser::new(Packing::NAMED.map(|(name, _)| name))
        .map(|name| Packing::from_name(&name).expect("the name is one of those listed"))
}
