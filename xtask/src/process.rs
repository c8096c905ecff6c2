//! Running other programs in the checkout.

use std::env;
use std::ffi::OsStr;
use std::iter::once;
use std::path::{Path, PathBuf};
use std::process::Command;

/// An error is a sentence for the developer.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the checkout")
}

/// Cargo's build folder.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// `program`, to be run at the top of the checkout.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    // What `cargo run` says about xtask would make build scripts that watch these run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            command.env_remove(name);
        }
    }
    command
}

/// The Cargo that is running this program.
pub fn cargo() -> Command {
    command(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// npm, in the folder of the explorer's page.
pub fn npm() -> Command {
    let mut npm = command(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(root().join("web"));
    npm
}

/// Whether `program` is on `PATH`.
pub fn is_installed(program: &str) -> bool {
    command(program).arg("--version").answer().is_ok()
}

/// Ways to run a command, in which failing is an error.
pub trait Run {
    /// Shows the command, then lets it write to the terminal.
    fn run(&mut self) -> Result;
    /// What the command prints, trimmed.
    fn answer(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        let shown = show(self);
        eprintln!("$ {shown}");
        let status = self.status().map_err(|error| format!("cannot run `{shown}`: {error}"))?;
        if status.success() { Ok(()) } else { Err(format!("`{shown}` failed ({status})").into()) }
    }

    fn answer(&mut self) -> Result<String> {
        let output = self.output().map_err(|error| format!("cannot run `{}`: {error}", show(self)))?;
        if !output.status.success() {
            return Err(format!("`{}` failed: {}", show(self), String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }
}

fn show(command: &Command) -> String {
    let words = once(command.get_program()).chain(command.get_args()).map(Path::new);
    let words: Vec<_> = words.map(|word| word.strip_prefix(root()).unwrap_or(word).to_string_lossy()).collect();
    words.join(" ")
}
