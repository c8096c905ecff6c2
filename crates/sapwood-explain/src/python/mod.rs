//! The steps of Python source, told from what the real lexer, parser and compiler made of it.

mod bytecode;
mod evaluate;
mod growth;
mod optimise;
mod tokens;

use rustc_hash::FxHashMap;
use sapwood_bytecode::dis::{Recorder, Row};
use sapwood_bytecode::ir::Loc;
use sapwood_bytecode::{Compiler, Options};
use sapwood_draw::shorten;
use sapwood_source::{Lang, Span};
use sapwood_syntax::tree::{Expr, ExprKind, Mod, ModKind, Node, StmtKind};
use sapwood_syntax::{
    ErrorKind, LiteralError, Mode, SyntaxError, Tree, Warning, literal_eval, parse, parse_with_warnings, tokenize,
};
use sapwood_value::Value;

pub use evaluate::{MAX_INSTRUCTIONS, MAX_WORK};

use crate::messages::python as say;
use crate::pictures::numbered_python_tree;
use crate::steps::{Ending, Item, PanelId, Phase, Script, Trace, TreePicture, View};

/// The longest source that is traced, in bytes.
pub const MAX_TRACED_LEN: usize = 1 << 20;

/// Tokens, the tree, optimisation, bytecode and evaluation, with at most `steps` steps for each.
///
/// `values` are the variables to start with; any other name stands for itself. No Python is ever started.
///
/// ```
/// use sapwood_explain::{python, steps::STEPS_PER_PHASE};
/// use sapwood_source::Lang;
/// use sapwood_value::Value;
///
/// let values = [("a".to_owned(), Value::Int(2))];
/// let trace = python::trace("a + 3 * 4", &values, Lang::En, STEPS_PER_PHASE, &mut Vec::new())?;
/// assert_eq!(trace.result.as_deref(), Some("14"));
/// # Ok::<(), sapwood_syntax::SyntaxError>(())
/// ```
pub fn trace(
    source: &str,
    values: &[(String, Value)],
    lang: Lang,
    steps: usize,
    warnings: &mut Vec<Warning>,
) -> Result<Trace, SyntaxError> {
    let mut script = Script::new(lang, steps);
    let told = tell(&mut script, source, values, warnings)?;
    Ok(script.finish(source, told.ending, told.result))
}

/// Reads `NAME=VALUE`, where the value is a Python literal. The error is a sentence.
pub fn binding(text: &str, lang: Lang) -> Result<(String, Value), String> {
    let malformed = || say::bad_binding(lang, excerpt(text));
    let (name, value) = text.split_once(['=', '＝']).ok_or_else(malformed)?;
    // The parser knows what a name is, and normalises it as it does those of the source.
    let tree = parse(name.trim(), Mode::Eval).map_err(|_| malformed())?;
    let name = match tree.all::<Expr>().next_back() {
        Some((_, &Expr { kind: ExprKind::Name { id, .. }, .. })) => tree[id].to_owned(),
        _ => return Err(malformed()),
    };
    match literal_eval(value) {
        Ok(value) => Ok((name, value)),
        Err(LiteralError::Syntax(error)) => Err(say::bad_value(lang, name, excerpt(value), error.message)),
        Err(LiteralError::Refused(_)) => Err(say::not_a_literal(lang, name, excerpt(value))),
    }
}

/// What [`tell`] leaves for a caller that has more phases to add.
#[derive(Clone, Debug)]
pub struct Told {
    /// How evaluation ended.
    pub ending: Ending,
    /// See [`Trace::result`].
    pub result: Option<String>,
    /// The panel with the finished instructions, each with its span.
    pub bytecode: PanelId,
}

/// Adds the phases of [`trace`] to a script.
pub fn tell(
    script: &mut Script,
    source: &str,
    values: &[(String, Value)],
    warnings: &mut Vec<Warning>,
) -> Result<Told, SyntaxError> {
    if source.len() > MAX_TRACED_LEN {
        let message = format!("the source is too long to trace: the limit is {} MiB", MAX_TRACED_LEN >> 20);
        return Err(SyntaxError::unplaced(ErrorKind::MemoryError, message));
    }
    let tree = parse_with_warnings(source, Mode::Exec, warnings)?;
    let compiled = keeping_the_last_value(&tree);
    let (mut compiler, mut recorder) = (Compiler::default(), Recorder::new(FILENAME));
    let module = compiler.compile_observed(&compiled, Options::default(), warnings, &mut recorder)?;

    let tokens = tokenize(source).list;
    tokens::tell(script, source, &tokens);
    let subject = Subject::new(script, &tree);
    growth::tell(script, &subject, &tokens);
    optimise::tell(script, &subject, module, &recorder);
    let bytecode = bytecode::tell(script, &subject, module);
    let (ending, result) = evaluate::tell(script, &subject, module, compiled[compiled.root()].kind, bytecode, values);
    Ok(Told { ending, result, bytecode })
}

const FILENAME: &str = "<source>";

/// A module throws away the value of an expression, and if it is constant never even loads it. So a lone expression is
/// compiled as for `eval`, and statements that end with one as for the prompt.
fn keeping_the_last_value(tree: &Tree) -> Tree {
    let mut compiled = tree.clone();
    if let Mod { span, kind: ModKind::Module { body, .. } } = tree[tree.root()]
        && let Some((&last, others)) = tree[body].split_last()
        && let StmtKind::Expr { value } = tree[last].kind
    {
        let kind = if others.is_empty() { ModKind::Expression { body: value } } else { ModKind::Interactive { body } };
        compiled.add(Mod { span, kind });
    }
    compiled
}

/// The tree that the steps are about, and its picture.
struct Subject<'t> {
    tree: &'t Tree,
    panel: PanelId,
    /// The node of each number in the picture. The key of `**rest` has a box and no node.
    nodes: Vec<Option<Node>>,
    /// The number of the deepest node with each span.
    by_span: FxHashMap<Span, usize>,
}

impl<'t> Subject<'t> {
    fn new(script: &mut Script, tree: &'t Tree) -> Self {
        let (picture, nodes) = numbered_python_tree(tree);
        let view = View::Tree { picture: TreePicture { tree: picture, lang: script.lang } };
        let phases = [Phase::Tree, Phase::Optimise, Phase::Bytecode, Phase::Evaluate];
        let panel = script.add_panel(Phase::Tree.title(script.lang), view, &phases);
        let by_span =
            nodes.iter().enumerate().filter_map(|(number, &node)| Some((tree.span(node?)?, number))).collect();
        Self { tree, panel, nodes, by_span }
    }

    fn span(&self, loc: Loc) -> Option<Span> {
        loc.span(self.tree.lines())
    }

    fn whole(&self) -> Span {
        Span::new(0, self.tree.source().len() as u32)
    }

    fn excerpt(&self, span: Span) -> String {
        excerpt(&self.tree.source()[span.range()])
    }

    fn point_at(&self, script: &mut Script, span: Option<Span>) {
        if let Some(&number) = span.and_then(|span| self.by_span.get(&span)) {
            script.point_at(self.panel, number);
        }
    }

    /// Writes a value beside the expression at `span`, if there is one, and gives its number.
    fn note(&self, script: &mut Script, span: Option<Span>, value: &str) -> Option<usize> {
        let number = *self.by_span.get(&span?).filter(|&&number| matches!(self.nodes[number], Some(Node::Expr(_))))?;
        script.set(self.panel, number, Item::new([value], None));
        Some(number)
    }

    fn erase_notes(&self, script: &mut Script, noted: &mut Vec<usize>) {
        noted.drain(..).for_each(|number| script.set(self.panel, number, Item::default()));
    }

    /// The instruction `at` that place in its block, under the headings of [`listing`].
    fn listed(&self, block: u32, at: usize, row: &Row) -> Item {
        let label = if at == 0 { format!("B{block}") } else { String::new() };
        let argument = match (row.arg, &*row.detail) {
            (Some(arg), "") => arg.to_string(),
            (Some(arg), detail) => format!("{arg} ({})", shorten(detail, WIDEST_EXCERPT)),
            (None, detail) => detail.into(),
        };
        Item::new([label, row.op.name().into(), argument], self.span(row.loc))
    }
}

fn listing(lang: Lang) -> View {
    View::Table { columns: vec![say::block(lang), say::instruction(lang), say::argument(lang)] }
}

const WIDEST_EXCERPT: usize = 48;

/// The start of a text, on one line.
fn excerpt(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(16 * WIDEST_EXCERPT)];
    let lines: Vec<&str> = start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let line = if lines.len() > 1 { &lines.join(" ") } else { start };
    shorten(line, WIDEST_EXCERPT).into_owned()
}

/// `LOAD_NAME a`: an instruction with what its argument means, for a sentence.
fn mention(row: &Row) -> String {
    match (row.arg, &*row.detail) {
        (None, "") => row.op.name().into(),
        (Some(arg), "") => format!("{} {arg}", row.op.name()),
        (_, detail) => format!("{} {}", row.op.name(), excerpt(detail)),
    }
}
