//! Drawing a graph's edges: straight through layers, curved between them.

use super::Graph;
use super::layers::Layout;
use crate::{Anchor, Ink, Point, Stroke, Svg};

/// How far a back edge swings out under its source and over its target.
const SWING: f64 = 26.0;

pub(super) fn draw_edges(svg: &mut Svg, graph: &Graph, layout: &Layout) {
    let (exits, entries) = (ports(graph, layout, true), ports(graph, layout, false));
    let mut labels = Vec::new();
    for (index, edge) in graph.edges.iter().enumerate() {
        let source = layout.rect(edge.from);
        let start = Point::new(exits[index], source.bottom());
        let tip = Point::new(entries[index], layout.rect(edge.to).y);
        let band = |slot: usize| layout.bands[layout.slots[slot].layer];
        let is_back = layout.is_back[index];

        let mut path = Path(vec![start]);
        path.go_to(Point::new(start.x, band(edge.from).1));
        let mut passes = layout.passes[index].clone();
        if is_back {
            passes.reverse();
        }
        for (step, &slot) in passes.iter().enumerate() {
            let (top, bottom) = band(slot);
            let [top, bottom] = [top, bottom].map(|y| Point::new(layout.slots[slot].x, y));
            match (is_back, step) {
                (true, 0) => path.swing_to(bottom, SWING),
                (true, _) => path.go_to(bottom),
                (false, _) => path.go_to(top),
            }
            path.go_to(if is_back { top } else { bottom });
        }
        let neck = Point::new(tip.x, tip.y - 7.0);
        if is_back {
            path.swing_to(neck, -SWING)
        } else {
            path.go_to(neck)
        }
        svg.curve(&path.0, Stroke { tone: edge.tone, dashed: false });
        svg.arrowhead(neck, tip, edge.tone);
        if !edge.label.is_empty() {
            let (side, anchor) = if start.x < source.centre().x { (-5.0, Anchor::End) } else { (5.0, Anchor::Start) };
            labels.push((Point::new(start.x + side, start.y + 10.0), anchor, &edge.label));
        }
    }
    for (at, anchor, label) in labels {
        svg.text(at, anchor, Ink::Label, label);
    }
}

/// For each edge, where it meets the bottom of its source, or the top of its target.
fn ports(graph: &Graph, layout: &Layout, leaving: bool) -> Vec<f64> {
    let mut at_node = vec![Vec::new(); graph.nodes.len()];
    for (index, edge) in graph.edges.iter().enumerate() {
        let (here, there) = if leaving { (edge.from, edge.to) } else { (edge.to, edge.from) };
        let passes = &layout.passes[index];
        let next = if leaving == layout.is_back[index] { passes.last() } else { passes.first() };
        let heading = layout.slots[*next.unwrap_or(&there)].x - layout.slots[here].x;
        // A back edge takes an outermost port, to turn without crossing the others.
        at_node[here].push((if layout.is_back[index] { 1e9 / heading } else { heading }, index));
    }
    let mut ports = vec![0.0; graph.edges.len()];
    for (node, mut edges) in at_node.into_iter().enumerate() {
        if !(leaving && graph.ordered) {
            edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let rect = layout.rect(node);
        for (position, &(_, edge)) in edges.iter().enumerate() {
            ports[edge] = rect.x + rect.width * (position + 1) as f64 / (edges.len() + 1) as f64;
        }
    }
    ports
}

/// The points of [`Svg::curve`], for a line that is upright at each stop.
struct Path(Vec<Point>);

impl Path {
    fn go_to(&mut self, to: Point) {
        let from = self.0[self.0.len() - 1];
        let middle = (from.y + to.y) / 2.0;
        self.0.extend([Point::new(from.x, middle), Point::new(to.x, middle), to]);
    }

    fn swing_to(&mut self, to: Point, swing: f64) {
        let from = self.0[self.0.len() - 1];
        self.0.extend([Point::new(from.x, from.y + swing), Point::new(to.x, to.y + swing), to]);
    }
}
