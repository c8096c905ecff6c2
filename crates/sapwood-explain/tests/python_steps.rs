//! What the steps of Python say, and of which source.

use sapwood_explain::python;
use sapwood_explain::steps::{Phase, STEPS_PER_PHASE, Trace};
use sapwood_source::Lang;

fn trace(source: &str) -> Trace {
    python::trace(source, &[], Lang::En, STEPS_PER_PHASE, &mut Vec::new()).unwrap()
}

/// The source of each step of `phase` that has `words` in its sentence.
#[track_caller]
fn check(source: &str, phase: Phase, words: &str, want: &[&str]) {
    let steps = trace(source).steps.into_iter().filter(|step| step.phase == phase && step.text.contains(words));
    assert_eq!(steps.map(|step| &source[step.span.range()]).collect::<Vec<_>>(), want);
}

#[test]
fn nodes_are_finished_from_left_to_right() {
    check("a if b else c", Phase::Tree, "leaf", &["a", "b", "c"]);
    check("{a: b, **c, d: e}", Phase::Tree, "leaf", &["a", "b", "c", "d", "e"]);
}

#[test]
fn shapes_have_their_reasons() {
    check("a + b * c", Phase::Tree, "`*` binds more tightly than `+`", &["a + b * c"]);
    check("-a ** b", Phase::Tree, "`**` binds more tightly than `-`", &["-a ** b"]);
    check("a + (b * c), a ** -b", Phase::Tree, "tightly", &[]);
    check("a - b + c", Phase::Tree, "group from the left, so `a - b`", &["a - b + c"]);
    check("a ** b ** c", Phase::Tree, "groups from the right, so `b ** c`", &["a ** b ** c"]);
    check("a < b < c, a < b", Phase::Tree, "does not nest", &["a < b < c"]);
    check("'a' 'b', 'c'", Phase::Tree, "joined", &["'a' 'b'"]);
}

#[test]
fn parentheses_and_comments_are_accounted_for() {
    let source = "(a + b) * (c * d), (a * b) * c, a ** (-b), (-a) ** b";
    check(source, Phase::Tree, "The parentheses put", &["(a + b)", "(c * d)", "(-a)"]);
    check(source, Phase::Tree, "the same without them", &["(a * b)", "(-b)"]);
    check(
        "class C(B): f(a), f((b)), (g)(), ((c)), (d,), f(x for x in y)",
        Phase::Tree,
        "parentheses",
        &["(b)", "(g)", "((c))"],
    );
    check("# one\nx = (  # two\n 1)\n# three", Phase::Tree, "leave", &["# one", "# two", "(  # two\n 1)", "# three"]);
}

#[test]
fn each_fold_is_a_step() {
    check("x = 2 * 3 + 1 + y", Phase::Optimise, "folds it", &["2 * 3", "2 * 3 + 1"]);
    check("x = [1, 2, 3]", Phase::Optimise, "the one constant `(1, 2, 3)`", &["[1, 2, 3]"]);
    check("x = __debug__", Phase::Optimise, "by `True`", &["__debug__"]);
    check("x = 1", Phase::Optimise, "`LOAD_CONST 1` → `LOAD_SMALL_INT 1`", &["1"]);
}

#[test]
fn values_rise_through_the_tree() {
    let trace = trace("x = 2\n(x + 1) * x");
    let evaluation = trace.steps.iter().filter(|step| step.phase == Phase::Evaluate);
    let on_tree =
        evaluation.flat_map(|step| &step.changes).filter(|change| trace.panels[change.slot.0.0].title == "Syntax tree");
    let notes: Vec<_> = on_tree.map(|change| change.new.as_ref().unwrap().cells.concat()).collect();
    assert_eq!(notes, ["2", "2", "2", "1", "3", "2", "6"]);
}

#[test]
fn a_quiz_has_the_result_as_its_answer() {
    let mut quizzes = trace("x = 7\nx % 4").steps.into_iter().filter_map(|step| step.quiz);
    let quiz = quizzes.find(|quiz| quiz.question == "What does `7 % 4` give?").unwrap();
    assert_eq!((quiz.options[quiz.answer].as_str(), quiz.options.len()), ("3", 4));
}
