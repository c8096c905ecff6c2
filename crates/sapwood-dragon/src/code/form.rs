//! The forms in which a program is shown, each as text and as data.

use sapwood_draw::Graph;
use sapwood_source::{Diagnostic, Span};
use serde::Serialize;

use super::{Exit, JumpList, Program, Row};
use crate::excerpt;
use crate::messages::forms as say;

/// A way to show three-address code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// One instruction a line.
    #[default]
    Code,
    /// Quadruples.
    Quads,
    /// Triples.
    Triples,
    /// Indirect triples.
    Indirect,
    /// The DAG, with value numbers.
    Dag,
    /// Basic blocks and the flow graph.
    Cfg,
}

/// The most nodes that are laid out as a picture.
pub const MAX_DRAWN: usize = 2000;

impl Form {
    /// The form for the terminal. `source` is the text that the program came from.
    pub fn text(self, program: &Program, source: &str) -> Result<String, Diagnostic> {
        let mut text = match self {
            Self::Code => program.listing(),
            Self::Quads => program.rows_table(&program.quadruples()).to_string(),
            Self::Triples => return Ok(program.rows_table(&program.triples(false)).to_string()),
            Self::Indirect => {
                let triples = program.triples(true);
                return Ok(format!("{}\n{}", program.instruction_list_table(&triples), program.rows_table(&triples)));
            }
            Self::Dag => return Ok(program.dag().table(program, source).to_string()),
            Self::Cfg => return Ok(self.graph(program)?.to_text()),
        };
        if !program.lists.is_empty() {
            text += &format!("\n{}", program.lists_table(source));
        }
        Ok(text)
    }

    /// Whether the [`text`](Self::text) is just the lines of the listing, so that a long one can be written as it is made.
    pub fn is_listing(self, program: &Program) -> bool {
        self == Self::Code && program.lists.is_empty()
    }

    /// The graph to draw: the DAG for [`Dag`](Self::Dag), and otherwise the flow graph.
    pub fn graph(self, program: &Program) -> Result<Graph, Diagnostic> {
        let graph = if self == Self::Dag { program.dag().graph() } else { program.flow_graph().graph(program) };
        match graph.nodes.len() {
            ..=MAX_DRAWN => Ok(graph),
            count => Err(Diagnostic::error(say::too_large_to_draw(program.options.lang, count, MAX_DRAWN), None)),
        }
    }

    /// What the [`graph`](Self::graph) shows, in words.
    pub fn caption(self, program: &Program) -> String {
        if self == Self::Dag { say::dag(program.options.lang) } else { say::flow_graph(program.options.lang) }
    }

    /// The form for programs to read.
    pub fn data(self, program: &Program, source: &str) -> impl Serialize + use<> {
        match self {
            Self::Code => code_data(program, source),
            Self::Quads => Data::Quads { quads: program.quadruples() },
            Self::Triples => Data::Triples { instructions: None, triples: program.triples(false) },
            Self::Indirect => {
                let triples = program.triples(true);
                let entries = Program::instruction_list(&triples).map(|(number, triple)| Entry { number, triple });
                Data::Triples { instructions: Some(entries.collect()), triples }
            }
            Self::Dag => dag_data(program),
            Self::Cfg => blocks_data(program),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Data {
    Code {
        code: Vec<Line>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        lists: Vec<Lists>,
    },
    Quads {
        quads: Vec<Row>,
    },
    Triples {
        #[serde(skip_serializing_if = "Option::is_none")]
        instructions: Option<Vec<Entry>>,
        triples: Vec<Row>,
    },
    Dag {
        nodes: Vec<Node>,
    },
    Blocks {
        blocks: Vec<Block>,
    },
}

#[derive(Serialize)]
struct Line {
    text: String,
    span: Option<[u32; 2]>,
}

#[derive(Serialize)]
struct Lists {
    source: String,
    span: [u32; 2],
    truelist: Option<Vec<usize>>,
    falselist: Option<Vec<usize>>,
    nextlist: Option<Vec<usize>>,
    /// Whether some list is too long to be given whole.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    cut: bool,
}

#[derive(Serialize)]
struct Entry {
    number: usize,
    triple: usize,
}

#[derive(Serialize)]
struct Node {
    number: usize,
    op: String,
    leaf: Option<String>,
    children: Vec<usize>,
    block: String,
}

#[derive(Serialize)]
struct Block {
    name: String,
    function: Option<String>,
    code: Vec<String>,
    successors: Vec<String>,
}

fn code_data(program: &Program, source: &str) -> Data {
    let ends = |span: Span| [span.start, span.end];
    let mut code = Vec::with_capacity(program.code.len());
    program.for_each_line(|line| code.push(Line { text: line.text.trim_start().into(), span: line.span.map(ends) }));
    let numbers =
        |list: JumpList| program.jumps(list).take(JumpList::MOST_SHOWN).map(|at| program.number(at)).collect();
    let lists = program.lists.iter().map(|node| {
        let cut = node.all().into_iter().flatten().any(|list| program.jumps(list).len() > JumpList::MOST_SHOWN);
        let [truelist, falselist, nextlist] = node.all().map(|list| list.map(numbers));
        Lists { source: excerpt(source, node.span), span: ends(node.span), truelist, falselist, nextlist, cut }
    });
    Data::Code { code, lists: lists.collect() }
}

fn dag_data(program: &Program) -> Data {
    let nodes = program.dag().nodes.into_iter().zip(1..).map(|(node, number)| Node {
        number,
        op: node.op,
        leaf: node.leaf,
        children: node.children.iter().map(|child| child + 1).collect(),
        block: Exit::Block(node.block).name(),
    });
    Data::Dag { nodes: nodes.collect() }
}

fn blocks_data(program: &Program) -> Data {
    let graph = program.flow_graph();
    let blocks = graph.blocks.iter().zip(graph.lines(program)).enumerate().map(|(index, (block, lines))| Block {
        name: Exit::Block(index).name(),
        function: block.function.map(|function| program.names[program[function].name].into()),
        code: lines.into_iter().map(|(text, _)| text.trim_start().into()).collect(),
        successors: block.exits.iter().map(|(exit, _)| exit.name()).collect(),
    });
    Data::Blocks { blocks: blocks.collect() }
}
