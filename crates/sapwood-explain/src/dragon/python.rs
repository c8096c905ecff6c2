//! The steps of annotated Python, which goes on through the Dragon Book's translator.

use sapwood_dragon::Options;
use sapwood_source::Diagnostic;
use sapwood_syntax::{Mode, SyntaxError, Tree, Warning, parse};
use sapwood_value::Value;

use super::Translation;
use crate::bridge::{self, Comparison};
use crate::messages::{bridge as heading, dragon as say};
use crate::python;
use crate::steps::{Item, Phase, Script, Trace, View};

/// As [`python::trace`]. If the source has annotations and the [`bridge`] takes it, its declarations and its
/// translation follow, and then each statement as stack code beside three-address code.
pub fn trace_python(
    source: &str,
    values: &[(String, Value)],
    options: Options,
    limit: usize,
    warnings: &mut Vec<Warning>,
) -> Result<Trace, SyntaxError> {
    let mut script = Script::new(options.lang, limit);
    let told = python::tell(&mut script, source, values, warnings)?;
    let tree = parse(source, Mode::Exec)?;
    if bridge::is_annotated(&tree)
        && let Err(refusal) = tell(&mut script, &tree, options)
    {
        script.begin(Phase::Translate);
        script.conclude(say::not_translated(options.lang, refusal.message), refusal.span.unwrap_or_default());
    }
    Ok(script.finish(source, told.ending, told.result))
}

fn tell(script: &mut Script, tree: &Tree, options: Options) -> Result<(), Diagnostic> {
    let translation = Translation::new(bridge::lower(tree, options)?, tree.source(), options)?;
    let statements = bridge::compare(tree, &translation.program)?;
    translation.tell(script, None);

    let lang = options.lang;
    let columns = vec![heading::stack_code(lang), heading::three_address_code(lang)];
    let panel = script.add_panel(Phase::Compare.title(lang), View::Table { columns }, &[Phase::Compare]);
    script.begin(Phase::Compare);
    for comparison @ Comparison { statement, stack, code } in &statements {
        let heading = [&*statement.text, ""];
        for row in [heading].into_iter().chain(comparison.rows()) {
            script.push(panel, Item::new(row, statement.span));
        }
        script.step(say::compared(lang, &statement.text, stack.len(), code.len()), statement.span.unwrap_or_default());
    }
    Ok(())
}
