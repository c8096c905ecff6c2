//! Giving variables their first values.

use sapwood_source::Diagnostic;

use super::{Machine, Stored};
use crate::code::Operand;
use crate::messages::machine as say;
use crate::syntax::{ExprId, ExprKind, Literal, Tree, parse_value};
use crate::types::TypeId;
use crate::{Basic, half_width};

impl Machine<'_> {
    /// Gives a variable of the outermost block a value before the run: `n=5`, or `a=[[1, 2], [3, 4]]`.
    pub fn set(&mut self, given: &str) -> Result<(), Diagnostic> {
        let (program, lang) = (self.program, self.program.options.lang);
        let given: String = given.chars().map(half_width).collect();
        let Some((name, value)) = given.split_once('=').map(|(name, value)| (name.trim(), value.trim())) else {
            return Err(Diagnostic::error(say::not_name_and_value(lang, given), None));
        };
        let found = self.variables_at(None, 0).find(|&(id, _)| &program.names[program[id].name] == name);
        let (id, whole) = found.ok_or_else(|| Diagnostic::error(say::no_such_input(lang, name), None))?;
        let mut cells = Vec::new();
        let parsed = parse_value(&value.replace('[', "{").replace(']', "}"), lang);
        if parsed.ok().and_then(|(tree, root)| gather(&tree, root, whole, &mut cells)).is_none() {
            return Err(Diagnostic::error(say::bad_input(lang, value, name, program.describe(whole.ty)), None));
        }
        self.unbound[id.0 as usize] = false;
        for (ty, position, bits) in cells {
            let cell = self.cell(ty);
            cell.store(&mut self.memory, position, bits);
            if let Some(register) = self.loaded.registers.holding(Operand::Variable(id)) {
                self.registers[register as usize] = cell.load(&self.memory, position).unwrap_or(bits);
            }
        }
        Ok(())
    }
}

/// Lists the type, position and bits of each cell of `place` that `id` gives a value. None if they do not match.
fn gather(tree: &Tree, id: ExprId, place: Stored<'_>, cells: &mut Vec<(TypeId, usize, u64)>) -> Option<()> {
    if let ExprKind::List(members) = tree[id].kind {
        let members = &tree[members];
        let fits = (1..=place.part_count()).contains(&members.len());
        return fits
            .then(|| members.iter().zip(place.parts()).try_for_each(|(&id, part)| gather(tree, id, part, cells)))?;
    }
    let ty = place.ty.basic()?;
    let bits = match (&tree[id].kind, tree.signed_literal(id)) {
        // Python's `True` and `False`.
        (&ExprKind::Name(name), _) if ty == Basic::Bool => tree.names[name].to_lowercase().parse::<bool>().ok()?.into(),
        (_, Some(Literal::Bool(value))) if ty == Basic::Bool => value.into(),
        (_, Some(Literal::Real(value) | Literal::Float(value))) if ty.is_real() => value.to_bits(),
        (_, Some(literal)) if ty.is_real() => (literal.whole()? as f64).to_bits(),
        (_, literal) => literal?.whole().filter(|&value| ty.holds(value))? as u64,
    };
    cells.push((place.ty, place.position, bits));
    Some(())
}
