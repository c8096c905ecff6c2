//! The text of `python -m dis`.

use std::fmt::Write;

use super::decode::{Decoded, decode};
use super::describe::{Tables, write_constant};
use crate::assemble::exception_table;
use crate::ir::{Loc, Op, Operand};
use crate::object::{Code, Const, Module, Pool};

const NO_LINE: &str = "  --";
/// More than any column is wide.
const SPACES: &str = "                                                ";
/// The columns that an operation's name and its argument share.
const OPERATION_WIDTH: usize = 26;

/// What to show besides each instruction's line, label, name and argument.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns {
    /// The units of inline cache after an instruction.
    pub caches: bool,
    /// The offset in bytes.
    pub offsets: bool,
    /// The whole source range, in place of the line.
    pub positions: bool,
}

/// Appends the disassembly of [`Module::codes`] or some of them, each but the outermost under a heading.
pub fn write_codes<'m>(
    module: &Module,
    codes: impl IntoIterator<Item = (Const, &'m Code)>,
    filename: &str,
    columns: Columns,
    out: &mut String,
) {
    for (index, (id, code)) in codes.into_iter().enumerate() {
        if id != module.root {
            out.extend([if index == 0 { "" } else { "\n" }, "Disassembly of "]);
            write_constant(&module.pool, id, filename, out);
            out.push_str(":\n");
        }
        write_code(&module.pool, code, filename, columns, out);
    }
}

/// Appends the disassembly of one code object.
pub fn write_code(pool: &Pool, code: &Code, filename: &str, columns: Columns, out: &mut String) {
    let instrs = decode(pool, code);
    let handlers: Vec<_> = exception_table::read(pool.data(code.exception_table)).collect();
    let mut labels: Vec<u32> = instrs.iter().filter_map(Decoded::target).collect();
    labels.extend(handlers.iter().flat_map(|entry| [entry.start, entry.end, entry.target]));
    labels.sort_unstable();
    labels.dedup();
    let label = |offset: u32| labels.binary_search(&offset).ok().map(|index| index + 1);
    let numbered = |offset: u32| label(offset).unwrap_or(0);

    let last_offset = pool.data(code.bytecode).len().saturating_sub(2);
    let layout = Layout {
        positions: columns.positions,
        source: if columns.positions { positions_width(&instrs) } else { line_width(&instrs) },
        label: 4 + digits(labels.len()),
        offset: if columns.offsets { digits(last_offset).max(4) } else { 0 },
    };
    let tables = Tables::of_code(pool, code, filename);
    let (mut line, mut detail) = (None, String::new());
    for instr in &instrs {
        let starts_line = line.replace(instr.loc.line) != Some(instr.loc.line);
        if starts_line && instr.offset > 0 && layout.source > 0 {
            out.push('\n');
        }
        detail.clear();
        match instr.target() {
            Some(target) => {
                let _ =
                    write!(detail, "{} L{}", if instr.op == Op::EndAsyncFor { "from" } else { "to" }, numbered(target));
            }
            None => tables.describe(instr.op, instr.arg, &mut detail),
        }
        layout.write_margin(instr.loc, starts_line, label(instr.offset), instr.offset, out);
        write_operation(instr.op.name(), (instr.op.operand() != Operand::None).then_some(instr.arg), &detail, out);
        out.push('\n');
        if columns.caches {
            layout.write_caches(instr, out);
        }
    }
    if !handlers.is_empty() {
        out.push_str("ExceptionTable:\n");
    }
    for entry in handlers {
        let [start, end, target] = [entry.start, entry.end, entry.target].map(numbered);
        let lasti = if entry.wants_offset { " lasti" } else { "" };
        let _ = writeln!(out, "  L{start} to L{end} -> L{target} [{}]{lasti}", entry.depth);
    }
}

/// Appends `LOAD_CONST               1 (None)`.
pub(super) fn write_operation(name: &str, arg: Option<u32>, detail: &str, out: &mut String) {
    out.push_str(name);
    if let Some(arg) = arg {
        // The name has at least 20 columns, and a long argument does not take them.
        let padding = (OPERATION_WIDTH - 1).saturating_sub(name.len().max(20) + digits(arg as usize));
        out.push_str(&SPACES[..20usize.saturating_sub(name.len()) + 1 + padding]);
        out.push_str(itoa::Buffer::new().format(arg));
    }
    if !detail.is_empty() {
        out.extend([" (", detail, ")"]);
    }
}

/// The widths of the columns before the operation. One that is 0 is left out.
struct Layout {
    positions: bool,
    source: usize,
    label: usize,
    offset: usize,
}

impl Layout {
    fn write_margin(&self, loc: Loc, starts_line: bool, label: Option<usize>, offset: u32, out: &mut String) {
        let width = self.source;
        let _ = match loc.line {
            _ if width == 0 => Ok(()),
            _ if self.positions => write!(out, "{:width$} ", position(loc)),
            0.. if starts_line => write!(out, "{:width$} ", loc.line),
            _ if starts_line => write!(out, "{NO_LINE:>width$} "),
            _ => out.write_str(&SPACES[..=width]),
        };
        match label {
            Some(label) => out.push_str(&format!("{:>width$}", format!("L{label}:"), width = self.label)),
            None => out.push_str(&SPACES[..self.label]),
        }
        if self.offset > 0 {
            let _ = write!(out, " {:width$}  ", 2 * offset, width = self.offset);
        }
        out.push_str("     ");
    }

    fn write_caches(&self, instr: &Decoded, out: &mut String) {
        let units = instr.op.cache_fields().iter().flat_map(|&(name, size)| (0..size).map(move |unit| (name, unit)));
        for (offset, (name, unit)) in (instr.offset + 1..).zip(units) {
            self.write_margin(instr.loc, false, None, offset, out);
            write_operation("CACHE", Some(0), &if unit == 0 { format!("{name}: 0") } else { String::new() }, out);
            out.push('\n');
        }
    }
}

/// `1:4-1:9`, with `?` for what is unknown.
pub(super) fn position(loc: Loc) -> String {
    if loc == Loc::NONE {
        return NO_LINE.into();
    }
    let [line, column, end_line, end_column] = [loc.line, loc.column, loc.end_line, loc.end_column]
        .map(|part| if part < 0 { "?".into() } else { part.to_string() });
    format!("{line}:{column}-{end_line}:{end_column}")
}

fn positions_width(instrs: &[Decoded]) -> usize {
    let widest = instrs.iter().filter(|instr| instr.loc != Loc::NONE).map(|instr| position(instr.loc).len()).max();
    widest.map_or(0, |widest| widest + 1)
}

fn line_width(instrs: &[Decoded]) -> usize {
    let lines = || instrs.iter().map(|instr| instr.loc.line);
    let least = if lines().any(|line| line < 0) { NO_LINE.len() } else { 3 };
    lines().max().filter(|&last| last > 0).map_or(0, |last| digits(last as usize).max(least))
}

fn digits(number: usize) -> usize {
    number.checked_ilog10().unwrap_or(0) as usize + 1
}
