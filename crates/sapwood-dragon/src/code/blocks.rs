//! Basic blocks and the flow graph (section 8.4).

use std::ops::Range;

use sapwood_draw::{Graph, Node, Tone};

use super::{FunctionId, Label, Op, Program};

/// The basic blocks of a program, in the order of its code. `blocks[0]` is called `B1`.
#[derive(Clone, Debug)]
pub struct FlowGraph {
    /// The blocks.
    pub blocks: Vec<Block>,
}

/// Instructions that always run together.
#[derive(Clone, Debug)]
pub struct Block {
    /// Their indices.
    pub code: Range<usize>,
    /// The function that they belong to.
    pub function: Option<FunctionId>,
    /// Where control goes next, and for a conditional jump, on which value of its condition.
    pub exits: Vec<(Exit, Option<bool>)>,
}

/// Where control goes from a [`Block`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exit {
    /// To the block with this index.
    Block(usize),
    /// Out of the program or function.
    End,
    /// Out of a bare condition, which has this value.
    Decided(bool),
}

impl Exit {
    /// `B2`, `EXIT`, `TRUE` or `FALSE`.
    pub fn name(self) -> String {
        match self {
            Self::Block(index) => format!("B{}", index + 1),
            Self::End => "EXIT".into(),
            Self::Decided(value) => value.to_string().to_uppercase(),
        }
    }
}

impl Program {
    /// Cuts the code at its leaders (Algorithm 8.5): the first instruction, each target, and whatever follows a jump.
    pub fn flow_graph(&self) -> FlowGraph {
        let mut leaders = vec![0];
        for (at, instruction) in self.code.iter().enumerate() {
            let target = instruction.op.target();
            leaders.extend(target.and_then(|target| self.position(target)));
            if target.is_some() || !instruction.op.falls_through() {
                leaders.push(at + 1);
            }
        }
        leaders.push(self.code.len());
        leaders.sort_unstable();
        leaders.dedup();

        let block_at = |at: usize| match leaders.binary_search(&at) {
            Ok(index) if at < self.code.len() => Exit::Block(index),
            _ => Exit::End,
        };
        let exit = |label| self.position(label).map_or(Exit::Decided(label == Label::TRUE), block_at);
        let block = |pair: &[usize]| {
            let exits = match self.code[pair[1] - 1].op {
                Op::Goto(target) => vec![(exit(target), None)],
                Op::Branch { when, target, .. } | Op::Test { when, target, .. } => {
                    vec![(block_at(pair[1]), Some(!when)), (exit(target), Some(when))]
                }
                Op::Return(_) | Op::Halt => vec![(Exit::End, None)],
                _ => vec![(block_at(pair[1]), None)],
            };
            Block { code: pair[0]..pair[1], function: None, exits }
        };
        let mut blocks: Vec<_> = leaders.windows(2).map(block).collect();
        for (function, id) in self.functions.iter().zip(0..) {
            let [first, end] = [function.code.start, function.code.end].map(|at| leaders.partition_point(|&l| l < at));
            blocks[first..end].iter_mut().for_each(|block| block.function = Some(FunctionId(id)));
        }
        FlowGraph { blocks }
    }
}

impl FlowGraph {
    /// Each block's lines of the listing, with the index of each one's instruction.
    pub fn lines(&self, program: &Program) -> Vec<Vec<(String, Option<usize>)>> {
        let mut lines = vec![Vec::new(); self.blocks.len()];
        let (mut block, mut next) = (0, 0);
        program.for_each_line(|line| {
            block += usize::from(self.blocks.get(block).is_some_and(|block| block.code.end == next));
            next += usize::from(line.instruction.is_some());
            // Labels after the last instruction belong to the exit.
            if let Some(lines) = lines.get_mut(block) {
                lines.push((line.text.to_owned(), line.instruction));
            }
        });
        lines
    }

    /// The graph to draw, with an entry and exits for the program and for each function.
    pub fn graph(&self, program: &Program) -> Graph {
        let mut graph = Graph::default();
        let mut lines = self.lines(program).into_iter();
        let mut first = 0;
        if self.blocks.is_empty() {
            let [entry, exit] = ["ENTRY", "EXIT"].map(|title| graph.add(Node::new(title, Tone::Green)));
            graph.link(entry, exit, "", Tone::Plain);
        }
        for unit in self.blocks.chunk_by(|a, b| a.function == b.function) {
            let entry = graph.add(Node::new("ENTRY", Tone::Green));
            graph.link(entry, entry + 1, "", Tone::Plain);
            for (index, lines) in (first..first + unit.len()).zip(&mut lines) {
                let span = |at: Option<usize>| at.map(|at| program.code[at].span);
                let node = Node::new(Exit::Block(index).name(), Tone::Blue);
                graph.add(lines.into_iter().fold(node, |node, (text, at)| node.with_line(text, span(at))));
            }
            let mut ends = Vec::new();
            for (block, from) in unit.iter().zip(entry + 1..) {
                for &(exit, when) in &block.exits {
                    let to = match (exit, ends.iter().find(|&&(end, _)| end == exit)) {
                        (Exit::Block(index), _) => entry + 1 + index - first,
                        (_, Some(&(_, node))) => node,
                        (_, None) => {
                            ends.push((exit, graph.nodes.len()));
                            graph.add(Node::new(exit.name(), Tone::Green))
                        }
                    };
                    match when {
                        None => graph.link(from, to, "", Tone::Plain),
                        Some(true) => graph.link(from, to, "true", Tone::Green),
                        Some(false) => graph.link(from, to, "false", Tone::Rose),
                    }
                }
            }
            first += unit.len();
        }
        graph
    }
}
