//! Commands for working on Sapwood. What they install goes under `target/` or `web/node_modules`.

mod process;
mod python;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use crate::process::{Result, Run, cargo, is_installed, npm, target};
use crate::python::{Environment, Interpreter};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  test [PYTEST_ARG]...  Run all tests; with arguments, only pytest with those arguments
  test-package VERSION  Run the Python package's tests on another CPython, such as 3.15
  lint                  Check formatting, lints and types
  bench [AREA]...       Measure Sapwood beside its rivals

CPython 3.14.7 is installed under target/ with micromamba or uv, unless SAPWOOD_PYTHON names one.";

/// Optimised enough to read a whole standard library, without the minutes that link-time optimisation takes.
const PROFILE: &str = "quick";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(command, rest)| (command.as_str(), rest)) {
        Some(("test", rest)) => test(rest),
        Some(("test-package", [version])) => Interpreter::install(version).and_then(|python| test_package(&python)),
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
    install_package(&reference)?;
    let binary = target().join(PROFILE).join(format!("sapwood{}", env::consts::EXE_SUFFIX));
    let mut pytest = reference.module("pytest");
    pytest.env("SAPWOOD", binary);
    if !pytest_arguments.is_empty() {
        return pytest.args(pytest_arguments).run();
    }
    let has_browser = env::var_os("SAPWOOD_CHROMIUM").is_some() || is_installed("chromium");
    if !has_browser {
        pytest.arg("--ignore=tests/explorer");
    }
    let outcome = all([
        cargo().args(["test", "--locked", "--workspace", "--exclude", "sapwood-python", "--no-fail-fast"]).run(),
        pytest.args(["--quiet", "--numprocesses", "auto", "--maxprocesses", "8", "--dist", "loadfile"]).run(),
        test_package_on_default_python(),
    ]);
    if !has_browser {
        eprintln!("note: the explorer's tests were NOT run: install Chromium, or name it in SAPWOOD_CHROMIUM");
    }
    outcome
}

fn test_package_on_default_python() -> Result {
    match Interpreter::named(if cfg!(windows) { "python" } else { "python3" }) {
        Ok(default) if default.is_another_supported() => test_package(&default),
        _ => {
            eprintln!("note: this machine's default Python is not a second version to test the package on");
            Ok(())
        }
    }
}

fn test_package(interpreter: &Interpreter) -> Result {
    let environment = Environment::of(interpreter, "package-test")?;
    install_package(&environment)?;
    environment.module("pytest").args(["--quiet", "tests/package"]).run()
}

/// Builds and installs the package as a user would. That builds the binary too.
fn install_package(environment: &Environment) -> Result {
    let settings = format!("--config-settings=maturin.build-args=--profile={PROFILE}");
    environment.pip_install().args(["--force-reinstall", "--no-deps", &settings, "."]).run()
}

fn lint() -> Result {
    let python = Environment::reference("lint")?;
    let mut clippy = cargo();
    clippy.args(["clippy", "--locked", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"]);
    all([
        cargo().args(["fmt", "--all", "--check"]).run(),
        cargo().args(["fmt", "--manifest-path", "fuzz/Cargo.toml", "--check"]).run(),
        cargo()
            .args([
                "clippy",
                "--locked",
                "--manifest-path",
                "fuzz/Cargo.toml",
                "--target-dir",
                "target",
                "--",
                "-D",
                "warnings",
            ])
            .run(),
        clippy.env("PYO3_PYTHON", python.python().get_program()).run(),
        python.module("ruff").args(["format", "--check"]).run(),
        python.module("ruff").arg("check").run(),
        python.module("mypy").run(),
        npm()
            .args(["ci", "--no-audit", "--no-fund", "--loglevel=error"])
            .run()
            .and_then(|()| npm().args(["run", "lint"]).run()),
    ])
}

/// Names every step that failed, since one run should show all that is wrong.
fn all(steps: impl IntoIterator<Item = Result>) -> Result {
    let failures: Vec<String> = steps.into_iter().filter_map(Result::err).map(|error| error.to_string()).collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n       ").into()) }
}

fn bench(areas: &[String]) -> Result {
    Environment::reference("bench")?.python().arg(Path::new("bench").join("run.py")).args(areas).run()
}
