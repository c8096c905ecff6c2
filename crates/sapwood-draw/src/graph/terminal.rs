//! A graph in the terminal: boxes in a column, and a lane in the margin for the jumps to each.

use super::Graph;
use crate::{Align, columns, pad, printable};

/// Jumps that would need more lanes are only named, after the box that they leave.
const MOST_LANES: usize = 12;
const WIDEST_BOX: usize = 72;

pub(super) fn draw(graph: &Graph) -> String {
    let texts = graph.nodes.iter().flat_map(|node| node.texts());
    let width = texts.map(columns).max().unwrap_or(0).clamp(1, WIDEST_BOX);
    let mut rows = Vec::new();
    // For each node: the row where jumps arrive, and the rows that they come from.
    let mut jumps = vec![(0, Vec::new()); graph.nodes.len()];
    for (index, (node, edges)) in graph.nodes.iter().zip(graph.edges_out()).enumerate() {
        rows.push(format!("┌{}┐", "─".repeat(width + 2)));
        jumps[index].0 = rows.len();
        rows.extend(node.texts().map(|text| format!("│ {} │", pad(text, width, Align::Left))));
        let (mut falls_through, mut targets) = (false, Vec::new());
        for edge in edges.into_iter().map(|edge| &graph.edges[edge]) {
            if edge.to == index + 1 {
                falls_through = true
            } else {
                jumps[edge.to].1.push(rows.len())
            }
            let title = printable(&graph.nodes[edge.to].title);
            targets.push(if edge.label.is_empty() {
                title.into()
            } else {
                format!("{title} ({})", printable(&edge.label))
            });
        }
        let arrow = if targets.is_empty() { "" } else { " → " };
        let stem = if falls_through { '┬' } else { '─' };
        rows.push(format!("└─{stem}{}┘{arrow}{}", "─".repeat(width), targets.join(", ")));
        if falls_through {
            rows.push("  ▼".into());
        }
    }
    let margins = margins(rows.len(), jumps);
    let lanes = margins.iter().map(|margin| margin.lanes.len()).max().unwrap_or(0);
    margins.iter().zip(&rows).map(|(margin, row)| margin.before(row, lanes)).collect()
}

/// The left of one row.
#[derive(Clone, Default)]
struct Margin {
    /// From the box outwards.
    lanes: Vec<Lane>,
    is_target: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Lane {
    up: bool,
    down: bool,
    joins_box: bool,
}

fn margins(rows: usize, jumps: Vec<(usize, Vec<usize>)>) -> Vec<Margin> {
    let mut margins = vec![Margin::default(); rows];
    let mut stops: Vec<(usize, Vec<usize>)> = jumps.into_iter().filter(|(_, sources)| !sources.is_empty()).collect();
    for (target, rows) in &mut stops {
        rows.push(*target);
        rows.sort_unstable();
    }
    // Taken by where they end, inner jumps get the inner lanes.
    stops.sort_by_key(|(_, rows)| rows[rows.len() - 1]);
    let mut free_from = [0; MOST_LANES];
    for (target, rows) in stops {
        let (first, last) = (rows[0], rows[rows.len() - 1]);
        let Some(lane) = free_from.iter().position(|&free| free <= first) else { continue };
        free_from[lane] = last + 1;
        for (row, margin) in margins.iter_mut().enumerate().take(last + 1).skip(first) {
            margin.lanes.resize(margin.lanes.len().max(lane + 1), Lane::default());
            margin.lanes[lane] =
                Lane { up: row > first, down: row < last, joins_box: rows.binary_search(&row).is_ok() };
        }
        margins[target].is_target = true;
    }
    margins
}

impl Margin {
    fn before(&self, row: &str, lanes: usize) -> String {
        let (mut text, mut across) = (String::new(), false);
        for lane in (0..lanes).rev().map(|lane| self.lanes.get(lane).copied().unwrap_or_default()) {
            text.push(match (lane.joins_box, lane.up, lane.down, across) {
                (false, false, false, false) => ' ',
                (false, false, false, true) => '─',
                (false, ..) => '│',
                (true, true, true, false) => '├',
                (true, true, true, true) => '┼',
                (true, true, false, false) => '└',
                (true, true, false, true) => '┴',
                (true, false, _, false) => '┌',
                (true, false, _, true) => '┬',
            });
            across |= lane.joins_box;
            text.push(if across { '─' } else { ' ' });
        }
        match (self.is_target, across) {
            (true, _) => text + "▶" + row + "\n",
            (false, true) => text + "─" + &row.replacen('└', "┴", 1) + "\n",
            (false, false) => text + if lanes > 0 { " " } else { "" } + row + "\n",
        }
    }
}
