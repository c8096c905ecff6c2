//! What holds of every tree, and the limits of depth.

use sapwood_syntax::tree::{Expr, Kind, Node, Stmt};
use sapwood_syntax::{ErrorKind, MAX_DEPTH, Mode, Tree, parse};

const SAMPLE: &str = r#"
@(lambda f: f)
async def f[T: int, *U](a, /, b=1, *c: d, e, **g) -> T:
    async with (a, c), (d):
        del x[1:2, ::3], (y.z)
with (a as b, c):
    x: int = f"{a = !r:>{w}} b" 'c' if not a < b <= c else t'{d}'
match (a), b:
    case [1 + 2j, *_] | {"k": C(x, y=None), **rest} as z if (n := 1):
        yield {**a, b: [c for c in d if e]}, f(*a, k=(b for b in c))
"#;

#[test]
fn children_lie_within_their_parents() {
    let tree = parse(SAMPLE, Mode::Exec).unwrap();
    for node in tree.walk(tree.root()) {
        tree.for_each_child(node, |child| {
            // A decorator comes before its definition.
            if let (Some(outer), Some(inner)) = (tree.span(node), tree.span(child))
                && tree.kind(child) != Kind::Lambda
            {
                assert!(outer.contains(inner), "{:?} in {:?}", tree.kind(child), tree.kind(node));
            }
        });
    }
}

#[test]
fn the_buffers_hold_exactly_the_nodes_under_the_root() {
    let tree = parse(SAMPLE, Mode::Exec).unwrap();
    let count = |wanted: fn(&Node) -> bool| tree.walk(tree.root()).filter(wanted).count();
    assert_eq!(count(|node| matches!(node, Node::Expr(_))), tree.all::<Expr>().len());
    assert_eq!(count(|node| matches!(node, Node::Stmt(_))), tree.all::<Stmt>().len());
}

/// Sources that are `n` levels deep, in each way that needs no brackets.
fn chains(n: usize) -> [String; 8] {
    let chain = |first: &str, link: &str, last: &str| [first, &link.repeat(n), last].concat();
    [
        chain("a", "+a", ""),
        chain("a", "()", ""),
        chain("a", "**a", ""),
        chain("", "-", "a"),
        chain("", "lambda: ", "a"),
        chain("", "a if b else ", "c"),
        chain("if a: b\n", "elif a: b\n", ""),
        chain("match a:\n case a", ".a", ": b"),
    ]
}

fn parse_on_a_small_stack(source: String) -> Result<Tree, ErrorKind> {
    let work = move || parse(&source, Mode::Exec).map_err(|error| error.kind);
    std::thread::Builder::new().stack_size(32 << 10).spawn(work).unwrap().join().unwrap()
}

#[test]
fn long_chains_parse_on_a_small_stack() {
    for source in chains(MAX_DEPTH - 10) {
        let tree = parse_on_a_small_stack(source).unwrap();
        assert!(tree.is_deeper_than(tree.root(), MAX_DEPTH - 10));
    }
}

#[test]
fn longer_chains_are_refused() {
    for source in chains(MAX_DEPTH + 1) {
        assert_eq!(parse_on_a_small_stack(source).err(), Some(ErrorKind::RecursionError));
    }
}
