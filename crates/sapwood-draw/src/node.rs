//! The boxes of trees and graphs.

use sapwood_source::Span;

use crate::{Anchor, Ink, Point, Rect, Svg, Tone, columns, text_width};

/// A box with a title, and perhaps lines under it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    /// The bold first line.
    pub title: String,
    /// The lines under the title. Several, or one with a span, are a listing and are set flush left.
    pub lines: Vec<Line>,
    /// The colour.
    pub tone: Tone,
    /// The source that it stands for, written to SVG as `data-span="START END"`.
    pub span: Option<Span>,
    /// The columns and lines to leave free under it in a tree.
    note_room: (usize, usize),
}

/// A line in a [`Node`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// What it says.
    pub text: String,
    /// The source that this line alone stands for.
    pub span: Option<Span>,
}

const LINE_HEIGHT: f64 = 18.0;
/// As in `web/stage.js`, which cuts a longer note short.
const WIDEST_NOTE: usize = 24;
const PADDING: Point = Point::new(10.0, 5.0);

impl Node {
    /// A box with a title alone.
    pub fn new(title: impl Into<String>, tone: Tone) -> Self {
        Self { title: title.into(), tone, ..Self::default() }
    }

    /// Adds a line.
    #[must_use]
    pub fn with_line(mut self, text: impl Into<String>, span: impl Into<Option<Span>>) -> Self {
        self.lines.push(Line { text: text.into(), span: span.into() });
        self
    }

    /// Says which source the box stands for.
    #[must_use]
    pub fn with_span(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    /// Leaves room under the box for a note with these lines, which a player writes there later.
    pub fn make_room_for(&mut self, note: &[String]) {
        let widest = note.iter().map(|line| columns(line).min(WIDEST_NOTE)).max().unwrap_or(0);
        let lines = note.iter().filter(|line| !line.is_empty()).count();
        self.note_room = (self.note_room.0.max(widest), self.note_room.1.max(lines));
    }

    /// The width and height in pixels, with the room for notes.
    pub(crate) fn outer_size(&self) -> Point {
        let (size, (columns, lines)) = (self.size(), self.note_room);
        Point::new(size.x.max(columns as f64 * text_width("0") + 6.0), size.y + lines as f64 * 15.0)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.title.as_str()).chain(self.lines.iter().map(|line| line.text.as_str()))
    }

    pub(crate) fn is_listing(&self) -> bool {
        self.lines.len() > 1 || self.lines.iter().any(|line| line.span.is_some())
    }

    /// The width and height in pixels.
    pub(crate) fn size(&self) -> Point {
        let width = self.texts().map(text_width).fold(12.0, f64::max);
        Point::new(width + 2.0 * PADDING.x, (self.lines.len() + 1) as f64 * LINE_HEIGHT + 2.0 * PADDING.y)
    }

    /// Draws the box in a group that has `data` and the span.
    pub(crate) fn draw(&self, svg: &mut Svg, rect: Rect, mut data: Vec<(&'static str, String)>) {
        let (x, anchor) =
            if self.is_listing() { (rect.x + PADDING.x, Anchor::Start) } else { (rect.centre().x, Anchor::Middle) };
        let row = |index: usize| Point::new(x, rect.y + PADDING.y + (index as f64 + 0.5) * LINE_HEIGHT);
        data.extend(self.span.map(span_data));
        svg.group(&data, |svg| {
            svg.rect(rect, 7.0, self.tone);
            svg.text(row(0), anchor, Ink::Strong(self.tone), &self.title);
            for (index, line) in self.lines.iter().enumerate() {
                let at = row(index + 1);
                match line.span {
                    Some(span) => svg.group(&[span_data(span)], |svg| {
                        svg.area(Rect::around(Point::new(rect.centre().x, at.y), rect.width - 8.0, LINE_HEIGHT));
                        svg.text(at, anchor, Ink::Normal, &line.text);
                    }),
                    None => svg.text(at, anchor, Ink::Normal, &line.text),
                }
            }
        });
    }
}

/// The attribute that links a group of an [`Svg`] to its source.
pub fn span_data(span: Span) -> (&'static str, String) {
    ("span", format!("{} {}", span.start, span.end))
}
