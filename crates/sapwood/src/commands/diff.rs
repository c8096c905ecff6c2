use std::io::Write;
use std::path::PathBuf;

use clap::ValueHint;
use sapwood_draw::{Tone, printable, shorten};
use sapwood_syntax::{Comparison, Mode, Side, Tree, line_and_column};

use crate::console::{Console, colour_results};
use crate::outcome::{Outcome, Status, Stop};
use crate::source::Source;

/// Tell whether two Python files have the same tree, and where they first differ
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood diff before.py after.py
  git show HEAD:app.py | sapwood diff - app.py

Spacing, comments, quotes and parentheses that only group make no difference.
The exit status is 1 if the trees differ.")]
pub struct Args {
    /// A file, or `-` for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    a: PathBuf,

    /// Another
    #[arg(value_hint = ValueHint::FilePath)]
    b: PathBuf,

    /// Compare the lines and columns of nodes too
    #[arg(short = 'a', long)]
    include_attributes: bool,

    /// Show at most N differences
    #[arg(short = 'n', long, value_name = "N", default_value_t = 5)]
    max: usize,
}

const WIDEST_VALUE: usize = 60;

pub fn run(args: Args, console: &mut Console) -> Outcome {
    if [&args.a, &args.b].iter().all(|path| path.as_os_str() == "-") {
        return Err(Stop::Trouble("only one of the two can be standard input".into()));
    }
    let (a, b) = (Source::read(&args.a)?, Source::read(&args.b)?);
    let (left, right) = (console.parse(&a, Mode::Exec), console.parse(&b, Mode::Exec));
    let (left, right) = (left?, right?);

    let comparison = Comparison { left: &left, right: &right, positions: args.include_attributes };
    let differences = comparison.differences(left.root(), right.root(), args.max.saturating_add(1));
    if differences.is_empty() {
        return Ok(writeln!(console, "The trees are the same.")?);
    }
    console.raise(Status::Finding);
    writeln!(console, "The trees differ.")?;
    for difference in differences.iter().take(args.max) {
        writeln!(console, "\n{}", difference.path)?;
        writeln!(console, "{}", Tone::Rose.paint(&describe('-', &a, &left, &difference.left), colour_results()))?;
        writeln!(console, "{}", Tone::Green.paint(&describe('+', &b, &right, &difference.right), colour_results()))?;
    }
    if differences.len() > args.max && args.max > 0 {
        writeln!(console, "\nThere are more: raise --max to see them.")?;
    }
    Ok(())
}

/// `- a.py:1:5: Add in `a + b``
fn describe(sign: char, source: &Source, tree: &Tree, side: &Side) -> String {
    let (line, column) = line_and_column(tree.source(), tree.lines(), side.span.start);
    let text = tree.source()[side.span.range()].lines().next().unwrap_or_default();
    let what = match &side.has {
        Some(has) if has == text || text.is_empty() => shorten(has, WIDEST_VALUE).into_owned(),
        Some(has) => format!("{} in `{}`", shorten(has, WIDEST_VALUE), shorten(text, WIDEST_VALUE)),
        None => "nothing".into(),
    };
    printable(&format!("{sign} {}:{line}:{column}: {what}", source.name)).into_owned()
}
