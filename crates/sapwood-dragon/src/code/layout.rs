//! Where each declared variable and field lies (section 6.3), as data to draw.

use sapwood_source::{Diagnostic, Span};
use serde::Serialize;

use super::{Program, Variable};
use crate::messages::forms as say;
use crate::types::TypeId;

/// The variables outside functions, or those of one function.
#[derive(Clone, Debug, Serialize)]
pub struct Layout {
    /// The function whose frame this is.
    pub function: Option<String>,
    /// Where the last variable ends.
    pub width: u32,
    /// The variables, by rising offset. Any gap between two is padding.
    pub variables: Vec<Slot>,
}

/// A variable or a field.
#[derive(Clone, Debug, Serialize)]
pub struct Slot {
    /// Its name in the code.
    pub name: String,
    /// Its type, as a program writes it.
    #[serde(rename = "type")]
    pub ty: String,
    /// The bytes before it in its record, or among the variables.
    pub offset: u32,
    /// The bytes that it takes.
    pub width: u32,
    /// The bytes that one element takes, if it is an array, and otherwise its width.
    #[serde(skip)]
    pub cell_width: u32,
    /// The fields of a record, or of the first element of an array of records.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Slot>,
    /// Where it is declared.
    #[serde(skip)]
    pub span: Span,
}

/// The most variables and fields that are listed. Records of records can double their number with each line.
pub const MAX_LAYOUT_ENTRIES: usize = 1_000_000;

impl Program {
    /// The layout outside functions, then that of each function.
    pub fn layouts(&self) -> Result<Vec<Layout>, Diagnostic> {
        let outside = &self.variables[..self.variables.partition_point(|variable| variable.function.is_none())];
        let frames = self.bodies().into_iter().map(|function| {
            (Some(self.names[function.name].to_owned()), function.width, &self.variables[function.variables.clone()])
        });
        let mut room = MAX_LAYOUT_ENTRIES;
        let mut slot = |&Variable { alias, span, ty, offset, width, by_reference, .. }: &Variable| {
            let cell_width = self.types.width(self.types.cell(ty));
            let (ty, fields) = match by_reference {
                true => (self.describe(ty) + "*", Vec::new()),
                false => (self.describe(ty), self.field_slots(ty, &mut room)?),
            };
            Some(Slot { name: self.names[alias].into(), ty, offset, width, cell_width, fields, span })
        };
        let layouts = [(None, self.width, outside)].into_iter().chain(frames).map(|(function, width, variables)| {
            Some(Layout { function, width, variables: variables.iter().map(&mut slot).collect::<Option<_>>()? })
        });
        let too_many = || Diagnostic::error(say::too_many_fields(self.options.lang, MAX_LAYOUT_ENTRIES), None);
        layouts.collect::<Option<_>>().ok_or_else(too_many)
    }

    fn field_slots(&self, ty: TypeId, room: &mut usize) -> Option<Vec<Slot>> {
        *room = room.checked_sub(1)?;
        let slots = self.types.fields(self.types.cell(ty)).iter().map(|field| {
            Some(Slot {
                name: self.names[field.name].into(),
                ty: self.describe(field.ty),
                offset: field.offset,
                width: self.types.width(field.ty),
                cell_width: self.types.width(self.types.cell(field.ty)),
                fields: self.field_slots(field.ty, room)?,
                span: field.span,
            })
        });
        slots.collect()
    }
}
