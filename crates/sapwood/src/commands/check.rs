use clap::ValueEnum;
use sapwood_bytecode::Compiler;
use sapwood_files::Selection;
use sapwood_source::LineIndex;
use sapwood_syntax::{Decoded, Mode, Options, SyntaxError, TypeComments, Version, Warning, line_and_column};
use serde::Serialize;

use crate::console::{Console, Report};
use crate::outcome::{Outcome, Status};
use crate::paths::PathArgs;
use crate::python::SourceMode;
use crate::source::Source;

/// Report Python's syntax errors and warnings, in CPython's words and at its places
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sapwood check src/ tests/\n  sapwood check --format json -c 'print \"hello\"'")]
pub struct Args {
    #[command(flatten)]
    paths: PathArgs,

    /// How far to take each file
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    stage: Stage,

    /// How to report
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,

    /// What each source is
    #[arg(short, long, value_enum, default_value = "exec", ignore_case = true)]
    mode: SourceMode,

    /// Refuse syntax that is newer than this version of Python
    #[arg(long, value_name = "3.N", default_value_t)]
    feature_version: Version,

    /// Refuse a misplaced `# type:` comment
    #[arg(long)]
    type_comments: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Stage {
    /// What `ast.parse` finds
    Parse,
    /// What `compile` finds: also a `return` outside a function, a bad `nonlocal` and the like
    #[default]
    Compile,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Each finding with its source line, on standard error
    #[default]
    Text,
    /// One object a line, on standard output
    Json,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let check = |compiler: &mut Compiler, source: &Source, report: &mut Report| match args.format {
        Format::Text => drop(source.python_stage(report, |file, warnings| args.check(compiler, file, warnings))),
        Format::Json => args.write_json(compiler, source, report),
    };
    args.paths.for_each(console, Selection::Sources, Compiler::default, check, |_, ()| Ok(())).map(drop)
}

impl Args {
    fn check(
        &self,
        compiler: &mut Compiler,
        file: &Decoded<'_>,
        warnings: &mut Vec<Warning>,
    ) -> Result<(), SyntaxError> {
        let type_comments = if self.type_comments { TypeComments::Strict } else { TypeComments::Ignore };
        let options = Options { mode: self.mode.into(), version: self.feature_version, type_comments };
        let tree = sapwood_syntax::parse_with_warnings(&file.text, options, warnings)?;
        match self.stage {
            // A signature comment is never compiled.
            Stage::Compile if options.mode != Mode::FuncType => compiler.check(&tree, Default::default(), warnings),
            _ => Ok(()),
        }
    }

    fn write_json(&self, compiler: &mut Compiler, source: &Source, report: &mut Report) {
        let mut warnings = Vec::new();
        let result = source.decode().and_then(|file| {
            let result = self.check(compiler, &file, &mut warnings);
            let mut lines = None;
            for warning in &warnings {
                let lines = lines.get_or_insert_with(|| LineIndex::new(&file.text));
                Finding::of_warning(&source.name, warning, &file.text, lines).write(report);
            }
            result
        });
        if let Err(error) = result {
            Finding::of_error(&source.name, &error).write(report);
            report.raise(Status::Finding);
        }
    }
}

/// One line of JSON. A number is `null` where CPython's exception has `None`.
#[derive(Serialize)]
struct Finding<'a> {
    path: &'a str,
    severity: &'static str,
    kind: &'static str,
    message: &'a str,
    line: Option<i32>,
    column: Option<i32>,
    end_line: Option<i32>,
    end_column: Option<i32>,
}

impl<'a> Finding<'a> {
    fn of_error(path: &'a str, error: &'a SyntaxError) -> Self {
        let SyntaxError { kind, ref message, line, column, end_line, end_column, .. } = *error;
        let (line, column) = error.has_place().then_some((line, column)).unzip();
        Self { path, severity: "error", kind: kind.name(), message, line, column, end_line, end_column }
    }

    fn of_warning(path: &'a str, warning: &'a Warning, text: &str, lines: &LineIndex) -> Self {
        let Warning { message, span } = warning;
        let [(line, column), (end_line, end_column)] =
            [span.start, span.end].map(|offset| Some(line_and_column(text, lines, offset)).unzip());
        Self { path, severity: "warning", kind: "SyntaxWarning", message, line, column, end_line, end_column }
    }

    fn write(&self, report: &mut Report) {
        serde_json::to_writer(&mut report.out, self).expect("text and numbers can be written to memory");
        report.out.push(b'\n');
    }
}
