use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clap::ValueHint;
use sapwood_bytecode::ir::MAGIC_NUMBER;
use sapwood_bytecode::{Compiler, Options};
use sapwood_files::FileError;
use sapwood_rewrite::{Rewritten, Rule, StrayComments};
use sapwood_syntax::{Version, parse_with_warnings};

use crate::console::Console;
use crate::outcome::{Outcome, Stop};
use crate::rules::{self, RuleArgs};
use crate::source::{Origin, SourceArgs};

/// Rewrite a program's tree, compile it, and have your Python execute it; the file stays as it is
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood run -c 'print(10*2+5)' --rewrite '$N' '$($N + 1)' --where N:int
  sapwood run server.py --rewrite 'time.sleep($_)' 'None' -- --port 8000

Python 3.14 gets Sapwood's bytecode, and other versions the rewritten text.")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Replace each match of PATTERN, as `sapwood rewrite` does
    #[arg(long, num_args = 2, value_names = ["PATTERN", "REPLACEMENT"], allow_hyphen_values = true)]
    rewrite: Vec<String>,

    #[command(flatten)]
    rules: RuleArgs,

    /// The interpreter [default: that of the active environment, or else python3]
    #[arg(long, value_name = "PYTHON", value_hint = ValueHint::CommandName)]
    python: Option<PathBuf>,

    /// The program's own arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

/// Takes the program from the file that [`parcel`] fills, and runs it as `__main__`.
const LAUNCHER: &str = include_str!("launcher.py");

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let given = args.rewrite.chunks(2).map(|pair| Rule::rewriting(&pair[0], &pair[1])).collect();
    let rules = rules::prepare(&args.rules.read(given, console)?, console)?;
    let source = args.source.read()?;
    let mut warnings = Vec::new();
    let options = sapwood_syntax::Options { version: Version::NEWEST, ..Default::default() };
    let tree = console.python_stage(&source, |file, _| parse_with_warnings(&file.text, options, &mut warnings))?;
    // Nobody will read the new text, so a comment is no reason to skip a match.
    let rewritten = rules.rewrite(&tree, StrayComments::Drop);
    console.with_report(|report| rules::report_skipped(&source.name, &tree, &rewritten, report))?;

    let (name, program_name) = match &source.origin {
        Origin::File(path) => (env::current_dir().unwrap_or_default().join(path), path.as_os_str()),
        Origin::Stdin => (source.name.clone().into(), "-".as_ref()),
        Origin::Code => (source.name.clone().into(), "-c".as_ref()),
    };
    let parcel =
        parcel(&rewritten, &name, !warnings.is_empty()).map_err(|cause| FileError::new(env::temp_dir(), cause))?;
    let python = args.python.unwrap_or_else(default_python);
    let mut command = Command::new(&python);
    command.args(["-c", LAUNCHER]).args([&parcel, &name]).arg(program_name).args(&args.arguments);
    console.flush()?;
    let cause = become_process(&mut command);
    let _ = fs::remove_file(&parcel);
    Err(Stop::Trouble(format!("cannot run {}: {cause}; name a Python with --python", python.display())))
}

/// A temporary file with the bytecode and the text, since only the interpreter knows which of them it can take.
///
/// It holds the magic number, the level of optimisation, whether there are warnings, whether the text differs from the
/// file's, the length of the marshalled code (0 if the interpreter is to compile the text, and report what is wrong with
/// it), that code, and the text.
fn parcel(rewritten: &Rewritten<'_>, name: &Path, has_warnings: bool) -> io::Result<PathBuf> {
    let level =
        env::var("PYTHONOPTIMIZE").ok().filter(|level| !level.is_empty()).map_or(0, |level| level.parse().unwrap_or(1));
    let (mut compiler, mut warnings) = (Compiler::default(), Vec::new());
    let module = compiler.compile(rewritten.tree(), Options::level(level), &mut warnings).ok();
    let code =
        module.zip(name.to_str()).and_then(|(module, name)| module.marshal(name.as_bytes()).ok()).unwrap_or_default();
    let flags = [level, u8::from(has_warnings || !warnings.is_empty()), u8::from(rewritten.applied > 0)];
    let mut file = tempfile::Builder::new().prefix("sapwood-run-").tempfile()?;
    file.write_all(
        &[&MAGIC_NUMBER[..], &flags, &(code.len() as u64).to_le_bytes(), &code, rewritten.text().as_bytes()].concat(),
    )?;
    Ok(file.keep()?.1)
}

fn default_python() -> PathBuf {
    let places: &[&str] = if cfg!(windows) { &["Scripts/python.exe", "python.exe"] } else { &["bin/python"] };
    let environments =
        ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(env::var_os).filter(|folder| !folder.is_empty());
    let mut candidates = environments.flat_map(|folder| places.iter().map(move |place| Path::new(&folder).join(place)));
    candidates
        .find(|python| python.is_file())
        .unwrap_or_else(|| if cfg!(windows) { "python" } else { "python3" }.into())
}

/// Signals, the terminal and the exit status are then Python's own. Comes back only if that fails.
#[cfg(unix)]
fn become_process(command: &mut Command) -> io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(not(unix))]
fn become_process(command: &mut Command) -> io::Error {
    command.status().map_or_else(|cause| cause, |status| std::process::exit(status.code().unwrap_or(1)))
}
