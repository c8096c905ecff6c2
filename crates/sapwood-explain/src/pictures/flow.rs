//! The flow graph of Python bytecode, as a picture and as JSON.

use sapwood_bytecode::dis::{Block, EdgeKind, Flow, Folded, Row, Stage};
use sapwood_bytecode::ir::Loc;
use sapwood_draw::{Graph, Node, Picture, Tone, shorten};
use sapwood_source::{Lang, LineIndex};
use serde_json::{Value, json};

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

/// The blocks of a graph, each with its instructions and edges.
pub fn flow_json(flow: &Flow, lines: &LineIndex) -> Value {
    let row = |row: &Row| {
        let fields = json!({ "offset": row.offset, "op": row.op.name(), "arg": row.arg, "detail": row.detail });
        with_location(fields, row.loc, lines)
    };
    let block = |block: &Block| {
        let edges = block.edges.iter().map(|edge| {
            let kind = match edge.kind {
                EdgeKind::Next => "next",
                EdgeKind::Jump => "jump",
                EdgeKind::Exception => "exception",
            };
            json!({ "to": edge.to, "kind": kind })
        });
        object([
            ("id", block.id.into()),
            ("instructions", block.rows.iter().map(row).collect()),
            ("edges", edges.collect()),
        ])
    };
    flow.blocks.iter().map(block).collect()
}

/// One pass: its name, what it does, the constants that it folded and the blocks that it left.
pub fn stage_json(stage: &Stage, lines: &LineIndex, lang: Lang) -> Value {
    let fold =
        |fold: &Folded| with_location(json!({ "expression": fold.expression, "result": fold.result }), fold.loc, lines);
    object([
        ("pass", stage.pass.name.into()),
        ("summary", stage.pass.summary(lang).into()),
        ("folds", stage.folds.iter().map(fold).collect()),
        ("blocks", flow_json(&stage.flow, lines)),
    ])
}

/// What assembly does, to follow the summaries of the passes.
pub fn assembly_summary(lang: Lang) -> String {
    say::assembled(lang)
}

/// `json!` would copy each large part.
fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    Value::Object(fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn with_location(mut fields: Value, loc: Loc, lines: &LineIndex) -> Value {
    let parts =
        [("line", loc.line), ("column", loc.column), ("end_line", loc.end_line), ("end_column", loc.end_column)];
    for (key, number) in parts {
        fields[key] = (number >= 0).then_some(number).into();
    }
    fields["span"] = loc.span(lines).map(|span| vec![span.start, span.end]).into();
    fields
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
