//! Commands for working on Sapwood. What they install goes under `target/` or `web/node_modules`.

mod process;
mod python;

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::process::{Result, Run, cargo, npm, target};
use crate::python::Environment;

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  test [PYTEST_ARG]...  Run all tests; with arguments, only pytest with those arguments
  lint                  Check formatting, lints and types
  bench [AREA]...       Measure Sapwood beside its rivals

CPython 3.14.7 is installed under target/ with micromamba or uv, unless SAPWOOD_PYTHON names one.";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(command, rest)| (command.as_str(), rest)) {
        Some(("test", rest)) => test(rest),
        Some(("lint", [])) => lint(),
        Some(("bench", areas)) => bench(areas),
        Some(("help" | "--help" | "-h", _)) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("no such command\n\n{USAGE}").into()),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn test(pytest_arguments: &[String]) -> Result {
    let reference = Environment::reference("test")?;
    if pytest_arguments.is_empty() {
        cargo().args(["test", "--locked", "--workspace", "--no-fail-fast"]).run()?;
    }
    let binary = build_binary()?;
    reference.module("pytest").args(pytest_arguments).env("SAPWOOD", binary).run()
}

/// Optimised enough to read a whole standard library, without the minutes that link-time optimisation takes.
fn build_binary() -> Result<PathBuf> {
    cargo().args(["build", "--locked", "--profile", "quick", "--package", "sapwood"]).run()?;
    Ok(target().join("quick").join(format!("sapwood{}", env::consts::EXE_SUFFIX)))
}

fn lint() -> Result {
    let python = Environment::reference("lint")?;
    let checks = [
        cargo().args(["fmt", "--all", "--check"]).run(),
        cargo().args(["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]).run(),
        python.module("ruff").args(["format", "--check"]).run(),
        python.module("ruff").arg("check").run(),
        python.module("mypy").run(),
        npm().args(["ci", "--no-audit", "--no-fund", "--loglevel=error"]).run().and_then(|()| npm().args(["run", "lint"]).run()),
    ];
    let failures: Vec<String> = checks.into_iter().filter_map(Result::err).map(|error| error.to_string()).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n       ").into()) }
}

fn bench(areas: &[String]) -> Result {
    Environment::reference("bench")?.python().arg(Path::new("bench").join("run.py")).args(areas).run()
}
