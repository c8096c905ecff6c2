//! `return`, `break` and `continue`, which must tidy up each block that they leave.

use sapwood_source::Span;
use sapwood_syntax::tree::{Body, ExprId, ExprKind, Text};

use super::Generator;
use crate::error::{Result, syntax_error_at};
use crate::ir::{Label, Loc, Op};
use crate::object::Const;
use crate::scope::Traits;

/// The most blocks around one statement of a code object.
const MAX_BLOCKS: usize = 21;

/// Something that the statement being written is inside.
#[derive(Clone, Copy, Debug)]
pub(super) enum Block {
    /// A `for` loop has its iterator on the stack; a `while` loop has nothing there.
    Loop {
        next: Label,
        exit: Label,
        has_iterator: bool,
    },
    /// The body of a `try` that has `except` clauses.
    Try,
    /// All that this `finally` block covers.
    TryFinally(Body),
    /// A `finally` block that is running because of an exception, which is on the stack.
    FinallyWithException,
    /// A `finally` block that is running because of a `return`, whose value is on the stack.
    FinallyWithValue,
    /// The body of an `except` clause, with the name that it binds.
    Handler(Option<Text>),
    /// The `except*` clauses of a `try`, which cannot be left early.
    GroupHandlers,
    With {
        loc: Loc,
        is_async: bool,
    },
    /// Needs no tidying, but counts towards the limit as it does in CPython.
    Counted,
}

impl Generator<'_> {
    /// Runs `write` inside `block`, which the code at `span` opens.
    pub(super) fn in_block(&mut self, block: Block, span: Span, write: impl FnOnce(&mut Self) -> Result) -> Result {
        if self.frame.blocks.len() >= MAX_BLOCKS {
            return self.fail(span, "too many statically nested blocks");
        }
        self.push_block(block);
        write(self)?;
        self.pop_block();
        Ok(())
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>, span: Span) -> Result {
        if !self.frame.kind.is_function_like() {
            return self.fail(span, "'return' outside function");
        }
        if value.is_some() && self.frame.traits.contains(Traits::GENERATOR | Traits::COROUTINE) {
            return self.fail(span, "'return' with value in async generator");
        }
        // A constant is loaded last, so that the tidying need not step round it. `NOP`s let a tracer see the lines.
        let statement = self.loc(span);
        let (mut loc, mut constant) = (statement, Some(Const::NONE));
        let mut is_line_shown = false;
        if let Some(value) = value {
            let value_loc = self.loc(self.tree[value].span);
            if let ExprKind::Constant { value, .. } = self.tree[value].kind {
                constant = Some(self.pool.value(self.tree.constant(value)));
                self.op(Op::Nop, value_loc);
                loc = value_loc;
            } else {
                constant = None;
                self.expression(value)?;
            }
            is_line_shown = value_loc.line == statement.line;
        }
        if !is_line_shown {
            loc = statement;
            self.op(Op::Nop, loc);
        }
        self.leave_blocks(Exit { has_value: constant.is_none(), stops_at_loop: false }, &mut loc)?;
        if let Some(constant) = constant {
            self.load_const(constant, loc);
        }
        self.op(Op::ReturnValue, loc);
        Ok(())
    }

    pub(super) fn break_or_continue(&mut self, is_break: bool, span: Span) -> Result {
        let mut loc = self.loc(span);
        self.op(Op::Nop, loc);
        let found = self.leave_blocks(Exit { has_value: false, stops_at_loop: true }, &mut loc)?;
        let Some(block @ Block::Loop { next, exit, .. }) = found else {
            return self.fail(span, if is_break { "'break' outside loop" } else { "'continue' not properly in loop" });
        };
        if is_break {
            self.leave_block(block, false, &mut loc)?;
        }
        self.jump(Op::Jump, if is_break { exit } else { next }, loc);
        Ok(())
    }

    /// Tidies up blocks from the innermost outwards, and returns the loop that it stopped at.
    ///
    /// Each is taken off the list meanwhile, since a `finally` block may itself return or break.
    fn leave_blocks(&mut self, exit: Exit, loc: &mut Loc) -> Result<Option<Block>> {
        match self.frame.blocks.last().copied() {
            None => Ok(None),
            Some(block @ Block::Loop { .. }) if exit.stops_at_loop => Ok(Some(block)),
            Some(block) => {
                self.pop_block();
                self.leave_block(block, exit.has_value, loc)?;
                let found = self.leave_blocks(exit, loc)?;
                self.push_block(block);
                Ok(found)
            }
        }
    }

    /// With `has_value`, the top of the stack is kept. After code of the user's has run, `loc` is forgotten: the exit
    /// should not seem to run the line of its statement again.
    fn leave_block(&mut self, block: Block, has_value: bool, loc: &mut Loc) -> Result {
        let raise_above_value = |this: &mut Self, depth: u32, loc: Loc| {
            if has_value {
                this.sink(depth, loc);
            }
        };
        match block {
            Block::Counted | Block::Loop { has_iterator: false, .. } => {}
            Block::Loop { has_iterator: true, .. } | Block::FinallyWithValue => {
                raise_above_value(self, 1, *loc);
                self.op(Op::PopTop, *loc);
            }
            Block::Try => self.op(Op::PopBlock, *loc),
            Block::TryFinally(body) => {
                self.op(Op::PopBlock, *loc);
                self.frame.blocks.extend(has_value.then_some(Block::FinallyWithValue));
                self.finally_body(body)?;
                self.frame.blocks.pop_if(|_| has_value);
                *loc = Loc::NONE;
            }
            Block::FinallyWithException => {
                raise_above_value(self, 1, *loc);
                self.op(Op::PopTop, *loc);
                raise_above_value(self, 1, *loc);
                self.end_handler(*loc);
            }
            Block::Handler(name) => {
                if name.is_some() {
                    self.op(Op::PopBlock, *loc);
                }
                raise_above_value(self, 1, *loc);
                self.end_handler(*loc);
                self.unbind_exception(name, *loc);
            }
            Block::GroupHandlers => {
                return Err(syntax_error_at(
                    *loc,
                    "'break', 'continue' and 'return' cannot appear in an except* block",
                ));
            }
            Block::With { loc: with, is_async } => {
                self.op(Op::PopBlock, with);
                raise_above_value(self, 2, with);
                self.exit_without_exception(is_async, with);
                *loc = Loc::NONE;
            }
        }
        Ok(())
    }

    fn push_block(&mut self, block: Block) {
        self.muted += u32::from(matches!(block, Block::FinallyWithException));
        self.frame.blocks.push(block);
    }

    fn pop_block(&mut self) {
        self.muted -= u32::from(matches!(self.frame.blocks.pop(), Some(Block::FinallyWithException)));
    }
}

#[derive(Clone, Copy)]
struct Exit {
    /// A value to return is on the stack.
    has_value: bool,
    stops_at_loop: bool,
}
