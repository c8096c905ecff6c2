//! From a unit's instructions to its code object.

use crate::ir::Unit;
use crate::object::{Code, Const, Pool};

/// Is shown the work of the back end as it happens.
pub trait Observer {}

/// Optimises and assembles one unit after another, in buffers that it keeps.
#[derive(Debug, Default)]
pub struct Backend {}

impl Backend {
    /// Makes the code object for `unit`, as a constant in `pool`. The unit is left fit only for [`Unit::clear`].
    pub fn finish(&mut self, unit: &mut Unit, pool: &mut Pool, observer: Option<&mut (dyn Observer + '_)>) -> Const {
        let _ = observer;
        pool.code(Code { name: unit.name, ..Code::default() })
    }
}
