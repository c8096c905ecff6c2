use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use clap::ValueHint;
use serde_json::{Value, json};

use crate::console::Console;
use crate::dragon::Language;
use crate::outcome::{Outcome, Stop};
use crate::source::Source;
use crate::web;

/// Open the explorer: every stage of the compiler, live in the browser
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood explore
  sapwood explore hello.py --lang zh

The explorer listens on 127.0.0.1 only, until Ctrl-C. It reads FILE once and never writes to it.")]
pub struct Args {
    /// A Python or Dragon program to start with
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The port to listen on [default: 8736, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Print the address, but do not open a browser
    #[arg(long)]
    no_open: bool,
}

/// The same port each time keeps bookmarks and shared addresses working.
const USUAL_PORT: u16 = 8736;

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let file = args.file.map(|path| read(&path, console)).transpose()?;
    let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = args.port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen);
    let listener = listener.map_err(|error| Stop::Trouble(format!("cannot listen on 127.0.0.1: {error}")))?;
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(console, "{address}")?;
    console.flush()?;
    if !args.no_open && open::that_detached(&address).is_err() {
        console.with_report(|report| report.note("No browser could be started: open the address yourself."))?;
    }
    let start = json!({ "lang": console.lang, "file": file });
    web::serve(listener, start.to_string()).map_err(|error| Stop::Trouble(format!("the server stopped: {error}")))
}

fn read(path: &Path, console: &mut Console) -> Outcome<Value> {
    let source = Source::read(path)?;
    let (language, text) = match source.language() {
        Some(Language::Dragon) => ("dragon", source.dragon_text().trim_start_matches('\u{feff}').to_owned()),
        _ => ("python", console.python_stage(&source, |file, _| Ok(file.text.to_string()))?),
    };
    // The page sends the text back as JSON, with its escapes.
    if text.len() > web::MAX_REQUEST / 2 {
        return Err(Stop::BadInput(format!(
            "{} is too large: the explorer takes {} KiB",
            source.name,
            web::MAX_REQUEST >> 11
        )));
    }
    Ok(json!({ "language": language, "text": text }))
}
