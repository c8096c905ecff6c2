//! Trees, as an outline for the terminal, as DOT and as SVG.

mod fold;
mod tidy;

use std::fmt::Write;

pub use fold::Folding;

use crate::{Anchor, Ink, Node, Picture, Point, Rect, Stroke, Svg, Tone, dot, printable, text_width};

/// A tree of [`Node`]s, each known by the number that [`Tree::add`] gave it.
///
/// In SVG a node's group has that number as `data-node`, and `data-fold="open"` or `"closed"` if it has children. The
/// edge above it is in a group with its parent's number as `data-parent`.
#[derive(Clone, Debug)]
pub struct Tree {
    /// Each after its parent.
    entries: Vec<Entry>,
}

/// The way that a drawn tree grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the top, as in a textbook.
    Down,
    /// From the left, which suits a tree with many leaves.
    Right,
}

#[derive(Clone, Debug)]
struct Entry {
    node: Node,
    label: String,
    parent: usize,
    children: Vec<usize>,
    /// The node's number before folding.
    number: usize,
    /// How many nodes under it were folded away.
    hidden: usize,
}

/// Deeper lines of an outline give their depth as a number, or a long chain would take space by its square.
const DEEPEST_INDENT: usize = 48;

impl Tree {
    /// The number of the root.
    pub const ROOT: usize = 0;

    /// A tree of one node.
    pub fn new(root: Node) -> Self {
        let root = Entry { node: root, label: String::new(), parent: 0, children: Vec::new(), number: 0, hidden: 0 };
        Self { entries: vec![root] }
    }

    /// Adds `node` as the last child of `parent`, with `label` on the edge, and returns its number.
    pub fn add(&mut self, parent: usize, label: impl Into<String>, node: Node) -> usize {
        let number = self.entries.len();
        self.entries[parent].children.push(number);
        self.entries.push(Entry { node, label: label.into(), parent, children: Vec::new(), number, hidden: 0 });
        number
    }

    /// The nodes, in the order of their numbers.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = &Node> + ExactSizeIterator {
        self.entries.iter().map(|entry| &entry.node)
    }

    /// A node, to change.
    pub fn node_mut(&mut self, number: usize) -> &mut Node {
        &mut self.entries[number].node
    }

    /// The direction that keeps the picture narrow enough to read.
    pub fn best_direction(&self) -> Direction {
        let leaves = self.entries.iter().filter(|entry| entry.children.is_empty()).count();
        if leaves <= 10 { Direction::Down } else { Direction::Right }
    }

    /// An outline with one line for each node.
    pub fn to_text(&self, colour: bool) -> String {
        let mut text = String::new();
        let mut rails: Vec<&str> = Vec::new();
        let mut pending = vec![(Self::ROOT, 0_usize)];
        while let Some((index, depth)) = pending.pop() {
            let Entry { node, label, parent, children, .. } = &self.entries[index];
            if depth > 0 {
                let is_last = self.entries[*parent].children.last() == Some(&index);
                rails.truncate(depth - 1);
                let mut indent = if depth > DEEPEST_INDENT { format!("… {depth} ") } else { rails.concat() };
                indent.push_str(if is_last { "└─ " } else { "├─ " });
                rails.push(if is_last { "   " } else { "│  " });
                if !label.is_empty() {
                    _ = write!(indent, "{}: ", printable(label));
                }
                text.push_str(&Tone::Faint.paint(&indent, colour));
            }
            text.push_str(&node.tone.paint(&printable(&node.title), colour));
            for line in &node.lines {
                _ = write!(text, " {}", printable(&line.text));
            }
            text.push('\n');
            pending.extend(children.iter().rev().map(|&child| (child, depth + 1)));
        }
        text
    }

    /// The tree for Graphviz.
    pub fn to_dot(&self) -> String {
        let edges = self.entries.iter().enumerate().skip(1);
        dot::write(self.nodes(), edges.map(|(index, entry)| (entry.parent, index, entry.label.as_str())))
    }

    /// Draws the tree tidily. `description` is for screen readers.
    pub fn to_svg(&self, direction: Direction, description: &str) -> Picture {
        let (mut svg, (mut rects, forks)) = (Svg::default(), self.place(direction));
        for (node, rect) in self.nodes().zip(&mut rects) {
            svg.cover(Point::new(rect.x, rect.y));
            svg.cover(Point::new(rect.right(), rect.bottom()));
            let size = node.size();
            *rect = Rect::new(rect.centre().x - size.x / 2.0, rect.y, size.x, size.y);
        }
        for ((entry, &rect), fork) in self.entries.iter().zip(&rects).zip(forks).skip(1) {
            let edge = [("parent", self.entries[entry.parent].number.to_string())];
            svg.group(&edge, |svg| draw_edge(svg, rects[entry.parent], rect, fork, &entry.label, direction));
        }
        for (entry, &rect) in self.entries.iter().zip(&rects) {
            let mut data = vec![("node", entry.number.to_string())];
            if entry.hidden > 0 {
                data.push(("fold", "closed".into()));
                let (at, anchor) = match direction {
                    Direction::Down => (Point::new(rect.centre().x, rect.bottom() + 11.0), Anchor::Middle),
                    Direction::Right => (Point::new(rect.right() + 8.0, rect.centre().y), Anchor::Start),
                };
                svg.rect(Rect { x: rect.x + 3.0, y: rect.y + 3.0, ..rect }, 7.0, entry.node.tone);
                svg.text(at, anchor, Ink::Small, &format!("+{}", entry.hidden));
            } else if !entry.children.is_empty() {
                data.push(("fold", "open".into()));
            }
            entry.node.draw(&mut svg, rect, data);
        }
        svg.finish(description)
    }

    /// The room of each node, and where the depth before it ends. Nodes of one depth share a row, or a column.
    fn place(&self, direction: Direction) -> (Vec<Rect>, Vec<f64>) {
        let sizes: Vec<Point> = self.nodes().map(Node::outer_size).collect();
        let mut depths = vec![0; sizes.len()];
        let mut breadths = Vec::with_capacity(sizes.len());
        // For each depth: the room for edges and labels before it, and its own thickness.
        let mut levels: Vec<(f64, f64)> = Vec::new();
        for (index, (entry, size)) in self.entries.iter().zip(&sizes).enumerate() {
            let label = text_width(&entry.label) * 0.85;
            let (breadth, gap, thickness) = match direction {
                Direction::Down => (size.x.max(label) + 14.0, if label > 0.0 { 44.0 } else { 30.0 }, size.y),
                Direction::Right => (size.y + 8.0, label + 44.0, size.x + if entry.hidden > 0 { 32.0 } else { 0.0 }),
            };
            breadths.push(breadth);
            depths[index] = if index == Self::ROOT { 0 } else { depths[entry.parent] + 1 };
            levels.resize(levels.len().max(depths[index] + 1), (0.0, 0.0));
            let level = &mut levels[depths[index]];
            *level = (level.0.max(gap), level.1.max(thickness));
        }
        let mut end = 0.0;
        let starts = levels.iter().map(|(gap, thickness)| {
            end += gap + thickness;
            end - thickness
        });
        let starts: Vec<f64> = starts.collect();
        let centres = tidy::centres(&self.entries, &breadths);
        let rect = |((size, centre), depth): ((&Point, f64), usize)| match direction {
            Direction::Down => Rect::new(centre - size.x / 2.0, starts[depth], size.x, size.y),
            Direction::Right => Rect::new(starts[depth], centre - size.y / 2.0, size.x, size.y),
        };
        let forks = depths.iter().map(|&depth| starts[depth] - levels[depth].0).collect();
        (sizes.iter().zip(centres).zip(depths).map(rect).collect(), forks)
    }
}

fn draw_edge(svg: &mut Svg, parent: Rect, child: Rect, fork: f64, label: &str, direction: Direction) {
    let (label_at, anchor) = match direction {
        Direction::Down => {
            let (from, to) = (Point::new(parent.centre().x, parent.bottom()), Point::new(child.centre().x, child.y));
            let bend = from.y + (to.y - from.y) * 0.4;
            svg.curve(&[from, Point::new(from.x, bend), Point::new(to.x, bend - 8.0), to], Stroke::default());
            (Point::new(to.x, to.y - 10.0), Anchor::Middle)
        }
        Direction::Right => {
            let (from, to) = (Point::new(parent.right(), parent.centre().y), Point::new(child.x, child.centre().y));
            let (trunk, turn) = (fork + 16.0, (to.y - from.y).clamp(-8.0, 8.0));
            let [leave, down, arrive] =
                [(fork + 8.0, from.y), (trunk, from.y + turn / 2.0), (trunk, to.y - turn / 2.0)]
                    .map(|(x, y)| Point::new(x, y));
            let (first, second) = (Point::new(trunk, from.y), Point::new(trunk, to.y));
            svg.curve(
                &[from, from, leave, leave, first, first, down, down, arrive, arrive, second, second, to],
                Stroke::default(),
            );
            (Point::new(to.x - 6.0, to.y - 8.0), Anchor::End)
        }
    };
    if !label.is_empty() {
        svg.text(label_at, anchor, Ink::Label, label);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Node `n + 1` has the parent and the title length of pair `n`, where parents count back from `n`.
    pub(super) fn tree_of(shape: impl IntoIterator<Item = (usize, usize)>) -> Tree {
        let mut tree = Tree::new(Node::new("root", Tone::Plain));
        for (last, (back, length)) in shape.into_iter().enumerate() {
            tree.add(last.saturating_sub(back), "", Node::new("x".repeat(length), Tone::Plain));
        }
        tree
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn boxes_are_apart_in_order_and_under_their_parent(shape in prop::collection::vec((0..7_usize, 1..20_usize), 0..60)) {
            let tree = tree_of(shape);
            let (rects, _) = tree.place(Direction::Down);
            let mut level = vec![Tree::ROOT];
            while !level.is_empty() {
                prop_assert!(level.windows(2).all(|pair| rects[pair[0]].right() + 13.9 < rects[pair[1]].x));
                level = level.iter().flat_map(|&index| tree.entries[index].children.clone()).collect();
            }
            for (entry, rect) in tree.entries.iter().zip(&rects) {
                if let (Some(&first), Some(&last)) = (entry.children.first(), entry.children.last()) {
                    let middle = rects[first].centre().towards(rects[last].centre(), 0.5);
                    prop_assert!((rect.centre().x - middle.x).abs() < 1e-6 && rect.bottom() < rects[first].y);
                }
            }
        }
    }

    #[test]
    fn a_long_chain_takes_linear_space() {
        let tree = tree_of(std::iter::repeat_n((0, 1), 30_000));
        let text = tree.to_text(false);
        assert!(text.ends_with("… 30000 └─ x\n") && text.len() < 1_000_000);
        assert_eq!(tree.place(Direction::Down).0.len(), 30_001);
    }
}
