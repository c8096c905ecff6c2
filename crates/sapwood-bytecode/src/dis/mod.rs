//! Shows bytecode: as the text of `python -m dis`, as a flow graph, and as it stands after each pass.

mod decode;
mod describe;
mod flow;
mod stages;
mod text;

pub use flow::{Block, Edge, EdgeKind, Flow, Row};
pub use stages::{Folded, History, MOST_RECORDED, Recorder, Stage};
pub use text::{Columns, write_code, write_codes};
