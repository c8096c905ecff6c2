//! Python's expressions as Dragon expressions.

use sapwood_dragon::Basic;
use sapwood_dragon::syntax::{self as dragon, ExprKind as To, Literal, Relation};
use sapwood_source::{Diagnostic, Span, grow_stack};
use sapwood_syntax::tree::{BoolOp, CmpOp, Constant, ExprId, ExprKind, Operator, UnaryOp};

use super::{Bridge, Lowered, Shape, Typed, integer_of, name_of, signs, subscripts_of};
use crate::messages::bridge as say;

/// The largest power that is written out as products.
const HIGHEST_POWER: i64 = 64;

impl Bridge<'_> {
    pub fn value(&mut self, id: ExprId) -> Lowered<Typed> {
        grow_stack(|| self.any_value(id))
    }

    fn any_value(&mut self, id: ExprId) -> Lowered<Typed> {
        let span = self.python[id].span;
        match self.python[id].kind {
            ExprKind::Constant { value, .. } => self.constant(value, span),
            ExprKind::Name { .. } | ExprKind::Subscript { .. } => self.place(id),
            ExprKind::UnaryOp { op: UnaryOp::Not, .. } => self.condition(id).map(|id| Typed { id, ty: Basic::Bool }),
            ExprKind::UnaryOp { op: UnaryOp::UAdd, operand } => self.number(operand),
            ExprKind::UnaryOp { op: UnaryOp::USub, operand } => {
                self.number(operand).map(|x| self.add(To::Negate(x.id), x.ty, span))
            }
            ExprKind::UnaryOp { op: UnaryOp::Invert, .. } => self.unsupported("~", span),
            ExprKind::BinOp { left, op, right } => {
                self.number(left).and_then(|left| self.arithmetic(left, op, right, span))
            }
            ExprKind::Compare { left, ops, comparators } => {
                self.chain(left, &self.python[ops], &self.python[comparators], span)
            }
            ExprKind::BoolOp { op, values } => self.first_deciding(op, &self.python[values], span),
            ExprKind::IfExp { test, body, orelse } => {
                let (test, yes, no) = (self.condition(test)?, self.value(body)?, self.value(orelse)?);
                Ok(self.choose(test, yes, no, span))
            }
            ExprKind::Call { func, .. } => self.builtin(id, span).unwrap_or_else(|| {
                self.unsupported(
                    format_args!("{}()", sapwood_dragon::excerpt(self.python.source(), self.python[func].span)),
                    span,
                )
            }),
            ExprKind::List { .. } | ExprKind::ListComp { .. } => {
                Err(Diagnostic::error(say::list_as_value(self.lang), span))
            }
            ExprKind::NamedExpr { .. } => self.unsupported(":=", span),
            ExprKind::JoinedStr { .. } => self.unsupported("str", span),
            _ => self.unsupported(self.python.kind(id).name().to_lowercase(), span),
        }
    }

    /// An expression of which only the truth is wanted.
    pub fn condition(&mut self, id: ExprId) -> Lowered<dragon::ExprId> {
        let span = self.python[id].span;
        grow_stack(|| match self.python[id].kind {
            ExprKind::UnaryOp { op: UnaryOp::Not, operand } => {
                self.condition(operand).map(|x| self.out.add_expr(To::Not(x), span))
            }
            ExprKind::BoolOp { op, values } => {
                let parts = self.python[values].iter().map(|&part| self.condition(part)).collect::<Lowered<_>>()?;
                Ok(self.join(op, parts, span))
            }
            _ => self.value(id).map(|value| value.id),
        })
    }

    fn join(&mut self, op: BoolOp, parts: Vec<dragon::ExprId>, whole: Span) -> dragon::ExprId {
        let (count, kind) = (parts.len(), if op == BoolOp::And { To::And } else { To::Or });
        let joined = parts.into_iter().zip(1..).reduce(|(left, _), (right, number)| {
            let span = if number == count { whole } else { self.out[left].span.cover(self.out[right].span) };
            (self.out.add_expr(kind(left, right), span), number)
        });
        joined.expect("there is at least one part").0
    }

    /// `True + True` is 2.
    pub fn number(&mut self, id: ExprId) -> Lowered<Typed> {
        self.value(id).map(|value| self.as_number(value))
    }

    pub fn as_number(&mut self, value: Typed) -> Typed {
        if value.ty == Basic::Bool { self.cast(value, Basic::Int, self.span(value)) } else { value }
    }

    pub fn whole_number(&mut self, id: ExprId) -> Lowered<Typed> {
        let number = self.number(id)?;
        if number.ty.is_real() {
            Err(Diagnostic::error(say::not_whole(self.lang), self.span(number)))
        } else {
            Ok(number)
        }
    }

    fn constant(&mut self, constant: Constant, span: Span) -> Lowered<Typed> {
        match constant {
            Constant::Int(value) => Ok(self.integer(value.get(), span)),
            Constant::Bool(value) => Ok(self.add(To::Literal(Literal::Bool(value)), Basic::Bool, span)),
            Constant::Float(value) => Ok(self.add(To::Literal(Literal::Real(value.get())), self.real, span)),
            _ => match self.python.constant(constant).type_name() {
                "int" => Err(Diagnostic::error(say::too_large(self.lang), span)),
                other => self.unsupported(other, span),
            },
        }
    }

    /// A scalar variable, or one cell of an array.
    pub fn place(&mut self, id: ExprId) -> Lowered<Typed> {
        let (place, lengths) = self.part(id)?;
        if lengths.is_empty() {
            Ok(place)
        } else {
            Err(Diagnostic::error(say::list_as_value(self.lang), self.span(place)))
        }
    }

    /// A variable with some subscripts, and the lengths of the dimensions that have none.
    fn part(&mut self, id: ExprId) -> Lowered<(Typed, Vec<i64>)> {
        let (root, subscripts) = subscripts_of(self.python, id);
        let (span, root_span) = (self.python[id].span, self.python[root].span);
        let Some(name) = name_of(self.python, root) else {
            return self.value(root).and_then(|_| self.unsupported("[]", span));
        };
        if !self.variables.contains_key(name) {
            if self.annotated || !subscripts.is_empty() {
                let example = if subscripts.is_empty() { "int" } else { "int[10]" };
                return Err(Diagnostic::error(say::no_type(self.lang, name, example), root_span));
            }
            self.declare(name, root_span, Shape::scalar(Basic::Int), None);
        }
        let Shape { cell, mut lengths } = self.variables[name].clone();
        if subscripts.len() > lengths.len() {
            return Err(Diagnostic::error(say::too_many_subscripts(self.lang, name, lengths.len()), span));
        }
        let name = self.out.names.add(name);
        let mut place = self.add(To::Name(name), cell, root_span);
        let rest = lengths.split_off(subscripts.len());
        let mut spans: Vec<_> = std::iter::successors(Some(id), |&id| match self.python[id].kind {
            ExprKind::Subscript { value, .. } => Some(value).filter(|&value| value != root),
            _ => None,
        })
        .map(|id| self.python[id].span)
        .collect();
        for (subscript, length) in subscripts.into_iter().zip(lengths) {
            let index = self.index(subscript, length)?;
            place = self.add(To::Index(place.id, index.id), cell, spans.pop().unwrap_or(span));
        }
        Ok((place, rest))
    }

    /// `a[-1]` is the last element.
    fn index(&mut self, id: ExprId, length: i64) -> Lowered<Typed> {
        let span = self.python[id].span;
        if let Some(index) = integer_of(self.python, id) {
            return Ok(self.integer(if (-length..0).contains(&index) { index + length } else { index }, span));
        }
        let index = self.whole_number(id)?;
        if signs::sources(self.python, id).is_some_and(|names| names.iter().all(|name| !self.negative.contains(name))) {
            return Ok(index);
        }
        let ([first, again], zero, length) = (self.twice(index), self.integer(0, span), self.integer(length, span));
        let is_negative = self.compare(first, Relation::Less, zero, span);
        let from_end = self.binary(again, dragon::Operator::Add, length, span);
        Ok(self.choose(is_negative.id, from_end, again, span))
    }

    pub fn arithmetic(&mut self, left: Typed, op: Operator, right: ExprId, span: Span) -> Lowered<Typed> {
        if op == Operator::Pow {
            return self.power(left, right, span);
        }
        let operator = self.operator(op, span)?;
        self.number(right).map(|right| self.binary(left, operator, right, span))
    }

    pub fn operator(&self, op: Operator, span: Span) -> Lowered<dragon::Operator> {
        match op {
            Operator::Add => Ok(dragon::Operator::Add),
            Operator::Sub => Ok(dragon::Operator::Subtract),
            Operator::Mult => Ok(dragon::Operator::Multiply),
            Operator::Div => Ok(dragon::Operator::RealDivide),
            Operator::FloorDiv => Ok(dragon::Operator::FloorDivide),
            Operator::Mod => Ok(dragon::Operator::Modulo),
            _ => self.unsupported(op.symbol(), span),
        }
    }

    pub fn result_type(&self, left: Basic, operator: dragon::Operator, right: Basic) -> Basic {
        let least = if operator == dragon::Operator::RealDivide { self.real } else { left };
        left.max(right).and_then(|ty| ty.max(least)).expect("all three are numbers")
    }

    fn binary(&mut self, left: Typed, operator: dragon::Operator, right: Typed, span: Span) -> Typed {
        self.add(To::Binary(left.id, operator, right.id), self.result_type(left.ty, operator, right.ty), span)
    }

    /// Products give exactly the power of a whole number, but not always that of a float.
    fn power(&mut self, base: Typed, exponent: ExprId, span: Span) -> Lowered<Typed> {
        let Some(count @ 1..=HIGHEST_POWER) = integer_of(self.python, exponent).filter(|_| !base.ty.is_real()) else {
            return Err(Diagnostic::error(say::power(self.lang, HIGHEST_POWER), span));
        };
        let [first, again] = self.twice(base);
        Ok((1..count).fold(first, |product, _| self.binary(product, dragon::Operator::Multiply, again, span)))
    }

    /// `a < b < c` is `a < b and b < c`, with `b` worked out once.
    fn chain(&mut self, first: ExprId, ops: &[CmpOp], others: &[ExprId], whole: Span) -> Lowered<Typed> {
        let (mut left, mut parts) = (self.value(first)?, Vec::new());
        for (&op, &other) in ops.iter().zip(others) {
            let relation = match op {
                CmpOp::Lt => Relation::Less,
                CmpOp::LtE => Relation::LessOrEqual,
                CmpOp::Gt => Relation::Greater,
                CmpOp::GtE => Relation::GreaterOrEqual,
                CmpOp::Eq => Relation::Equal,
                CmpOp::NotEq => Relation::NotEqual,
                CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn => return self.unsupported(op.symbol(), whole),
            };
            let right = self.value(other)?;
            let [right, next] = if parts.len() + 1 < ops.len() { self.twice(right) } else { [right; 2] };
            let span = if ops.len() == 1 { whole } else { self.span(left).cover(self.span(right)) };
            parts.push(self.compare(left, relation, right, span).id);
            left = next;
        }
        Ok(Typed { id: self.join(BoolOp::And, parts, whole), ty: Basic::Bool })
    }

    pub fn compare(&mut self, left: Typed, relation: Relation, right: Typed, span: Span) -> Typed {
        let (left, right) = (self.as_number(left), self.as_number(right));
        self.add(To::Compare(left.id, relation, right.id), Basic::Bool, span)
    }

    /// `0 or 5` is 5, and `2 and 0` is 0.
    fn first_deciding(&mut self, op: BoolOp, parts: &[ExprId], span: Span) -> Lowered<Typed> {
        let parts = parts.iter().map(|&part| self.value(part)).collect::<Lowered<Vec<_>>>()?;
        if parts.iter().all(|part| part.ty == Basic::Bool) {
            return Ok(Typed { id: self.join(op, parts.iter().map(|part| part.id).collect(), span), ty: Basic::Bool });
        }
        let whole = parts.into_iter().rev().reduce(|rest, part| {
            let [test, value] = self.twice(part);
            if op == BoolOp::Or {
                self.choose(test.id, value, rest, span)
            } else {
                self.choose(test.id, rest, value, span)
            }
        });
        Ok(whole.expect("there are at least two parts"))
    }

    fn choose(&mut self, test: dragon::ExprId, yes: Typed, no: Typed, span: Span) -> Typed {
        let [yes, no] = [yes, no].map(|arm| if yes.ty == no.ty { arm } else { self.as_number(arm) });
        self.add(To::Choose(test, yes.id, no.id), yes.ty.max(no.ty).expect("both are bools or both numbers"), span)
    }

    /// None if this is no call of a built-in function that has three-address code.
    fn builtin(&mut self, id: ExprId, span: Span) -> Option<Lowered<Typed>> {
        Some(match self.builtin_call(id)? {
            ("int", &[x]) => self.number(x).map(|x| if x.ty.is_real() { self.cast(x, Basic::Int, span) } else { x }),
            ("float", &[x]) => self.number(x).map(|x| if x.ty.is_real() { x } else { self.cast(x, self.real, span) }),
            ("bool", &[x]) => self.value(x).map(|x| self.cast(x, Basic::Bool, span)),
            ("abs", &[x]) => self.number(x).map(|x| {
                // Taking it from 0 also makes -0.0 positive.
                let ([first, again], zero) = (self.twice(x), self.integer(0, span));
                let test = self.compare(first, Relation::LessOrEqual, zero, span);
                let negated = self.binary(zero, dragon::Operator::Subtract, again, span);
                self.choose(test.id, negated, again, span)
            }),
            (name @ ("min" | "max"), &[first, ref others @ ..]) if !others.is_empty() => {
                self.value(first).and_then(|first| {
                    others.iter().try_fold(first, |best, &other| {
                        let other = self.value(other)?;
                        let ([best, best_again], [other, other_again]) = (self.twice(best), self.twice(other));
                        let test = self.compare(
                            best,
                            if name == "min" { Relation::Greater } else { Relation::Less },
                            other,
                            span,
                        );
                        Ok(self.choose(test.id, other_again, best_again, span))
                    })
                })
            }
            ("len", &[list]) => match self.part(list) {
                // The subscripts of `len(a[i])` are not worked out, so they must be sure to succeed.
                Ok((_, lengths))
                    if subscripts_of(self.python, list).1.iter().all(|&i| integer_of(self.python, i) == Some(0)) =>
                {
                    Ok(self.integer(*lengths.first()?, span))
                }
                Ok(_) => Err(Diagnostic::error(say::length_of_row(self.lang), span)),
                Err(error) => Err(error),
            },
            ("ord", &[text]) => match self.python[text].kind {
                ExprKind::Constant { value: Constant::Str(text), .. } if let [byte] = self.python[text] => {
                    Ok(self.add(To::Literal(Literal::Char(byte as i8)), Basic::Char, span))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn cast(&mut self, value: Typed, ty: Basic, span: Span) -> Typed {
        let written = self.out.add_type(dragon::TypeExprKind::Basic(ty), span);
        self.add(To::Cast(written, value.id), ty, span)
    }

    /// An expression for the first use of `value`, and one for any later use, which does not work it out again.
    fn twice(&mut self, value: Typed) -> [Typed; 2] {
        if matches!(self.out[value.id].kind, To::Name(_) | To::Literal(_)) { [value; 2] } else { self.kept(value) }
    }

    /// As [`twice`](Self::twice), but the value also outlasts assignments.
    pub fn kept(&mut self, value: Typed) -> [Typed; 2] {
        [To::Keep, To::Again].map(|kind| self.add(kind(value.id), value.ty, self.span(value)))
    }
}
