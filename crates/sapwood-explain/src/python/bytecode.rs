//! The finished instructions, one step for each: the tree in post-order.

use sapwood_bytecode::Module;
use sapwood_bytecode::dis::{Flow, Row};
use sapwood_bytecode::ir::Op;
use sapwood_bytecode::ir::operand::Intrinsic1;
use sapwood_source::{Lang, Span};

use super::{FILENAME, Subject, listing, mention};
use crate::messages::python as say;
use crate::steps::{Item, PanelId, Phase, Script};

/// The module's own instructions come first in the panel, each at its index.
pub(super) fn tell(script: &mut Script, subject: &Subject<'_>, module: &Module) -> PanelId {
    let lang = script.lang;
    let panel = script.add_panel(Phase::Bytecode.title(lang), listing(lang), &[Phase::Bytecode, Phase::Evaluate]);
    script.begin(Phase::Bytecode);
    for (id, code) in module.codes() {
        let flow = Flow::of_code(&module.pool, code, FILENAME);
        let rows: Vec<_> = flow
            .blocks
            .iter()
            .flat_map(|block| block.rows.iter().enumerate().map(|(at, row)| (block.id, at, row)))
            .collect();
        // An instruction with no source of its own is shown where the one before it was.
        let mut place = Span::at(rows.iter().find_map(|(.., row)| subject.span(row.loc)).map_or(0, |span| span.start));
        if id != module.root && !script.is_full() {
            let name = module.pool.text(code.qualname);
            script.push(panel, Item::new([String::new(), format!("── {name} ──"), String::new()], None));
            script.step(say::inner_code(lang, name), place);
        }
        for (index, &(block, at, row)) in rows.iter().enumerate() {
            let span = subject.span(row.loc);
            place = span.unwrap_or(place);
            if script.is_full() {
                script.skip(1, place);
                continue;
            }
            script.push(panel, subject.listed(block, at, row));
            subject.point_at(script, span);
            script.ask(
                say::which_instruction(lang),
                mention(row),
                rows[index + 1..].iter().take(6).map(|(.., row)| mention(row)),
            );
            script.step(sentence(lang, row, &subject.excerpt(place)), place);
        }
    }
    panel
}

/// What an instruction is there for. `source` is the text that it came from.
fn sentence(lang: Lang, row: &Row, source: &str) -> String {
    use Op::*;
    let it = mention(row);
    match row.op {
        Resume => say::for_start(lang, it),
        LoadConst | LoadSmallInt | LoadCommonConstant => say::for_constant(lang, it),
        LoadName
        | LoadGlobal
        | LoadFast
        | LoadFastBorrow
        | LoadFastCheck
        | LoadDeref
        | LoadFromDictOrDeref
        | LoadFromDictOrGlobals => say::for_variable(lang, it),
        LoadFastLoadFast | LoadFastBorrowLoadFastBorrow | StoreFastLoadFast | StoreFastStoreFast => {
            say::for_two(lang, it)
        }
        BinaryOp | CompareOp | ContainsOp | IsOp | BinarySlice | UnaryInvert | UnaryNegative | UnaryNot => {
            say::for_operator(lang, it, source)
        }
        StoreName | StoreGlobal | StoreFast | StoreDeref | StoreAttr | StoreSubscr | StoreSlice => {
            say::for_store(lang, it)
        }
        DeleteName | DeleteGlobal | DeleteFast | DeleteDeref | DeleteAttr | DeleteSubscr => {
            say::for_delete(lang, it, source)
        }
        BuildList | BuildSet | BuildMap | BuildTuple if row.arg == Some(0) => say::for_empty(lang, it),
        BuildList | BuildSet | BuildMap | BuildTuple | BuildSlice | BuildString | BuildTemplate
        | BuildInterpolation => say::for_build(lang, it, source),
        ListAppend | ListExtend | SetAdd | SetUpdate | MapAdd | DictUpdate | DictMerge => say::for_adding(lang, it),
        UnpackSequence | UnpackEx => say::for_unpack(lang, it, source),
        ConvertValue | FormatSimple | FormatWithSpec => say::for_format(lang, it),
        LoadAttr | LoadSuperAttr | LoadSpecial => say::for_attribute(lang, it),
        PushNull => say::for_null(lang, it),
        Call | CallKw | CallFunctionEx => say::for_call(lang, it),
        MakeFunction | SetFunctionAttribute => say::for_function(lang, it),
        ImportName | ImportFrom => say::for_import(lang, it),
        ToBool => say::for_truth(lang, it, source),
        PopJumpIfFalse | PopJumpIfTrue | PopJumpIfNone | PopJumpIfNotNone => say::for_branch(lang, it),
        JumpForward => say::for_skip(lang, it),
        JumpBackward | JumpBackwardNoInterrupt => say::for_jump_back(lang, it),
        GetIter | GetAiter => say::for_iterator(lang, it, source),
        ForIter => say::for_next(lang, it),
        EndFor | PopIter | EndAsyncFor => say::for_loop_end(lang, it),
        Copy | Swap => say::for_shuffle(lang, it),
        CallIntrinsic1 if row.arg == Some(Intrinsic1::UnaryPositive as u32) => say::for_operator(lang, it, source),
        CallIntrinsic1 if row.arg == Some(Intrinsic1::Print as u32) => say::for_showing(lang, it),
        PopTop => say::for_pop(lang, it),
        ReturnValue => say::for_return(lang, it),
        YieldValue => say::for_yield(lang, it),
        RaiseVarargs | Reraise => say::for_raise(lang, it),
        PushExcInfo | PopExcept | CheckExcMatch | CheckEgMatch | WithExceptStart | CleanupThrow => {
            say::for_handler(lang, it)
        }
        MatchClass | MatchKeys | MatchMapping | MatchSequence | GetLen => say::for_pattern(lang, it, source),
        MakeCell | CopyFreeVars => say::for_cell(lang, it),
        LoadFastAndClear => say::for_hiding(lang, it),
        Nop | NotTaken => say::for_marker(lang, it),
        ExtendedArg => say::for_long_argument(lang, it),
        op => {
            let arg = row.arg.unwrap_or(0);
            say::for_other(lang, it, source, op.pops(arg), op.pops(arg) + op.stack_effect(arg))
        }
    }
}
