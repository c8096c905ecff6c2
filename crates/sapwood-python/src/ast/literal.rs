//! `literal_eval`

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySet, PyString, PyTuple};
use sapwood_syntax::tree::{ExprId, ExprKind, Exprs, ModKind, Node};
use sapwood_syntax::{Mode, Options, Tree, literal_text, literal_value};

use super::plain_data;
use crate::convert::{DEEPEST_CONSTANT, Positions, ReadError, Substitutes, make_objects, make_value, read_tree};
use crate::host::Host;
use crate::raw::CollectorPause;
use crate::source;

/// The value of a literal, given as text or as a node. Runs no code.
#[pyfunction]
pub fn literal_eval<'py>(node_or_string: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let (py, host) = (node_or_string.py(), Host::get(node_or_string.py())?);
    // A refusal quotes the host's `repr` of a node, so the host words it.
    let refuse = |given: &Bound<'py, PyAny>| host.standard(py, "literal_eval")?.call1((given,));
    let evaluate = |tree: &Tree, root| Evaluator { py, host, tree }.root(root);
    let Ok(text) = node_or_string.cast::<PyString>() else {
        return match read_tree(node_or_string, Positions::Skip) {
            Ok((tree, root)) => evaluate(&tree, root).map_or_else(|| refuse(node_or_string), Ok),
            Err(ReadError::Unfit(_)) => refuse(node_or_string),
            Err(ReadError::Raised(error)) => Err(error),
        };
    };
    let text = literal_text(text.to_str()?);
    if let Some(value) = plain_data::read(py, text) {
        return Ok(value);
    }
    let options = Options { version: host.version, ..Mode::Eval.into() };
    let Some(tree) = source::parse(text, source::unknown(py), options)? else {
        return refuse(node_or_string);
    };
    evaluate(&tree, tree.root().into()).map_or_else(|| refuse(&make_objects(py, &tree, &Substitutes::default())?), Ok)
}

/// Makes containers straight from the tree, which spares a copy of all the data.
struct Evaluator<'a, 'py> {
    py: Python<'py>,
    host: &'a Host,
    tree: &'a Tree,
}

impl<'py> Evaluator<'_, 'py> {
    fn root(&self, root: Node) -> Option<Bound<'py, PyAny>> {
        let _pause = CollectorPause::new(self.py);
        match root {
            Node::Expr(expr) => self.value(expr, 0),
            Node::Mod(id) if let ModKind::Expression { body } = self.tree[id].kind => self.value(body, 0),
            _ => None,
        }
    }

    fn value(&self, id: ExprId, depth: usize) -> Option<Bound<'py, PyAny>> {
        let (py, tree) = (self.py, self.tree);
        let all = |members: Exprs| {
            tree[members].iter().map(|&member| self.value(member, depth + 1)).collect::<Option<Vec<_>>>()
        };
        match tree[id].kind {
            ExprKind::Constant { value, .. } => make_value(py, tree.constant(value)).ok(),
            _ if depth > DEEPEST_CONSTANT => None,
            ExprKind::List { elts, .. } => PyList::new(py, all(elts)?).ok().map(Bound::into_any),
            ExprKind::Tuple { elts, .. } => PyTuple::new(py, all(elts)?).ok().map(Bound::into_any),
            ExprKind::Set { elts } => PySet::new(py, all(elts)?).ok().map(Bound::into_any),
            ExprKind::Dict { keys, values } if tree[keys].len() == tree[values].len() => {
                let dict = PyDict::new(py);
                for (&key, &value) in tree[keys].iter().zip(&tree[values]) {
                    dict.set_item(self.value(key?, depth + 1)?, self.value(value, depth + 1)?).ok()?;
                }
                Some(dict.into_any())
            }
            // Before 3.14, `1 - 0j` had no negative zero.
            ExprKind::BinOp { .. } if !self.host.since(14) => None,
            _ => make_value(py, literal_value(tree, id).ok()?.as_ref()).ok(),
        }
    }
}
