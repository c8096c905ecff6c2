//! The flow graph of a code object as JSON. It is written as it is walked, since it may hold millions of instructions.

use sapwood_bytecode::dis::{Block, Edge, EdgeKind, Flow, Folded, Row, Stage};
use sapwood_bytecode::ir::Loc;
use sapwood_bytecode::object::{Code, Pool};
use sapwood_source::{Lang, LineIndex};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// One line of `dis --format json`.
pub struct FlowJson<'a> {
    /// Where the code's names are.
    pub pool: &'a Pool,
    /// The code object.
    pub code: &'a Code,
    /// Its graph.
    pub flow: &'a Flow,
    /// The passes that changed it, if they are wanted.
    pub stages: Option<&'a [Stage]>,
    /// The index of its source.
    pub lines: &'a LineIndex,
    /// The language of the passes' summaries.
    pub lang: Lang,
}

impl Serialize for FlowJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", self.pool.text(self.code.name))?;
        map.serialize_entry("qualname", self.pool.text(self.code.qualname))?;
        map.serialize_entry("line", &self.code.first_line)?;
        map.serialize_entry("stack_size", &self.code.stack_size)?;
        map.serialize_entry("blocks", &Part(&self.flow.blocks[..], self))?;
        if let Some(stages) = self.stages {
            map.serialize_entry("stages", &Part(stages, self))?;
        }
        map.end()
    }
}

/// Something inside a [`FlowJson`].
struct Part<'a, T: ?Sized>(&'a T, &'a FlowJson<'a>);

/// What is written as a JSON object.
trait Entries {
    fn write<M: SerializeMap>(&self, whole: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error>;
}

impl<T: Entries> Serialize for Part<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        self.0.write(self.1, &mut map)?;
        map.end()
    }
}

impl<T: Entries> Serialize for Part<'_, [T]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|item| Part(item, self.1)))
    }
}

impl Entries for Stage {
    fn write<M: SerializeMap>(&self, whole: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("pass", self.pass.name)?;
        map.serialize_entry("summary", self.pass.summary(whole.lang))?;
        map.serialize_entry("folds", &Part(&self.folds[..], whole))?;
        map.serialize_entry("blocks", &Part(&self.flow.blocks[..], whole))
    }
}

impl Entries for Folded {
    fn write<M: SerializeMap>(&self, whole: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("expression", &self.expression)?;
        map.serialize_entry("result", &self.result)?;
        self.loc.write(whole, map)
    }
}

impl Entries for Block {
    fn write<M: SerializeMap>(&self, whole: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("instructions", &Part(&self.rows[..], whole))?;
        map.serialize_entry("edges", &Part(&self.edges[..], whole))
    }
}

impl Entries for Edge {
    fn write<M: SerializeMap>(&self, _: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error> {
        let kind = match self.kind {
            EdgeKind::Next => "next",
            EdgeKind::Jump => "jump",
            EdgeKind::Exception => "exception",
        };
        map.serialize_entry("to", &self.to)?;
        map.serialize_entry("kind", kind)
    }
}

impl Entries for Row {
    fn write<M: SerializeMap>(&self, whole: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error> {
        map.serialize_entry("offset", &self.offset)?;
        map.serialize_entry("op", self.op.name())?;
        map.serialize_entry("arg", &self.arg)?;
        map.serialize_entry("detail", &self.detail)?;
        self.loc.write(whole, map)
    }
}

impl Entries for Loc {
    fn write<M: SerializeMap>(&self, whole: &FlowJson<'_>, map: &mut M) -> Result<(), M::Error> {
        let Self { line, column, end_line, end_column } = *self;
        for (key, number) in [("line", line), ("column", column), ("end_line", end_line), ("end_column", end_column)] {
            map.serialize_entry(key, &(number >= 0).then_some(number))?;
        }
        map.serialize_entry("span", &self.span(whole.lines).map(|span| [span.start, span.end]))
    }
}
