//! Changes that leave a text likely to be valid. Changes of bytes alone seldom get past a parser.

use fastrand::Rng;
use sapwood_source::Span;
use sapwood_syntax::tree::{Expr, Stmt};
use sapwood_syntax::{Mode, parse};

/// Forms separated by blank lines, in which `§` stands for an expression and `¶` for a statement.
const EXPRESSIONS: &str = include_str!("../seeds/expression-forms.txt");
const STATEMENTS: &str = include_str!("../seeds/statement-forms.txt");

/// For `fuzz_mutator!`: mostly puts a new expression or statement in the place of one.
pub fn mutate_python(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut chance = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| chance.u8(..4) > 0);
    match text.and_then(|text| graft(text, &mut chance)) {
        Some(changed) if changed.len() <= max_size => store(&changed, data),
        _ => mutate_words(data, size, max_size, chance.u32(..)),
    }
}

/// For `fuzz_mutator!`: often copies a run of words and signs to another place in the text.
pub fn mutate_words(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut chance = Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| chance.bool());
    match text.map(|text| copy_words(text, &mut chance)) {
        Some(changed) if changed.len() <= max_size => store(&changed, data),
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn store(text: &str, data: &mut [u8]) -> usize {
    data[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

fn copy_words(text: &str, chance: &mut Rng) -> String {
    let mut edges: Vec<usize> =
        text.match_indices(|sign: char| !sign.is_alphanumeric()).flat_map(|(at, sign)| [at, at + sign.len()]).collect();
    edges.insert(0, 0);
    edges.push(text.len());
    edges.dedup();
    let longest = [1, 1, 4, 24][chance.usize(..4)];
    let mut run = || {
        let first = chance.usize(..edges.len());
        edges[first]..edges[(first + chance.usize(..=longest)).min(edges.len() - 1)]
    };
    let mut changed = text.to_owned();
    changed.replace_range(run(), &text[run()]);
    changed
}

fn graft(text: &str, chance: &mut Rng) -> Option<String> {
    let tree = parse(text, Mode::Exec).ok()?;
    let expressions: Vec<Span> = tree.all::<Expr>().map(|(_, node)| node.span).collect();
    let statements: Vec<Span> = tree.all::<Stmt>().map(|(_, node)| node.span).collect();
    let (spans, forms) = if chance.bool() { (&expressions, EXPRESSIONS) } else { (&statements, STATEMENTS) };
    let old = *chance.choice(spans)?;
    let form = chance.choice(forms.trim_end().split("\n\n").collect::<Vec<_>>())?;

    let mut new = String::new();
    for character in form.chars() {
        let Some(pool) = [('§', &expressions), ('¶', &statements)].into_iter().find(|hole| hole.0 == character)
        else {
            new.push(character);
            continue;
        };
        let filler = if pool.1 == spans && chance.bool() { Some(&old) } else { chance.choice(pool.1) };
        let filler = match filler {
            Some(span) => text.get(span.range())?.replace(&line_break(text, span.start as usize), "\n"),
            None => "a".to_owned(),
        };
        new += &filler.replace('\n', &line_break(&new, new.len()));
    }
    let new = new.replace('\n', &line_break(text, old.start as usize));
    Some([text.get(..old.start as usize)?, &new, text.get(old.end as usize..)?].concat())
}

/// A line end and the indentation of the line that `at` is on.
fn line_break(text: &str, at: usize) -> String {
    let line = text[..text.floor_char_boundary(at)].rsplit('\n').next().unwrap_or_default();
    format!("\n{}", &line[..line.len() - line.trim_start_matches(' ').len()])
}
