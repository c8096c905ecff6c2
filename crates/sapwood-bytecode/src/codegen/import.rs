//! `import` and `from ... import`.

use sapwood_syntax::tree::{Alias, Context, Id, List, Text};

use super::Generator;
use crate::ir::operand::Intrinsic1;
use crate::ir::{Loc, Op};
use crate::object::Const;

impl Generator<'_> {
    pub(super) fn import(&mut self, aliases: List<Id<Alias>>, loc: Loc) {
        let tree = self.tree;
        for &alias in &tree[aliases] {
            let Alias { name, asname, .. } = tree[alias];
            self.load_int(0, loc);
            self.load_const(Const::NONE, loc);
            let module = self.mangled(name);
            self.emit_name(Op::ImportName, module, loc);

            // `import a.b.c` pushes `a`. With `as`, the way down to `c` must be walked.
            let mut parts = tree[name].split('.');
            let package = parts.next().unwrap_or_default();
            let Some(asname) = asname else {
                self.implicit(package, Context::Store, loc);
                continue;
            };
            let mut is_dotted = false;
            for part in parts {
                if std::mem::replace(&mut is_dotted, true) {
                    self.emit_all(&[(Op::Swap, 2), (Op::PopTop, 0)], loc);
                }
                let part = self.pool.name(part);
                self.emit_name(Op::ImportFrom, part, loc);
            }
            self.store(asname, loc);
            if is_dotted {
                self.op(Op::PopTop, loc);
            }
        }
    }

    pub(super) fn import_from(&mut self, module: Option<Text>, aliases: List<Id<Alias>>, level: i32, loc: Loc) {
        let (tree, aliases) = (self.tree, &self.tree[aliases]);
        self.load_int(level, loc);
        self.load_names(aliases.iter().map(|&alias| tree[alias].name), loc);
        let module = match module {
            Some(module) => self.mangled(module),
            None => self.pool.name(""),
        };
        self.emit_name(Op::ImportName, module, loc);
        if tree[tree[aliases[0]].name].starts_with('*') {
            self.emit(Op::CallIntrinsic1, Intrinsic1::ImportStar as u32, loc);
            return self.op(Op::PopTop, Loc::NONE);
        }
        for &alias in aliases {
            let Alias { name, asname, .. } = tree[alias];
            let attribute = self.mangled(name);
            self.emit_name(Op::ImportFrom, attribute, loc);
            match asname {
                Some(asname) => self.store(asname, loc),
                None => self.variable(attribute, Context::Store, loc),
            }
        }
        self.op(Op::PopTop, loc);
    }
}
