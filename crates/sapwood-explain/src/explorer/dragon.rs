//! The panes that show three-address code, whichever language it came from.

use std::collections::HashMap;

use sapwood_dragon::code::{Form, Program, Row};
use sapwood_dragon::machine::{Limits, Machine};
use sapwood_dragon::syntax::{Lexeme, tokens};
use sapwood_draw::Graph;
use sapwood_source::{Diagnostic, Lang};

use super::model::{Class, Mood, Pane, Source, Table};
use super::too_large_to_draw;
use crate::messages::explorer as say;
use crate::pictures::DeclarationsPicture;

/// A run starts again with every key, so it must end in a moment.
const LIMITS: Limits = Limits { steps: 20_000_000, depth: 100_000, memory: 4 << 20 };

pub(super) fn colours(text: &str) -> Source {
    Source::new(tokens(text).into_iter().map(|(span, lexeme)| {
        let class = match lexeme {
            Lexeme::Keyword => Class::Keyword,
            Lexeme::Name => Class::Name,
            Lexeme::Constant => Class::Number,
            Lexeme::Operator => Class::Operator,
            Lexeme::Punctuation => Class::Plain,
            Lexeme::Comment => Class::Comment,
        };
        (span, class)
    }))
}

pub(super) fn token_table(text: &str, lang: Lang) -> Pane {
    super::token_table(text, tokens(text).into_iter().map(|(span, lexeme)| (span, lexeme.name())), lang)
}

/// The code in the form called `choice`.
pub(super) fn code(program: &Program, source: &str, choice: &str) -> Pane {
    let lang = program.options.lang;
    let (chosen, table) = match choice {
        "quads" => (choice, rows(&program.quadruples(), false)),
        "triples" => (choice, rows(&program.triples(false), false)),
        "indirect" => (choice, rows(&program.triples(true), true)),
        _ => ("", listing(program, source)),
    };
    let forms = [
        ("", say::code(lang)),
        ("quads", say::quads(lang)),
        ("triples", say::triples(lang)),
        ("indirect", say::indirect(lang)),
    ];
    Pane::from(table).choose(forms.map(|(name, label)| (name.into(), label)).into(), chosen)
}

/// Why some Python has no three-address code. That is no error in the Python, so the editor is not told.
pub(super) fn untranslated(refusal: &Diagnostic, source: &str, lang: Lang) -> Pane {
    let mut table = Table::bare([""]);
    refusal.span.into_iter().for_each(|span| _ = table.row([sapwood_dragon::excerpt(source, span)], Some(span)));
    Pane::from(table).note(Mood::Plain, say::bridge_takes(lang)).refusal(refusal)
}

pub(super) fn declarations(program: &Program) -> Pane {
    let picture = program.layouts().and_then(|layouts| DeclarationsPicture::new(&layouts, program.options.lang));
    picture.map_or_else(|error| Pane::default().refusal(&error), |picture| picture.to_svg().into())
}

pub(super) fn dag(program: &Program) -> Pane {
    graph(&program.dag().graph(), &Form::Dag.caption(program), program.options.lang)
}

pub(super) fn flow(program: &Program) -> Pane {
    graph(&program.flow_graph().graph(program), &Form::Cfg.caption(program), program.options.lang)
}

/// The variables at the end of a run. A fault is also reported in `source`.
pub(super) fn run(program: &Program, source: &mut Source) -> Pane {
    let lang = program.options.lang;
    let finish = || -> Result<Pane, Diagnostic> {
        let mut machine = Machine::new(program, LIMITS)?;
        machine.run()?;
        let (results, mut table) = (machine.results(), Table::bare(["green", ""]));
        let spans: HashMap<_, _> =
            program.outermost(None).map(|id| (&program.names[program[id].name], program[id].span)).collect();
        for (name, value) in &results.variables {
            table.row([name, &*value.to_string()], spans.get(name).copied());
        }
        for (name, value) in &results.main {
            table.row([format!("main.{name}"), value.to_string()], None);
        }
        let pane = Pane::from(table).note(Mood::Plain, say::ran(lang, machine.steps()));
        Ok(machine.answer().into_iter().fold(pane, |pane, answer| pane.note(Mood::Good, answer.to_string())))
    };
    finish().unwrap_or_else(|error| {
        let pane = Pane::default().refusal(&error);
        source.report(error.span.map(|_| error));
        pane
    })
}

fn listing(program: &Program, source: &str) -> Table {
    let mut table = Table::bare([""]);
    program.for_each_line(|line| _ = table.row([line.text], line.span));
    for lists in &program.lists {
        let named = [
            ("truelist", lists.condition.map(|it| it.0)),
            ("falselist", lists.condition.map(|it| it.1)),
            ("nextlist", lists.next),
        ];
        table.heading(&sapwood_dragon::excerpt(source, lists.span), Some(lists.span));
        for (name, list) in named {
            list.into_iter()
                .for_each(|list| table.row([format!("  {name} = {}", program.list_text(list))], None).tone = "faint");
        }
    }
    table
}

/// Quadruples or triples. Indirect triples have their instruction list in front.
fn rows(rows: &[Row], indirect: bool) -> Table {
    let has_result = rows.iter().any(|row| row.result.is_some());
    let columns =
        [("", "violet"), ("#", "faint right"), ("op", "blue"), ("arg1", ""), ("arg2", ""), ("result", "green")];
    let used = usize::from(!indirect)..5 + usize::from(has_result);
    let mut table = Table::new(columns[used.clone()].iter().map(|&(heading, style)| (heading.into(), style)));
    for (row, (entry, triple)) in rows.iter().zip(Program::instruction_list(rows)) {
        row.function.iter().for_each(|function| table.heading(function, None));
        let (entry, number) = (format!("{entry}: ({triple})"), row.number.to_string());
        let cells = [&entry, &number, &row.op, &row.arg1, &row.arg2, row.result.as_deref().unwrap_or_default()];
        table.row(&cells[used.clone()], Some(row.span));
    }
    table
}

fn graph(graph: &Graph, description: &str, lang: Lang) -> Pane {
    let lines = graph.nodes.iter().map(|node| 1 + node.lines.len()).sum();
    too_large_to_draw(lines, lang).unwrap_or_else(|| graph.to_svg(description).into())
}
