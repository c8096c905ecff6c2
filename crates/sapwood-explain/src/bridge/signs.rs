//! Which variables may be negative. An index that cannot be needs no code to count from the end.

use rustc_hash::{FxHashMap, FxHashSet};
use sapwood_syntax::tree::{ExprId, ExprKind, Operator, Stmt, StmtKind, Tree, UnaryOp};

use super::{call_of, integer_of, name_of, subscripts_of};

/// The variables to which some statement may assign a negative number.
pub(super) fn may_be_negative(tree: &Tree) -> FxHashSet<&str> {
    let mut negative = Vec::new();
    let mut feeds: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    let mut assign = |target: ExprId, sources: Option<Vec<_>>| {
        // The members of `a, b = ...` are not followed one by one.
        let (targets, sources) = match tree[target].kind {
            ExprKind::Tuple { elts, .. } => (&tree[elts], None),
            _ => (&[target][..], sources),
        };
        for target in targets.iter().filter_map(|&target| name_of(tree, subscripts_of(tree, target).0)) {
            match &sources {
                Some(sources) => sources.iter().for_each(|&source| feeds.entry(source).or_default().push(target)),
                None => negative.push(target),
            }
        }
    };
    for (_, statement) in tree.all::<Stmt>() {
        match statement.kind {
            StmtKind::Assign { targets, value, .. } => match tree[targets] {
                [target] => assign(target, sources(tree, value)),
                ref many => many.iter().for_each(|&target| {
                    assign(target, integer_of(tree, value).filter(|&n| n >= 0).map(|_| Vec::new()))
                }),
            },
            StmtKind::AnnAssign { target, value: Some(value), .. } => assign(target, sources(tree, value)),
            StmtKind::AugAssign { target, op: Operator::Sub, .. } => assign(target, None),
            StmtKind::AugAssign { target, value, .. } => assign(target, sources(tree, value)),
            StmtKind::For { target, iter, .. } => assign(target, range_sources(tree, iter)),
            _ => {}
        }
    }
    let mut found = FxHashSet::default();
    while let Some(name) = negative.pop() {
        if found.insert(name) {
            negative.extend(feeds.remove(name).unwrap_or_default());
        }
    }
    found
}

/// The variables whose signs decide that of `id`: it is not negative unless one of them is. None if it may be anyway.
pub(super) fn sources(tree: &Tree, id: ExprId) -> Option<Vec<&str>> {
    let (mut names, mut pending) = (Vec::new(), vec![id]);
    while let Some(id) = pending.pop() {
        match tree[id].kind {
            ExprKind::Constant { .. } | ExprKind::Compare { .. } | ExprKind::UnaryOp { op: UnaryOp::Not, .. } => {}
            ExprKind::Name { .. } | ExprKind::Subscript { .. } => names.push(name_of(tree, subscripts_of(tree, id).0)?),
            ExprKind::BinOp { op: Operator::Sub, .. } => return None,
            ExprKind::BinOp { op: Operator::Mod, right, .. } => pending.push(right),
            ExprKind::BinOp { left, right, .. } | ExprKind::IfExp { body: left, orelse: right, .. } => {
                pending.extend([left, right])
            }
            ExprKind::BoolOp { values: members, .. } | ExprKind::List { elts: members, .. } => {
                pending.extend(&tree[members])
            }
            ExprKind::ListComp { elt, .. } => pending.push(elt),
            _ => match call_of(tree, id)? {
                ("abs" | "len", _) => {}
                (_, arguments) => pending.extend(arguments),
            },
        }
    }
    Some(names)
}

fn range_sources(tree: &Tree, iter: ExprId) -> Option<Vec<&str>> {
    match *call_of(tree, iter)?.1 {
        [_] => Some(Vec::new()),
        [_, stop, step] if integer_of(tree, step)? < 0 => (integer_of(tree, stop)? >= -1).then(Vec::new),
        [start, ..] => sources(tree, start),
        [] => None,
    }
}
