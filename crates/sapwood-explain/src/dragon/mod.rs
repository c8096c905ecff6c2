//! The steps of a Dragon program: its declarations, its translation and its run.
//!
//! They are told from what the real translator reports, and by stepping the real machine.

mod code;
mod declare;
mod memory;
mod python;
mod run;
mod translate;

use sapwood_dragon::code::Program;
use sapwood_dragon::syntax::{Tree, parse};
use sapwood_dragon::{Event, Options};
use sapwood_source::Diagnostic;

use self::code::CodePanel;
pub use self::python::trace_python;
use crate::messages::dragon as say;
use crate::python::MAX_TRACED_LEN;
use crate::steps::{Phase, Script, Trace};

/// All the steps of a program, with at most `limit` in each phase, and the translator's warnings.
/// Each of `lets` gives a variable its first value, as `n=5` does.
///
/// ```
/// use sapwood_explain::dragon;
///
/// let (trace, _) = dragon::trace("short s; s + 1", Default::default(), &["s=4"], 100)?;
/// assert_eq!(trace.result.as_deref(), Some("5"));
/// # Ok::<(), sapwood_source::Diagnostic>(())
/// ```
pub fn trace(
    source: &str,
    options: Options,
    lets: &[impl AsRef<str>],
    limit: usize,
) -> Result<(Trace, Vec<Diagnostic>), Diagnostic> {
    if source.len() > MAX_TRACED_LEN {
        return Err(Diagnostic::error(say::too_long(options.lang, MAX_TRACED_LEN >> 20), None));
    }
    let translation = Translation::new(parse(source, options.lang)?, source, options)?;
    let mut script = Script::new(options.lang, limit);
    let tree = translate::TreePanel::grow(&mut script, &translation);
    let code = translation.tell(&mut script, Some(&tree));
    script.show_during(code.panel, Phase::Run);
    let (ending, result) = run::tell(&mut script, &translation.program, &code, lets)?;
    Ok((script.finish(source, ending, result), translation.program.warnings))
}

/// A program, with what the translator did to make it.
struct Translation<'s> {
    source: &'s str,
    tree: Tree,
    program: Program,
    events: Vec<Event>,
}

impl<'s> Translation<'s> {
    fn new(tree: Tree, source: &'s str, options: Options) -> Result<Self, Diagnostic> {
        let mut events = Vec::new();
        let program = sapwood_dragon::translate(&tree, options, Some(&mut events))?;
        Ok(Self { source, tree, program, events })
    }

    fn tell(&self, script: &mut Script, tree: Option<&translate::TreePanel>) -> CodePanel {
        declare::tell(script, self);
        translate::tell(script, self, tree)
    }
}
