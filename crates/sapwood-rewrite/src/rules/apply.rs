//! Rewrites one tree: applies every match that can be, and finds out which cannot.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use sapwood_bytecode::{Compiler, Options};
use sapwood_source::Span;
use sapwood_syntax::Tree;
use sapwood_syntax::tree::{BuildError, Node, Stmt};

use super::shape::Sort;
use super::substitute::{Fate, Substitution};
use super::{Match, Rule, Rules};
use crate::document::Document;
use crate::patch::{Draft, MAX_GROWTH, parse_module};
use crate::{PatchError, StrayComments};

/// How often the whole tree is tried again after some matches were skipped.
const MAX_ROUNDS: usize = 12;

/// What the rules made of one tree.
#[derive(Debug)]
pub struct Rewritten<'a> {
    /// How many matches were replaced by other code.
    pub applied: usize,
    /// The matches that were left as they are, by position.
    pub skipped: Vec<Skipped<'a>>,
    original: &'a Tree,
    /// The new text, and the tree that it was printed from.
    changed: Option<(String, Tree)>,
}

/// A match that was not rewritten.
#[derive(Clone, Debug)]
pub struct Skipped<'a> {
    /// Where it is in the original text.
    pub span: Span,
    /// The rule that matched.
    pub rule: &'a Rule,
    /// Why.
    pub reason: SkipReason,
}

/// Why a match was not rewritten.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum SkipReason {
    #[error("a comment in it would have no place")]
    Comment,
    #[error("its decorators would have no place")]
    Decorators,
    #[error("it is part of an expression or statement, where only an expression without a comment can stand")]
    NotAStatement,
    #[error("the result would not be Python: it cannot be assigned to or deleted")]
    NotATarget,
    #[error("the result would not be Python: a capture does not fit its place in the replacement")]
    Misfit,
    #[error("the result would not be Python: `{0}` would be in the parentheses twice")]
    RepeatedName(String),
    #[error("too many matches here fail to try each one; among them, {0}")]
    TooManyFailures(PatchError),
    #[error("`$( ... )` needs a constant")]
    NotConstant,
    #[error("`$( ... )` fails: {0}")]
    Computation(#[from] sapwood_value::Error),
    #[error(transparent)]
    Unwritable(#[from] PatchError),
}

impl From<BuildError> for SkipReason {
    fn from(_: BuildError) -> Self {
        Self::Misfit
    }
}

impl Rewritten<'_> {
    /// The new text, which is the old one if nothing was [`applied`](Self::applied).
    pub fn text(&self) -> &str {
        self.changed.as_ref().map_or(self.original.source(), |(text, _)| text)
    }

    /// The new tree with the positions of the original text, so that a traceback shows the lines of the file.
    pub fn tree(&self) -> &Tree {
        self.changed.as_ref().map_or(self.original, |(_, tree)| tree)
    }
}

impl Rules {
    /// Replaces the matches in `tree`, a module that is fresh from the parser.
    ///
    /// The new text has been parsed again, and gave exactly the tree that substitution gives. A match whose result
    /// would not be Python is skipped; with [`StrayComments::Refuse`], so is one that has no place for a comment.
    pub fn rewrite<'a>(&'a self, tree: &'a Tree, strays: StrayComments) -> Rewritten<'a> {
        let document = Rc::new(Document::new(Cow::Borrowed(tree)));
        let matches = self.search(tree, &document, |rule| rule.template.is_some());
        let mut rewritten = Rewritten { applied: 0, skipped: Vec::new(), original: tree, changed: None };
        if matches.is_empty() {
            return rewritten;
        }
        let mut job = Job {
            draft: Draft::new(&document),
            matches: &matches,
            strays,
            reasons: BTreeMap::new(),
            applied: Vec::new(),
            budget: 4 * tree.source().len() + (8 << 20),
            original_compiles: None,
        };
        let text = job.settle();
        rewritten.applied = text.as_ref().map_or(0, |_| job.applied.len());
        let skipped =
            |(index, reason): (usize, _)| Skipped { span: matches[index].span, rule: matches[index].rule(), reason };
        rewritten.skipped = job.reasons.into_iter().map(skipped).collect();
        rewritten.changed = text.map(|text| (text, job.draft.tree));
        rewritten
    }
}

struct Job<'j> {
    draft: Draft<'j>,
    matches: &'j [Match<'j>],
    strays: StrayComments,
    /// By index of the match, why it is skipped.
    reasons: BTreeMap<usize, SkipReason>,
    /// The matches that the last attempt applied.
    applied: Vec<usize>,
    /// How many more bytes may be printed in the search for matches at fault.
    budget: usize,
    original_compiles: Option<bool>,
}

impl Job<'_> {
    /// The checked result of as many matches as can be applied, unless that is none.
    fn settle(&mut self) -> Option<String> {
        let mut has_tried_apart = false;
        for round in 0.. {
            let chosen: Vec<_> = (0..self.matches.len()).filter(|index| !self.reasons.contains_key(index)).collect();
            let error = match self.attempt(&chosen) {
                Ok(text) => return text,
                Err(error) => error,
            };
            let (suspects, skipped_before) = (std::mem::take(&mut self.applied), self.reasons.len());
            match &error {
                _ if round >= MAX_ROUNDS => {}
                PatchError::StrayComments(comments) => self.blame_for_comments(&suspects, comments),
                _ if !std::mem::replace(&mut has_tried_apart, true) => self.try_each_statement(&suspects, &error),
                _ => {}
            }
            if self.reasons.len() == skipped_before && round < MAX_ROUNDS && !suspects.is_empty() {
                self.narrow(None, &mut Vec::new(), &suspects, Some(&error));
            }
            if self.reasons.len() == skipped_before {
                self.reasons.extend(chosen.into_iter().map(|index| (index, error.clone().into())));
            }
        }
        None
    }

    fn attempt(&mut self, chosen: &[usize]) -> Result<Option<String>, PatchError> {
        let source = self.draft.source;
        let root = self.substitute(chosen, |substitution| substitution.node(source.tree.root().into()));
        if self.draft.is_original(root) {
            return Ok(None);
        }
        let text = self.draft.print(root, self.strays, source.len() as usize)?;
        let is_risky =
            |&index: &usize| self.matches[index].rule.template.as_ref().is_some_and(|template| template.is_risky);
        let compiles = |tree: &Tree| Compiler::default().check(tree, Options::default(), &mut Vec::new());
        if self.applied.iter().any(is_risky)
            && let Err(error) = compiles(&parse_module(&text).map_err(PatchError::NotPython)?)
            && *self.original_compiles.get_or_insert_with(|| compiles(&source.tree).is_ok())
        {
            return Err(PatchError::NotPython(error));
        }
        Ok(Some(text))
    }

    fn substitute<T>(&mut self, chosen: &[usize], work: impl FnOnce(&mut Substitution<'_, '_>) -> T) -> T {
        let mut substitution = Substitution::new(&mut self.draft, self.matches, chosen);
        let result = work(&mut substitution);
        self.applied.clear();
        for (&index, fate) in chosen.iter().zip(substitution.fates) {
            match fate {
                Fate::Unused => {}
                Fate::Applied => self.applied.push(index),
                Fate::Skipped(reason) => drop(self.reasons.insert(index, reason)),
            }
        }
        result
    }

    /// A lost comment is the fault of the innermost match that it is in.
    fn blame_for_comments(&mut self, suspects: &[usize], comments: &[Span]) {
        let (mut coming, mut open) = (suspects.iter().copied().peekable(), Vec::new());
        let span =
            |index: usize| self.matches[index].span.cover(self.draft.source.extent(self.matches[index].hit.first));
        for comment in comments {
            open.extend(std::iter::from_fn(|| coming.next_if(|&index| span(index).start <= comment.start)));
            while open.pop_if(|index| span(*index).end <= comment.start).is_some() {}
            self.reasons.extend(open.last().map(|&index| (index, SkipReason::Comment)));
        }
    }

    /// Tries the matches of each statement on that statement alone, which is far quicker than on the whole tree.
    fn try_each_statement(&mut self, suspects: &[usize], error: &PatchError) {
        let source = self.draft.source;
        let mut statements: Vec<_> = source.tree.all::<Stmt>().map(|(id, _)| (source.extent(id.into()), id)).collect();
        statements.sort_by_key(|&(span, _)| span.start);
        let mut groups = BTreeMap::<usize, Vec<usize>>::new();
        for &index in suspects {
            let Match { span, hit, rule, .. } = &self.matches[index];
            let before = &statements[..statements.partition_point(|(statement, _)| statement.start <= span.start)];
            let around = before.iter().rposition(|(statement, _)| statement.contains(*span));
            if let Some(place) = around.filter(|_| hit.count == 1 || rule.pattern.sort != Sort::Statements) {
                groups.entry(place).or_default().push(index);
            }
        }
        for (place, group) in groups {
            self.narrow_or_give_up(Some(statements[place].1.into()), &mut Vec::new(), &group, error);
        }
    }

    /// Adds to `good` those `suspects` that work beside it, in one statement or else the whole tree, and skips the rest.
    /// `known` is how all of them fail together, if that is known.
    fn narrow(
        &mut self,
        statement: Option<Node>,
        good: &mut Vec<usize>,
        suspects: &[usize],
        known: Option<&PatchError>,
    ) {
        let size = statement.map_or(self.draft.source.len(), |node| self.draft.source.extent(node).len()) as usize;
        let chosen = [good, suspects].concat();
        self.budget = self.budget.saturating_sub(size + 100 * chosen.len());
        let outcome = match (known, statement) {
            (Some(error), _) => Err(error.clone()),
            (None, None) => self.attempt(&chosen).map(drop),
            (None, Some(node)) => {
                let new = self.substitute(&chosen, |substitution| substitution.lines(&[node]));
                self.draft.try_alone(&new, size)
            }
        };
        let Err(error) = outcome else { return good.extend(suspects) };
        if error == PatchError::TooLong {
            self.budget = self.budget.saturating_sub(MAX_GROWTH * size);
        }
        let (front, back) = suspects.split_at(suspects.len() / 2);
        // Half of a runaway is not much use, and would take as long to try.
        if front.is_empty() || error == PatchError::TooLong {
            // In `a + b + c + ...`, once one match is a bracket too deep, so is each one further in.
            let is_too_deep = matches!(&error, PatchError::NotPython(cause) if cause.message.starts_with("too many"));
            let (first, matches) = (suspects[0], self.matches);
            let starts_alike = |&index: &usize| is_too_deep && matches[index].span.start == matches[first].span.start;
            let inner = (first..matches.len()).take_while(starts_alike);
            let reason = if let PatchError::StrayComments(_) = error { SkipReason::Comment } else { error.into() };
            return self.reasons.extend(suspects.iter().copied().chain(inner).map(|index| (index, reason.clone())));
        }
        for half in [front, back] {
            self.narrow_or_give_up(statement, good, half, &error);
        }
    }

    fn narrow_or_give_up(
        &mut self,
        statement: Option<Node>,
        good: &mut Vec<usize>,
        suspects: &[usize],
        error: &PatchError,
    ) {
        let suspects: Vec<_> = suspects.iter().copied().filter(|index| !self.reasons.contains_key(index)).collect();
        if self.budget == 0 {
            self.reasons.extend(suspects.into_iter().map(|index| (index, SkipReason::TooManyFailures(error.clone()))));
        } else if !suspects.is_empty() {
            self.narrow(statement, good, &suspects, None);
        }
    }
}
