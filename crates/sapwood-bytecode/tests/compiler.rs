//! What the command line cannot reach: trees changed in memory, options, reuse of a compiler, and small stacks.

use sapwood_bytecode::ir::operand::flags;
use sapwood_bytecode::{Compiler, FUTURE_ANNOTATIONS, Options, optimize_tree};
use sapwood_source::{Location, Position};
use sapwood_syntax::tree::{Context, ExceptHandler, Expr, ExprKind, Kind, List, Pattern, Stmt, StmtKind};
use sapwood_syntax::{Mode, Tree, parse, unparse};
use sapwood_value::ValueRef;

const PROGRAM: &str = "\
import os.path as p
class C[T: int = bool](B, m=M):
    x: int = '%s' % (__debug__,)
    async def f(self, a=1, /, *b: *T, c=2, **d) -> T:
        'Doc.'
        async with a as (e, *f), b:
            for g in [lambda: (h := g) for g in a if g < 1 < e]:
                try: yield await super().f(*a, k=t'{e!r:{f}}')
                except E as e: continue
                else: a[1:g] += {**d, 1: f'{a}'}
                finally: del self.x, (c,)
        match a:
            case C(-1, k=[i, *_]) | {'k': 1 + 2j, **i} if any(j for j in i): return
            case None as k: assert not k or a if b else c, k
type A = {x: y for x, y in z}
";

fn compile(compiler: &mut Compiler, tree: &Tree, options: Options) -> Result<Vec<u8>, String> {
    match compiler.compile(tree, options, &mut Vec::new()) {
        Ok(module) => Ok(module.marshal(b"m.py").unwrap()),
        Err(error) => Err(format!("{}: {}", error.kind.name(), error.message)),
    }
}

/// Makes `change` to the tree of `source`, which must then be refused with `want`.
#[track_caller]
fn check_refusal(source: &str, change: impl FnOnce(&mut Tree), want: &str) {
    let mut tree = parse(source, Mode::Exec).unwrap();
    assert!(tree.is_as_parsed());
    change(&mut tree);
    assert_eq!(compile(&mut Compiler::default(), &tree, Options::default()).unwrap_err(), want);
}

fn first_expr(tree: &mut Tree, kind: Kind) -> &mut Expr {
    let (id, _) = tree.all::<Expr>().find(|(_, expr)| expr.kind.kind() == kind).unwrap();
    &mut tree[id]
}

fn last_stmt(tree: &mut Tree) -> &mut Stmt {
    let (id, _) = tree.all::<Stmt>().next_back().unwrap();
    &mut tree[id]
}

#[test]
fn a_changed_tree_is_validated() {
    let load_first_name = |tree: &mut Tree| {
        if let ExprKind::Name { ctx, .. } = &mut first_expr(tree, Kind::Name).kind {
            *ctx = Context::Load;
        }
    };
    for source in ["a = 1", "(a := 1)"] {
        check_refusal(source, load_first_name, "ValueError: expression must have Store context but has Load instead");
    }
    let empty_body = |tree: &mut Tree| {
        if let StmtKind::While { body, .. } = &mut last_stmt(tree).kind {
            *body = List::EMPTY;
        }
    };
    check_refusal("while a: b", empty_body, "ValueError: empty body on While");
    let mutable_constant = |tree: &mut Tree| {
        let list = tree.add_constant(ValueRef::List(&[]));
        if let ExprKind::Constant { value, .. } = &mut first_expr(tree, Kind::Constant).kind {
            *value = list;
        }
    };
    check_refusal("1", mutable_constant, "TypeError: got an invalid type in Constant: list");
    let end_before_start = |tree: &mut Tree| {
        let (start, end) = (Position { line: 2, column: 0 }, Position { line: 1, column: 0 });
        last_stmt(tree).span = tree.add_location(Location { start, end });
    };
    check_refusal("pass", end_before_start, "ValueError: AST node line range (2, 1) is not valid");
    let no_type = |tree: &mut Tree| {
        let (handler, _) = tree.all::<ExceptHandler>().next().unwrap();
        tree[handler].r#type = None;
    };
    check_refusal("try: a\nexcept* b: c", no_type, "ValueError: ExceptHandler of TryStar has no type");
    let cycle = |tree: &mut Tree| first_expr(tree, Kind::Name).kind = first_expr(tree, Kind::UnaryOp).kind;
    check_refusal("-a", cycle, "RecursionError: maximum recursion depth exceeded during compilation");
}

/// Nodes take each other's places, which makes shared nodes and most kinds of nonsense.
#[test]
fn no_change_to_a_tree_causes_a_panic() {
    let (original, mut compiler) = (parse(PROGRAM, Mode::Exec).unwrap(), Compiler::default());
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let mut compiled = 0;
    for round in 0..1200 {
        let mut tree = original.clone();
        // Children come before their parents, so taking from an earlier node makes no cycle.
        macro_rules! replace {
            ($Node:ty) => {{
                let at = below(original.all::<$Node>().len());
                let [(id, _), (_, other)] = [at, below(at + 1)].map(|at| original.all::<$Node>().nth(at).unwrap());
                tree[id].kind = other.kind;
            }};
        }
        for _ in 0..=round % 3 {
            match below(4) {
                0 => replace!(Stmt),
                1 => replace!(Pattern),
                _ => replace!(Expr),
            }
        }
        let options = Options { future_flags: [0, FUTURE_ANNOTATIONS][round % 2], ..Options::level(below(3) as u8) };
        compiled += usize::from(compile(&mut compiler, &tree, options).is_ok());
    }
    assert!((300..1000).contains(&compiled), "{compiled}");
}

#[test]
fn a_compiler_remembers_nothing_of_earlier_trees() {
    let tree = parse(PROGRAM, Mode::Exec).unwrap();
    let mut compiler = Compiler::default();
    let want = compile(&mut compiler, &tree, Options::default()).unwrap();
    for other in ["def f(a):\n class C: [b for b in a if f(c=1, c=2)]", "def f():\n def g(): nonlocal a", "a = 1"] {
        let _ = compile(&mut compiler, &parse(other, Mode::Exec).unwrap(), Options::level(2));
        assert_eq!(compile(&mut compiler, &tree, Options::default()).unwrap(), want);
    }
}

#[test]
fn options_stand_in_for_flags() {
    let flags_of = |source: &str, options: Options| {
        let tree = parse(source, Mode::Exec).unwrap();
        Compiler::default().compile(&tree, options, &mut Vec::new()).map(|module| module.code().flags).ok()
    };
    let awaiting = Options { allow_top_level_await: true, ..Options::default() };
    for source in ["await a", "async with a: pass", "[a async for a in b]"] {
        assert_eq!([flags_of(source, awaiting), flags_of(source, Options::default())], [Some(flags::COROUTINE), None]);
    }
    assert_eq!(flags_of("class C: await a", awaiting), None);
    assert_eq!(flags_of("", Options { future_flags: FUTURE_ANNOTATIONS | 1, ..awaiting }), Some(FUTURE_ANNOTATIONS));
}

#[test]
fn optimising_a_tree_leaves_the_original() {
    let tree = parse("'Doc.'\nx = '%5s!' % (__debug__,)", Mode::Exec).unwrap();
    let optimised = optimize_tree(&tree, Options::level(2)).unwrap();
    assert_eq!(unparse(&optimised, optimised.root()), "x = f'{False!s:>5}!'");
    assert!(tree.is_as_parsed());
}

#[test]
fn deep_trees_compile_on_a_small_stack() {
    let chains = [
        ("", "a + ", "a"),
        ("", "-", "a"),
        ("a", ".b()", ""),
        ("if ", "not ", "a: pass"),
        ("if ", "a if b else ", "c: pass"),
        ("if a: pass\n", "elif a: pass\n", ""),
        ("[a ", "for a in b ", "]"),
        ("from __future__ import annotations\nx: ", "a | ", "a"),
    ];
    let work = move || {
        for (start, link, end) in chains {
            let mut tree = parse(&[start, &link.repeat(5000), end].concat(), Mode::Exec).unwrap();
            last_stmt(&mut tree);
            assert!(!tree.is_as_parsed());
            Compiler::default().compile(&tree, Options::default(), &mut Vec::new()).unwrap();
        }
    };
    std::thread::Builder::new().stack_size(64 * 1024).spawn(work).unwrap().join().unwrap();
}
