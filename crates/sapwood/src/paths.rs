//! The `PATH...` argument: files and folders, worked on in parallel and reported in path order.

use std::ffi::OsString;
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use sapwood_files::{Selection, SourceFile, all_cores, find, for_each};

use crate::console::{Console, Report};
use crate::outcome::Outcome;
use crate::source::Source;

/// Flatten this into the arguments of a command that takes `PATH...`.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct PathArgs {
    /// Files and folders; `-` reads standard input [default: standard input if it is piped, or else this folder]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,

    /// Take CODE as the source
    #[arg(short = 'c', value_name = "CODE", conflicts_with = "paths", allow_hyphen_values = true)]
    pub code: Option<OsString>,

    #[command(flatten)]
    pub jobs: Jobs,
}

/// The `-j` option.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Jobs {
    /// How many files to work on at once [default: one for each core]
    #[arg(short = 'j', long = "jobs", visible_alias = "workers", value_name = "N")]
    jobs: Option<usize>,
}

impl Jobs {
    /// The number of threads. `-j 0` means all cores, as it does to `compileall`.
    pub fn count(&self) -> usize {
        self.jobs.filter(|&jobs| jobs > 0).unwrap_or_else(all_cores)
    }
}

impl PathArgs {
    /// Reads each input and does `work` on it, in parallel. Then, in path order, shows its report and hands its result
    /// to `gather`. A file that cannot be read is reported and does not stop the others.
    ///
    /// Each thread makes one `state` and keeps it from file to file. Returns those states, for totals.
    pub fn for_each<S: Send, T: Send>(
        &self,
        console: &mut Console,
        selection: Selection,
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &Source, &mut Report) -> T + Sync,
        mut gather: impl FnMut(&mut Console, T) -> Outcome + Send,
    ) -> Outcome<Vec<S>> {
        let (text, paths) = self.inputs()?;
        let mut states = Vec::new();
        if let Some(source) = text {
            let mut state = state();
            let result = console.with_report(|report| work(&mut state, &source, report))?;
            gather(console, result)?;
            states.push(state);
        }
        let jobs = self.jobs.count();
        let found = find(&paths, selection, jobs);
        console.with_report(|report| found.errors.iter().for_each(|error| report.file_error(error)))?;
        let read_and_work = |(state, buffer): &mut (S, Vec<u8>), file: &SourceFile| {
            let mut report = Report::default();
            let source = Source::from_file(file, take(buffer)).inspect_err(|error| report.file_error(error));
            let result = source.ok().map(|source| {
                let result = work(state, &source, &mut report);
                *buffer = source.bytes;
                result
            });
            (report, result)
        };
        let deliver = |_: &SourceFile, (report, result): (Report, Option<T>)| {
            console.show(report)?;
            result.map_or(Ok(()), |result| gather(console, result))
        };
        let threads = for_each(&found.files, jobs, || (state(), Vec::new()), read_and_work, deliver)?;
        states.extend(threads.into_iter().map(|(state, _)| state));
        Ok(states)
    }

    /// The input that is no file, if there is one, and the paths.
    fn inputs(&self) -> Outcome<(Option<Source>, Vec<&Path>)> {
        if let Some(code) = &self.code {
            return Ok((Some(Source::from_code(code.clone())), Vec::new()));
        }
        let mut paths: Vec<&Path> = self.paths.iter().map(PathBuf::as_path).collect();
        if paths.is_empty() {
            paths.push(Path::new(if stdin_is_piped() { "-" } else { "." }));
        }
        let (stdin, paths): (Vec<_>, _) = paths.into_iter().partition(|path| path.as_os_str() == "-");
        Ok((stdin.first().map(|path| Source::read(path)).transpose()?, paths))
    }
}

/// In a CI job standard input is no terminal, yet nothing is piped in.
#[cfg(unix)]
fn stdin_is_piped() -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    let facts = io::stdin().as_fd().try_clone_to_owned().and_then(|stdin| std::fs::File::from(stdin).metadata());
    facts.is_ok_and(|facts| facts.is_file() || facts.file_type().is_fifo())
}

#[cfg(not(unix))]
fn stdin_is_piped() -> bool {
    !io::IsTerminal::is_terminal(&io::stdin())
}
