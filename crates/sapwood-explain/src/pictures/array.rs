//! An array as a grid, beside its cells in memory order.

use std::fmt::Write;

use sapwood_dragon::address::{Answer, Cells, Poly};
use sapwood_draw::{Align, Anchor, Ink, Picture, Point, Rect, Svg, Tone, columns, pad, text_width};
use sapwood_source::Lang;
use serde_json::{Value, json};

use crate::messages::pictures as say;

/// A picture of an array. A large one is cut down to its ends and the neighbours of the chosen element.
///
/// In SVG each element's group has its indices as `data-index="4,5"`, in the grid and in memory.
pub struct ArrayPicture<'a> {
    cells: Cells<'a>,
    chosen: Vec<Vec<i128>>,
    lang: Lang,
}

/// The last two dimensions, for one value of the indices before them.
struct Plane {
    title: String,
    columns: Vec<String>,
    rows: Vec<(String, Vec<Square>)>,
}

/// An element, or a gap where some are left out.
struct Square {
    index: Option<Vec<i128>>,
    address: String,
    tone: Tone,
}

/// The most planes, rows, columns and cells of memory to show.
#[derive(Clone, Copy)]
struct Room([i128; 4]);

const MOST_LISTED: i128 = 10_000;
const CELL_HEIGHT: f64 = 26.0;

impl<'a> ArrayPicture<'a> {
    /// The picture of `cells`, with the elements of `answers` marked, unless their indices are symbols.
    pub fn new(cells: Cells<'a>, answers: &[Answer], lang: Lang) -> Self {
        let chosen = answers.iter().filter_map(|answer| answer.index.iter().map(Poly::number).collect()).collect();
        Self { cells, chosen, lang }
    }

    /// The picture for a terminal, where a chosen element is in brackets.
    pub fn to_text(&self, colour: bool) -> String {
        let width = self.widest_address().max(1) + 2;
        let room = Room([3, 10, (54 / width as i128).clamp(5, 20), 16]);
        let cell = |square: &Square| {
            let text = if square.tone == Tone::Marked {
                format!("[{}]", square.address)
            } else {
                format!("{} ", square.address)
            };
            square.tone.paint(&pad(&text, width, Align::Right), colour)
        };
        let planes = self.planes(room);
        let margin = planes.iter().flat_map(|plane| &plane.rows).map(|(label, _)| columns(label)).max().unwrap_or(0);
        let inside = planes[0].columns.len() * width;
        let full = margin + inside + 3;
        let mut grid = Vec::new();
        for plane in &planes {
            let labels: String =
                plane.columns.iter().map(|label| pad(&format!("{label} "), width, Align::Right)).collect();
            grid.push(pad(&plane.title, full, Align::Left));
            grid.push(format!("{:margin$}  {labels} ", ""));
            grid.push(format!("{:margin$} ┌{}┐", "", "─".repeat(inside)));
            for (label, squares) in &plane.rows {
                grid.push(format!(
                    "{} │{}│",
                    pad(label, margin, Align::Right),
                    squares.iter().map(cell).collect::<String>()
                ));
            }
            grid.push(format!("{:margin$} └{}┘", "", "─".repeat(inside)));
        }

        let squares = self.memory(room);
        let name_width = squares.iter().map(|square| columns(&self.name(square))).max().unwrap_or(0);
        let rule = |left: char, right: char| format!("{:width$}{left}{}{right}", "", "─".repeat(name_width + 2));
        let mut memory = vec![say::in_memory(self.lang), rule('┌', '┐')];
        for square in &squares {
            let name = square.tone.paint(&pad(&self.name(square), name_width, Align::Centre), colour);
            let pointer = if square.tone == Tone::Marked { " ◀" } else { "" };
            memory.push(format!("{} │ {name} │{pointer}", pad(&square.address, width - 1, Align::Right)));
        }
        memory.push(rule('└', '┘'));

        let (mut text, blank) = (String::new(), " ".repeat(full));
        for row in 0..grid.len().max(memory.len()) {
            let line =
                [grid.get(row).unwrap_or(&blank).as_str(), "    ", memory.get(row).map_or("", String::as_str)].concat();
            _ = writeln!(text, "{}", line.trim_end());
        }
        text
    }

    /// The picture as SVG.
    pub fn to_svg(&self) -> Picture {
        let room = Room([4, if self.cells.ranges.len() > 2 { 6 } else { 16 }, 20, 19]);
        let width = (text_width(&"0".repeat(self.widest_address())) + 12.0).max(32.0);
        let mut svg = Svg::default();
        let (mut top, mut right) = (0.0, 0.0_f64);
        for plane in self.planes(room) {
            svg.text(Point::new(0.0, top), Anchor::Start, Ink::Strong(Tone::Plain), &plane.title);
            for (column, label) in plane.columns.iter().enumerate() {
                svg.text(Point::new((column as f64 + 0.5) * width, top + 24.0), Anchor::Middle, Ink::Small, label);
            }
            right = right.max(plane.columns.len() as f64 * width).max(text_width(&plane.title));
            top += 36.0;
            for (label, squares) in &plane.rows {
                svg.text(Point::new(-8.0, top + CELL_HEIGHT / 2.0), Anchor::End, Ink::Small, label);
                for (column, square) in squares.iter().enumerate() {
                    square.draw(&mut svg, Rect::new(column as f64 * width, top, width, CELL_HEIGHT), &square.address);
                }
                top += CELL_HEIGHT;
            }
            top += 28.0;
        }

        let squares = self.memory(room);
        let name_width = squares.iter().map(|square| text_width(&self.name(square))).fold(56.0, f64::max) + 20.0;
        let left = right + 36.0 + width;
        svg.text(Point::new(left, 0.0), Anchor::Start, Ink::Strong(Tone::Plain), &say::in_memory(self.lang));
        svg.text(Point::new(left - 8.0, 24.0), Anchor::End, Ink::Small, &say::address(self.lang));
        for (row, square) in squares.iter().enumerate() {
            let rect = Rect::new(left, 36.0 + row as f64 * 22.0, name_width, 22.0);
            let ink = if square.tone == Tone::Marked { Ink::Strong(Tone::Marked) } else { Ink::Small };
            svg.text(Point::new(left - 8.0, rect.centre().y), Anchor::End, ink, &square.address);
            square.draw(&mut svg, rect, &self.name(square));
        }
        svg.finish(&say::array_in_memory(self.lang, self.cells.array))
    }

    /// The cells in memory order, as data. Past ten thousand, `elided` is true and they are cut down as in a picture.
    pub fn to_json(&self) -> Value {
        let positions = window(self.cells.count, self.focus_position(), MOST_LISTED).into_iter().flatten();
        let cell = |at| json!({ "position": at, "index": self.cells.index(at), "address": self.cells.address(at) });
        let array = self.cells.array;
        json!({
            "array": array.to_string(),
            "count": self.cells.count,
            "width": array.width,
            "base": array.base,
            "elided": self.cells.count > MOST_LISTED,
            "cells": positions.map(cell).collect::<Vec<_>>(),
        })
    }

    fn planes(&self, Room([planes, rows, columns, _]): Room) -> Vec<Plane> {
        let ranges = &self.cells.ranges;
        let focus = self.chosen.first().cloned().unwrap_or_else(|| self.cells.index(0));
        let axis = |at: usize, most: i128| -> Vec<Option<i128>> {
            let (lower, upper) = (*ranges[at].start(), *ranges[at].end());
            let steps = window(upper - lower + 1, focus[at] - lower, most);
            steps.into_iter().map(|step| Some(lower + step?)).collect()
        };
        let rank = ranges.len();
        let label = |index: Option<i128>, gap: &str| index.map_or(gap.into(), |index| index.to_string());
        let column_indices = axis(rank - 1, columns);
        let row = |start: Option<Vec<i128>>| {
            column_indices
                .iter()
                .map(|&column| self.square(start.as_ref().zip(column).map(|(a, b)| [a, &[b][..]].concat())))
                .collect()
        };
        let plane = |start: Vec<i128>| {
            let dimensions = self.cells.array.dimensions[start.len()..].iter().map(ToString::to_string);
            let rows = match rank {
                1 => vec![(String::new(), row(Some(Vec::new())))],
                _ => {
                    let labelled = |index| (label(index, "⋮"), row(index.map(|index| [&start[..], &[index]].concat())));
                    axis(rank - 2, rows).into_iter().map(labelled).collect()
                }
            };
            Plane {
                title: self.cells.array.element_name(start.iter().map(ToString::to_string).chain(dimensions)),
                columns: column_indices.iter().map(|&index| label(index, "…")).collect(),
                rows,
            }
        };
        let Some(depth) = rank.checked_sub(3) else { return vec![plane(Vec::new())] };
        let range = &ranges[depth];
        let first = (focus[depth] - planes / 2).min(range.end() - planes + 1).max(*range.start());
        (first..=(first + planes - 1).min(*range.end()))
            .map(|index| plane([&focus[..depth], &[index]].concat()))
            .collect()
    }

    fn memory(&self, Room([.., most]): Room) -> Vec<Square> {
        let marked: Vec<i128> = self.chosen.iter().filter_map(|index| Some(self.cells.cell(index)?.position)).collect();
        let square = |position: Option<i128>| match position {
            Some(position) if marked.contains(&position) => {
                Square { tone: Tone::Marked, ..self.square(Some(self.cells.index(position))) }
            }
            Some(position) => self.square(Some(self.cells.index(position))),
            None => Square { address: String::new(), ..self.square(None) },
        };
        window(self.cells.count, self.focus_position(), most).into_iter().map(square).collect()
    }

    /// Neighbouring rows, or columns, differ in colour, to show which of the two lie together in memory.
    fn square(&self, index: Option<Vec<i128>>) -> Square {
        let Some(index) = index else { return Square { index: None, address: "…".into(), tone: Tone::Faint } };
        let cell = self.cells.cell(&index);
        let order = self.cells.array.slowest_first();
        let line: i128 = order[..order.len() - 1].iter().map(|&at| index[at] - self.cells.ranges[at].start()).sum();
        let tone = match cell {
            _ if self.chosen.contains(&index) => Tone::Marked,
            Some(cell) if !cell.is_mirrored => [Tone::Blue, Tone::Green][(line % 2) as usize],
            _ => Tone::Faint,
        };
        let address = cell.map_or("·".into(), |cell| self.cells.address(cell.position).compact());
        Square { index: Some(index), address, tone }
    }

    fn name(&self, square: &Square) -> String {
        square.index.as_ref().map_or("⋮".into(), |index| self.cells.array.element_name(index))
    }

    fn focus_position(&self) -> i128 {
        self.chosen.first().and_then(|index| self.cells.cell(index)).map_or(0, |cell| cell.position)
    }

    /// The columns of the longest address or column label.
    fn widest_address(&self) -> usize {
        let addresses = [0, self.cells.count - 1].map(|position| columns(&self.cells.address(position).compact()));
        let labels = self.cells.ranges.last().into_iter().flat_map(|range| [range.start(), range.end()]);
        labels.map(|label| label.to_string().len()).chain(addresses).max().unwrap_or(1)
    }
}

impl Square {
    fn draw(&self, svg: &mut Svg, rect: Rect, text: &str) {
        let Some(index) = &self.index else { return svg.text(rect.centre(), Anchor::Middle, Ink::Small, text) };
        let ink = match self.tone {
            Tone::Marked => Ink::Strong(Tone::Marked),
            Tone::Faint => Ink::Small,
            _ => Ink::Normal,
        };
        svg.group(&[("index", index.iter().map(i128::to_string).collect::<Vec<_>>().join(","))], |svg| {
            svg.rect(Rect::around(rect.centre(), rect.width - 2.5, rect.height - 2.5), 3.0, self.tone);
            svg.text(rect.centre(), Anchor::Middle, ink, text);
        });
    }
}

/// At most `most` (five or more) of `0..count`: both ends and a run around `focus`, with `None` for each gap.
fn window(count: i128, focus: i128, most: i128) -> Vec<Option<i128>> {
    if count <= most {
        return (0..count).map(Some).collect();
    }
    let edge = if most < 12 { 1 } else { 2 };
    let run = most - 2 * edge - 2;
    let start = (focus - run / 2).clamp(edge + 1, count - edge - 1 - run);
    let before = (start == edge + 1).then_some(edge);
    let after = (start + run == count - edge - 1).then_some(start + run);
    let all = |range: std::ops::Range<i128>| range.map(Some);
    all(0..edge).chain([before]).chain(all(start..start + run)).chain([after]).chain(all(count - edge..count)).collect()
}

#[cfg(test)]
mod tests {
    use sapwood_dragon::Order;
    use sapwood_dragon::address::{Description, Exercise};

    use super::*;

    #[test]
    fn a_window_holds_the_ends_and_the_focus_and_marks_each_gap() {
        for (count, most) in (1..30).flat_map(|count| (5..20).map(move |most| (count, most))) {
            for focus in 0..count {
                let shown = window(count, focus, most);
                assert_eq!(shown.len() as i128, count.min(most));
                assert!([0, focus, count - 1].iter().all(|&wanted| shown.contains(&Some(wanted))), "{shown:?}");
                assert!(shown.windows(2).all(|pair| pair[0].zip(pair[1]).is_none_or(|(a, b)| b == a + 1)));
            }
        }
    }

    #[test]
    fn a_small_array_by_columns() {
        let description = Description { array: "A[1..2,0..1]", order: Order::Column, ..Description::default() };
        let exercise = Exercise::new(&description, Lang::En).unwrap();
        let picture = ArrayPicture::new(exercise.cells().unwrap(), &[exercise.address_of("1,1").unwrap()], Lang::En);
        let want = "\
A[1..2,0..1]    In memory
     0   1          ┌────────┐
  ┌────────┐      0 │ A[1,0] │
1 │  0  [8]│      4 │ A[2,0] │
2 │  4  12 │      8 │ A[1,1] │ ◀
  └────────┘     12 │ A[2,1] │
                    └────────┘
";
        assert_eq!(picture.to_text(false), want);
    }
}
