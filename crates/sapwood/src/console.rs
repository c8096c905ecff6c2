//! Standard output, standard error and the exit status.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use sapwood_draw::{printable, printable_lines};
use sapwood_files::FileError;
use sapwood_source::{Diagnostic, Lang, LineIndex, Severity};

use crate::outcome::{Outcome, Status, Stop};

/// Where a command's results go: `writeln!(console, ...)?` writes to standard output, through a buffer.
pub struct Console {
    /// The language of explanations.
    pub lang: Lang,
    out: BufWriter<Stdout>,
    status: Status,
}

impl Console {
    /// The console of this process.
    pub fn new(lang: Lang) -> Self {
        Self { lang, out: BufWriter::with_capacity(64 << 10, io::stdout()), status: Status::Success }
    }

    /// Makes the exit status at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Draws `diagnostic`, which is about the `text` called `name`, and ends the command: `.map_err(|error| ...)?`.
    pub fn refuse(&mut self, name: &str, text: &str, diagnostic: Diagnostic) -> Stop {
        let shown = self.with_report(|report| report.diagnose(name, text, [diagnostic]));
        shown.map_or_else(Stop::Output, |()| Stop::Reported)
    }

    /// Lets `work` fill a report, and shows it at once.
    pub fn with_report<T>(&mut self, work: impl FnOnce(&mut Report) -> T) -> io::Result<T> {
        let mut report = Report::default();
        let result = work(&mut report);
        self.show(report).map(|()| result)
    }

    /// Writes out a report, and takes on its status.
    pub fn show(&mut self, report: Report) -> io::Result<()> {
        self.raise(report.status);
        if !report.messages.is_empty() {
            // Both streams may go to one place, where they should stay in order.
            self.out.flush()?;
            write_messages(&report.messages)?;
        }
        self.out.write_all(&report.out)?;
        if !report.out.is_empty() && *OUT_IS_TERMINAL { self.out.flush() } else { Ok(()) }
    }

    /// Says why the command stopped, if it did, and gives the exit status.
    pub fn finish(mut self, outcome: Outcome) -> Status {
        let flushed = self.out.flush();
        let mut report = Report::default();
        match outcome.and(flushed.map_err(Stop::Output)) {
            Ok(()) => {}
            Err(Stop::Reported) => report.raise(Status::Finding),
            Err(Stop::BadInput(reason)) => report.error(Status::Finding, &reason),
            Err(Stop::Trouble(reason)) => report.error(Status::Trouble, &reason),
            Err(Stop::File(error)) => report.file_error(&error),
            // `sapwood ... | head`
            Err(Stop::Output(error)) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(Stop::Output(error)) => report.error(Status::Trouble, &format!("cannot write the output: {error}")),
        }
        // If standard error fails too, the status is all that is left to speak with.
        let _ = write_messages(&report.messages);
        self.status.max(report.status)
    }
}

impl Write for Console {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.out.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// What there is to say about one input. Any thread can fill one; the [`Console`] shows it when its turn comes.
#[derive(Default)]
pub struct Report {
    /// For standard output.
    pub out: Vec<u8>,
    messages: String,
    status: Status,
}

impl Report {
    /// Makes the exit status at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Draws diagnostics about the `text` called `name`, for standard error. An error makes the status 1.
    pub fn diagnose(&mut self, name: &str, text: &str, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let mut lines = None;
        for diagnostic in diagnostics {
            let lines = lines.get_or_insert_with(|| LineIndex::new(text));
            self.note(&diagnostic.render(&printable(name), text, lines, *COLOUR_MESSAGES));
            if diagnostic.severity == Severity::Error {
                self.raise(Status::Finding);
            }
        }
    }

    /// Adds a line for standard error.
    pub fn note(&mut self, line: &str) {
        self.messages.extend([line, "\n"]);
    }

    /// Whether there is anything for standard error.
    pub fn has_messages(&self) -> bool {
        !self.messages.is_empty()
    }

    /// Forgets what there is for standard error, and keeps the status.
    pub fn drop_messages(&mut self) {
        self.messages.clear();
    }

    /// Adds an error that has no place in a text.
    pub fn error(&mut self, status: Status, reason: &str) {
        let style = if *COLOUR_MESSAGES { AnsiColor::BrightRed.on_default().bold() } else { Style::new() };
        self.note(&format!("{style}error{style:#}: {}", printable_lines(reason)));
        self.raise(status);
    }

    /// Adds a failure to read or write a file.
    pub fn file_error(&mut self, error: &FileError) {
        let too_large = error.cause.kind() == ErrorKind::FileTooLarge && error.cause.raw_os_error().is_none();
        self.error(if too_large { Status::Finding } else { Status::Trouble }, &error.to_string());
    }
}

/// Whether results may be coloured: standard output is a terminal, and `NO_COLOR` is not set.
pub fn colour_results() -> bool {
    static COLOUR: LazyLock<bool> = LazyLock::new(|| AutoStream::auto(io::stdout()).current_choice() == ANSI);
    *COLOUR
}

/// What a stream's choice is when it takes colour codes as they are.
const ANSI: ColorChoice = ColorChoice::AlwaysAnsi;
static COLOUR_MESSAGES: LazyLock<bool> = LazyLock::new(|| AutoStream::auto(io::stderr()).current_choice() == ANSI);
static OUT_IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stdout().is_terminal());

fn write_messages(messages: &str) -> io::Result<()> {
    io::stderr().write_all(messages.as_bytes())
}
