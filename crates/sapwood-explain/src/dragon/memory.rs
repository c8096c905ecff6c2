//! The machine's memory: a table of scalars, and a grid for each array.

use sapwood_dragon::code::{Program, VariableId};
use sapwood_dragon::machine::{FIRST_ADDRESS, Machine, Scalar, Stored};
use sapwood_dragon::types::{Dimension, Type, TypeId};
use sapwood_draw::shorten;
use sapwood_source::Span;

use crate::messages::dragon as say;
use crate::steps::{Item, PanelId, Phase, Script, View};

const MOST_SCALARS: usize = 200;
const MOST_GRIDS: usize = 12;
/// Of a larger array, the first rows and columns are shown.
const MOST_ROWS: usize = 16;
const MOST_COLUMNS: usize = 20;
/// A record in a grid is written out only if it has no more bytes than this.
const WIDEST_CELL: u32 = 64;

pub(super) struct Memory<'p> {
    program: &'p Program,
    table: PanelId,
    scalars: usize,
    grids: usize,
    cells: Vec<Cell>,
}

/// A part of a variable, and the slot that shows it.
struct Cell {
    variable: VariableId,
    /// The number of the element or field to take at each level.
    path: Vec<usize>,
    slot: (PanelId, usize),
    /// A row of the table has one.
    name: Option<String>,
    /// What is shown now, if it is a scalar.
    shown: Option<(usize, Scalar)>,
}

impl<'p> Memory<'p> {
    pub fn new(script: &mut Script, program: &'p Program) -> Self {
        let lang = script.lang;
        let columns = vec![say::name(lang), say::address(lang), say::contents(lang)];
        let table = script.add_panel(say::variables(lang), View::Table { columns }, &[Phase::Run]);
        let mut memory = Self { program, table, scalars: 0, grids: 0, cells: Vec::new() };
        for id in (0..program.variables.len() as u32).map(VariableId) {
            let owner = program[id].function.map(|function| format!("{}: ", &program.names[program[function].name]));
            memory.watch(script, id, owner.unwrap_or_default() + program.alias(id), program[id].ty, Vec::new());
        }
        memory
    }

    /// Brings the panels up to date. The variables of a function are shown while it is the one that runs.
    pub fn refresh(&mut self, script: &mut Script, machine: &Machine<'_>) {
        for cell in &mut self.cells {
            let part =
                machine.variable(cell.variable).map(|whole| cell.path.iter().fold(whole, |part, &at| part.part(at)));
            let now = part.and_then(|part| Some((part.position, part.scalar()?)));
            if now.is_none() || now != cell.shown {
                cell.shown = now;
                let item =
                    part.map(|part| item(self.program, part, cell.name.as_deref(), self.program[cell.variable].span));
                script.set(cell.slot.0, cell.slot.1, item);
            }
        }
    }

    fn watch(&mut self, script: &mut Script, variable: VariableId, name: String, ty: TypeId, path: Vec<usize>) {
        let (types, names) = (&self.program.types, &self.program.names);
        match types[ty] {
            Type::Array(..) if self.grids < MOST_GRIDS => self.watch_array(script, variable, &name, ty, &path),
            Type::Array(..) => {}
            _ if self.scalars >= MOST_SCALARS => {}
            Type::Record(_) => {
                for (number, field) in types.fields(ty).iter().enumerate() {
                    // Counting the record keeps records of records of arrays within the limit.
                    self.scalars += usize::from(number == 0);
                    self.watch(
                        script,
                        variable,
                        format!("{name}.{}", &names[field.name]),
                        field.ty,
                        [&path[..], &[number]].concat(),
                    );
                }
            }
            _ => {
                self.cells.push(Cell {
                    variable,
                    path,
                    slot: (self.table, self.scalars),
                    name: Some(name),
                    shown: None,
                });
                self.scalars += 1;
            }
        }
    }

    /// The last dimension runs across, and all the others down.
    fn watch_array(&mut self, script: &mut Script, variable: VariableId, name: &str, ty: TypeId, path: &[usize]) {
        let (dimensions, _) = self.program.types.shape(ty);
        let (&last, leading) = dimensions.split_last().expect("an array has a dimension");
        let all_rows: usize = leading.iter().map(|dimension| dimension.length as usize).product();
        let (rows, columns) = (all_rows.min(MOST_ROWS), (last.length as usize).min(MOST_COLUMNS));
        let label = |dimension: Dimension, at: usize| format!("[{}]", i64::from(dimension.lower) + at as i64);
        let row_paths: Vec<_> = (0..rows).map(|row| digits(row, leading)).collect();
        let view = View::Grid {
            rows: row_paths
                .iter()
                .map(|row| leading.iter().zip(row).map(|(&of, &at)| label(of, at)).collect())
                .collect(),
            columns: (0..columns).map(|column| label(last, column)).collect(),
        };
        let mut title = format!("{name}: {}", self.program.describe(ty));
        if (rows, columns) != (all_rows, last.length as usize) {
            title = say::first_part(script.lang, title);
        }
        let panel = script.add_panel(title, view, &[Phase::Run]);
        self.grids += 1;
        for slot in 0..rows * columns {
            let path = [path, &row_paths[slot / columns], &[slot % columns]].concat();
            self.cells.push(Cell { variable, path, slot: (panel, slot), name: None, shown: None });
        }
    }
}

fn item(program: &Program, part: Stored<'_>, name: Option<&str>, span: Span) -> Item {
    let value = if program.types.width(part.ty) > WIDEST_CELL { "…".into() } else { part.to_string() };
    let (value, address) = (shorten(&value, 40).into_owned(), (FIRST_ADDRESS + part.position as u64).to_string());
    match name {
        Some(name) => Item::new([name.into(), address, value], span),
        None => Item::new([value, address], span),
    }
}

/// The indices, counted from 0, of the row with this number.
fn digits(mut row: usize, dimensions: &[Dimension]) -> Vec<usize> {
    let mut digits = vec![0; dimensions.len()];
    for (digit, dimension) in digits.iter_mut().zip(dimensions).rev() {
        (*digit, row) = (row % dimension.length as usize, row / dimension.length as usize);
    }
    digits
}
