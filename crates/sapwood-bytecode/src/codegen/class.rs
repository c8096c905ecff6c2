//! `class`. The body becomes a function, which `__build_class__` runs to fill the class's dictionary.

use sapwood_syntax::tree::{Body, Context, StmtId, StmtKind};

use super::Generator;
use super::display::Extras;
use super::frame::Finished;
use crate::error::Result;
use crate::ir::operand::Intrinsic1;
use crate::ir::{Loc, Op};
use crate::object::{Const, Name};
use crate::scope::{GENERIC_BASE, Role, TYPE_PARAMS, Traits};

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn class(&mut self, id: StmtId) -> Result {
        let tree = self.tree;
        let StmtKind::ClassDef { name, bases, keywords, body, decorator_list, type_params } = tree[id].kind else {
            unreachable!("only definitions of classes come here")
        };
        let (loc, name, is_generic) = (self.loc(tree[id].span), self.identifier(name), !type_params.is_empty());
        self.decorated(decorator_list, name, loc, |this, first_line| {
            // __build_class__(body, name, *bases, **keywords)
            let build = |this: &mut Self| {
                let code = this.class_body(id, name, body, is_generic, first_line)?;
                this.emit_all(&[(Op::LoadBuildClass, 0), (Op::PushNull, 0)], loc);
                this.make_function(code, &[], loc)?;
                this.load_const(name, loc);
                let last = is_generic.then(|| this.generic_base(loc));
                this.refuse_repeated_keyword(&tree[keywords])?;
                this.call_with(&tree[bases], &tree[keywords], Extras { pushed: 2, last }, loc)
            };
            if !is_generic {
                return build(this);
            }
            this.in_generic_scope(id, name, 0, first_line, |this| {
                this.type_parameters(type_params)?;
                this.implicit(TYPE_PARAMS, Context::Store, loc);
                build(this)
            })
        })
    }

    /// Stores `Generic[T, ...]` in a variable, and returns its name.
    fn generic_base(&mut self, loc: Loc) -> Name {
        self.implicit(TYPE_PARAMS, Context::Load, loc);
        self.emit(Op::CallIntrinsic1, Intrinsic1::SubscriptGeneric as u32, loc);
        self.implicit(GENERIC_BASE, Context::Store, loc);
        self.pool.name(GENERIC_BASE)
    }

    fn class_body(
        &mut self,
        id: StmtId,
        name: Name,
        body: Body,
        is_generic: bool,
        first_line: i32,
    ) -> Result<Finished> {
        self.enter(self.scope_of(id, Role::Body), name, first_line);
        let (known, traits, loc) = (self.scopes.known, self.frame.traits, Loc::new(first_line, first_line, 0, 0));
        self.implicit("__name__", Context::Load, loc);
        self.implicit("__module__", Context::Store, loc);
        self.load_const(self.frame.unit.qualname, loc);
        self.implicit("__qualname__", Context::Store, loc);
        self.load_int(first_line, loc);
        self.implicit("__firstlineno__", Context::Store, loc);
        if is_generic {
            self.implicit(TYPE_PARAMS, Context::Load, loc);
            self.implicit("__type_params__", Context::Store, loc);
        }
        if traits.contains(Traits::CLASS_DICT_CELL) {
            self.op(Op::LoadLocals, loc);
            self.emit_cell(Op::StoreDeref, known.class_dict, loc);
        }
        if traits.contains(Traits::CONDITIONAL_ANNOTATIONS) {
            self.emit(Op::BuildSet, 0, loc);
            self.emit_cell(Op::StoreDeref, known.conditional_annotations, loc);
        }

        self.namespace_body(body, loc)?;

        let attributes = &mut self.frame.static_attributes;
        attributes.sort_unstable_by_key(|&name| self.pool.data(name));
        attributes.dedup();
        let attributes = self.pool.tuple(attributes);
        self.load_const(attributes, Loc::NONE);
        self.implicit("__static_attributes__", Context::Store, Loc::NONE);
        // `type` finds the cells under these names, and fills them once the class exists.
        if traits.contains(Traits::CLASS_DICT_CELL) {
            self.emit_cell(Op::LoadClosure, known.class_dict, Loc::NONE);
            self.implicit("__classdictcell__", Context::Store, Loc::NONE);
        }
        if traits.contains(Traits::CLASS_CELL) {
            self.emit_cell(Op::LoadClosure, known.class, Loc::NONE);
            self.emit(Op::Copy, 1, Loc::NONE);
            self.implicit("__classcell__", Context::Store, Loc::NONE);
        } else {
            self.load_const(Const::NONE, Loc::NONE);
        }
        self.op(Op::ReturnValue, Loc::NONE);
        Ok(self.leave_with_none())
    }
}
