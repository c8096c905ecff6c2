//! Patterns and rewriting. An input is Python whose first two lines are comments: a pattern and its replacement.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use sapwood_rewrite::{Rule, Rules, StrayComments};
use sapwood_syntax::{Mode, TokenKind, Tree, compare, parse, tokenize};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mutate = if seed.is_multiple_of(2) { sapwood_fuzz::mutate_python } else { sapwood_fuzz::mutate_words };
    mutate(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    let mut lines = text.lines().map(|line| line.trim_start_matches('#').replace('¶', "\n"));
    let (Some(pattern), Some(replacement)) = (lines.next(), lines.next()) else { return };
    let Ok(rules) = Rules::new(&[Rule::rewriting(&pattern, &replacement)]) else { return };
    let Ok(tree) = parse(text, Mode::Exec) else { return };
    for found in rules.find(&tree) {
        found.captures().for_each(drop);
    }
    rewritten(&rules, &tree);
    // What `$_` matched cannot be written back.
    if !pattern.contains("$_")
        && let Ok(identity) = Rules::new(&[Rule::rewriting(&pattern, &pattern)])
    {
        assert!(compare(&rewritten(&identity, &tree), &tree));
    }
});

/// The tree of the new text, which must be valid and have every comment of the old.
fn rewritten(rules: &Rules, tree: &Tree) -> Tree {
    let result = rules.rewrite(tree, StrayComments::Refuse);
    let (old, new) = (tree.source(), result.text());
    for comment in tokenize(old).list.iter().filter(|token| token.kind == TokenKind::Comment) {
        assert!(new.contains(old[comment.span.range()].trim_end()), "a comment is lost:\n{new}");
    }
    parse(new, Mode::Exec).unwrap_or_else(|error| panic!("{error}:\n{new}"))
}
