//! Declarations as boxes of memory. An offset is a place, so it is written at an edge; a width is written beside a box.

use std::fmt::Write;

use sapwood_dragon::code::{Layout, Slot};
use sapwood_draw::{
    Align, Anchor, Ink, Picture, Point, Rect, Stroke, Svg, Tone, columns, pad, shorten, span_data, text_width,
};
use sapwood_source::{Diagnostic, Lang, Span};

use crate::messages::pictures as say;

/// A picture of a program's variables, with the fields of each record nested inside it.
pub struct DeclarationsPicture {
    /// The variables outside functions, then each function's, with a title.
    frames: Vec<(String, Vec<Part>)>,
    lang: Lang,
}

/// A variable, a field, or padding.
struct Part {
    label: String,
    offset: u32,
    width: u32,
    /// Padding has none.
    span: Option<Span>,
    fields: Vec<Part>,
}

const MOST_DRAWN: usize = 5000;
const WIDEST_LABEL: usize = 60;
const ROW: f64 = 32.0;

impl DeclarationsPicture {
    /// The picture of `layouts`, unless it would be too large to read.
    pub fn new(layouts: &[Layout], lang: Lang) -> Result<Self, Diagnostic> {
        fn count(slots: &[Slot]) -> usize {
            slots.iter().map(|slot| 1 + count(&slot.fields)).sum()
        }
        if layouts.iter().map(|layout| count(&layout.variables)).sum::<usize>() > MOST_DRAWN {
            return Err(Diagnostic::error(say::too_many_declarations(lang, MOST_DRAWN), None));
        }
        let frame = |layout: &Layout| {
            let title = match &layout.function {
                Some(function) => say::frame_width(lang, function, layout.width),
                None => say::total_width(lang, layout.width),
            };
            (title, parts(&layout.variables, layout.width, lang))
        };
        let shown = layouts.iter().filter(|layout| layouts.len() == 1 || layout.function.is_some() || layout.width > 0);
        Ok(Self { frames: shown.map(frame).collect(), lang })
    }

    /// The picture for a terminal.
    pub fn to_text(&self, colour: bool) -> String {
        let (mut text, [offset, width]) = (String::new(), [say::offset(self.lang), say::width(self.lang)]);
        for (title, parts) in &self.frames {
            _ = writeln!(text, "{}{title}", if text.is_empty() { "" } else { "\n" });
            if parts.is_empty() {
                continue;
            }
            let (margin, inside) = (columns(&offset).max(digits(parts)), inner_columns(parts));
            let last_column = columns(&width).max(digits(parts));
            let heading = pad(&width, inside + 6 + last_column, Align::Right);
            _ = writeln!(text, "\n{} {heading}", pad(&offset, margin, Align::Right));
            for (line, width) in lines(parts, "", margin, inside, colour) {
                let width = width.map(|width| Tone::Green.paint(&format!("  {width:last_column$}"), colour));
                _ = writeln!(text, "{line}{}", width.unwrap_or_default());
            }
        }
        text
    }

    /// The picture as SVG.
    pub fn to_svg(&self) -> Picture {
        let (mut svg, mut top) = (Svg::default(), 0.0);
        let width = self.frames.iter().map(|(_, parts)| pixels(parts)).fold(160.0, f64::max);
        for (title, parts) in &self.frames {
            svg.text(Point::new(0.0, top), Anchor::Start, Ink::Strong(Tone::Plain), title);
            if !parts.is_empty() {
                svg.text(Point::new(-12.0, top + 22.0), Anchor::End, Ink::Small, &say::offset(self.lang));
                svg.text(Point::new(width + 8.0, top + 22.0), Anchor::Start, Ink::Small, &say::width(self.lang));
                top = draw_parts(&mut svg, parts, Rect::new(0.0, top + 42.0, width, 0.0), "");
            }
            top += 44.0;
        }
        svg.finish(&say::declarations(self.lang))
    }
}

impl Part {
    fn end(&self) -> u32 {
        self.offset + self.width
    }

    fn tone(&self) -> Tone {
        match (self.span, self.fields.is_empty()) {
            (None, _) => Tone::Faint,
            (_, true) => Tone::Blue,
            (_, false) => Tone::Violet,
        }
    }

    fn height(&self) -> f64 {
        if self.fields.is_empty() { ROW } else { ROW + 16.0 + self.fields.iter().map(Self::height).sum::<f64>() }
    }
}

/// The slots, with padding in the gaps before `end`. Types nest only so deep, so plain recursion is safe.
fn parts(slots: &[Slot], end: u32, lang: Lang) -> Vec<Part> {
    let padding = |from: u32, to: u32| {
        (from < to).then(|| Part {
            label: say::padding(lang),
            offset: from,
            width: to - from,
            span: None,
            fields: Vec::new(),
        })
    };
    let (mut all, mut next) = (Vec::new(), 0);
    for slot in slots {
        let mut label = shorten(&format!("{}: {}", slot.name, slot.ty), WIDEST_LABEL).into_owned();
        let is_array = slot.ty.ends_with(']');
        if is_array && !slot.fields.is_empty() {
            label = say::first_element(lang, label);
        }
        let fields = parts(&slot.fields, if slot.fields.is_empty() { 0 } else { slot.cell_width }, lang);
        all.extend(padding(next, slot.offset));
        all.push(Part { label, offset: slot.offset, width: slot.width, span: Some(slot.span), fields });
        next = slot.offset + slot.width;
    }
    all.extend(padding(next, end));
    all
}

/// The most digits in an offset or width.
fn digits(parts: &[Part]) -> usize {
    parts.last().map_or(0, |part| part.end().to_string().len())
}

/// The columns between the walls of a box of `parts`.
fn inner_columns(parts: &[Part]) -> usize {
    let nested = |fields: &[Part]| if fields.is_empty() { 0 } else { digits(fields) + 7 + inner_columns(fields) };
    parts.iter().map(|part| columns(&part.label).max(nested(&part.fields))).max().unwrap_or(0)
}

/// Each line of a box of `parts`, and the width to write beside it. Offsets inside a record have the `sign` +.
fn lines(parts: &[Part], sign: &str, margin: usize, inside: usize, colour: bool) -> Vec<(String, Option<u32>)> {
    let edge = |offset: u32, [left, right]: [char; 2]| {
        let offset = Tone::Marked.paint(&format!("{:>margin$}", format!("{sign}{offset}")), colour);
        (format!("{offset} {left}{}{right}", "─".repeat(inside + 2)), None)
    };
    let walled = |content: String| format!("{:margin$} │ {content} │", "");
    let mut all = Vec::new();
    for part in parts {
        all.push(edge(part.offset, if all.is_empty() { ['┌', '┐'] } else { ['├', '┤'] }));
        all.push((walled(part.tone().paint(&pad(&part.label, inside, Align::Left), colour)), Some(part.width)));
        if !part.fields.is_empty() {
            let margin = digits(&part.fields) + 2;
            let nested = lines(&part.fields, "+", margin, inside - margin - 5, colour);
            all.extend(nested.into_iter().map(|(line, width)| (walled(line), width)));
        }
    }
    all.extend(parts.last().map(|part| edge(part.end(), ['└', '┘'])));
    all
}

/// The room that a record leaves on each side of its fields, for their offsets and widths.
fn gutter(fields: &[Part]) -> f64 {
    text_width("0") * (digits(fields) + 1) as f64 + 22.0
}

fn pixels(parts: &[Part]) -> f64 {
    let nested = |fields: &[Part]| if fields.is_empty() { 0.0 } else { 2.0 * gutter(fields) + pixels(fields) };
    parts.iter().map(|part| (text_width(&part.label) + 24.0).max(nested(&part.fields))).fold(0.0, f64::max)
}

/// Draws `parts` downwards from the top of `place`, and gives where they end.
fn draw_parts(svg: &mut Svg, parts: &[Part], place: Rect, sign: &str) -> f64 {
    let tick = |svg: &mut Svg, y: f64, offset: u32| {
        svg.line(&[Point::new(place.x - 9.0, y), Point::new(place.x, y)], Stroke::default());
        svg.text(Point::new(place.x - 12.0, y), Anchor::End, Ink::Strong(Tone::Marked), &format!("{sign}{offset}"));
    };
    let mut top = place.y;
    for part in parts {
        let rect = Rect { y: top, height: part.height(), ..place };
        let ink = if part.span.is_some() { Ink::Strong(part.tone()) } else { Ink::Small };
        svg.group(part.span.map(span_data).as_slice(), |svg| {
            svg.rect(rect, 0.0, part.tone());
            svg.text(Point::new(rect.x + 12.0, top + ROW / 2.0), Anchor::Start, ink, &part.label);
        });
        tick(svg, top, part.offset);
        let (near, far, high, low) = (rect.right() + 5.0, rect.right() + 10.0, top + 3.0, rect.bottom() - 3.0);
        let bracket = [(near, high), (far, high), (far, low), (near, low)].map(|(x, y)| Point::new(x, y));
        svg.line(&bracket, Stroke { tone: Tone::Green, dashed: false });
        svg.text(
            Point::new(far + 5.0, rect.centre().y),
            Anchor::Start,
            Ink::Strong(Tone::Green),
            &part.width.to_string(),
        );
        let gutter = gutter(&part.fields);
        draw_parts(svg, &part.fields, Rect::new(rect.x + gutter, top + ROW + 4.0, rect.width - 2.0 * gutter, 0.0), "+");
        top = rect.bottom();
    }
    if let Some(last) = parts.last() {
        tick(svg, top, last.end());
    }
    top
}
