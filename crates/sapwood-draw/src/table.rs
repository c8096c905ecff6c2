//! Tables for the terminal.

use std::fmt;

use crate::{columns, pad};

/// Where a text sits in a column that is wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// Rows under headings. It displays with its columns lined up, Chinese text included.
#[derive(Clone, Debug)]
pub struct Table {
    aligns: Vec<Align>,
    /// The headings, then the rows.
    rows: Vec<Vec<String>>,
}

/// A longer cell pushes the rest of its row along, so that one huge cell does not make every row huge.
const WIDEST_COLUMN: usize = 72;

impl Table {
    /// An empty table with these headings.
    pub fn new(headings: impl IntoIterator<Item = (impl Into<String>, Align)>) -> Self {
        let (headings, aligns) = headings.into_iter().map(|(heading, align)| (heading.into(), align)).unzip();
        Self { aligns, rows: vec![headings] }
    }

    /// Adds a row, with at most one cell for each heading.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.aligns.len()];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = columns(cell).min(WIDEST_COLUMN).max(*width);
            }
        }
        let rule: Vec<_> = widths.iter().map(|&width| "─".repeat(width)).collect();
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            let cells = row.iter().zip(&widths).zip(&self.aligns);
            let cells: Vec<_> = cells.map(|((cell, &width), &align)| pad(cell, width, align)).collect();
            writeln!(f, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up() {
        let mut table = Table::new([("名字", Align::Left), ("n", Align::Right)]);
        table.row(["x", "100"]);
        table.row(["point"]);
        assert_eq!(table.to_string(), "名字     n\n─────  ───\nx      100\npoint\n");
    }
}
