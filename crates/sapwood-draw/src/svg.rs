//! Writing SVG.

use std::fmt::{self, Write};

use crate::{Tone, columns, escape_xml, stylesheet};

/// A drawing in progress. Later shapes cover earlier ones, and the picture grows to hold them all.
#[derive(Debug, Default)]
pub struct Svg {
    body: String,
    /// The top left and bottom right of all that is drawn.
    extent: Option<(Point, Point)>,
}

/// A finished drawing. It displays as an SVG file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    start_tag: String,
    body: String,
}

/// A place, in pixels rightwards and downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A box, by its top left corner and size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Which part of a text is at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How a text is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    /// Ordinary text.
    Normal,
    /// Bold and coloured.
    Strong(Tone),
    /// A small grey remark.
    Small,
    /// A small remark that stays legible on top of a line.
    Label,
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Stroke {
    pub tone: Tone,
    pub dashed: bool,
}

/// The pixels that `text` takes in ordinary or bold ink.
pub fn text_width(text: &str) -> f64 {
    columns(text) as f64 * COLUMN
}

const COLUMN: f64 = 7.85;
const SMALL: f64 = 11.0 / 13.0;
const MARGIN: f64 = 16.0;

impl Svg {
    /// Draws a box with corners of `radius`.
    pub fn rect(&mut self, rect: Rect, radius: f64, tone: Tone) {
        self.write_rect(rect, radius, tone.colours().class);
    }

    /// Draws a box that cannot be seen but can be pointed at.
    pub fn area(&mut self, rect: Rect) {
        self.write_rect(rect, 3.0, "area");
    }

    /// Writes one line of text, centred on `at` from top to bottom.
    pub fn text(&mut self, at: Point, anchor: Anchor, ink: Ink, text: &str) {
        let (style, tone, scale) = match ink {
            Ink::Normal => ("", "", 1.0),
            Ink::Strong(tone) => ("strong ", tone.colours().class, 1.0),
            Ink::Small => ("small", "", SMALL),
            Ink::Label => ("small halo", "", SMALL),
        };
        let (anchor, before) = match anchor {
            Anchor::Start => ("", 0.0),
            Anchor::Middle => (" middle", 0.5),
            Anchor::End => (" end", 1.0),
        };
        let width = text_width(text) * scale;
        self.cover(Point::new(at.x - width * before, at.y - 8.0));
        self.cover(Point::new(at.x + width * (1.0 - before), at.y + 8.0));
        let (x, baseline) = (Pixels(at.x), Pixels(at.y + 4.5 * scale));
        _ = write!(self.body, r#"<text x="{x}" y="{baseline}" class="{style}{tone}{anchor}">"#);
        escape_xml(&mut self.body, text);
        self.body.push_str("</text>");
    }

    /// Draws straight lines through the points.
    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.write_path(points, 'L', stroke);
    }

    /// Draws cubic curves: after the first point come two control points and an end for each.
    pub fn curve(&mut self, points: &[Point], stroke: Stroke) {
        self.write_path(points, 'C', stroke);
    }

    /// Draws an arrowhead at `tip` for a line that comes from `from`.
    pub fn arrowhead(&mut self, from: Point, tip: Point, tone: Tone) {
        let (sin, cos) = (tip.y - from.y).atan2(tip.x - from.x).sin_cos();
        let corner = |side: f64| Point::new(tip.x - 8.0 * cos + side * sin, tip.y - 8.0 * sin - side * cos);
        let class = tone.colours().class;
        _ = write!(self.body, r#"<path class="head {class}" d="M{tip} {} {}Z"/>"#, corner(4.0), corner(-4.0));
    }

    /// Groups what `draw` draws, with a `data-NAME` attribute for each pair, for a page to find it by.
    pub fn group(&mut self, data: &[(&'static str, String)], draw: impl FnOnce(&mut Self)) {
        self.body.push_str("<g");
        for (name, value) in data {
            _ = write!(self.body, r#" data-{name}=""#);
            escape_xml(&mut self.body, value);
            self.body.push('"');
        }
        self.body.push('>');
        draw(self);
        self.body.push_str("</g>\n");
    }

    /// Ends the drawing. `description` is for screen readers.
    pub fn finish(self, description: &str) -> Picture {
        let (low, high) = self.extent.unwrap_or_default();
        let [x, y] = [low.x, low.y].map(|edge| Pixels((edge - MARGIN).floor()));
        let [width, height] = [high.x - x.0, high.y - y.0].map(|size| Pixels((size + MARGIN).ceil()));
        let size = format!(r#"width="{width}" height="{height}""#);
        let mut start_tag = String::from(r#"<svg xmlns="http://www.w3.org/2000/svg" class="sapwood" role="img" "#);
        _ = write!(start_tag, r#"{size} viewBox="{x} {y} {width} {height}" aria-label=""#);
        escape_xml(&mut start_tag, description);
        start_tag.push_str("\">");
        Picture { start_tag, body: format!("<rect class=\"paper\" x=\"{x}\" y=\"{y}\" {size}/>\n{}", self.body) }
    }

    fn write_rect(&mut self, rect: Rect, radius: f64, class: &str) {
        self.cover(Point::new(rect.x, rect.y));
        self.cover(Point::new(rect.right(), rect.bottom()));
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Pixels);
        _ = write!(
            self.body,
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" class="{class}"/>"#
        );
    }

    fn write_path(&mut self, points: &[Point], command: char, stroke: Stroke) {
        let dashed = if stroke.dashed { " dashed" } else { "" };
        _ = write!(self.body, r#"<path class="line {}{dashed}" d=""#, stroke.tone.colours().class);
        for (index, &point) in points.iter().enumerate() {
            self.cover(point);
            _ = write!(self.body, "{}{point}", ['M', command, ' '][index.min(2)]);
        }
        self.body.push_str("\"/>");
    }

    /// Makes the picture reach `point`.
    pub(crate) fn cover(&mut self, point: Point) {
        let (low, high) = self.extent.get_or_insert((point, point));
        *low = Point::new(low.x.min(point.x), low.y.min(point.y));
        *high = Point::new(high.x.max(point.x), high.y.max(point.y));
    }
}

impl Picture {
    /// The `svg` element alone, for a page that has the [`stylesheet`].
    pub fn inline(&self) -> String {
        [&self.start_tag, &self.body, "</svg>"].concat()
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n<style>\n{}</style>\n{}</svg>", self.start_tag, stylesheet(), self.body)
    }
}

impl Point {
    /// The point at `x` and `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The point that is `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", Pixels(self.x), Pixels(self.y))
    }
}

impl Rect {
    /// The box with this top left corner and size.
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    /// The box of this size around `centre`.
    pub fn around(centre: Point, width: f64, height: f64) -> Self {
        Self::new(centre.x - width / 2.0, centre.y - height / 2.0, width, height)
    }

    /// The middle.
    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// The right edge.
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(self) -> f64 {
        self.y + self.height
    }
}

/// Displays a length to a tenth of a pixel, through integers, which format several times faster.
#[derive(Clone, Copy)]
struct Pixels(f64);

impl fmt::Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        if size % 10 == 0 { write!(f, "{sign}{}", size / 10) } else { write!(f, "{sign}{}.{}", size / 10, size % 10) }
    }
}
