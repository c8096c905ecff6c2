//! What a run leaves behind, to print.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Machine, Scalar, Stored};
use crate::code::VariableId;
use crate::messages::machine as say;

/// The results of a run. They display as one `name = value` a line.
#[derive(Serialize)]
pub struct Results<'a> {
    /// The variables of the outermost block that have a value.
    #[serde(serialize_with = "as_map")]
    pub variables: Vec<(&'a str, Stored<'a>)>,
    /// The outermost variables of `main`, if the program starts there.
    #[serde(serialize_with = "as_map", skip_serializing_if = "Vec::is_empty")]
    pub main: Vec<(&'a str, Stored<'a>)>,
    /// The value of the bare expression that the program ends with, or of `main`.
    pub result: Option<Scalar>,
    /// The instructions executed.
    pub steps: u64,
    #[serde(skip)]
    lang: sapwood_source::Lang,
}

impl Machine<'_> {
    /// The results, once the program has ended.
    pub fn results(&self) -> Results<'_> {
        let program = self.program;
        let named = |(id, value): (VariableId, _)| (&program.names[program[id].name], value);
        let main = program.main.into_iter().flat_map(|main| self.variables_at(Some(main), program.width as usize));
        Results {
            variables: self.variables_at(None, 0).filter(|(id, _)| !self.unbound[id.0 as usize]).map(named).collect(),
            main: main.map(named).collect(),
            result: self.answer(),
            steps: self.steps(),
            lang: program.options.lang,
        }
    }
}

impl fmt::Display for Results<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.variables.iter().try_for_each(|(name, value)| writeln!(f, "{name} = {value}"))?;
        self.main.iter().try_for_each(|(name, value)| writeln!(f, "main.{name} = {value}"))?;
        self.result.map_or(Ok(()), |result| writeln!(f, "{}", say::answer(self.lang, result)))
    }
}

fn as_map<S: Serializer>(pairs: &[(&str, Stored<'_>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}
