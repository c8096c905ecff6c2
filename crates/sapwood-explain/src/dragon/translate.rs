//! Each rule applied, with the type, address and code at its node.

use rustc_hash::FxHashMap;
use sapwood_dragon::code::{JumpList, Op, Operand, Program};
use sapwood_dragon::types::TypeId;
use sapwood_dragon::{Basic, Conversion, Event, EventKind, Jumps, excerpt};
use sapwood_source::Span;

use super::{CodePanel, Translation};
use crate::messages::dragon as say;
use crate::pictures::dragon_tree;
use crate::steps::{Item, PanelId, Phase, Script, TreePicture, View};

/// The syntax tree, on which attributes are noted.
pub(super) struct TreePanel {
    panel: PanelId,
    /// The lowest node with each span.
    nodes: FxHashMap<Span, usize>,
}

impl TreePanel {
    /// Shows the whole tree in one step.
    pub fn grow(script: &mut Script, translation: &Translation<'_>) -> Self {
        let (lang, tree) = (script.lang, dragon_tree(&translation.tree, translation.source));
        let spans: Vec<_> = tree.nodes().map(|node| node.span).collect();
        let view = View::Tree { picture: TreePicture { tree, lang } };
        let panel = script.add_panel(Phase::Tree.title(lang), view, &[Phase::Tree, Phase::Translate]);
        script.begin(Phase::Tree);
        script.fill(panel, spans.iter().map(|&span| Item { cells: Vec::new(), span }));
        script.step(say::parsed(lang), Span::new(0, translation.source.trim_end().len() as u32));
        Self { panel, nodes: spans.into_iter().zip(0..).filter_map(|(span, node)| Some((span?, node))).collect() }
    }
}

pub(super) fn tell(script: &mut Script, translation: &Translation<'_>, tree: Option<&TreePanel>) -> CodePanel {
    let Translation { program, events, source, .. } = translation;
    // With labels, a jump's target is an inherited attribute, which is known before the jump is made.
    let has_lists = program.options.jumps == Jumps::Backpatch;
    let patched =
        events.iter().filter_map(|event| if let EventKind::Patched(list) = event.kind { Some(list) } else { None });
    let code = CodePanel::new(script, program, patched.filter(|_| has_lists).flat_map(|list| program.jumps(list)));
    script.begin(Phase::Translate);
    let mut teller = Teller { script, program, source, tree, code, has_lists };
    events.iter().for_each(|event| teller.event(event));

    let Teller { script, mut code, .. } = teller;
    code.show_all(script, program);
    let (lang, count) = (script.lang, program.code.len());
    script.conclude(say::translated(lang, count), Span::new(0, source.trim_end().len() as u32));
    code
}

struct Teller<'a> {
    script: &'a mut Script,
    program: &'a Program,
    source: &'a str,
    tree: Option<&'a TreePanel>,
    code: CodePanel,
    has_lists: bool,
}

impl Teller<'_> {
    fn event(&mut self, &Event { kind, span, ref code }: &Event) {
        let is_silent = matches!(kind, EventKind::Patched(_)) && !self.has_lists;
        if is_silent || matches!(kind, EventKind::Declared(_) | EventKind::Field(_)) {
            return;
        }
        self.catch_up(code.start);
        let new = self.code.show(self.script, self.program, code.end);
        if let EventKind::Patched(list) = kind {
            self.program.jumps(list).for_each(|jump| self.code.close(self.script, self.program, jump));
        }
        if self.script.is_full() {
            return self.script.skip(1, span);
        }
        let mut text = self.sentence(kind, span, new.clone().last());
        if !new.is_empty() {
            text += &say::and_emits(self.script.lang, self.code.quote(self.program, new));
        }
        self.script.step(text + &say::full_stop(self.script.lang), span);
    }

    /// Tells of the instructions that a rule made between those of its parts, such as the jump over an `else`.
    fn catch_up(&mut self, end: usize) {
        let new = self.code.show(self.script, self.program, end);
        if let Some(first) = self.program.code[new.clone()].first() {
            let text =
                say::emits(self.script.lang, excerpt(self.source, first.span), self.code.quote(self.program, new));
            self.script.step(text, first.span);
        }
    }

    /// The sentence without its end. `last` is the last instruction that the rule itself made.
    fn sentence(&mut self, kind: EventKind, span: Span, last: Option<usize>) -> String {
        let (program, lang, source) = (self.program, self.script.lang, excerpt(self.source, span));
        match kind {
            EventKind::Entered(function) => say::entered(lang, &program.names[program[function].name]),
            EventKind::Value { rule, ty, address } => {
                if last.is_some_and(|last| matches!(program.code[last].op, Op::Binary { .. })) {
                    self.ask_type(&source, ty);
                }
                let (ty, address) = (program.describe(ty), program.operand_text(address));
                self.note(span, [format!("{address}: {ty}")]);
                say::value(lang, rule, source, ty, address)
            }
            EventKind::Part { rule, ty, offset } => {
                let (ty, offset) = (program.describe(ty), program.operand_text(offset));
                self.note(span, [format!("[{offset}]: {ty}")]);
                say::part(lang, rule, source, ty, offset)
            }
            EventKind::Converted { how, from, to, value, .. } => self.conversion(how, [from, to], value),
            EventKind::Condition { rule, on_true, on_false } if self.has_lists => {
                let [on_true, on_false] = [on_true, on_false].map(|list| program.list_text(list));
                self.note(span, [format!("t = {on_true}"), format!("f = {on_false}")]);
                self.script.ask(say::which_list(lang, &source), &on_true, [&on_false, "{}"]);
                say::lists(lang, rule, source, on_true, on_false)
            }
            EventKind::Condition { rule, on_true, on_false } => {
                let [on_true, on_false] = [on_true, on_false].map(|list| self.target(list).unwrap_or("fall".into()));
                self.note(span, [format!("true: {on_true}"), format!("false: {on_false}")]);
                say::labels(lang, rule, source, on_true, on_false)
            }
            EventKind::Statement { rule, next } if self.has_lists && !next.is_empty() => {
                self.note(span, [format!("next = {}", program.list_text(next))]);
                say::statement_with_list(lang, rule, source, program.list_text(next))
            }
            EventKind::Statement { rule, .. } => say::statement(lang, rule, source),
            EventKind::Patched(list) => {
                let (members, target) = (program.list_text(list), self.target(list).unwrap_or_default());
                let near = program.jumps(list).take(1).chain([self.code.shown]).flat_map(|at| [at + 1, at]);
                self.script.ask(
                    say::which_target(lang, &members),
                    &target,
                    near.map(|at| program.number(at).to_string()),
                );
                say::patched(lang, members, target)
            }
            EventKind::Declared(_) | EventKind::Field(_) => unreachable!("declarations are told before"),
        }
    }

    fn conversion(&mut self, how: Conversion, types: [TypeId; 2], value: Operand) -> String {
        let (lang, value) = (self.script.lang, self.program.operand_text(value));
        let [from, to] = types.map(|ty| self.program.describe(ty));
        let path = types[0].held_as().widening_path(types[1].held_as()).unwrap_or_default();
        match how {
            Conversion::Widening => {
                say::widened(lang, value, path.iter().map(|ty| ty.name()).collect::<Vec<_>>().join(" < "))
            }
            Conversion::Narrowing => say::narrowed(lang, value, from, to),
            Conversion::Cast => say::cast(lang, value, from, to),
        }
    }

    fn ask_type(&mut self, source: &str, ty: TypeId) {
        let others = [Basic::Int, Basic::Float, Basic::Short, Basic::Long].map(Basic::name);
        self.script.ask(say::which_type(self.script.lang, source), self.program.describe(ty), others);
    }

    /// Where the jumps on a list end up going.
    fn target(&self, list: JumpList) -> Option<String> {
        let label = self.program.code[self.program.jumps(list).next()?].op.target()?;
        Some(self.program.label_text(label))
    }

    fn note<const N: usize>(&mut self, span: Span, notes: [String; N]) {
        if let Some((tree, &node)) = self.tree.and_then(|tree| Some((tree, tree.nodes.get(&span)?))) {
            self.script.set(tree.panel, node, Item::new(notes, span));
            self.script.point_at(tree.panel, node);
        }
    }
}
