//! Each statement as stack code and as three-address code, side by side.

use rustc_hash::FxHashSet;
use sapwood_bytecode::Compiler;
use sapwood_bytecode::dis::{EdgeKind, Flow};
use sapwood_dragon::code::Program;
use sapwood_dragon::excerpt;
use sapwood_draw::{Align, Table};
use sapwood_source::{Diagnostic, Lang, Span};
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Stmt, StmtKind};
use serde::Serialize;

use super::body;
use crate::messages::bridge as say;

/// One outermost statement, in both kinds of code.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The statement, on one line and cut short.
    pub statement: Listed,
    /// CPython's instructions for it.
    pub stack: Vec<Listed>,
    /// Its three-address code.
    pub code: Vec<Listed>,
}

/// A line of text, which is all that its JSON holds, and the source that it stands for.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Listed {
    /// What it says.
    pub text: String,
    /// Where it comes from.
    #[serde(skip)]
    pub span: Option<Span>,
}

/// The statements of `tree` that have code in `program`, which was [translated](super::translate) from it.
pub fn compare(tree: &Tree, program: &Program) -> Result<Vec<Comparison>, Diagnostic> {
    let spans: Vec<_> = body(tree).iter().map(|&id| tree[id].span).collect();
    let owner = |span: Span| spans.partition_point(|statement| statement.start <= span.start).checked_sub(1);
    let blank = |&span| {
        let statement = Listed { text: excerpt(tree.source(), span), span: Some(span) };
        Comparison { statement, stack: Vec::new(), code: Vec::new() }
    };
    let mut all: Vec<_> = spans.iter().map(blank).collect();

    let mut current = 0;
    program.for_each_line(|line| {
        current = line.span.and_then(owner).unwrap_or(current);
        all[current].code.push(Listed { text: line.text.into(), span: line.span });
    });

    for line in stack_code(tree)? {
        if let Some(index) = line.span.and_then(owner) {
            all[index].stack.push(line);
        }
    }
    all.retain(|comparison| !comparison.code.is_empty());
    Ok(all)
}

impl Comparison {
    /// The two listings, line beside line.
    pub fn rows(&self) -> impl Iterator<Item = [&str; 2]> {
        let row = |at| [&self.stack, &self.code].map(|lines| lines.get(at).map_or("", |line: &Listed| &line.text));
        (0..self.stack.len().max(self.code.len())).map(row)
    }

    /// The statement, and under it the two listings.
    pub fn to_text(&self, lang: Lang) -> String {
        let mut table = Table::new([say::stack_code(lang), say::three_address_code(lang)].map(|it| (it, Align::Left)));
        self.rows().for_each(|row| table.row(row));
        format!("{}\n\n{table}", self.statement.text)
    }
}

/// The module's instructions, less those that record annotations and the `return None` at the end.
fn stack_code(tree: &Tree) -> Result<Vec<Listed>, Diagnostic> {
    let mut plain = tree.clone();
    for (id, statement) in tree.all::<Stmt>() {
        if let StmtKind::AnnAssign { target, value, .. } = statement.kind {
            let targets = plain.add_list(&[target]);
            plain[id].kind =
                value.map_or(StmtKind::Pass, |value| StmtKind::Assign { targets, value, type_comment: None });
        }
    }
    let mut compiler = Compiler::default();
    let compiled = compiler.compile(&plain, Default::default(), &mut Vec::new());
    let module = compiled.map_err(|error| error.to_diagnostic(tree.source(), tree.lines()))?;
    let Flow { mut blocks } = Flow::of_code(&module.pool, module.code(), "");
    if let Some(last) = blocks.last_mut().filter(|last| last.edges.is_empty()) {
        last.rows.truncate(last.rows.len().saturating_sub(2));
    }

    let jumps = blocks.iter().flat_map(|block| &block.edges).filter(|edge| edge.kind != EdgeKind::Next);
    let targets: FxHashSet<_> = jumps.map(|edge| edge.to).collect();
    let margin = targets.iter().max().map_or(0, |last| format!("B{last}: ").len());
    let mut lines = Vec::new();
    for block in &blocks {
        let mut label = targets.contains(&block.id).then(|| format!("B{}:", block.id));
        for row in &block.rows {
            let text = format!("{:margin$}{row}", label.take().unwrap_or_default());
            lines.push(Listed { text, span: row.loc.span(tree.lines()) });
        }
    }
    Ok(lines)
}
