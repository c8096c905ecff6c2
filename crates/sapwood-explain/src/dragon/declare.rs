//! Declarations getting their offsets.

use rustc_hash::FxHashSet;
use sapwood_dragon::EventKind;
use sapwood_dragon::code::{Op, Operand, Program, VariableId};
use sapwood_dragon::types::{Type, TypeId};

use super::Translation;
use crate::messages::dragon as say;
use crate::steps::{Item, Phase, Script, View};

pub(super) fn tell(script: &mut Script, Translation { program, events, tree, .. }: &Translation<'_>) {
    let lang = script.lang;
    let columns = vec![say::name(lang), say::ty(lang), say::offset(lang), say::width(lang)];
    let view = View::Table { columns };
    let table = script.add_panel(say::symbols(lang), view.clone(), &[Phase::Declare, Phase::Translate]);
    let has_fields = events.iter().any(|event| matches!(event.kind, EventKind::Field(_)));
    let fields = has_fields.then(|| script.add_panel(say::fields(lang), view, &[Phase::Declare, Phase::Translate]));
    script.begin(Phase::Declare);
    let (is_snippet, unknown) = (tree.is_snippet(), arrays_of_unknown_width(program));
    // Where the last variable ended, to tell padding.
    let mut end = 0;
    for event in events {
        let (cells, text) = match event.kind {
            EventKind::Declared(_) | EventKind::Field(_) if script.is_full() => {
                script.skip(1, event.span);
                continue;
            }
            EventKind::Declared(id) if is_snippet => {
                let name = program.alias(id);
                match unknown.contains(&id) {
                    true => (vec![name.into(), "int[?]".into()], say::assumed_array(lang, name)),
                    false => (vec![name.into(), "int".into()], say::assumed_int(lang, name)),
                }
            }
            EventKind::Declared(id) => {
                let (variable, name) = (&program[id], program.alias(id));
                let (ty, offset, width) = (program.describe(variable.ty), variable.offset, variable.width);
                let working =
                    if variable.by_reference { say::by_reference(lang, width) } else { working(program, variable.ty) };
                let mut text = say::declared(lang, name, &ty, working, offset);
                if offset > end {
                    text += &say::padded(lang, offset - end);
                }
                if variable.alias != variable.name {
                    text += &say::renamed(lang, &program.names[variable.name]);
                }
                let others = [offset + width, width, offset + 4, offset + 8].map(|wrong| wrong.to_string());
                script.ask(say::which_offset(lang, name), offset.to_string(), others);
                end = offset + width;
                let name =
                    variable.function.map_or(name.into(), |of| format!("{}: {name}", &program.names[program[of].name]));
                (vec![name, ty, offset.to_string(), width.to_string()], text + &say::full_stop(lang))
            }
            EventKind::Field(field) => {
                let (name, ty) = (&program.names[field.name], program.describe(field.ty));
                let text = say::field(lang, name, &ty, working(program, field.ty), field.offset);
                (vec![name.into(), ty, field.offset.to_string(), program.types.width(field.ty).to_string()], text)
            }
            _ => continue,
        };
        let panel = fields.filter(|_| matches!(event.kind, EventKind::Field(_))).unwrap_or(table);
        script.push(panel, Item::new(cells, event.span));
        script.step(text, event.span);
    }
}

/// `2 × 3 × 4 = 24` for an array, and just the width for anything else.
fn working(program: &Program, ty: TypeId) -> String {
    let (width, (dimensions, cell)) = (program.types.width(ty), program.types.shape(ty));
    if !matches!(program.types[ty], Type::Array(..)) {
        return width.to_string();
    }
    let lengths: String = dimensions.iter().map(|dimension| format!("{} × ", dimension.length)).collect();
    format!("{lengths}{} = {width}", program.types.width(cell))
}

fn arrays_of_unknown_width(program: &Program) -> FxHashSet<VariableId> {
    let array = |op| if let Op::Binary { right: Operand::Width(array, _), .. } = op { Some(array) } else { None };
    program.code.iter().filter_map(|instruction| array(instruction.op)).collect()
}
