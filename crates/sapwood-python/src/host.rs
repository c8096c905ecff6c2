//! The interpreter that loaded this module.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyType};
use sapwood_syntax::tree::Kind;
use sapwood_syntax::{Options, Version};

/// What does not change while the interpreter runs.
pub struct Host {
    /// Its version, which decides the grammar and the fields of nodes.
    pub version: Version,
    /// Whether it is the very release whose trees the parser matches.
    pub is_reference: bool,
    /// `ast.AST`
    pub base: Py<PyType>,
    /// The standard module as it was at import: a program may later put our functions in it.
    standard: Py<PyDict>,
    classes: Vec<Option<Py<PyType>>>,
    getattr: Py<PyAny>,
}

impl Host {
    /// The one host.
    #[inline]
    pub fn get(py: Python<'_>) -> PyResult<&'static Self> {
        static HOST: PyOnceLock<Host> = PyOnceLock::new();
        HOST.get_or_try_init(py, || {
            let ast = py.import("ast")?;
            let built_in = py.import("_ast")?;
            let class = |name| Some(built_in.getattr(name).ok()?.cast_into::<PyType>().ok()?.unbind());
            Ok(Self {
                version: Version::new(py.version_info().minor),
                is_reference: (py.version_info().minor, py.version_info().patch) == (14, 7),
                base: ast.getattr("AST")?.cast_into::<PyType>()?.unbind(),
                classes: Kind::ALL.iter().map(|kind| class(kind.name())).collect(),
                getattr: py.import("builtins")?.getattr("getattr")?.unbind(),
                standard: ast.dict().copy()?.unbind(),
            })
        })
    }

    /// Whether this is at least Python 3.`minor`.
    #[inline]
    pub fn since(&self, minor: u8) -> bool {
        self.version.minor >= minor
    }

    /// For reading a module that may be meant for another interpreter: Sapwood's usual grammar, or the host's if newer.
    pub fn newest_grammar(&self) -> Options {
        Options { version: self.version.max(Version::DEFAULT), ..Options::default() }
    }

    /// What has this name in the standard `ast` module.
    pub fn standard<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        self.standard.bind(py).as_any().get_item(name)
    }

    /// The class of such nodes, if this version has one.
    #[inline]
    pub fn class<'a, 'py>(&'a self, py: Python<'py>, kind: Kind) -> Option<&'a Bound<'py, PyType>> {
        self.classes[kind as usize].as_ref().map(|class| class.bind(py))
    }

    /// The fields that this version gives such nodes.
    pub fn field_names(&self, kind: Kind) -> impl Iterator<Item = &'static str> {
        kind.fields().iter().filter(|field| field.since <= self.version).map(|field| field.name)
    }

    /// The attribute, if there is one. A miss is quick on every version.
    #[inline]
    pub fn attribute<'py>(
        &self,
        object: &Bound<'py, PyAny>,
        name: &Bound<'py, PyString>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        if self.since(13) {
            return object.getattr_opt(name);
        }
        // Before 3.13 only the builtin can miss without making an exception.
        let missing = &self.getattr;
        let found = self.getattr.bind(object.py()).call1((object, name, missing))?;
        Ok((!found.is(missing)).then_some(found))
    }
}

/// Runs `work` on `size` bytes of Rust data, letting other threads run unless it is over sooner than a switch would be.
pub fn detached<T: Send>(py: Python<'_>, size: usize, work: impl FnOnce() -> T + Send) -> T {
    if size < 2048 { work() } else { py.detach(work) }
}
