//! F-strings and t-strings.

use sapwood_source::Span;
use sapwood_syntax::tree::{Constant, Conversion, ExprId, Exprs, Kind};

use super::Generator;
use crate::error::Result;
use crate::ir::operand::Convert;
use crate::ir::{Loc, Op, STACK_USE_GUIDELINE};

impl Generator<'_> {
    pub(super) fn joined_string(&mut self, parts: Exprs, span: Span) -> Result {
        let loc = self.loc(span);
        match self.tree[parts].len() {
            0 => self.load_empty_string(loc),
            1 => self.expressions(parts)?,
            count @ ..=STACK_USE_GUIDELINE => {
                self.expressions(parts)?;
                self.emit(Op::BuildString, count as u32, loc);
            }
            // "".join([...])
            _ => {
                self.load_empty_string(loc);
                let join = self.frame.unit.names.add(self.pool.name("join"));
                self.emit_all(&[(Op::LoadAttr, join << 1 | 1), (Op::BuildList, 0)], loc);
                self.tree[parts].iter().try_for_each(|&part| self.then(part, &[(Op::ListAppend, 1)], span))?;
                self.emit(Op::Call, 1, loc);
            }
        }
        Ok(())
    }

    pub(super) fn formatted_value(
        &mut self,
        value: ExprId,
        conversion: Conversion,
        spec: Option<ExprId>,
        span: Span,
    ) -> Result {
        self.expression(value)?;
        let loc = self.loc(span);
        if let Some(convert) = convert(conversion) {
            self.emit(Op::ConvertValue, convert as u32, loc);
        }
        spec.map_or(Ok(()), |spec| self.expression(spec))?;
        self.op(if spec.is_some() { Op::FormatWithSpec } else { Op::FormatSimple }, loc);
        Ok(())
    }

    /// A template is a tuple of strings and a tuple of the interpolations between them.
    pub(super) fn template_string(&mut self, parts: &[ExprId], span: Span) -> Result {
        let (tree, loc) = (self.tree, self.loc(span));
        let is_interpolation = |part: &&ExprId| tree.kind(**part) == Kind::Interpolation;
        let mut strings = 0;
        for between in parts.split(|part| is_interpolation(&part)) {
            if between.is_empty() {
                self.load_empty_string(loc);
            }
            between.iter().try_for_each(|&string| self.expression(string))?;
            strings += between.len().max(1);
        }
        self.emit(Op::BuildTuple, strings as u32, loc);
        let interpolations = parts.iter().filter(is_interpolation);
        interpolations.clone().try_for_each(|&part| self.expression(part))?;
        self.emit_all(&[(Op::BuildTuple, interpolations.count() as u32), (Op::BuildTemplate, 0)], loc);
        Ok(())
    }

    pub(super) fn interpolation(
        &mut self,
        value: ExprId,
        source: Constant,
        conversion: Conversion,
        spec: Option<ExprId>,
        span: Span,
    ) -> Result {
        self.expression(value)?;
        let (loc, source) = (self.loc(span), self.pool.value(self.tree.constant(source)));
        self.load_const(source, loc);
        spec.map_or(Ok(()), |spec| self.expression(spec))?;
        let (operands, convert) = (2 + u32::from(spec.is_some()), convert(conversion).map_or(0, |it| it as u32));
        self.emit(Op::BuildInterpolation, convert << 2 | operands, loc);
        Ok(())
    }

    fn load_empty_string(&mut self, loc: Loc) {
        let empty = self.pool.str(b"");
        self.load_const(empty, loc);
    }
}

fn convert(conversion: Conversion) -> Option<Convert> {
    match conversion {
        Conversion::None => None,
        Conversion::Str => Some(Convert::Str),
        Conversion::Repr => Some(Convert::Repr),
        Conversion::Ascii => Some(Convert::Ascii),
    }
}
