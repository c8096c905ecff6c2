//! The flow graph of Python bytecode, as a picture.

use sapwood_bytecode::dis::{Block, EdgeKind, Flow};
use sapwood_draw::{Graph, Node, Picture, Tone, shorten};
use sapwood_source::{Lang, LineIndex};

use crate::messages::flow as say;

/// A picture with more instructions than this is too large to read, and slow to lay out.
pub const MOST_DRAWN_INSTRUCTIONS: usize = 20_000;
const WIDEST_DETAIL: usize = 40;

/// Draws flow graphs side by side, each with its name in its entry block. `lines` is the index of their source.
pub fn flow_svg<'a>(flows: impl IntoIterator<Item = (&'a str, &'a Flow)>, lines: &LineIndex, lang: Lang) -> Picture {
    let mut graph = Graph::default();
    for (name, flow) in flows {
        let first = graph.nodes.len();
        let mut nodes: Vec<_> = flow.blocks.iter().zip(first..).map(|(block, node)| (block.id, node)).collect();
        nodes.sort_unstable();
        for block in &flow.blocks {
            let is_entry = graph.nodes.len() == first;
            let from = graph.add(block_node(block, is_entry.then_some(name), lines));
            for edge in &block.edges {
                let (label, tone) = match edge.kind {
                    EdgeKind::Next => (String::new(), Tone::Plain),
                    EdgeKind::Jump => (say::jump(lang), Tone::Blue),
                    EdgeKind::Exception => (say::exception(lang), Tone::Rose),
                };
                if let Ok(found) = nodes.binary_search_by_key(&edge.to, |&(id, _)| id) {
                    graph.link(from, nodes[found].1, label, tone);
                }
            }
        }
    }
    graph.to_svg(&say::flow_graph(lang))
}

/// What assembly does, to follow the summaries of the passes.
pub fn assembly_summary(lang: Lang) -> String {
    say::assembled(lang)
}

fn block_node(block: &Block, name: Option<&str>, lines: &LineIndex) -> Node {
    let exits = block.rows.last().is_some_and(|row| row.op.exits());
    let node = match name {
        Some(name) => Node::new(format!("{}: B{}", shorten(name, WIDEST_DETAIL), block.id), Tone::Green),
        None => Node::new(format!("B{}", block.id), if exits { Tone::Violet } else { Tone::Plain }),
    };
    block.rows.iter().fold(node, |node, row| {
        let operand = match (&row.detail[..], row.arg) {
            ("", None) => String::new(),
            ("", Some(arg)) => format!(" {arg}"),
            (detail, _) => format!(" {}", shorten(detail, WIDEST_DETAIL)),
        };
        node.with_line(format!("{}{operand}", row.op.name()), row.loc.span(lines))
    })
}
