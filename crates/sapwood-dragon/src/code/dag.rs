//! The DAG of each basic block, built by value numbering (section 6.1.2).

use rustc_hash::FxHashMap;
use sapwood_draw::{Align, Graph, Node, Table, Tone};
use sapwood_source::Span;

use super::{Answer, Exit, Instruction, Op, Operand, Program, VariableId};
use crate::messages::forms as say;
use crate::{Basic, excerpt};

/// The DAGs of all blocks. The value number of `nodes[0]` is 1; children come before their parents.
#[derive(Clone, Debug, Default)]
pub struct Dag {
    /// The nodes, in the order in which a walk from left to right makes them.
    pub nodes: Vec<DagNode>,
}

/// A value, or something done with values.
#[derive(Clone, Debug)]
pub struct DagNode {
    /// The operator, or for a leaf `id` or `num`.
    pub op: String,
    /// A leaf's name or constant.
    pub leaf: Option<String>,
    /// The indices of the operands.
    pub children: Vec<usize>,
    /// The index of its basic block.
    pub block: usize,
    /// The source that first needed it. Leaves have none.
    pub span: Option<Span>,
}

impl Program {
    /// Builds the DAG. A value is shared only while nothing can have changed what it was computed from.
    pub fn dag(&self) -> Dag {
        let mut dag = Dag::default();
        let blocks = self.flow_graph().blocks;
        for (index, block) in blocks.iter().enumerate() {
            let mut builder = Builder::new(self, index);
            self.code[block.code.clone()].iter().for_each(|instruction| builder.add(instruction));
            builder.finish(&mut dag);
        }
        // A lone name or constant has no code.
        if let (true, Some(Answer::Value(operand, _))) = (blocks.is_empty(), self.answer) {
            let mut builder = Builder::new(self, 0);
            builder.value(operand);
            builder.finish(&mut dag);
        }
        dag
    }
}

impl Dag {
    /// The array of records of Fig. 6.6, with the source of each value.
    pub fn table(&self, program: &Program, source: &str) -> Table {
        let lang = program.options.lang;
        let has_blocks = self.nodes.last().is_some_and(|node| node.block > 0);
        let headings = [say::value_number(lang), "op".into(), say::operands(lang), say::source(lang)];
        let headings = has_blocks.then(|| say::block(lang)).into_iter().chain(headings);
        let mut table = Table::new(headings.map(|heading| (heading, Align::Left)));
        for (node, number) in self.nodes.iter().zip(1_usize..) {
            let children: Vec<_> = node.children.iter().map(|child| (child + 1).to_string()).collect();
            let operands = node.leaf.clone().unwrap_or_else(|| children.join("  "));
            let source = node.span.map(|span| excerpt(source, span)).unwrap_or_default();
            let block = has_blocks.then(|| Exit::Block(node.block).name());
            table.row(block.into_iter().chain([number.to_string(), node.op.clone(), operands, source]));
        }
        table
    }

    /// The graph to draw. Each node shows its value number, and shared operators are marked.
    pub fn graph(&self) -> Graph {
        let mut graph = Graph { ordered: true, ..Graph::default() };
        let mut parents = vec![0; self.nodes.len()];
        self.nodes.iter().flat_map(|node| &node.children).for_each(|&child| parents[child] += 1);
        // Roots go first, in their own order, and every node is ahead of its children.
        let (roots, mut rest): (Vec<_>, Vec<_>) = (0..self.nodes.len()).partition(|&index| parents[index] == 0);
        rest.reverse();
        let mut drawn_as = vec![0; self.nodes.len()];
        for index in roots.into_iter().chain(rest) {
            let node = &self.nodes[index];
            let (title, tone) = match &node.leaf {
                Some(leaf) => (leaf, Tone::Green),
                None => (&node.op, if parents[index] > 1 { Tone::Marked } else { Tone::Blue }),
            };
            let node = Node::new(title, tone).with_line(format!("#{}", index + 1), None).with_span(node.span);
            drawn_as[index] = graph.add(node);
        }
        for (index, node) in self.nodes.iter().enumerate() {
            node.children.iter().for_each(|&child| graph.link(drawn_as[index], drawn_as[child], "", Tone::Plain));
        }
        graph
    }
}

/// Algorithm 6.3, for one block.
struct Builder<'a> {
    program: &'a Program,
    block: usize,
    nodes: Vec<DagNode>,
    numbers: FxHashMap<Signature, usize>,
    /// The node that each assigned variable or temporary holds, and the `era` when it was assigned.
    holds: FxHashMap<Operand, (usize, u32)>,
    /// Counts calls and writes through pointers, after which any variable may be different.
    era: u32,
    /// Counts all writes, after which `*p` may be different.
    writes: u32,
    /// The value of `writes` after the last store into each array. Parameters may be any array, so they count as one.
    stored: FxHashMap<Option<VariableId>, u32>,
}

#[derive(PartialEq, Eq, Hash)]
enum Signature {
    Leaf(Operand, u32),
    /// The operator, the type, the operands, and the state of the memory that it reads.
    Operation(String, Option<Basic>, Vec<usize>, u32),
}

impl<'a> Builder<'a> {
    fn new(program: &'a Program, block: usize) -> Self {
        let (numbers, holds, stored) = Default::default();
        Self { program, block, nodes: Vec::new(), numbers, holds, era: 0, writes: 0, stored }
    }

    fn add(&mut self, &Instruction { op, span }: &Instruction) {
        let mut children: Vec<_> = match op {
            Op::Goto(_) | Op::Halt => return,
            Op::AddressOf { variable, .. } | Op::Clear(variable) => vec![self.leaf(Operand::Variable(variable))],
            _ => op.operands().map(|operand| self.value(operand)).collect(),
        };
        let mut value = None;
        let mut operator = self.program.operator_text(&op);
        let shared = match op {
            Op::Binary { ty, .. } => Some((Some(ty), 0)),
            Op::Negate { .. } | Op::Convert { .. } | Op::AddressOf { .. } => Some((None, 0)),
            Op::Scale { .. } => Some((Some(Basic::Int), 0)),
            Op::Fetch { ty, .. } => Some((Some(ty), self.writes)),
            Op::Load { ty, base, .. } => Some((Some(ty), self.last_store(base))),
            Op::Copy { to, .. } => {
                value = Some(children[0]);
                children.insert(0, self.leaf(to));
                self.writes += 1;
                None
            }
            Op::Store { base, .. } | Op::Clear(base) => {
                self.writes += 1;
                self.stored.insert(Some(base).filter(|&base| !self.program[base].by_reference), self.writes);
                None
            }
            Op::Put { .. } | Op::CopyRecord { .. } | Op::Call { .. } => {
                if let Op::Call { function, .. } = op {
                    operator = format!("call {}", &self.program.names[self.program[function].name]);
                }
                (self.era, self.writes) = (self.era + 1, self.writes + 1);
                None
            }
            _ => None,
        };
        let signature = shared.map(|(ty, state)| Signature::Operation(operator.clone(), ty, children.clone(), state));
        let node =
            self.node(signature, DagNode { op: operator, leaf: None, children, block: self.block, span: Some(span) });
        if let (Some(result), false) = (op.result(), matches!(op, Op::Clear(_))) {
            self.holds.insert(result, (value.unwrap_or(node), self.era));
        }
    }

    fn last_store(&self, array: VariableId) -> u32 {
        let when = |key| self.stored.get(&key).copied().unwrap_or(0);
        if self.program[array].by_reference { self.writes } else { when(Some(array)).max(when(None)) }
    }

    fn value(&mut self, operand: Operand) -> usize {
        match self.holds.get(&operand) {
            Some(&(node, era)) if era == self.era || matches!(operand, Operand::Temp(_)) => node,
            _ => self.leaf(operand),
        }
    }

    fn leaf(&mut self, operand: Operand) -> usize {
        let era = if matches!(operand, Operand::Variable(_)) { self.era } else { 0 };
        let op = if operand.bits().is_some() { "num" } else { "id" }.into();
        let leaf = Some(self.program.operand_text(operand));
        let node = DagNode { op, leaf, children: Vec::new(), block: self.block, span: None };
        self.node(Some(Signature::Leaf(operand, era)), node)
    }

    /// The node with this signature, which is made if there is none.
    fn node(&mut self, signature: Option<Signature>, node: DagNode) -> usize {
        let fresh = self.nodes.len();
        let number = signature.map_or(fresh, |signature| *self.numbers.entry(signature).or_insert(fresh));
        if number == fresh {
            self.nodes.push(node);
        }
        number
    }

    /// Renumbers in post-order. The code meets `b * c` before `a` in `a + b * c`, but the book numbers `a` first.
    fn finish(self, dag: &mut Dag) {
        let mut is_root = vec![true; self.nodes.len()];
        self.nodes.iter().flat_map(|node| &node.children).for_each(|&child| is_root[child] = false);
        let mut numbers = vec![None; self.nodes.len()];
        let mut stack: Vec<_> = (0..self.nodes.len()).rev().filter(|&index| is_root[index]).collect();
        while let Some(&top) = stack.last() {
            let node = &self.nodes[top];
            if let Some(&child) = node.children.iter().find(|&&child| numbers[child].is_none()) {
                stack.push(child);
                continue;
            }
            stack.pop();
            numbers[top] = Some(dag.nodes.len());
            let children = node.children.iter().filter_map(|&child| numbers[child]).collect();
            dag.nodes.push(DagNode { children, ..node.clone() });
        }
    }
}
