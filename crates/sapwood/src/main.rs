//! A compiler front end that is exact, very fast and see-through.

mod commands;
mod console;
mod dragon;
mod outcome;
mod paths;
mod python;
mod rules;
mod source;
mod storage;
mod web;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sapwood_source::Lang;

use crate::commands::Command;
use crate::console::Console;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A compiler front end that is exact, very fast and see-through.
#[derive(Parser)]
#[command(name = "sapwood", version, max_term_width = 120, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The language of explanations
    #[arg(long, global = true, default_value = "en", ignore_case = true, value_parser = lang_parser())]
    #[arg(help_heading = "Global options")]
    lang: Lang,
}

const AFTER_HELP: &str = "\
Examples:
  sapwood ast -c 'a + b * c' --format tree
  sapwood check src/
  sapwood addr 'A[1..10,1..20]' 'A[3,5]'

Exit status: 0 success; 1 a finding or bad input; 2 wrong usage or an I/O failure.";

fn lang_parser() -> impl TypedValueParser<Value = Lang> {
    PossibleValuesParser::new(["en", "zh"])
        .map(|name| if name.eq_ignore_ascii_case("zh") { Lang::Zh } else { Lang::En })
}

/// The command line. A pattern may start with a hyphen, as `-$X` does, so clap would take `-j4` for one.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let command = words.iter().position(|word| word == "find" || word == "rewrite").unwrap_or(words.len());
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    for index in command + 1..end {
        let jobs = words[index].to_str().and_then(|word| word.strip_prefix("-j")?.parse::<usize>().ok());
        if let Some(jobs) = jobs.filter(|_| words[index - 1] != "-c") {
            words[index] = format!("--jobs={jobs}").into();
        }
    }
    words
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(arguments());
    // The next file would only fault freed memory in again. The server lives long enough for returning it to matter.
    if !matches!(cli.command, Command::Explore(_)) {
        mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    }
    let mut console = Console::new(cli.lang);
    let outcome = cli.command.run(&mut console);
    console.finish(outcome).into()
}
