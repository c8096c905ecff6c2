//! Interpreters and virtual environments under `target/python`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::process::{Result, Run, command, is_installed, root, target};

/// The CPython whose results are Sapwood's specification.
const REFERENCE: &str = "3.14.7";

/// A virtual environment of our own, so that nothing is ever installed into the developer's interpreter.
pub struct Environment {
    folder: PathBuf,
}

impl Environment {
    /// An environment of the reference interpreter, with a dependency group of `pyproject.toml` installed.
    pub fn reference(group: &str) -> Result<Self> {
        let interpreter = match env::var_os("SAPWOOD_PYTHON").filter(|name| !name.is_empty()) {
            Some(name) => Interpreter::named(&name)?,
            None => Interpreter::install(REFERENCE)?,
        };
        if interpreter.version != REFERENCE {
            let found = format!("{} is Python {}", interpreter.path.display(), interpreter.version);
            return Err(format!("{found}, but results are compared with those of {REFERENCE}").into());
        }
        Self::of(&interpreter, group)
    }

    /// An environment of `interpreter`, with a dependency group of `pyproject.toml` installed.
    pub fn of(interpreter: &Interpreter, group: &str) -> Result<Self> {
        let environment = Self { folder: target().join("python").join(format!("venv-{}", interpreter.version)) };
        environment.once("interpreter", &interpreter.path.to_string_lossy(), || {
            command(&interpreter.path).args(["-m", "venv", "--clear"]).arg(&environment.folder).run()?;
            // The first pip that reads dependency groups.
            environment.pip_install().arg("pip>=25.1").run()
        })?;
        let project = fs::read_to_string(root().join("pyproject.toml"))?;
        environment.once(group, &project, || environment.pip_install().args(["--group", group]).run())?;
        Ok(environment)
    }

    /// The environment's interpreter, with the environment's programs first on its `PATH`.
    pub fn python(&self) -> Command {
        let programs = self.folder.join(if cfg!(windows) { "Scripts" } else { "bin" });
        let mut python = command(programs.join("python"));
        let others = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([programs].into_iter().chain(env::split_paths(&others)));
        python.env("PATH", path.as_ref().unwrap_or(&others)).env("VIRTUAL_ENV", &self.folder);
        python
    }

    /// `python -m NAME`
    pub fn module(&self, name: &str) -> Command {
        let mut python = self.python();
        python.args(["-m", name]);
        python
    }

    /// `python -m pip install`
    pub fn pip_install(&self) -> Command {
        let mut pip = self.module("pip");
        pip.args(["install", "--quiet", "--disable-pip-version-check"]);
        pip
    }

    /// Does the step called `name`, unless it has already succeeded with the same `input`.
    fn once(&self, name: &str, input: &str, step: impl FnOnce() -> Result) -> Result {
        let stamp = self.folder.join(format!("{name}.done"));
        if fs::read_to_string(&stamp).is_ok_and(|done| done == input) {
            return Ok(());
        }
        step()?;
        Ok(fs::write(stamp, input)?)
    }
}

/// An installed CPython.
pub struct Interpreter {
    /// Such as "3.14.7".
    pub version: String,
    path: PathBuf,
}

impl Interpreter {
    /// The interpreter at a path, or of that name on `PATH`.
    pub fn named(program: impl AsRef<OsStr>) -> Result<Self> {
        let script = "import platform, sys; print(platform.python_version(), sys.executable)";
        let answer = Command::new(program).args(["-X", "utf8", "-c", script]).answer()?;
        let (version, path) = answer.split_once(' ').ok_or("the interpreter did not give its version")?;
        Ok(Self { version: version.into(), path: path.into() })
    }

    /// Whether the package installs on it, and it is not the reference's version of Python.
    pub fn is_another_supported(&self) -> bool {
        ["3.11.", "3.12.", "3.13.", "3.15."].iter().any(|series| self.version.starts_with(series))
    }

    /// CPython `version`, which is downloaded the first time.
    pub fn install(version: &str) -> Result<Self> {
        let folder = target().join("python").join(format!("cpython-{version}"));
        let in_prefix = folder.join(if cfg!(windows) { "python.exe" } else { "bin/python" });
        if in_prefix.exists() {
            Self::named(in_prefix)
        } else if is_installed("micromamba") {
            let mut create = command("micromamba");
            create.args(["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
            create.arg(&folder).args([&format!("python={version}"), "pip"]).run()?;
            Self::named(in_prefix)
        } else if is_installed("uv") {
            uv_python(&folder).args(["install", "--no-bin", "--no-registry", version]).run()?;
            Self::named(uv_python(&folder).args(["find", "--managed-python", "--system", version]).answer()?)
        } else {
            let advice = "install micromamba or uv, which can fetch it, or name yours in SAPWOOD_PYTHON";
            Err(format!("CPython {version} is needed: {advice}").into())
        }
    }
}

fn uv_python(folder: &Path) -> Command {
    let mut uv = command("uv");
    uv.arg("python").env("UV_PYTHON_INSTALL_DIR", folder);
    uv
}
