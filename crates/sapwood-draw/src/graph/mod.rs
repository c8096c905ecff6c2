//! Directed graphs, such as DAGs and flow graphs, for the terminal, as DOT and as SVG.

mod layers;
mod route;
mod terminal;

use crate::{Node, Picture, Svg, Tone, dot};

/// A directed graph, which may have cycles. Put the entry, or the roots, first.
///
/// In SVG a node's group has its index as `data-node`.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// The boxes.
    pub nodes: Vec<Node>,
    /// The arrows.
    pub edges: Vec<Edge>,
    /// Whether edges must leave a node in their order from left to right, as an operator's operands do.
    pub ordered: bool,
}

/// An arrow of a [`Graph`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    /// The index of the node that it leaves.
    pub from: usize,
    /// The index of the node that it points to.
    pub to: usize,
    /// A word beside it, or nothing.
    pub label: String,
    /// Its colour.
    pub tone: Tone,
}

impl Graph {
    /// Adds a node and returns its index.
    pub fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds an edge.
    pub fn link(&mut self, from: usize, to: usize, label: impl Into<String>, tone: Tone) {
        self.edges.push(Edge { from, to, label: label.into(), tone });
    }

    /// The boxes one under another, with arrows in the left margin.
    pub fn to_text(&self) -> String {
        terminal::draw(self)
    }

    /// The graph for Graphviz.
    pub fn to_dot(&self) -> String {
        dot::write(self.nodes.iter(), self.edges.iter().map(|edge| (edge.from, edge.to, edge.label.as_str())))
    }

    /// Draws the graph in layers, with every edge pointing down but those that close a cycle.
    pub fn to_svg(&self, description: &str) -> Picture {
        let layout = layers::Layout::new(self);
        let mut svg = Svg::default();
        route::draw_edges(&mut svg, self, &layout);
        for (index, node) in self.nodes.iter().enumerate() {
            node.draw(&mut svg, layout.rect(index), vec![("node", index.to_string())]);
        }
        svg.finish(description)
    }

    /// The indices of the edges that leave each node.
    fn edges_out(&self) -> Vec<Vec<usize>> {
        let mut out = vec![Vec::new(); self.nodes.len()];
        for (index, edge) in self.edges.iter().enumerate() {
            out[edge.from].push(index);
        }
        out
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn graph_of(count: usize, edges: &[(usize, usize)]) -> Graph {
        let mut graph = Graph::default();
        graph.nodes.extend((0..count).map(|index| Node::new(format!("B{index}"), Tone::Plain)));
        edges.iter().for_each(|&(from, to)| graph.link(from, to, "", Tone::Plain));
        graph
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn boxes_never_overlap(edges in prop::collection::vec((0..12_usize, 0..12_usize), 0..24)) {
            let graph = graph_of(12, &edges);
            let layout = layers::Layout::new(&graph);
            for (a, b) in (0..12).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let (a, b) = (layout.rect(a), layout.rect(b));
                prop_assert!(a.right() < b.x || b.right() < a.x || a.bottom() < b.y || b.bottom() < a.y);
            }
            prop_assert_eq!(graph.to_svg("").inline().matches("class=\"head").count(), edges.len());
        }

        #[test]
        fn a_dag_points_down(edges in prop::collection::vec((0..12_usize, 0..12_usize), 0..24)) {
            let edges: Vec<_> = edges.into_iter().filter(|(from, to)| from > to).collect();
            let layout = layers::Layout::new(&graph_of(12, &edges));
            prop_assert!(edges.iter().all(|&(from, to)| layout.rect(from).bottom() < layout.rect(to).y));
        }
    }

    #[test]
    fn a_loop_in_the_terminal() {
        let want = "     ┌────┐
  ┌─▶│ B0 │
┌─│──┴─┬──┘ → B1, B2
│ │    ▼
│ │  ┌────┐
│ │  │ B1 │
│ └──┴────┘ → B0
│    ┌────┐
└───▶│ B2 │
     └────┘
";
        assert_eq!(graph_of(3, &[(0, 1), (0, 2), (1, 0)]).to_text(), want);
    }
}
