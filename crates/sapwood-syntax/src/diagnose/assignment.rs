//! Assignments and their targets.

use super::phrase::{Phrase, Shape, Use};
use super::reader::Reader;
use crate::{Feature, TokenKind as T};

const AUGMENTED: &[T] = &[
    T::PlusEqual,
    T::MinusEqual,
    T::StarEqual,
    T::AtEqual,
    T::SlashEqual,
    T::PercentEqual,
    T::DoubleStarEqual,
    T::LeftShiftEqual,
    T::RightShiftEqual,
    T::BarEqual,
    T::CaretEqual,
    T::AmpersandEqual,
    T::DoubleSlashEqual,
];

impl Reader<'_> {
    /// `a: int = 1`, `a = b = 1` or `a += 1`.
    pub(super) fn assignment(&mut self) -> Option<()> {
        if self.matches(Self::annotated_assignment) || self.matches(Self::plain_assignment) {
            return Some(());
        }
        if self.matches(|r| r.target_primary().filter(|it| it.is_single_target()).and_then(|_| r.augmenting_operator()))
        {
            return self.value().map(drop);
        }
        self.hint(Self::annotation_slips);
        self.hint(Self::assignment_slips);
        None
    }

    fn annotated_assignment(&mut self) -> Option<()> {
        let start = self.at;
        // CPython takes the `(a)` of `(a).b: int` for the whole target.
        let opening = self.atom()?;
        if !(opening.is_grouped && opening.is_single_target()) {
            self.at = start;
            self.target_primary().filter(|target| target.is_single_target())?;
        }
        let is_name = self.at == start + 1;
        self.after(T::Colon, Self::expression)?;
        self.after(T::Equal, Self::value);
        let subject = if is_name { "Variable annotation syntax is" } else { "Variable annotations syntax is" };
        self.needs(Feature::VariableAnnotations, subject)
    }

    fn plain_assignment(&mut self) -> Option<()> {
        self.assigned_targets()?;
        self.value()?;
        self.forbid_next(&[T::Equal])?;
        self.eat(T::TypeComment);
        Some(())
    }

    /// `a = b, c =`
    fn assigned_targets(&mut self) -> Option<usize> {
        self.repeated(|r| r.comma_list(Self::target).and_then(|_| r.expect(T::Equal)))
    }

    fn augmenting_operator(&mut self) -> Option<()> {
        let operator = self.expect_any(AUGMENTED)?;
        if self.tokens[operator].kind == T::AtEqual {
            return self.needs(Feature::MatrixMultiplication, "The '@' operator is");
        }
        Some(())
    }

    /// `a, b in`
    pub(super) fn loop_targets(&mut self) -> Option<usize> {
        self.comma_list(Self::target)?;
        self.expect(T::In)
    }

    /// `a.b`, `*c` or `[d, e]`
    pub(super) fn target(&mut self) -> Option<Phrase> {
        self.eat(T::Star);
        self.target_primary().filter(|target| target.obstacle(Use::Assign).is_none())
    }

    /// A primary where a target is wanted. Here CPython does not look into a brace after it.
    pub(super) fn target_primary(&mut self) -> Option<Phrase> {
        let start = self.at;
        let atom = self.atom()?;
        let last = self.repeated(|r| r.forbid_next(&[T::LeftBrace]).and_then(|()| r.trailer()));
        Some(last.map_or(atom, |shape| self.phrase(shape, start)))
    }

    /// Reads expressions that stand where targets should, and reports the first that cannot be one.
    pub(super) fn bad_target(&mut self, target_use: Use) -> Option<()> {
        let target = self.star_expressions()?;
        self.refuse_target(target, target_use)
    }

    pub(super) fn refuse_target(&mut self, target: Phrase, target_use: Use) -> Option<()> {
        let obstacle = target.obstacle(target_use)?;
        let verb = if matches!(target_use, Use::Delete) { "delete" } else { "assign to" };
        self.report(obstacle.place(), format!("cannot {verb} {}", obstacle.shape))
    }

    /// `[a]: int`, `a, b: int` or `f(): int`
    fn annotation_slips(&mut self) -> Option<()> {
        let refuse = |r: &mut Self, target: Phrase, shape: Shape| {
            r.after(T::Colon, Self::expression)?;
            r.report(target.place(), format!("only single target (not {shape}) can be annotated"))
        };
        self.hint(|r| {
            let display = r.atom().filter(|atom| matches!(atom.shape(), Shape::List | Shape::Tuple))?;
            refuse(r, display, display.shape())
        });
        self.hint(|r| {
            let first = r.element()?;
            r.expect(T::Comma)?;
            r.repeated(|r| r.items(Self::element));
            refuse(r, first, Shape::Tuple)
        });
        let target = self.expression()?;
        self.after(T::Colon, Self::expression)?;
        self.report(target.place(), "illegal target for annotation")
    }

    /// `a = f() = 1`, `yield = 1` or `a, b += 1`
    fn assignment_slips(&mut self) -> Option<()> {
        let start = self.at;
        self.assigned_targets();
        if let Some(target) = self.value().filter(|_| self.is(T::Equal)) {
            if target.shape() == Shape::Yield && !target.is_grouped {
                return self.report(target.place(), "assignment to yield expression not possible");
            }
            return self.refuse_target(target, Use::Assign);
        }
        self.at = start;
        let target = self.star_expressions()?;
        self.augmenting_operator()?;
        self.value()?;
        self.report(target.place(), format!("'{}' is an illegal expression for augmented assignment", target.shape()))
    }
}
