//! F-strings and t-strings on a host other than the one that the parser matches.
//!
//! Their trees differ in corners from one patch release to the next: empty pieces, the `u` prefix, escapes in a raw
//! format specification. Python 3.11 also refuses some. So the host parses each one that is not plain, by itself.

use pyo3::intern;
use pyo3::prelude::*;
use sapwood_source::{Position, Span};
use sapwood_syntax::tree::{Expr, ExprKind, Exprs, Tree};

use super::walk::for_each_node;
use crate::convert::Substitutes;
use crate::host::Host;

/// The host's nodes for those strings of `tree`, or `None` if it refuses one.
pub fn parse<'py>(py: Python<'py>, host: &'static Host, tree: &Tree) -> PyResult<Option<Substitutes<'py>>> {
    let mut nodes = Substitutes::default();
    if host.is_reference {
        return Ok(Some(nodes));
    }
    // Parents come after their children, so going backwards meets a string before those inside it.
    let mut outer = Span::default();
    for (id, expr) in tree.all::<Expr>().rev() {
        let text = || &tree.source()[expr.span.range()];
        let is_doubtful = match expr.kind {
            _ if outer.cover(expr.span) == outer => continue,
            ExprKind::JoinedStr { values } if !host.since(14) => !is_plain(tree, text(), values),
            ExprKind::TemplateStr { .. } => text().contains(['=', '\\', '#']) || text().contains(" }"),
            _ => continue,
        };
        if is_doubtful {
            outer = expr.span;
            let parsed = host.standard(py, "parse")?.call1((format!("(\n{})", text()), "", "eval"));
            let Ok(root) = parsed else { return Ok(None) };
            let node = root.getattr(intern!(py, "body"))?;
            move_to(host, &node, tree.location(expr.span).start)?;
            nodes.insert(id, node);
        }
    }
    Ok(Some(nodes))
}

/// One literal on one line, whose fields are bare expressions: `f"{a} and {b.c!r}"`.
fn is_plain(tree: &Tree, text: &str, parts: Exprs) -> bool {
    let Some((quote, body)) = text.strip_prefix('f').and_then(|rest| Some((rest.chars().next()?, rest.get(1..)?)))
    else {
        return false;
    };
    let is_bare = |field: &Expr| match field.kind {
        ExprKind::FormattedValue { value, format_spec, .. } => {
            let after = &tree.source()[tree[value].span.end as usize..field.span.end as usize];
            format_spec.is_none()
                && matches!(after, "}" | "!r}" | "!s}")
                && !matches!(tree[value].kind, ExprKind::Starred { .. } | ExprKind::JoinedStr { .. })
        }
        _ => true,
    };
    body.find(quote) == Some(body.len() - 1)
        && !body.contains(['\\', '#', '\n', '\r'])
        && !body.contains("{{")
        && !body.contains("}}")
        && tree[parts].iter().all(|&part| is_bare(&tree[part]))
}

/// Moves nodes that were parsed at the start of line 2.
fn move_to(host: &'static Host, root: &Bound<'_, PyAny>, start: Position) -> PyResult<()> {
    for_each_node(host, root, (), |node, ()| {
        for pair in node.class.attributes.chunks_exact(2) {
            let (line, column) = (&pair[0].name, &pair[1].name);
            let number: i64 = node.object.getattr(line)?.extract()?;
            node.object.setattr(line, number - 2 + i64::from(start.line))?;
            if number == 2 {
                node.object.setattr(column, node.object.getattr(column)?.add(start.column)?)?;
            }
        }
        Ok(())
    })
}
