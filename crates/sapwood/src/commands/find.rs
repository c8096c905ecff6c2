use std::ffi::OsString;
use std::io::Write;

use clap::ValueEnum;
use sapwood_draw::{Tone, printable, printable_lines};
use sapwood_files::Selection;
use sapwood_rewrite::{Match, Rule};
use sapwood_syntax::Tree;
use serde::{Serialize, Serializer};

use crate::console::{Console, Report, colour_results};
use crate::outcome::{Outcome, Status, Stop};
use crate::paths::PathArgs;
use crate::rules::{self, RuleArgs};
use crate::source::Source;

/// Search Python by its tree
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood find 'print($$$ARGS)' src/
  sapwood find '$X == $X' --format json .
  sapwood find --rules lint.toml --check src/

In a pattern, $X is any one thing, $_ is one that is not kept, and $$$XS is any number of them.
As with grep, the exit status is 0 if there is a match, 1 if there is none, and 2 if a file could not be searched.")]
pub struct Args {
    /// Python with holes; left out with --rules
    #[arg(required_unless_present = "rule_files", allow_hyphen_values = true)]
    pattern: Option<OsString>,

    #[command(flatten)]
    paths: PathArgs,

    #[command(flatten)]
    rules: RuleArgs,

    /// How to print matches
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// Act as a linter: exit with 1 if there is a match, and 0 if there is none
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// The place of each match, and its first line or its rule's message
    #[default]
    Text,
    /// One object a line
    Json,
}

/// How many bytes of a line are shown on each side of the start of a match.
const SHOWN: usize = 160;

/// How many bytes may be printed for one file. Each match has its text, so nested ones take the square of their depth.
const MOST_PRINTED: usize = 256 << 20;

pub fn run(mut args: Args, console: &mut Console) -> Outcome {
    let given = match args.pattern.take() {
        Some(pattern) if args.rules.rule_files.is_empty() => {
            let pattern = pattern.into_string().map_err(|_| Stop::Trouble("the pattern is not UTF-8".into()))?;
            vec![Rule::finding(&pattern)]
        }
        path => {
            args.paths.paths.splice(..0, path.map(Into::into));
            Vec::new()
        }
    };
    let rules = rules::prepare(&args.rules.read(given, console)?, console)?;
    let search = |has_matched: &mut bool, source: &Source, report: &mut Report| {
        let Some(tree) = source.python_stage(report, |file, _| rules::parse(file)) else {
            return report.raise(Status::Trouble);
        };
        let (name, mut columns) = (printable(&source.name), Columns { tree: &tree, last: (0, 0) });
        for found in rules.find(&tree) {
            *has_matched = true;
            // Now, since a closed pipe can end the command early.
            report.raise(if args.check { Status::Finding } else { Status::Success });
            if report.out.len() > MOST_PRINTED {
                report.out.clear();
                let message = format!("{}: its matches take more than {} MiB", source.name, MOST_PRINTED >> 20);
                return report.error(Status::Trouble, &message);
            }
            match args.format {
                Format::Text => write_text(&name, &found, &mut columns, &mut report.out),
                Format::Json => write_json(&source.name, &found, &mut columns, &mut report.out),
            }
        }
    };
    let threads = args.paths.for_each(console, Selection::Sources, || false, search, |_, ()| Ok(()))?;
    if !args.check && !threads.contains(&true) {
        console.raise(Status::Finding);
    }
    Ok(())
}

/// Counts lines and characters from 1. It goes on from the last place, since one line can hold many matches.
struct Columns<'t> {
    tree: &'t Tree,
    /// An offset, and the characters before it on its line.
    last: (u32, usize),
}

impl Columns<'_> {
    fn place(&mut self, offset: u32) -> (u32, usize) {
        let position = self.tree.lines().position(offset);
        let line_start = offset - position.column;
        let (from, before) = if (line_start..=offset).contains(&self.last.0) { self.last } else { (line_start, 0) };
        self.last = (offset, before + self.tree.source()[from as usize..offset as usize].chars().count());
        (position.line, self.last.1 + 1)
    }
}

fn write_text(name: &str, found: &Match<'_>, columns: &mut Columns<'_>, out: &mut Vec<u8>) {
    let (tree, (line, column)) = (columns.tree, columns.place(found.span.start));
    let id = found.rule().id.as_ref().map_or_else(String::new, |id| format!("{id}: "));
    let _ = write!(out, "{name}:{line}:{column}: {}", printable(&id));
    if let Some(message) = found.message() {
        let _ = writeln!(out, "{}", printable(&message.split_whitespace().collect::<Vec<_>>().join(" ")));
        return;
    }
    let (text, start) = (tree.source(), found.span.start as usize);
    let line = tree.lines().line_span(line).unwrap_or_default().range();
    let from = text.ceil_char_boundary(line.start.max(start.saturating_sub(SHOWN)));
    let shown = text[start..text.floor_char_boundary(line.end.min(start + SHOWN))].trim_end();
    let (matched, after) = shown.split_at(shown.len().min(found.span.len() as usize));
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    let matched = Tone::Rose.paint(&printable_lines(matched), colour_results());
    let (before, after) = (printable_lines(text[from..start].trim_start()), printable_lines(after));
    let _ = writeln!(out, "{}{before}{matched}{after}{}", dots(from > line.start), dots(start + SHOWN + 2 < line.end));
}

/// One line of JSON.
#[derive(Serialize)]
struct Record<'a> {
    path: &'a str,
    line: u32,
    column: usize,
    end_line: u32,
    end_column: usize,
    text: &'a str,
    #[serde(serialize_with = "captures")]
    captures: &'a Match<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

fn captures<S: Serializer>(found: &&Match<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(found.captures())
}

fn write_json(path: &str, found: &Match<'_>, columns: &mut Columns<'_>, out: &mut Vec<u8>) {
    let (line, column) = columns.place(found.span.start);
    let (end_line, end_column) = Columns { ..*columns }.place(found.span.end);
    let (text, rule, message) = (found.text(), found.rule().id.as_deref(), found.message());
    let record = Record { path, line, column, end_line, end_column, text, captures: found, rule, message };
    serde_json::to_writer(&mut *out, &record).expect("text and numbers can be written to memory");
    out.push(b'\n');
}
