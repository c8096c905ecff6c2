//! The native half of the `sapwood` Python package: `sapwood._native`.
//!
//! `object` reads the host's node objects in place, `convert` turns them into a `Tree` and back, and the other modules
//! are the functions that `python/sapwood` presents. No traversal of objects recurses without a small bound: user code
//! may run at any point of one, and the interpreter should stay on the stack that it knows.

mod ast;
mod choice;
mod compile;
mod convert;
mod dragon;
mod edit;
mod files;
mod host;
mod object;
mod raw;
mod source;
mod survey;

use pyo3::pymodule;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// The caches in `raw::GilCell` rely on the GIL.
#[pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::ast::{
        compare::compare,
        dump::dump,
        literal::literal_eval,
        locations::{fix_missing_locations, get_source_segment, increment_lineno},
        parse::parse,
        unparse::unparse,
        visitor::{generic_transform, generic_visit, visit},
        walk::{iter_child_nodes, walk},
    };

    #[pymodule_export]
    use crate::{
        compile::compile,
        dragon::{address, declarations, layout, run, translate, widen},
        edit::{find, find_in_files, patch, rewrite},
        files::compile_files,
        survey::{show, stats},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::raw::check_layout(module.py())?;
        crate::host::Host::get(module.py()).map(drop)
    }

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
