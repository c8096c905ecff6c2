//! Annotations, and the lists that give arrays their first values.

use sapwood_dragon::Basic;
use sapwood_dragon::syntax as dragon;
use sapwood_dragon::types::MAX_TYPE_DEPTH;
use sapwood_source::{Diagnostic, Lang, Span};
use sapwood_syntax::tree::{Context, ExprId, ExprKind, Node, Operator};

use super::statement::inferred;
use super::{Bridge, Lowered, Shape, integer_of, name_of, subscripts_of};
use crate::messages::bridge as say;

/// The most cells that a list may fill with something other than zeros, since each takes an instruction.
const MOST_FILLED: i64 = 100_000;

/// A list, or a cell of one.
struct Filling {
    /// A Dragon initialiser. Zeros need none.
    value: Option<dragon::ExprId>,
    lengths: Vec<i64>,
}

impl Bridge<'_> {
    /// `short` or `int[2][3]`. For `list[int]`, whose lengths come from its value, the flag is set.
    pub fn annotation(&self, mut id: ExprId) -> Lowered<(Shape, bool)> {
        let span = self.python[id].span;
        let refusal = || Diagnostic::error(say::bad_annotation(self.lang), span);
        let mut is_open = false;
        while let ExprKind::Subscript { value, slice, .. } = self.python[id].kind
            && name_of(self.python, value) == Some("list")
        {
            (id, is_open) = (slice, true);
        }
        let (base, subscripts) = subscripts_of(self.python, id);
        let cell = match name_of(self.python, base).and_then(Basic::from_name).ok_or_else(refusal)? {
            Basic::Float => self.real,
            other => other,
        };
        let lengths = subscripts.iter().map(|&length| integer_of(self.python, length).filter(|&length| length > 0));
        Ok((Shape { cell, lengths: lengths.collect::<Option<_>>().ok_or_else(refusal)? }, is_open))
    }

    pub fn is_list(&self, id: ExprId) -> bool {
        let is_display = |id: ExprId| matches!(self.python[id].kind, ExprKind::List { .. });
        match self.python[id].kind {
            ExprKind::BinOp { left, op: Operator::Mult, right } => is_display(left) || is_display(right),
            ExprKind::ListComp { .. } => true,
            _ => is_display(id),
        }
    }

    /// `a: int[3] = [1, 2, 3]`. An array is no object that a name could be moved to, so this happens once.
    pub fn new_list(
        &mut self,
        target: ExprId,
        annotation: Option<(Shape, bool)>,
        list: ExprId,
        outermost: bool,
    ) -> Lowered<dragon::StmtKind> {
        let Some(name) = name_of(self.python, target) else { return Err(self.list_refusal(say::list_as_value, list)) };
        let mut cell = annotation.as_ref().map(|(shape, _)| shape.cell);
        let Filling { value, lengths } = self.filling(list, &mut cell, MAX_TYPE_DEPTH)?;
        if !outermost || self.variables.contains_key(name) {
            return Err(self.list_refusal(say::list_again, list));
        }
        if lengths.is_empty() || annotation.is_some_and(|(shape, is_open)| !is_open && shape.lengths != lengths) {
            return Err(self.list_refusal(say::wrong_shape, list));
        }
        let cell = cell.expect("no list is empty");
        self.declare(name, self.python[target].span, Shape { cell, lengths }, value);
        Ok(dragon::StmtKind::Empty)
    }

    /// If the type of a `cell` is not known, the first one decides it.
    fn filling(&mut self, id: ExprId, cell: &mut Option<Basic>, depth_left: u32) -> Lowered<Filling> {
        let (python, span) = (self.python, self.python[id].span);
        if !self.is_list(id) {
            let value = self.value(id)?;
            let is_zero = matches!(
                self.out[value.id].kind,
                dragon::ExprKind::Literal(
                    dragon::Literal::Integer(0) | dragon::Literal::Real(0.0) | dragon::Literal::Bool(false)
                )
            );
            let value = self.assignable(value, *cell.get_or_insert(inferred(value.ty)))?;
            return Ok(Filling { value: (!is_zero).then_some(value.id), lengths: Vec::new() });
        }
        let (members, times) =
            self.repetition(id).filter(|_| depth_left > 0).ok_or_else(|| self.list_refusal(say::list_form, id))?;
        let members =
            members.iter().map(|&member| self.filling(member, cell, depth_left - 1)).collect::<Lowered<Vec<_>>>()?;
        let inner = members[0].lengths.clone();
        if members.iter().any(|member| member.lengths != inner) {
            return Err(self.list_refusal(say::ragged, id));
        }
        if times > 1 && !inner.is_empty() && matches!(python[id].kind, ExprKind::BinOp { .. }) {
            return Err(self.list_refusal(say::shared_rows, id));
        }
        let length = times.saturating_mul(members.len() as i64);
        let lengths: Vec<_> = [length].into_iter().chain(inner).collect();
        if members.iter().all(|member| member.value.is_none()) {
            return Ok(Filling { value: None, lengths });
        }
        if lengths.iter().fold(1_i64, |cells, &length| cells.saturating_mul(length)) > MOST_FILLED {
            return Err(Diagnostic::error(say::list_too_long(self.lang, MOST_FILLED), span));
        }
        let values: Vec<_> =
            members.iter().map(|member| member.value.unwrap_or_else(|| self.zeros(member, *cell, span))).collect();
        let list = self.out.add_list(&values.repeat(times as usize));
        Ok(Filling { value: Some(self.out.add_expr(dragon::ExprKind::List(list), span)), lengths })
    }

    fn zeros(&mut self, like: &Filling, cell: Option<Basic>, span: Span) -> dragon::ExprId {
        let kind = match cell {
            _ if !like.lengths.is_empty() => dragon::ExprKind::List(self.out.add_list(&[])),
            Some(Basic::Bool) => dragon::ExprKind::Literal(dragon::Literal::Bool(false)),
            Some(ty) if ty.is_real() => dragon::ExprKind::Literal(dragon::Literal::Real(0.0)),
            _ => dragon::ExprKind::Literal(dragon::Literal::Integer(0)),
        };
        self.out.add_expr(kind, span)
    }

    /// The members of `[x, y]`, `[x, y] * 3` or `[x for _ in range(3)]`, and how many times they come.
    fn repetition(&self, id: ExprId) -> Option<(Vec<ExprId>, i64)> {
        let python = self.python;
        let display = |id: ExprId| {
            if let ExprKind::List { elts, .. } = python[id].kind { Some(python[elts].to_vec()) } else { None }
        };
        let (members, times) = match python[id].kind {
            ExprKind::BinOp { left, right, .. } => match display(left) {
                Some(members) => (members, integer_of(python, right)?),
                None => (display(right)?, integer_of(python, left)?),
            },
            ExprKind::ListComp { elt, generators } => {
                let [only] = python[generators] else { return None };
                let (counter, clause) = (name_of(python, python[only].target)?, &python[only]);
                let reads_counter = |node| match node {
                    Node::Expr(id) => {
                        matches!(python[id].kind, ExprKind::Name { id, ctx: Context::Load } if &python[id] == counter)
                    }
                    _ => false,
                };
                let ("range", &[count]) = self.builtin_call(clause.iter)? else { return None };
                let is_plain = clause.ifs.is_empty() && !clause.is_async && !python.walk(elt).any(reads_counter);
                (vec![elt], integer_of(python, count).filter(|_| is_plain)?)
            }
            _ => (display(id)?, 1),
        };
        (times > 0 && !members.is_empty()).then_some((members, times))
    }

    fn list_refusal(&self, message: fn(Lang) -> String, list: ExprId) -> Diagnostic {
        Diagnostic::error(message(self.lang), self.python[list].span)
    }
}
