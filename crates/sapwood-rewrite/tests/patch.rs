//! Trees that were changed apart from their source, as an `ast.NodeTransformer` does it.

use sapwood_rewrite::{PatchError, StrayComments, patch};
use sapwood_source::Span;
use sapwood_syntax::tree::{Field, Items, Kind, Node};
use sapwood_syntax::{Mode, Tree, parse};

/// Copies `node` into `to`. A name `OLD_n` becomes a copy, with its locations, of the source's node whose text is
/// `kept[n]`; nothing else has a location.
fn copy(from: &Tree, node: Node, source: &Tree, kept: &[&str], to: &mut Tree) -> Node {
    let Some(span) = from.span(node) else { return node };
    let is_source = std::ptr::eq(from, source);
    let index = from.source()[span.range()].strip_prefix("OLD_").and_then(|index| index.parse::<usize>().ok());
    if let Some(index) = index.filter(|_| from.kind(node) != Kind::Module) {
        let category = from.kind(node).category();
        let is_it = |&old: &Node| {
            source.kind(old).category() == category
                && source.span(old).is_some_and(|span| source.source()[span.range()] == *kept[index])
        };
        return copy(source, source.walk(source.root()).find(is_it).unwrap(), source, kept, to);
    }
    let mut one =
        |field| if let Field::Node(child) = field { Field::Node(copy(from, child, source, kept, to)) } else { field };
    let lists: Vec<Vec<_>> =
        from.fields(node)
            .map(|field| {
                if let Field::List(items) = field { items.iter(from).map(&mut one).collect() } else { vec![one(field)] }
            })
            .collect();
    let fields = from
        .fields(node)
        .zip(&lists)
        .map(|(field, list)| if let Field::List(_) = field { Field::List(Items::Fields(list)) } else { list[0] });
    let span = if is_source { to.add_location(from.location(span)) } else { Span::default() };
    to.build(from.kind(node), span, &fields.collect::<Vec<_>>()).unwrap()
}

fn patched(source: &str, changed: &str, kept: &[&str], strays: StrayComments) -> Result<String, PatchError> {
    let (old, new) = (parse(source, Mode::Exec).unwrap(), parse(changed, Mode::Exec).unwrap());
    let mut tree = Tree::default();
    copy(&new, new.root().into(), &old, kept, &mut tree);
    patch(source, &tree, strays)
}

#[track_caller]
fn check(source: &str, changed: &str, kept: &[&str], want: &str) {
    assert_eq!(patched(source, changed, kept, StrayComments::Move).unwrap(), want);
}

#[test]
fn nodes_without_locations_are_known_by_their_content() {
    let source = "import a  # one\n\n# two\nx = f( 1,0x2 )  # three\n";
    check(source, "import a\nx = f(1, 2)", &[], source);
    check(source, "import a\nx = g(1, 2)", &[], "import a  # one\n\n# two\nx = g( 1,0x2 )  # three\n");
    check(
        source,
        "import a\nimport b\nx = f(1, 2)",
        &[],
        "import a  # one\nimport b\n\n# two\nx = f( 1,0x2 )  # three\n",
    );
    check(
        "def f():\n  \"\"\"a\n  b\"\"\"\n  x = \"c\"\n",
        "def f():\n 'a\\n  z'\n x = 'd'",
        &[],
        "def f():\n  \"\"\"a\n  z\"\"\"\n  x = \"d\"\n",
    );
}

#[test]
fn moved_statements_take_their_comments() {
    let source = "#!/bin/python\n# one\na = 1  # 1\n# two\nb = 2  # 2\n";
    check(source, "OLD_0\nOLD_1", &["b = 2", "a = 1"], "#!/bin/python\n# two\nb = 2  # 2\n# one\na = 1  # 1\n");
    check(source, "import z\nOLD_0\nOLD_1", &["a = 1", "b = 2"], &source.replace("# one", "import z\n# one"));
    check(
        source,
        "OLD_0\nif c:\n OLD_1",
        &["a = 1", "b = 2"],
        "#!/bin/python\n# one\na = 1  # 1\nif c:\n    # two\n    b = 2  # 2\n",
    );
    check(
        source,
        "OLD_0\nOLD_0\nOLD_1",
        &["a = 1", "b = 2"],
        "#!/bin/python\n# one\na = 1\na = 1  # 1\n# two\nb = 2  # 2\n",
    );
}

#[test]
fn new_code_is_written_in_the_style_of_the_file() {
    check(
        "if a:\r\n\tb\r\n",
        "if a:\n b\ndef f(x):\n return x",
        &[],
        "if a:\r\n\tb\r\n\r\n\r\ndef f(x):\r\n\treturn x\r\n",
    );
    check("x = a+b", "x = OLD_0 * 2", &["a+b"], "x = (a+b) * 2");
    check("", "a", &[], "a\n");
}

#[test]
fn comments_without_a_place() {
    let source = "if a:\n    x = f(1,  # one\n          2)\n";
    let result = |strays| patched(source, "if a:\n x = 3", &[], strays);
    assert_eq!(result(StrayComments::Move).unwrap(), "if a:\n    # one\n    x = 3\n");
    assert_eq!(result(StrayComments::Drop).unwrap(), "if a:\n    x = 3\n");
    assert_eq!(result(StrayComments::Refuse), Err(PatchError::StrayComments(vec![Span::new(20, 25)])));
}

#[test]
fn a_tree_that_is_not_python_is_refused() {
    assert!(matches!(patched("f()", "OLD_0 = 1", &["f()"], StrayComments::Move), Err(PatchError::NotPython(_))));
}

#[test]
fn a_new_docstring_has_triple_quotes() {
    check("def f():\n  a\n", "def f():\n 'b\\n  c'\n a", &[], "def f():\n  \"\"\"b\n  c\"\"\"\n  a\n");
}
