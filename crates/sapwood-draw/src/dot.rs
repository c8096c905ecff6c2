//! Writing Graphviz's DOT.

use std::fmt::Write;

use crate::{Node, printable};

/// A directed graph of `nodes`, with an edge for each source, target and label. Edges leave a node in their order.
pub(crate) fn write<'a>(
    nodes: impl Iterator<Item = &'a Node>,
    edges: impl Iterator<Item = (usize, usize, &'a str)>,
) -> String {
    let mut dot = String::from("digraph {\n  ordering=out;\n");
    dot.push_str("  node [shape=box, style=\"rounded,filled\", fontname=monospace, fontsize=12];\n");
    dot.push_str("  edge [fontname=monospace, fontsize=10];\n");
    for (index, node) in nodes.enumerate() {
        let texts = node.texts().map(escape);
        let label = if node.is_listing() {
            texts.map(|text| text + "\\l").collect()
        } else {
            texts.collect::<Vec<_>>().join("\\n")
        };
        let colours = node.tone.colours();
        let (fill, border) = (colours.fill[0], colours.border[0]);
        _ = writeln!(dot, "  n{index} [label=\"{label}\", fillcolor=\"{fill}\", color=\"{border}\"];");
    }
    for (from, to, label) in edges {
        _ = match label {
            "" => writeln!(dot, "  n{from} -> n{to};"),
            _ => writeln!(dot, "  n{from} -> n{to} [label=\"{}\"];", escape(label)),
        };
    }
    dot + "}\n"
}

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
fn escape(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_stay_text() {
        assert_eq!(super::escape("\"]; \\N &lt;\n"), r#"\"]; \\N &amp;lt;\\n"#);
    }
}
