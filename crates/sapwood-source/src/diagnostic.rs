use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{LineIndex, Span};

/// Whether a finding stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The input was refused.
    Error,
    /// The input was accepted, but is probably not what its author meant.
    Warning,
}

/// Something to tell the author of a source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether this stops the work.
    pub severity: Severity,
    /// Replaces the word "error" or "warning" in the heading, as `SyntaxError` does.
    pub kind: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// Where, if there is one place.
    pub span: Option<Span>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error at `span`.
    pub fn error(message: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        Self { severity: Severity::Error, kind: None, message: message.into(), span: span.into(), help: None }
    }

    /// A warning at `span`.
    pub fn warning(message: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message, span) }
    }

    /// Adds advice, shown below the source line.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Draws the message with the source line and a caret. `lines` is the index of `text`.
    pub fn render(&self, path: &str, text: &str, lines: &LineIndex, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let level = match self.kind {
            Some(kind) => level.with_name(kind),
            None => level,
        };
        let excerpt = self.span.map(|span| Excerpt::new(text, lines, span));
        let mut group = Group::with_title(level.primary_title(self.message.as_str()));
        group = match &excerpt {
            Some(excerpt) => group.element(
                Snippet::source(excerpt.text.as_str())
                    .path(path)
                    .line_start(excerpt.first_line as usize)
                    .annotation(AnnotationKind::Primary.span(excerpt.marked.range())),
            ),
            None => group.element(annotate_snippets::Origin::path(path)),
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help.as_str()));
        }
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Just the lines that a span touches, so that drawing many findings does not read the whole text each time.
struct Excerpt {
    text: String,
    first_line: u32,
    marked: Span,
}

impl Excerpt {
    fn new(text: &str, lines: &LineIndex, span: Span) -> Self {
        let start = text.floor_char_boundary(span.start as usize) as u32;
        let end = (text.ceil_char_boundary(span.end as usize) as u32).max(start);
        let first_line = lines.position(start).line;
        let last_line = lines.position(end.saturating_sub(1).max(start)).line;
        let line = |number| lines.line_span(number).unwrap_or_default();
        let shown = line(first_line).cover(line(last_line));
        // The renderer knows LF and CRLF only.
        let mut excerpt = String::with_capacity(shown.len() as usize);
        for number in first_line..=last_line {
            let line = &text[line(number).range()];
            match line.strip_suffix('\r') {
                Some(body) => excerpt.extend([body, "\n"]),
                None => excerpt.push_str(line),
            }
        }
        Self { text: excerpt, first_line, marked: Span::new(start - shown.start, end - shown.start) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(text: &str, span: Span) -> String {
        Diagnostic::error("bad", span).render("a.py", text, &LineIndex::new(text), false)
    }

    #[test]
    fn draws_the_line_and_a_caret() {
        let want = "error: bad\n --> a.py:2:5\n  |\n2 | y = $\n  |     ^";
        for text in ["x\ny = $\nz\n", "x\ry = $\rz\r"] {
            assert_eq!(render(text, Span::new(6, 7)), want);
        }
    }

    #[test]
    fn any_span_can_be_drawn() {
        let text = "日本\r\n\n語\r";
        for start in 0..20 {
            for end in 0..20 {
                assert!(render(text, Span::new(start, end)).starts_with("error: bad"));
            }
        }
    }
}
