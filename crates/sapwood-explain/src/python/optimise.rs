//! Each fold, and each pass that changed the instructions.

use rustc_hash::FxHashMap;
use sapwood_bytecode::dis::{Flow, Recorder, Row, Stage};
use sapwood_bytecode::{Module, Options, optimize_tree};
use sapwood_source::Span;
use sapwood_syntax::tree::Expr;
use sapwood_syntax::unparse;

use super::{Subject, excerpt, listing, mention};
use crate::messages::python as say;
use crate::steps::{Item, PanelId, Phase, Script};

/// A longer draft is cut short, since a pass that removes one instruction changes the slots of all after it.
const LONGEST_DRAFT: usize = 500;
/// How many of the instructions that a pass takes out, or puts in, are named.
const MOST_EXAMPLES: usize = 3;

pub(super) fn tell(script: &mut Script, subject: &Subject<'_>, module: &Module, recorder: &Recorder) {
    let lang = script.lang;
    let panel = script.add_panel(say::draft(lang), listing(lang), &[Phase::Optimise]);
    script.begin(Phase::Optimise);
    tell_tree_changes(script, subject);

    let mut noted = Vec::new();
    for (id, code) in module.codes() {
        let history = recorder.history(id);
        let Some((first, later)) = history.split_first() else { continue };
        if script.is_full() {
            script.skip(1 + later.len(), subject.whole());
            continue;
        }
        let mut draft = Draft { subject, panel, rows: rows(subject, &first.flow) };
        draft.show(script);
        let (name, blocks) = (module.pool.text(code.qualname), first.flow.blocks.len());
        script.step(say::drafted(lang, name, draft.rows.len(), blocks), cover(&draft.rows).unwrap_or(subject.whole()));
        for (before, stage) in history.iter().zip(later) {
            tell_folds(script, subject, stage, &mut noted);
            draft.tell_pass(script, &before.flow, stage);
        }
    }
    // The next phase's first step takes these with it.
    script.begin(Phase::Bytecode);
    subject.erase_notes(script, &mut noted);
}

/// `'%s' % (x,)` becomes an f-string, and `__debug__` a constant, before any code is generated.
fn tell_tree_changes(script: &mut Script, subject: &Subject<'_>) {
    let Ok(changed) = optimize_tree(subject.tree, Options::default()) else { return };
    for (id, expr) in subject.tree.all::<Expr>().filter(|&(id, expr)| expr.kind.kind() != changed.kind(id)) {
        if script.is_full() {
            script.skip(1, expr.span);
            continue;
        }
        subject.point_at(script, Some(expr.span));
        script.step(
            say::tree_changed(script.lang, subject.excerpt(expr.span), excerpt(&unparse(&changed, id))),
            expr.span,
        );
    }
}

fn tell_folds(script: &mut Script, subject: &Subject<'_>, stage: &Stage, noted: &mut Vec<usize>) {
    let lang = script.lang;
    for fold in &stage.folds {
        let span = subject.span(fold.loc);
        if script.is_full() {
            script.skip(1, span.unwrap_or_default());
            continue;
        }
        let (expression, result) = (excerpt(&fold.expression), excerpt(&fold.result));
        noted.extend(subject.note(script, span, &result));
        let text = if expression == result {
            say::folded_as_written(lang, result)
        } else if expression.starts_with(['[', '{']) {
            say::folded_members(lang, expression, result)
        } else {
            script.ask(say::is_it_folded(lang, &expression), say::when_compiling(lang), [say::when_running(lang)]);
            say::folded(lang, expression, result)
        };
        script.step(text, span.unwrap_or_default());
    }
}

/// The instructions of one code object, as the passes so far have left them.
struct Draft<'a> {
    subject: &'a Subject<'a>,
    panel: PanelId,
    rows: Vec<Item>,
}

impl Draft<'_> {
    fn show(&self, script: &mut Script) {
        script.fill(self.panel, self.rows.iter().take(LONGEST_DRAFT).cloned());
    }

    /// Says nothing of a pass that changed only what a listing does not show, such as line numbers.
    fn tell_pass(&mut self, script: &mut Script, before: &Flow, stage: &Stage) {
        let old_rows = std::mem::replace(&mut self.rows, rows(self.subject, &stage.flow));
        if old_rows.iter().map(|row| &row.cells).eq(self.rows.iter().map(|row| &row.cells)) {
            return;
        }
        let (lang, gone, new) = (script.lang, only_in(before, &stage.flow), only_in(&stage.flow, before));
        let examples = |rows: &[&Row]| {
            let mut distinct = Vec::new();
            for example in rows.iter().map(|row| format!("`{}`", mention(row))) {
                if distinct.len() <= MOST_EXAMPLES && !distinct.contains(&example) {
                    distinct.push(if distinct.len() < MOST_EXAMPLES { example } else { "…".into() });
                }
            }
            distinct.join(&say::comma(lang))
        };
        let summary = stage.pass.summary(lang);
        let clause = summary.trim_end_matches(['.', '。']);
        let text = match (gone.is_empty(), new.is_empty()) {
            (true, true) => summary.into(),
            (false, true) => say::pass_removes(lang, clause, examples(&gone)),
            (true, false) => say::pass_adds(lang, clause, examples(&new)),
            (false, false) => say::pass_replaces(lang, clause, examples(&gone), examples(&new)),
        };
        let span = gone.iter().chain(&new).filter_map(|row| self.subject.span(row.loc)).reduce(Span::cover);
        self.show(script);
        script.step(text, span.or(cover(&self.rows)).unwrap_or(self.subject.whole()));
    }
}

/// The instructions that `flow` has and `other` lacks, wherever they stand.
fn only_in<'f>(flow: &'f Flow, other: &Flow) -> Vec<&'f Row> {
    let key = |row: &Row| (mention(row), row.loc.location());
    let mut spare = FxHashMap::<_, usize>::default();
    other.blocks.iter().flat_map(|block| &block.rows).for_each(|row| *spare.entry(key(row)).or_default() += 1);
    let is_unmatched =
        |row: &&Row| spare.get_mut(&key(row)).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    flow.blocks.iter().flat_map(|block| &block.rows).filter(is_unmatched).collect()
}

fn rows(subject: &Subject<'_>, flow: &Flow) -> Vec<Item> {
    let rows = flow.blocks.iter().flat_map(|block| block.rows.iter().enumerate().map(|(at, row)| (block.id, at, row)));
    rows.map(|(block, at, row)| subject.listed(block, at, row)).collect()
}

fn cover(rows: &[Item]) -> Option<Span> {
    rows.iter().filter_map(|row| row.span).reduce(Span::cover)
}
