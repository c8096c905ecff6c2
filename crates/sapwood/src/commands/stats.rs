use std::io::Write;

use sapwood_draw::{Align, Table, printable};
use sapwood_files::Selection;
use sapwood_syntax::tree::Kind;
use sapwood_syntax::{Mode, Stats, definitions};
use serde::Serialize;

use crate::console::{Console, Report};
use crate::outcome::Outcome;
use crate::paths::PathArgs;
use crate::source::Source;

/// Count the lines, nodes, functions and classes of Python files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood stats src/
  sapwood stats app.py --format json")]
pub struct Args {
    #[command(flatten)]
    paths: PathArgs,

    /// How to print the counts
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,

    /// List the functions and classes, as is always done for a single file and in JSON
    #[arg(short, long)]
    list: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct Census<'a> {
    files: u64,
    lines: u64,
    bytes: u64,
    nodes: u64,
    kinds: serde_json::Map<String, serde_json::Value>,
    functions: Vec<&'a Listed>,
    classes: Vec<&'a Listed>,
}

#[derive(Serialize)]
struct Listed {
    name: String,
    path: String,
    line: u32,
    #[serde(skip)]
    kind: Kind,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let is_one_input = matches!(&args.paths.paths[..], [path] if !path.is_dir()) || args.paths.code.is_some();
    let lists = args.list || is_one_input || args.format == Format::Json;
    let count = |total: &mut Stats, source: &Source, report: &mut Report| {
        // Warnings are for `check` to give.
        let Some(tree) = source.python_stage(report, |file, _| sapwood_syntax::parse(&file.text, Mode::Exec)) else {
            return Vec::new();
        };
        *total += &Stats::of(&tree);
        let found = if lists { definitions(&tree) } else { Vec::new() };
        found
            .iter()
            .map(|it| Listed { name: it.name.into(), path: source.name.clone(), line: it.line, kind: it.kind })
            .collect()
    };
    let (mut total, mut listed) = (Stats::default(), Vec::new());
    let gather = |_: &mut Console, found| {
        listed.extend(found);
        Ok(())
    };
    for part in args.paths.for_each(console, Selection::Sources, Stats::default, count, gather)? {
        total += &part;
    }
    match args.format {
        Format::Text => print_text(&total, &listed, console),
        Format::Json => print_json(&total, &listed, console),
    }
}

fn print_json(total: &Stats, listed: &[Listed], console: &mut Console) -> Outcome {
    let (classes, functions) = listed.iter().partition(|listed| listed.kind == Kind::ClassDef);
    let kinds = total.kinds().into_iter().map(|(kind, count)| (kind.name().into(), count.into())).collect();
    let census = Census {
        files: total.files,
        lines: total.lines,
        bytes: total.bytes,
        nodes: total.nodes(),
        kinds,
        functions,
        classes,
    };
    serde_json::to_writer(&mut *console, &census)?;
    Ok(writeln!(console)?)
}

fn print_text(total: &Stats, listed: &[Listed], console: &mut Console) -> Outcome {
    let (nodes, kinds) = (total.nodes(), total.kinds());
    let functions = total.count(Kind::FunctionDef) + total.count(Kind::AsyncFunctionDef);
    let width = nodes.max(total.lines).to_string().len();
    for (name, count) in [
        ("files", total.files),
        ("lines", total.lines),
        ("nodes", nodes),
        ("kinds", kinds.len() as u64),
        ("functions", functions),
        ("classes", total.count(Kind::ClassDef)),
    ] {
        writeln!(console, "{name:10} {count:width$}")?;
    }
    if !kinds.is_empty() {
        let mut table = Table::new([("kind", Align::Left), ("count", Align::Right), ("share", Align::Right)]);
        for (kind, count) in kinds {
            table.row([kind.name().into(), count.to_string(), format!("{:.1}%", 100.0 * count as f64 / nodes as f64)]);
        }
        write!(console, "\n{table}")?;
    }
    if !listed.is_empty() {
        writeln!(console)?;
    }
    for Listed { name, path, line, kind } in listed {
        let keyword = match kind {
            Kind::ClassDef => "class",
            Kind::AsyncFunctionDef => "async def",
            _ => "def",
        };
        writeln!(console, "{}:{line}: {keyword} {name}", printable(path))?;
    }
    Ok(())
}
