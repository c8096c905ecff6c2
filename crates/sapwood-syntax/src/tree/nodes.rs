//! The shape of Python's tree, declared once. Names and field order are those of the standard `ast` module.

use super::declare::declare_tree;
use super::store::{Constant, Conversion, Id, List, Prefix, Text};

/// Names a [`Mod`] in its tree.
pub type ModId = Id<Mod>;
/// Names a [`Stmt`] in its tree.
pub type StmtId = Id<Stmt>;
/// Names an [`Expr`] in its tree.
pub type ExprId = Id<Expr>;
/// Names a [`Pattern`] in its tree.
pub type PatternId = Id<Pattern>;
/// The statements of a block.
pub type Body = List<StmtId>;
/// A list of expressions.
pub type Exprs = List<ExprId>;
/// The type parameters of a definition.
pub type TypeParams = List<Id<TypeParam>>;

declare_tree! {
    symbols {
        /// Whether an expression is read, assigned or deleted.
        Context as "expr_context" { Load, Store, Del }
        /// `and` or `or`.
        BoolOp as "boolop" { And, Or }
        /// An arithmetic or bitwise operator between two operands.
        Operator as "operator" { Add, Sub, Mult, MatMult, Div, Mod, Pow, LShift, RShift, BitOr, BitXor, BitAnd, FloorDiv }
        /// An operator before one operand.
        UnaryOp as "unaryop" { Invert, Not, UAdd, USub }
        /// A comparison operator.
        CmpOp as "cmpop" { Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn }
    }

    choices {
        /// The root of a tree: one kind for each [`Mode`](crate::Mode).
        Mod(ModKind) as "mod" in mods, located: false {
            Module { body: Body, type_ignores: List<Id<TypeIgnore>> },
            Interactive { body: Body },
            Expression { body: ExprId },
            FunctionType { argtypes: Exprs, returns: ExprId },
        }

        /// A statement. The span of a definition starts after its decorators.
        Stmt(StmtKind) as "stmt" in stmts, located: true {
            FunctionDef {
                name: Text, args: Id<Arguments>, body: Body, decorator_list: Exprs, returns: Option<ExprId>,
                type_comment: Option<Text>, type_params: TypeParams = since 12
            },
            AsyncFunctionDef {
                name: Text, args: Id<Arguments>, body: Body, decorator_list: Exprs, returns: Option<ExprId>,
                type_comment: Option<Text>, type_params: TypeParams = since 12
            },
            ClassDef {
                name: Text, bases: Exprs, keywords: List<Id<Keyword>>, body: Body, decorator_list: Exprs,
                type_params: TypeParams = since 12
            },
            Return { value: Option<ExprId> },
            Delete { targets: Exprs },
            Assign { targets: Exprs, value: ExprId, type_comment: Option<Text> },
            TypeAlias { name: ExprId, type_params: TypeParams, value: ExprId },
            AugAssign { target: ExprId, op: Operator, value: ExprId },
            AnnAssign { target: ExprId, annotation: ExprId, value: Option<ExprId>, simple: bool },
            For { target: ExprId, iter: ExprId, body: Body, orelse: Body, type_comment: Option<Text> },
            AsyncFor { target: ExprId, iter: ExprId, body: Body, orelse: Body, type_comment: Option<Text> },
            While { test: ExprId, body: Body, orelse: Body },
            If { test: ExprId, body: Body, orelse: Body },
            With { items: List<Id<WithItem>>, body: Body, type_comment: Option<Text> },
            AsyncWith { items: List<Id<WithItem>>, body: Body, type_comment: Option<Text> },
            Match { subject: ExprId, cases: List<Id<MatchCase>> },
            Raise { exc: Option<ExprId>, cause: Option<ExprId> },
            Try { body: Body, handlers: List<Id<ExceptHandler>>, orelse: Body, finalbody: Body },
            TryStar { body: Body, handlers: List<Id<ExceptHandler>>, orelse: Body, finalbody: Body },
            Assert { test: ExprId, msg: Option<ExprId> },
            Import { names: List<Id<Alias>>, is_lazy: bool = since 15 },
            ImportFrom { module: Option<Text>, names: List<Id<Alias>>, level: Option<i32>, is_lazy: bool = since 15 },
            Global { names: List<Text> },
            Nonlocal { names: List<Text> },
            Expr { value: ExprId },
            Pass,
            Break,
            Continue,
        }

        /// An expression. Its span leaves out parentheses that only group.
        Expr(ExprKind) as "expr" in exprs, located: true {
            BoolOp { op: BoolOp, values: Exprs },
            NamedExpr { target: ExprId, value: ExprId },
            BinOp { left: ExprId, op: Operator, right: ExprId },
            UnaryOp { op: UnaryOp, operand: ExprId },
            Lambda { args: Id<Arguments>, body: ExprId },
            IfExp { test: ExprId, body: ExprId, orelse: ExprId },
            Dict { keys: List<Option<ExprId>>, values: Exprs },
            Set { elts: Exprs },
            ListComp { elt: ExprId, generators: List<Id<Comprehension>> },
            SetComp { elt: ExprId, generators: List<Id<Comprehension>> },
            /// Has no `value` in Python 3.15's `{**key for ...}`.
            DictComp { key: ExprId, value: Option<ExprId>, generators: List<Id<Comprehension>> },
            GeneratorExp { elt: ExprId, generators: List<Id<Comprehension>> },
            Await { value: ExprId },
            Yield { value: Option<ExprId> },
            YieldFrom { value: ExprId },
            Compare { left: ExprId, ops: List<CmpOp>, comparators: Exprs },
            Call { func: ExprId, args: Exprs, keywords: List<Id<Keyword>> },
            FormattedValue { value: ExprId, conversion: Conversion, format_spec: Option<ExprId> },
            Interpolation { value: ExprId, str: Id<Constant>, conversion: Conversion, format_spec: Option<ExprId> },
            JoinedStr { values: Exprs },
            TemplateStr { values: Exprs },
            Constant { value: Constant, kind: Prefix },
            Attribute { value: ExprId, attr: Text, ctx: Context },
            Subscript { value: ExprId, slice: ExprId, ctx: Context },
            Starred { value: ExprId, ctx: Context },
            Name { id: Text, ctx: Context },
            List { elts: Exprs, ctx: Context },
            Tuple { elts: Exprs, ctx: Context },
            Slice { lower: Option<ExprId>, upper: Option<ExprId>, step: Option<ExprId> },
        }

        /// What follows `case`.
        Pattern(PatternKind) as "pattern" in patterns, located: true {
            MatchValue { value: ExprId },
            MatchSingleton { value: Constant },
            MatchSequence { patterns: List<PatternId> },
            MatchMapping { keys: Exprs, patterns: List<PatternId>, rest: Option<Text> },
            MatchClass { cls: ExprId, patterns: List<PatternId>, kwd_attrs: List<Text>, kwd_patterns: List<PatternId> },
            MatchStar { name: Option<Text> },
            MatchAs { pattern: Option<PatternId>, name: Option<Text> },
            MatchOr { patterns: List<PatternId> },
        }

        /// One parameter in the brackets of `def f[T]`, `class C[T]` or `type A[T]`.
        TypeParam(TypeParamKind) as "type_param" in type_params, located: true {
            TypeVar { name: Text, bound: Option<ExprId>, default_value: Option<ExprId> = since 13 },
            ParamSpec { name: Text, default_value: Option<ExprId> = since 13 },
            TypeVarTuple { name: Text, default_value: Option<ExprId> = since 13 },
        }
    }

    records {
        /// One `for` of a comprehension, with the `if`s after it.
        Comprehension = "comprehension" as "comprehension" in comprehensions, located: false {
            target: ExprId, iter: ExprId, ifs: Exprs, is_async: bool
        }
        /// An `except` clause.
        ExceptHandler = "ExceptHandler" as "excepthandler" in handlers, located: true {
            r#type: Option<ExprId>, name: Option<Text>, body: Body
        }
        /// All the parameters of a function or lambda.
        Arguments = "arguments" as "arguments" in arguments, located: false {
            posonlyargs: List<Id<Arg>>, args: List<Id<Arg>>, vararg: Option<Id<Arg>>, kwonlyargs: List<Id<Arg>>,
            kw_defaults: List<Option<ExprId>>, kwarg: Option<Id<Arg>>, defaults: Exprs
        }
        /// One parameter.
        Arg = "arg" as "arg" in args, located: true {
            arg: Text, annotation: Option<ExprId>, type_comment: Option<Text>
        }
        /// `name=value` or `**value` in a call.
        Keyword = "keyword" as "keyword" in keywords, located: true { arg: Option<Text>, value: ExprId }
        /// One imported name.
        Alias = "alias" as "alias" in aliases, located: true { name: Text, asname: Option<Text> }
        /// One context manager of a `with`.
        WithItem = "withitem" as "withitem" in with_items, located: false {
            context_expr: ExprId, optional_vars: Option<ExprId>
        }
        /// A `case` clause.
        MatchCase = "match_case" as "match_case" in match_cases, located: false {
            pattern: PatternId, guard: Option<ExprId>, body: Body
        }
        /// A `# type: ignore` comment.
        TypeIgnore = "TypeIgnore" as "type_ignore" in type_ignores, located: false { lineno: i32, tag: Text }
    }

    lists {
        Stmts(StmtId) in stmts,
        Exprs(ExprId) in exprs,
        OptionalExprs(Option<ExprId>) in optional_exprs,
        Patterns(PatternId) in patterns,
        TypeParams(Id<TypeParam>) in type_params,
        Comprehensions(Id<Comprehension>) in comprehensions,
        Handlers(Id<ExceptHandler>) in handlers,
        Args(Id<Arg>) in args,
        Keywords(Id<Keyword>) in keywords,
        Aliases(Id<Alias>) in aliases,
        WithItems(Id<WithItem>) in with_items,
        MatchCases(Id<MatchCase>) in match_cases,
        TypeIgnores(Id<TypeIgnore>) in type_ignores,
        CmpOps(CmpOp) in cmp_ops,
        Texts(Text) in texts,
    }
}
