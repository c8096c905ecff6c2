//! The way from one basic type to another in Fig. 6.25.

use sapwood_dragon::Basic::{self, Bool, Byte, Char, Double, Float, Int, Long, Short};
use sapwood_draw::{Align, Anchor, Ink, Picture, Point, Rect, Stroke, Svg, Tone, pad};
use sapwood_source::Lang;
use serde::Serialize;

use crate::messages::pictures as say;

/// What it takes to convert one type to another.
#[derive(Clone, Debug, Serialize)]
pub struct Conversion {
    /// The type converted.
    pub from: Basic,
    /// The type wanted.
    pub to: Basic,
    /// The widening path with both ends, if there is one.
    pub path: Option<Vec<Basic>>,
    /// The lowest type that both widen to.
    pub max: Option<Basic>,
    /// The narrowing path, where a cast is needed and possible.
    pub narrowing: Option<Vec<Basic>>,
    /// All that in sentences.
    pub explanation: Vec<String>,
    #[serde(skip)]
    lang: Lang,
}

const NUMBERS: [Basic; 7] = [Double, Float, Long, Int, Char, Short, Byte];
const BOX: Point = Point::new(74.0, 30.0);

impl Conversion {
    /// The conversion of `from` to `to`.
    pub fn new(from: Basic, to: Basic, lang: Lang) -> Self {
        let (path, max, narrowing) = (from.widening_path(to), from.max(to), from.narrowing_path(to));
        let arrows = |path: &[Basic]| path.iter().map(|basic| basic.name()).collect::<Vec<_>>().join(" → ");
        let mut explanation = vec![match &path {
            _ if from == to => say::same_type(lang, from),
            Some(path) => say::widens(lang, from, to, arrows(path)),
            None if max.is_none() => say::not_a_number(lang, from, to),
            None if max == Some(from) => say::is_above(lang, from, to),
            None => say::unrelated(lang, from, to),
        }];
        explanation.extend(narrowing.as_ref().map(|path| say::narrows(lang, to, arrows(path))));
        explanation.push(max.map_or_else(|| say::no_max(lang, from, to), |max| say::max_is(lang, from, to, max)));
        Self { from, to, path, max, narrowing, explanation, lang }
    }

    /// Both graphs for a terminal, with the types on the path in brackets.
    pub fn to_text(&self, colour: bool) -> String {
        let names = |path: &Option<Vec<Basic>>| {
            NUMBERS.map(|basic| match path {
                Some(path) if path.contains(&basic) => {
                    Tone::Marked.paint(&pad(&format!("[{basic}]"), 8, Align::Centre), colour)
                }
                _ => pad(basic.name(), 8, Align::Centre),
            })
        };
        let [double, float, long, int, char, short, byte] = names(&self.path);
        let up = [
            pad(&say::widening(self.lang), 20, Align::Centre),
            format!("      {double}      "),
            format!("{:^20}", "↑"),
            format!("      {float}      "),
            format!("{:^20}", "↑"),
            format!("      {long}      "),
            format!("{:^20}", "↑"),
            format!("      {int}      "),
            format!("{:^20}", "↗     ↖"),
            format!("  {char}{short}  "),
            format!("{:>14}      ", "↑"),
            format!("          {byte}  "),
        ];
        let [double, float, long, int, char, short, byte] = names(&self.narrowing);
        let down = [
            pad(&say::narrowing(self.lang), 26, Align::Centre),
            format!("         {double}"),
            format!("{:^26}", "↓"),
            format!("         {float}"),
            format!("{:^26}", "↓"),
            format!("         {long}"),
            format!("{:^26}", "↓"),
            format!("         {int}"),
            format!("{:^26}", "↙    ↓    ↘"),
            format!("{char}↔{short}↔{byte}"),
            "   ↑                 ↑".into(),
            "   └─────────────────┘".into(),
        ];
        up.iter().zip(down).map(|(up, down)| format!("{up}    {down}").trim_end().to_owned() + "\n").collect()
    }

    /// Both graphs as SVG. Each type's group has its name as `data-type`.
    pub fn to_svg(&self) -> Picture {
        let mut svg = Svg::default();
        let wide_place = |basic| match basic {
            Char => (-0.6, 4.0),
            Short => (0.6, 4.0),
            Byte => (0.6, 5.0),
            other => (0.0, row(other)),
        };
        let narrow_place = |basic| match basic {
            Char => (2.2, 4.0),
            Short => (3.4, 4.0),
            Byte => (4.6, 4.0),
            other => (3.4, row(other)),
        };
        let widenings = NUMBERS.into_iter().filter_map(|basic| Some((basic, basic.wider()?)));
        let narrowings =
            NUMBERS.into_iter().flat_map(|basic| basic.narrower().iter().map(move |&lower| (basic, lower)));
        // With no path between the two, show how each reaches `max`.
        let to_max = [self.from, self.to].map(|basic| basic.widening_path(self.max?)).into_iter().flatten();
        let ways_up: Vec<_> = if self.path.is_some() { self.path.iter().cloned().collect() } else { to_max.collect() };
        let tone = if self.path.is_some() { Tone::Marked } else { Tone::Blue };
        draw_graph(&mut svg, &say::widening(self.lang), wide_place, widenings, &ways_up, tone);
        draw_graph(
            &mut svg,
            &say::narrowing(self.lang),
            narrow_place,
            narrowings,
            self.narrowing.as_slice(),
            Tone::Rose,
        );
        if let Some(max) = self.max.filter(|&max| max != Bool) {
            let at = centre(wide_place(max));
            let (side, anchor) = if max == Char { (-1.0, Anchor::End) } else { (1.0, Anchor::Start) };
            svg.text(Point::new(at.x + side * (BOX.x / 2.0 + 8.0), at.y), anchor, Ink::Strong(tone), "max");
        }
        svg.finish(&self.explanation.join(" "))
    }
}

fn row(basic: Basic) -> f64 {
    basic.upwards().count() as f64 - 1.0
}

fn centre((column, row): (f64, f64)) -> Point {
    Point::new(column * 92.0, row * 62.0)
}

fn draw_graph(
    svg: &mut Svg,
    title: &str,
    place: impl Fn(Basic) -> (f64, f64),
    edges: impl Iterator<Item = (Basic, Basic)>,
    paths: &[Vec<Basic>],
    tone: Tone,
) {
    let top = centre(place(Double));
    svg.text(Point::new(top.x, top.y - 42.0), Anchor::Middle, Ink::Strong(Tone::Plain), title);
    let is_taken =
        |edge: &(Basic, Basic)| paths.iter().any(|path| path.windows(2).any(|step| step == [edge.0, edge.1]));
    let mut edges: Vec<_> = edges.collect();
    edges.sort_by_key(is_taken);
    for edge in edges {
        let stroke = Stroke { tone: if is_taken(&edge) { tone } else { Tone::Plain }, dashed: false };
        let (from, to) = (centre(place(edge.0)), centre(place(edge.1)));
        let shifted = |point: Point, down: f64| Point::new(point.x, point.y + down);
        let (start, before, after, tip);
        if from.y == to.y && (from.x - to.x).abs() > 2.0 * BOX.x {
            // `char` and `byte` reach each other round `short`.
            [start, before, after, tip] =
                [(from, 16.0), (from, 58.0), (to, 58.0), (to, 16.0)].map(|(a, b)| shifted(a, b));
        } else {
            let inside = ((BOX.x / 2.0 + 1.0) / (to.x - from.x).abs()).min((BOX.y / 2.0 + 1.0) / (to.y - from.y).abs());
            [start, before, after, tip] = [inside, 0.5, 0.5, 1.0 - inside].map(|share| from.towards(to, share));
        }
        svg.curve(&[start.towards(before, 0.1), before, after, tip.towards(after, 0.1)], stroke);
        svg.arrowhead(after, tip, stroke.tone);
    }
    for basic in NUMBERS {
        let tone = if paths.iter().flatten().any(|&passed| passed == basic) { tone } else { Tone::Plain };
        let at = centre(place(basic));
        svg.group(&[("type", basic.name().into())], |svg| {
            svg.rect(Rect::around(at, BOX.x, BOX.y), 7.0, tone);
            svg.text(
                at,
                Anchor::Middle,
                if tone == Tone::Plain { Ink::Normal } else { Ink::Strong(tone) },
                basic.name(),
            );
        });
    }
}
