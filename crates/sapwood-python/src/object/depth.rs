use pyo3::exceptions::PyRecursionError;
use pyo3::prelude::*;
use sapwood_syntax::MAX_DEPTH;

/// How far down a depth-first traversal is. Refuses a cycle, and a tree deeper than [`MAX_DEPTH`].
///
/// Each node is compared with one ancestor, which is changed whenever the depth doubles. That finds a cycle within a few
/// turns of it, in constant space (Brent's method).
#[derive(Clone, Copy, Default)]
pub struct Depth {
    level: usize,
    landmark: usize,
    in_list: bool,
}

impl Depth {
    /// The depth of `child`, which the traversal keeps alive while it is below it.
    #[inline(always)]
    pub fn enter(self, child: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (level, address) = (self.level + 1, child.as_ptr().addr());
        if address == self.landmark || level > MAX_DEPTH {
            return Err(self.refusal());
        }
        Ok(Self { level, landmark: if level.is_power_of_two() { address } else { self.landmark }, in_list: false })
    }

    /// The depth of a list, which counts as a level only where it could be part of a cycle of lists alone.
    #[inline(always)]
    pub fn enter_list(self, list: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self { in_list: true, ..if self.in_list { self.enter(list)? } else { self } })
    }

    #[cold]
    fn refusal(self) -> PyErr {
        PyRecursionError::new_err(match self.level {
            MAX_DEPTH => format!("the tree is more than {MAX_DEPTH} nodes deep"),
            _ => "the tree contains itself".to_owned(),
        })
    }
}
