use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{ArgAction, ValueEnum, ValueHint};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sapwood_bytecode::pyc::Invalidation;
use sapwood_draw::printable;
use sapwood_files::SourceFile;
use sapwood_files::compile::{self, Compiled, Naming, Options, Placement, Plan, Regex};
use sapwood_source::LineIndex;
use sapwood_syntax::Warning;

use crate::console::{Console, Report};
use crate::outcome::{Outcome, Status, Stop};
use crate::paths::Jobs;
use crate::source::Source;

/// Write .pyc files for CPython 3.14, as `python -m compileall` does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood compile .venv
  sapwood compile -q -o 0 -o 1 --invalidation-mode unchecked-hash src/

SOURCE_DATE_EPOCH, PYTHONPYCACHEPREFIX and PYTHONOPTIMIZE mean what they do to compileall.")]
pub struct Args {
    /// Files, and folders whose .py files are all compiled
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath, required_unless_present = "list")]
    paths: Vec<PathBuf>,

    /// Also take the paths listed in FILE, one on each line; `-` reads standard input
    #[arg(short = 'i', value_name = "FILE")]
    list: Option<PathBuf>,

    /// Do not enter subfolders
    #[arg(short = 'l')]
    flat: bool,

    /// Enter at most N levels of subfolders
    #[arg(short = 'r', value_name = "N")]
    depth: Option<usize>,

    /// Skip the files whose path has a match for REGEXP
    #[arg(short = 'x', value_name = "REGEXP", value_parser = python_regex, allow_hyphen_values = true)]
    exclude: Option<Regex>,

    /// Skip the symbolic links that lead outside DIR
    #[arg(short = 'e', value_name = "DIR")]
    links_within: Option<OsString>,

    /// Compile files that are up to date, too
    #[arg(short = 'f', long)]
    force: bool,

    /// Show only errors; twice, show nothing
    #[arg(short = 'q', long, action = ArgAction::Count)]
    quiet: u8,

    /// Optimise at this level: 1 drops asserts, 2 also docstrings. Repeat it for a file at each level
    #[arg(short = 'o', value_name = "LEVEL", allow_negative_numbers = true, value_parser = -1..=2)]
    levels: Vec<i64>,

    /// Make hard links of the levels' files that are the same
    #[arg(long)]
    hardlink_dupes: bool,

    /// How Python is to tell that a file is out of date [default: timestamp, or checked-hash with SOURCE_DATE_EPOCH]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    invalidation_mode: Option<Mode>,

    /// Write NAME.pyc beside NAME.py, where Python looks once the source is gone
    #[arg(short = 'b')]
    legacy: bool,

    /// In tracebacks, show DESTDIR in place of the folder that was given
    #[arg(short = 'd', value_name = "DESTDIR", conflicts_with_all = ["strip", "prepend"])]
    destination: Option<OsString>,

    /// In tracebacks, leave STRIPDIR off the start of each path
    #[arg(short = 's', value_name = "STRIPDIR")]
    strip: Option<OsString>,

    /// In tracebacks, put PREPENDDIR before each path
    #[arg(short = 'p', value_name = "PREPENDDIR")]
    prepend: Option<OsString>,

    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Timestamp,
    CheckedHash,
    UncheckedHash,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    if args.hardlink_dupes && args.levels.len() < 2 {
        return Err(Stop::Trouble("--hardlink-dupes needs more than one level: -o 0 -o 1".into()));
    }
    let plan = Plan::new(&args.all_paths()?, args.options());
    let mut reporter = Reporter { console, quiet: args.quiet, bar: None, written: 0, current: 0, failed: 0 };
    reporter.start(&plan, args.strip.as_deref().map(Path::new))?;
    plan.run(|file, compiled| reporter.file(file, compiled))?;
    Ok(reporter.finish()?)
}

impl Args {
    fn all_paths(&self) -> Outcome<Vec<PathBuf>> {
        let mut paths = self.paths.clone();
        if let Some(list) = &self.list {
            let list = Source::read(list)?.bytes;
            let list = String::from_utf8_lossy(&list);
            let lines = list.trim_start_matches('\u{feff}').lines().map(str::trim);
            paths.extend(lines.filter(|line| !line.is_empty()).map(PathBuf::from));
        }
        Ok(paths)
    }

    fn options(&self) -> Options {
        let defaults = Options::from_env();
        let level = |&level: &i64| u8::try_from(level).unwrap_or(defaults.levels[0]);
        let path = |path: &Option<OsString>| path.as_ref().map(PathBuf::from);
        Options {
            levels: if self.levels.is_empty() {
                defaults.levels.clone()
            } else {
                self.levels.iter().map(level).collect()
            },
            invalidation: match self.invalidation_mode {
                Some(Mode::Timestamp) => Invalidation::Timestamp,
                Some(Mode::CheckedHash) => Invalidation::CheckedHash,
                Some(Mode::UncheckedHash) => Invalidation::UncheckedHash,
                None => defaults.invalidation,
            },
            force: self.force,
            depth: self.depth.or(self.flat.then_some(0)),
            exclude: self.exclude.clone().filter(|pattern| !pattern.as_str().is_empty()),
            links_within: path(&self.links_within).filter(|folder| !folder.as_os_str().is_empty()),
            hardlink_dupes: self.hardlink_dupes,
            placement: if self.legacy { Placement::Legacy } else { defaults.placement },
            naming: match path(&self.destination) {
                Some(folder) => Naming::Destination(folder),
                None => Naming::Edited { strip: path(&self.strip), prepend: path(&self.prepend) },
            },
            jobs: self.jobs.count(),
        }
    }
}

/// Tells the user what happens: with a bar on a terminal, and elsewhere with a line for each file.
struct Reporter<'a> {
    console: &'a mut Console,
    quiet: u8,
    bar: Option<ProgressBar>,
    written: usize,
    current: usize,
    failed: usize,
}

impl Reporter<'_> {
    fn start(&mut self, plan: &Plan, strip: Option<&Path>) -> io::Result<()> {
        let mut report = Report::default();
        plan.errors.iter().for_each(|error| report.file_error(error));
        plan.foreign.iter().for_each(|environment| report.error(Status::Finding, &environment.to_string()));
        let mut warn =
            |path: &Path, reason: &str| report.note(&printable(&format!("warning: {}: {reason}", path.display())));
        if self.quiet == 0 {
            plan.not_python.iter().for_each(|path| warn(path, "skipped, since it does not end in .py"));
        }
        if let Some(file) = strip.and_then(|strip| plan.files.iter().find(|file| !file.path.starts_with(strip))) {
            warn(&file.path, "does not start with the folder given to -s, so nothing is left off such paths");
        }
        self.show(report)?;
        if self.quiet == 0 && io::stderr().is_terminal() {
            let style =
                ProgressStyle::with_template("Compiling [{bar:40}] {pos}/{len}").expect("the template is valid");
            let bar = ProgressBar::new(plan.files.len() as u64).with_style(style.progress_chars("=> "));
            self.bar = Some(bar.with_finish(ProgressFinish::AndClear));
        }
        Ok(())
    }

    fn file(&mut self, file: &SourceFile, Compiled { outcome, warnings, text }: Compiled) -> io::Result<()> {
        let (mut report, name) = (Report::default(), file.path.to_string_lossy());
        if self.quiet == 0 {
            report.diagnose(&name, &text, warnings.iter().map(Warning::to_diagnostic));
        }
        match &outcome {
            compile::Outcome::Written if self.quiet == 0 && self.bar.is_none() => {
                writeln!(report.out, "Compiling '{}'...", printable(&name))?;
            }
            compile::Outcome::Refused(error) => {
                report.diagnose(&name, &text, [error.to_diagnostic(&text, &LineIndex::new(&text))])
            }
            compile::Outcome::Failed(error) => report.file_error(error),
            _ => {}
        }
        match outcome {
            compile::Outcome::Written => self.written += 1,
            compile::Outcome::Current => self.current += 1,
            _ => self.failed += 1,
        }
        self.bar.iter().for_each(|bar| bar.inc(1));
        self.show(report)
    }

    fn show(&mut self, mut report: Report) -> io::Result<()> {
        if self.quiet > 1 {
            report.drop_messages();
        }
        match &self.bar {
            Some(bar) if report.has_messages() => bar.suspend(|| self.console.show(report)),
            _ => self.console.show(report),
        }
    }

    fn finish(self) -> io::Result<()> {
        let Self { console, quiet, bar, written, current, failed } = self;
        drop(bar);
        if quiet > 0 { Ok(()) } else { writeln!(console, "{written} compiled, {current} up to date, {failed} failed") }
    }
}

/// Python's `\Z`, the very end of the text, is spelt `\z` in Rust.
fn python_regex(pattern: &str) -> Result<Regex, String> {
    let pieces: Vec<_> = pattern.split(r"\\").map(|piece| piece.replace(r"\Z", r"\z")).collect();
    Regex::new(&pieces.join(r"\\")).map_err(|error| error.to_string())
}
