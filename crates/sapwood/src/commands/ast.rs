use std::borrow::Cow;
use std::io::Write;

use sapwood_bytecode::optimize_tree;
use sapwood_explain::pictures::{python_tree, tree_svg};
use sapwood_syntax::{Dump, DumpError, DumpOptions, Options, TypeComments, Version, dump, dump_json};

use crate::console::{Console, colour_results};
use crate::outcome::{Outcome, Stop};
use crate::python::SourceMode;
use crate::source::SourceArgs;

/// Show the syntax tree of Python source
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood ast -c 'x = a + b * c'
  sapwood ast -c 'x = a + b * c' --format tree
  sapwood ast script.py --format svg > tree.svg")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// How to show the tree
    #[arg(long, default_value = "dump", ignore_case = true)]
    format: Format,

    /// What the source is
    #[arg(short, long, default_value = "exec", ignore_case = true)]
    mode: SourceMode,

    /// Treat `# type:` comments as ordinary comments
    #[arg(long)]
    no_type_comments: bool,

    /// Refuse syntax that is newer than this Python; 3.15 allows its new syntax
    #[arg(long, value_name = "VERSION", default_value_t)]
    feature_version: Version,

    /// From 1, show the tree as the compiler rewrites it; 2 also drops docstrings
    #[arg(short = 'O', long, value_name = "LEVEL", default_value_t = -1, allow_negative_numbers = true, hide_default_value = true)]
    optimize: i32,

    /// Show the lines and columns of each node
    #[arg(short = 'a', long, help_heading = "Dump and JSON")]
    include_attributes: bool,

    /// Spaces for each level
    #[arg(
        short,
        long,
        value_name = "N",
        default_value_t = 3,
        allow_negative_numbers = true,
        help_heading = "Dump and JSON"
    )]
    indent: i16,

    /// Print it all on one line
    #[arg(long, conflicts_with = "indent", help_heading = "Dump and JSON")]
    compact: bool,

    /// Show empty lists
    #[arg(long, help_heading = "Dump and JSON")]
    show_empty: bool,

    /// Leave out the field names that are not needed
    #[arg(long, help_heading = "Dump and JSON")]
    no_field_names: bool,

    /// Follow the fields and format of this Python, from 3.11 to 3.15 [default: 3.14, or a newer feature version]
    #[arg(long, value_name = "VERSION", help_heading = "Dump and JSON")]
    dump_version: Option<Version>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The text of `python -m ast`
    Dump,
    /// An outline for the terminal
    Tree,
    /// An object for each node
    Json,
    /// A graph for Graphviz
    Dot,
    /// A picture
    Svg,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let mode = args.mode.into();
    let type_comments = if args.no_type_comments { TypeComments::Ignore } else { TypeComments::Lenient };
    let tree = console.parse(&args.source.read()?, Options { mode, version: args.feature_version, type_comments })?;
    let tree = match args.optimize.min(2) {
        ..=0 => Cow::Borrowed(&tree),
        level => optimize_tree(&tree, sapwood_bytecode::Options::level(level as u8))
            .map_err(|error| Stop::BadInput(error.to_string()))?,
    };

    let indent = " ".repeat(args.indent.max(0) as usize);
    let options = DumpOptions {
        annotate_fields: !args.no_field_names,
        include_attributes: args.include_attributes,
        indent: (!args.compact).then_some(&indent),
        show_empty: args.show_empty,
        version: args.dump_version.unwrap_or(args.feature_version.max(Version::DEFAULT)),
    };
    match args.format {
        Format::Dump => print(dump(&tree, tree.root(), options), console)?,
        Format::Json => print(dump_json(&tree, tree.root(), options), console)?,
        Format::Tree => write!(console, "{}", python_tree(&tree).to_text(colour_results()))?,
        Format::Dot => write!(console, "{}", python_tree(&tree).to_dot())?,
        Format::Svg => write!(console, "{}", tree_svg(&python_tree(&tree), console.lang))?,
    }
    Ok(())
}

fn print(dump: Result<Dump, DumpError>, console: &mut Console) -> Outcome {
    let dump = dump.map_err(|error| match error {
        DumpError::TooDeep => Stop::BadInput(format!("{error}; use --compact")),
        DumpError::Value(_) => Stop::BadInput(error.to_string()),
    })?;
    dump.write_to(console)?;
    Ok(writeln!(console)?)
}
