//! Taking a [`Source`] as Python, and drawing what CPython would say of it.

use sapwood_source::LineIndex;
use sapwood_syntax::{BOM, Decoded, Mode, Options, SyntaxError, Tree, Warning};

use crate::console::{Console, Report};
use crate::outcome::{Outcome, Stop};
use crate::source::{Origin, Source};

/// The values of `--mode`.
#[derive(Clone, Copy, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum SourceMode {
    Exec,
    Single,
    Eval,
    FuncType,
}

impl From<SourceMode> for Mode {
    fn from(mode: SourceMode) -> Self {
        match mode {
            SourceMode::Exec => Self::Exec,
            SourceMode::Single => Self::Single,
            SourceMode::Eval => Self::Eval,
            SourceMode::FuncType => Self::FuncType,
        }
    }
}

impl Source {
    /// The text, in the encoding that it declares.
    pub fn decode(&self) -> Result<Decoded<'_>, SyntaxError> {
        let text = (self.origin == Origin::Code).then(|| str::from_utf8(&self.bytes).ok()).flatten();
        text.map_or_else(|| sapwood_syntax::decode(&self.bytes), |text| Ok(text.into()))
    }

    /// Decodes the source and runs `stage` on its text. Its warnings and its error are drawn in `report`.
    pub fn python_stage<T>(
        &self,
        report: &mut Report,
        stage: impl FnOnce(&Decoded<'_>, &mut Vec<Warning>) -> Result<T, SyntaxError>,
    ) -> Option<T> {
        let mut warnings = Vec::new();
        let (result, text) = match self.decode() {
            Ok(decoded) => (stage(&decoded, &mut warnings), decoded.text),
            Err(error) => (Err(error), String::from_utf8_lossy(self.bytes.strip_prefix(BOM).unwrap_or(&self.bytes))),
        };
        let error = result.as_ref().err().map(|error| error.to_diagnostic(&text, &LineIndex::new(&text)));
        report.diagnose(&self.name, &text, warnings.iter().map(Warning::to_diagnostic).chain(error));
        result.ok()
    }

    /// The tree, for one of many inputs. Warnings and an error are drawn in `report`.
    pub fn parse(&self, options: impl Into<Options>, report: &mut Report) -> Option<Tree> {
        self.python_stage(report, |file, warnings| sapwood_syntax::parse_with_warnings(&file.text, options, warnings))
    }
}

impl Console {
    /// Like [`Source::python_stage`], for a command's only input: an error ends the command.
    pub fn python_stage<T>(
        &mut self,
        source: &Source,
        stage: impl FnOnce(&Decoded<'_>, &mut Vec<Warning>) -> Result<T, SyntaxError>,
    ) -> Outcome<T> {
        self.with_report(|report| source.python_stage(report, stage))?.ok_or(Stop::Reported)
    }

    /// The tree of a command's only input: an error ends the command.
    pub fn parse(&mut self, source: &Source, options: impl Into<Options>) -> Outcome<Tree> {
        self.with_report(|report| source.parse(options, report))?.ok_or(Stop::Reported)
    }
}
