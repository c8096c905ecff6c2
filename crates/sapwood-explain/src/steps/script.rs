//! Writes a trace, step by step.

use std::collections::BTreeMap;
use std::mem::take;

use sapwood_source::{Lang, Span};

use super::{Change, Ending, Heading, Item, Panel, PanelId, Phase, Quiz, Slot, Step, Trace, View};
use crate::messages::steps as say;

/// Writes a [`Trace`]: change the panels, then call [`Script::step`] to say what that was.
///
/// Past its limit a phase's steps are only counted, and one last step carries all their changes.
///
/// ```
/// use sapwood_explain::steps::{Ending, Item, Phase, Script, View};
/// use sapwood_source::{Lang, Span};
///
/// let mut script = Script::new(Lang::En, 100);
/// let stack = script.add_panel("Stack", View::Stack, &[Phase::Run]);
/// script.begin(Phase::Run);
/// script.push(stack, Item::new(["7"], None));
/// script.ask("What is pushed?", "7", ["8", "7"]);
/// script.step("Push `7`.", Span::new(0, 1));
/// let trace = script.finish("7", Ending::Finished, None);
/// assert_eq!(trace.steps[0].changes.len(), 1);
/// ```
#[derive(Debug)]
pub struct Script {
    /// The language of the sentences.
    pub lang: Lang,
    limit: usize,
    panels: Vec<Panel>,
    /// What each panel holds now. The last slot of each is not empty.
    slots: Vec<Vec<Option<Item>>>,
    steps: Vec<Step>,
    phases: Vec<(Phase, usize)>,
    /// The place in `phases` of the current one.
    current: usize,
    /// What the slots that were touched since the last step held before.
    touched: BTreeMap<Slot, Option<Item>>,
    focus: Vec<Slot>,
    quiz: Option<Quiz>,
    /// How many steps were left out since the last one that was told, and the source that they cover.
    skipped: Option<(usize, Span)>,
}

impl Script {
    /// A script that tells at most `limit` steps of each phase.
    pub fn new(lang: Lang, limit: usize) -> Self {
        Self {
            lang,
            limit,
            panels: Vec::new(),
            slots: Vec::new(),
            steps: Vec::new(),
            phases: Vec::new(),
            current: 0,
            touched: BTreeMap::new(),
            focus: Vec::new(),
            quiz: None,
            skipped: None,
        }
    }

    /// Adds an empty panel that is shown during `phases`.
    pub fn add_panel(&mut self, title: impl Into<String>, view: View, phases: &[Phase]) -> PanelId {
        self.panels.push(Panel { title: title.into(), phases: phases.to_vec(), view });
        self.slots.push(Vec::new());
        PanelId(self.panels.len() - 1)
    }

    /// Shows a panel during one more phase.
    pub fn show_during(&mut self, panel: PanelId, phase: Phase) {
        self.panels[panel.0].phases.push(phase);
    }

    /// Starts a phase, or returns to one. This comes before the changes of its first step.
    pub fn begin(&mut self, phase: Phase) {
        self.sum_up();
        self.current = self.phases.iter().position(|&(known, _)| known == phase).unwrap_or_else(|| {
            self.phases.push((phase, 0));
            self.phases.len() - 1
        });
    }

    /// Whether this phase's further steps will be left out, so a caller can spare the work and call [`Self::skip`].
    pub fn is_full(&self) -> bool {
        self.phases[self.current].1 >= self.limit
    }

    /// Fills a slot, or empties it.
    pub fn set(&mut self, panel: PanelId, at: usize, item: impl Into<Option<Item>>) {
        let slots = &mut self.slots[panel.0];
        if slots.len() <= at {
            slots.resize(at + 1, None);
        }
        let old = std::mem::replace(&mut slots[at], item.into());
        while slots.pop_if(|slot| slot.is_none()).is_some() {}
        self.touched.entry((panel, at)).or_insert(old);
    }

    /// Fills the slot after the last one that is filled, and gives its number.
    pub fn push(&mut self, panel: PanelId, item: Item) -> usize {
        let at = self.slots[panel.0].len();
        self.set(panel, at, item);
        at
    }

    /// Makes `items` all that a panel holds. Only the slots that differ count as changed.
    pub fn fill(&mut self, panel: PanelId, items: impl IntoIterator<Item = Item>) {
        let mut len = 0;
        for item in items {
            if self.get(panel, len) != Some(&item) {
                self.set(panel, len, item);
            }
            len += 1;
        }
        (len..self.slots[panel.0].len()).rev().for_each(|at| self.set(panel, at, None));
    }

    /// What a slot holds now.
    pub fn get(&self, panel: PanelId, at: usize) -> Option<&Item> {
        self.slots[panel.0].get(at)?.as_ref()
    }

    /// Makes the next step point at a slot.
    pub fn point_at(&mut self, panel: PanelId, at: usize) {
        self.focus.push((panel, at));
    }

    /// Gives the next step a quiz, with the first three of `others` that differ from `answer`, if there is any.
    pub fn ask(
        &mut self,
        question: impl Into<String>,
        answer: impl Into<String>,
        others: impl IntoIterator<Item = impl Into<String>>,
    ) {
        let mut options = vec![answer.into()];
        for other in others.into_iter().map(Into::into) {
            if options.len() < 4 && !options.contains(&other) {
                options.push(other);
            }
        }
        // The right answer moves about, in a way that is the same on every run.
        let answer = ((self.steps.len() as u32 + 1).wrapping_mul(0x9E37_79B9) >> 20) as usize % options.len();
        options.swap(0, answer);
        self.quiz = (options.len() > 1).then(|| Quiz { question: question.into(), options, answer });
    }

    /// Ends a step, with all the changes since the last.
    pub fn step(&mut self, text: impl Into<String>, span: Span) {
        if self.is_full() { self.skip(1, span) } else { self.tell(text.into(), span) }
    }

    /// Counts steps that are left out.
    pub fn skip(&mut self, count: usize, span: Span) {
        let (skipped, covered) = self.skipped.unwrap_or((0, span));
        self.skipped = Some((skipped + count, covered.cover(span)));
        self.focus.clear();
        self.quiz = None;
    }

    /// Ends a step that is told even past the limit, such as the one that says how the program ended.
    pub fn conclude(&mut self, text: impl Into<String>, span: Span) {
        let (focus, quiz) = (take(&mut self.focus), self.quiz.take());
        self.sum_up();
        (self.focus, self.quiz) = (focus, quiz);
        self.tell(text.into(), span);
    }

    /// The finished trace of `source`.
    pub fn finish(mut self, source: &str, ending: Ending, result: Option<String>) -> Trace {
        self.sum_up();
        for Change { slot: (PanelId(panel), node), new, .. } in self.steps.iter().flat_map(|step| &step.changes) {
            if let (View::Tree { picture }, Some(note)) = (&mut self.panels[*panel].view, new) {
                picture.tree.node_mut(*node).make_room_for(&note.cells);
            }
        }
        let told = self.phases.iter().filter(|&&(_, steps)| steps > 0);
        let phases = told.map(|&(phase, _)| Heading { phase, title: phase.title(self.lang) }).collect();
        Trace { result, ending, source: source.into(), phases, panels: self.panels, steps: self.steps }
    }

    fn sum_up(&mut self) {
        if let Some((count, span)) = self.skipped.take() {
            self.tell(say::skipped(self.lang, count), span);
        }
    }

    fn tell(&mut self, text: String, span: Span) {
        let touched = take(&mut self.touched).into_iter();
        let changes = touched.map(|(slot, old)| Change { slot, old, new: self.get(slot.0, slot.1).cloned() });
        let changes = changes.filter(|change| change.old != change.new).collect();
        let (phase, told) = &mut self.phases[self.current];
        *told += 1;
        self.steps.push(Step {
            phase: *phase,
            text,
            span,
            changes,
            focus: take(&mut self.focus),
            quiz: self.quiz.take(),
        });
    }
}
