//! The text that the compiler keeps for an annotation. It is that of `ast.unparse`, but for the forms written here.

use sapwood_source::grow_stack;
use sapwood_value::{MAX_SIZE, ValueRef, write_str_repr};

use super::{Precedence, Style, Unparser, Writer};
use crate::tree::{Conversion, ExprId, ExprKind, Exprs, Kind, Prefix, Tree};
use crate::{ErrorKind, SyntaxError};

/// Appends what `from __future__ import annotations` makes of the expression `id`.
pub fn write_annotation(tree: &Tree, id: ExprId, out: &mut Vec<u8>) -> Result<(), SyntaxError> {
    let mut writer = Unparser::new(tree).writer(Style::Annotation, std::mem::take(out));
    writer.test(id);
    *out = writer.out;
    writer.refusal.map_or(Ok(()), |refusal| Err(*refusal))
}

impl Writer<'_> {
    /// An expression other than a name, in a place that asks for `place`.
    pub(super) fn annotation_expr(&mut self, id: ExprId, place: Precedence) {
        let precedence = match self.tree[id].kind {
            ExprKind::Constant { .. } => Precedence::Atom,
            ExprKind::NamedExpr { .. } => Precedence::Tuple,
            ExprKind::Yield { .. } | ExprKind::YieldFrom { .. } => Precedence::NamedExpr,
            _ => Precedence::of(self.tree, id),
        };
        self.parenthesized_if(precedence < place, |this| grow_stack(|| this.bare_annotation(id)));
    }

    fn bare_annotation(&mut self, id: ExprId) {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Constant { value, kind } => match tree.constant(value) {
                ValueRef::Ellipsis => self.put("..."),
                value => {
                    self.out.extend((kind == Prefix::U).then_some(b'u'));
                    self.annotation_constant(value);
                }
            },
            ExprKind::Attribute { value, attr, .. } => {
                self.expr(value, Precedence::Atom);
                let is_integer = matches!(tree[value].kind, ExprKind::Constant { value, .. }
                    if matches!(tree.constant(value), ValueRef::Int(_) | ValueRef::BigInt(_)));
                self.put(if is_integer { " ." } else { "." });
                self.name(attr);
            }
            ExprKind::Subscript { value, slice, .. } => {
                self.expr(value, Precedence::Atom);
                self.put("[");
                self.expr(slice, Precedence::Tuple);
                self.put("]");
            }
            // f(x for x in xs)
            ExprKind::Call { func, args, keywords }
                if let ([only], true) = (&tree[args], keywords.is_empty())
                    && tree.kind(*only) == Kind::GeneratorExp =>
            {
                self.expr(func, Precedence::Atom);
                self.test(*only);
            }
            ExprKind::BoolOp { op, values } => {
                for (index, &value) in tree[values].iter().enumerate() {
                    if index > 0 {
                        self.spaced(op.symbol());
                    }
                    self.expr(value, op.precedence().tighter());
                }
            }
            // lambda*args: 0
            ExprKind::Lambda { args, body } if tree[args].posonlyargs.is_empty() && tree[args].args.is_empty() => {
                self.put("lambda");
                self.parameters(args);
                self.optional(": ", Some(body));
            }
            ExprKind::Set { elts } if elts.is_empty() => self.put("{}"),
            ExprKind::Yield { value: value @ Some(_) } => self.optional("yield ", value),
            ExprKind::YieldFrom { value } => self.optional("yield from ", Some(value)),
            ExprKind::JoinedStr { .. }
            | ExprKind::TemplateStr { .. }
            | ExprKind::FormattedValue { .. }
            | ExprKind::Interpolation { .. } => self.annotation_string(id, false),
            _ => self.bare_expr(id),
        }
    }

    fn annotation_constant(&mut self, value: ValueRef<'_>) {
        match value {
            ValueRef::Tuple(members) => self.parenthesized_if(true, |this| {
                let mut is_first = true;
                for member in members {
                    this.comma(&mut is_first);
                    grow_stack(|| this.annotation_constant(member.as_ref()));
                }
                this.out.extend((members.len() == 1).then_some(b','));
            }),
            ValueRef::Float(_) | ValueRef::Complex(..) => {
                self.put(&value.repr().unwrap_or_default().replace("inf", "1e309"));
            }
            _ => {
                if let Err(error) = value.write_repr(&mut self.out) {
                    self.refuse(ErrorKind::ValueError, &error.message);
                }
            }
        }
    }

    /// An f-string or t-string, or one of its parts.
    fn annotation_string(&mut self, id: ExprId, in_spec: bool) {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::JoinedStr { values } if in_spec => self.annotation_parts(values, true),
            ExprKind::JoinedStr { values } => self.quoted_parts("f", values),
            ExprKind::TemplateStr { values } => self.quoted_parts("t", values),
            ExprKind::FormattedValue { value, conversion, format_spec } => {
                self.annotation_field(|this| this.expr(value, Precedence::Or), conversion, format_spec);
            }
            ExprKind::Interpolation { str, conversion, format_spec, .. }
                if let ValueRef::Str(written) = tree.constant(tree[str]) =>
            {
                self.annotation_field(|this| this.out.extend_from_slice(written), conversion, format_spec);
            }
            ExprKind::Constant { value, .. } if let ValueRef::Str(text) = tree.constant(value) => {
                for &byte in text {
                    self.out.extend(std::iter::repeat_n(byte, 1 + usize::from(b"{}".contains(&byte))));
                }
            }
            _ => self.refuse(ErrorKind::SystemError, "unknown expression kind inside f-string or t-string"),
        }
    }

    /// The whole text of the string, fields and all, is quoted as `repr` would quote it.
    fn quoted_parts(&mut self, prefix: &str, parts: Exprs) {
        self.put(prefix);
        let start = self.out.len();
        self.annotation_parts(parts, false);
        let body = self.out.split_off(start);
        if body.len() > MAX_SIZE {
            // Each level of nesting doubles the backslashes.
            return self.refuse(ErrorKind::MemoryError, "the text of an annotation's f-string is too long");
        }
        write_str_repr(&body, &mut self.out);
    }

    fn annotation_parts(&mut self, parts: Exprs, in_spec: bool) {
        grow_stack(|| self.tree[parts].iter().for_each(|&part| self.annotation_string(part, in_spec)));
    }

    fn annotation_field(&mut self, value: impl FnOnce(&mut Self), conversion: Conversion, spec: Option<ExprId>) {
        self.put("{");
        let start = self.out.len();
        value(self);
        self.end_field_code(start, conversion);
        if let Some(spec) = spec {
            self.put(":");
            grow_stack(|| self.annotation_string(spec, true));
        }
        self.put("}");
    }

    fn refuse(&mut self, kind: ErrorKind, message: &str) {
        self.refusal.get_or_insert_with(|| Box::new(SyntaxError::unplaced(kind, message)));
    }
}
