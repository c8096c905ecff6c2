//! The views of a whole program: its stages side by side, and its steps.

use sapwood_bytecode::dis::Recorder;
use sapwood_bytecode::{self as python_code, Compiler};
use sapwood_dragon::{Jumps, Model, Options, Order, syntax, translate};
use sapwood_source::{Diagnostic, Lang, LineIndex};
use sapwood_syntax::Mode;
use serde::Deserialize;

use super::model::{Reply, Source};
use super::{bytecode, dragon, items, python, tree_pane};
use crate::bridge;
use crate::dragon::{trace as trace_dragon, trace_python};
use crate::pictures::{dragon_tree, python_tree};
use crate::python::binding;
use crate::steps::{STEPS_PER_PHASE, Trace};

/// A source, and how to translate and run it.
#[derive(Debug, Deserialize)]
pub(super) struct Program {
    language: Language,
    source: String,
    jumps: Jumps,
    order: Order,
    model: Model,
    /// Such as `a=2; b=3`.
    values: String,
}

/// The language of a program.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Language {
    Python,
    Dragon,
}

/// A program with the panes that the reader has chosen, and the nodes of its tree that the reader has folded.
#[derive(Debug, Deserialize)]
pub(super) struct Exploration {
    program: Program,
    panes: [Wanted; 3],
    open: Vec<usize>,
    closed: Vec<usize>,
}

#[derive(Debug, Deserialize)]
struct Wanted {
    name: Stage,
    /// A pass, a form or a function.
    choice: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Tokens,
    Tree,
    Dump,
    Unparsed,
    Counts,
    Bytecode,
    Flow,
    Tac,
    Layout,
    Dag,
    Run,
}

/// What the player needs to play `trace` without a server.
pub fn playable(trace: Trace, language: Language) -> Reply {
    Reply { sources: vec![language.colours(&trace.source)], trace: Some(trace), ..Reply::default() }
}

impl Language {
    fn colours(self, text: &str) -> Source {
        match self {
            Self::Python => python::colours(text),
            Self::Dragon => dragon::colours(text),
        }
    }
}

impl Exploration {
    /// Only the stages that a chosen pane shows are described.
    pub fn answer(&self, lang: Lang) -> Reply {
        match self.program.language {
            Language::Python => self.python(lang),
            Language::Dragon => self.dragon(lang),
        }
    }

    fn python(&self, lang: Lang) -> Reply {
        let text = &self.program.source;
        let (mut source, tree) = python::read(text, Mode::Exec);
        let (mut compiler, mut recorder) = (Compiler::default(), Recorder::new(bytecode::FILENAME));
        let lines = LineIndex::new(text);
        let module = tree.as_ref().and_then(|tree| {
            let (options, mut warnings) = (python_code::Options::default(), Vec::new());
            let module = if self.panes.iter().any(|pane| pane.name == Stage::Bytecode) {
                compiler.compile_observed(tree, options, &mut warnings, &mut recorder)
            } else {
                compiler.compile(tree, options, &mut warnings)
            };
            python::report(&mut source, text, module, &warnings)
        });
        let pane = |Wanted { name, choice }: &Wanted| {
            Some(match name {
                Stage::Tokens => python::tokens(text, lang),
                Stage::Tree => tree_pane(&python_tree(tree.as_ref()?), &self.open, &self.closed, lang),
                Stage::Dump => python::dump(tree.as_ref()?, lang),
                Stage::Unparsed => python::unparsed(tree.as_ref()?),
                Stage::Counts => python::counts(tree.as_ref()?, lang),
                Stage::Bytecode => bytecode::listing(module?, &recorder, choice, &lines, lang),
                Stage::Flow => bytecode::flow(module?, choice, &lines, lang),
                Stage::Tac => match bridge::translate(tree.as_ref()?, self.program.options(lang)) {
                    Ok(code) => dragon::code(&code, text, choice),
                    Err(refusal) => dragon::untranslated(&refusal, text, lang),
                },
                Stage::Layout | Stage::Dag | Stage::Run => return None,
            })
        };
        Reply { panes: self.panes.iter().map(pane).collect(), sources: vec![source], ..Reply::default() }
    }

    fn dragon(&self, lang: Lang) -> Reply {
        let text = &self.program.source;
        let mut source = dragon::colours(text);
        let tree = syntax::parse(text, lang).map_err(|error| source.report([error])).ok();
        let translated = tree.as_ref().map(|tree| translate(tree, self.program.options(lang), None));
        let code = translated.and_then(|translated| translated.map_err(|error| source.report([error])).ok());
        source.report(code.iter().flat_map(|code| code.warnings.clone()));
        let pane = |Wanted { name, choice }: &Wanted| {
            Some(match name {
                Stage::Tokens => dragon::token_table(text, lang),
                Stage::Tree => tree_pane(&dragon_tree(tree.as_ref()?, text), &self.open, &self.closed, lang),
                Stage::Layout => dragon::declarations(code.as_ref()?),
                Stage::Tac => dragon::code(code.as_ref()?, text, choice),
                Stage::Dag => dragon::dag(code.as_ref()?),
                Stage::Flow => dragon::flow(code.as_ref()?),
                Stage::Run => dragon::run(code.as_ref()?, &mut source),
                Stage::Dump | Stage::Unparsed | Stage::Counts | Stage::Bytecode => return None,
            })
        };
        Reply { panes: self.panes.iter().map(pane).collect(), sources: vec![source], ..Reply::default() }
    }
}

impl Program {
    pub fn steps(&self, lang: Lang) -> Reply {
        let mut source = self.language.colours(&self.source);
        let trace = match self.language {
            Language::Python => self.python_steps(&mut source, lang),
            Language::Dragon => self.dragon_steps(&mut source, lang),
        };
        Reply { sources: vec![source], trace, ..Reply::default() }
    }

    fn python_steps(&self, source: &mut Source, lang: Lang) -> Option<Trace> {
        let values = items(&self.values).map(|given| binding(given, lang)).collect::<Result<Vec<_>, _>>();
        let values = values.map_err(|why| source.report([Diagnostic::error(why, None)])).ok()?;
        let mut warnings = Vec::new();
        let trace = trace_python(&self.source, &values, self.options(lang), STEPS_PER_PHASE, &mut warnings);
        python::report(source, &self.source, trace, &warnings)
    }

    fn dragon_steps(&self, source: &mut Source, lang: Lang) -> Option<Trace> {
        let values: Vec<&str> = items(&self.values).collect();
        let traced = trace_dragon(&self.source, self.options(lang), &values, STEPS_PER_PHASE);
        let (trace, warnings) = traced.map_err(|error| source.report([error])).ok()?;
        source.report(warnings);
        Some(trace)
    }

    fn options(&self, lang: Lang) -> Options {
        Options { jumps: self.jumps, order: self.order, model: self.model, lang }
    }
}
