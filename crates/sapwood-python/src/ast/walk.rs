//! `walk` and `iter_child_nodes`. Both are as lazy as the standard generators, so a loop may change the tree.

use std::collections::VecDeque;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit};

use crate::host::Host;
use crate::object::{Children, Depth, NodeObject, Place};
use crate::raw::{self, GilCell};

/// Yield `node` and every node below it, level by level.
#[pyfunction]
pub fn walk(py: Python<'_>, node: Py<PyAny>) -> PyResult<Walk> {
    let mut waiting = VecDeque::with_capacity(32);
    waiting.push_back(node.clone_ref(py));
    let state = WalkState { root: Some(node), waiting, seen: 0, fetched: 0, next_check: FIRST_CYCLE_CHECK };
    Ok(Walk { host: Host::get(py)?, state: GilCell::new(state) })
}

/// Yield the nodes that are fields of `node`, or members of its fields.
#[pyfunction]
pub fn iter_child_nodes(node: Py<PyAny>) -> ChildNodes {
    ChildNodes(GilCell::new(Some((node, None, Place::default()))))
}

/// A walk by levels cannot see a cycle. After this many nodes, and ever more rarely, it searches for one.
const FIRST_CYCLE_CHECK: usize = 1 << 20;

/// The iterator of `walk`.
#[pyclass(frozen, module = "sapwood._native")]
pub struct Walk {
    host: &'static Host,
    state: GilCell<WalkState>,
}

#[derive(Default)]
struct WalkState {
    root: Option<Py<PyAny>>,
    waiting: VecDeque<Py<PyAny>>,
    seen: usize,
    /// How many of the first waiting nodes have been prefetched.
    fetched: usize,
    next_check: usize,
}

#[pymethods]
impl Walk {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let mut state = self.state.get(py).try_borrow_mut().map_err(|_| already_running())?;
        let Some(node) = state.waiting.pop_front() else { return Ok(None) };
        let next = state.expand(self.host, node.into_bound(py));
        if next.is_err() {
            state.waiting.clear();
        }
        next.map(Some)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let Ok(state) = self.state.get_while_traversing(&visit).try_borrow() else { return Ok(()) };
        state.root.iter().chain(&state.waiting).try_for_each(|node| visit.call(node))
    }
}

impl WalkState {
    #[inline(always)]
    fn expand<'py>(&mut self, host: &'static Host, node: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.fetched = self.fetched.saturating_sub(1);
        if self.fetched == 0 && self.waiting.len() >= 8 {
            raw::fetch_children(node.py(), self.waiting.iter());
            self.fetched = self.waiting.len().min(raw::BATCH);
        }
        let node = NodeObject::alone(host, node)?;
        node.for_each_child(|child| self.waiting.push_back(child.unbind()))?;
        self.seen += 1;
        if self.seen + self.waiting.len() > self.next_check
            && let Some(root) = &self.root
        {
            self.next_check = self.next_check.saturating_mul(8);
            for_each_node(host, root.bind(node.object.py()), (), |_, ()| Ok(()))?;
        }
        Ok(node.object)
    }
}

/// Calls `visit` with `root` and each node below it, parents first. Its result for a node is handed to the children.
pub(super) fn for_each_node<'py, T>(
    host: &'static Host,
    root: &Bound<'py, PyAny>,
    start: T,
    mut visit: impl FnMut(&NodeObject<'py>, &T) -> PyResult<T>,
) -> PyResult<()> {
    let mut enter = |object: Bound<'py, PyAny>, depth: Depth, inherited: &T| {
        let depth = depth.enter(&object)?;
        let node = NodeObject::new(host, object)?;
        let handed_on = visit(&node, inherited)?;
        PyResult::Ok((node.children(), depth, handed_on))
    };
    let mut open = vec![enter(root.clone(), Depth::default(), &start)?];
    while let Some((children, depth, inherited)) = open.last_mut() {
        match children.next()? {
            Some(child) => {
                let child = enter(child, *depth, inherited)?;
                open.push(child);
            }
            None => drop(open.pop()),
        }
    }
    Ok(())
}

/// The iterator of `iter_child_nodes`: [`Children`] between calls, until they run out.
#[pyclass(frozen, module = "sapwood._native")]
pub struct ChildNodes(GilCell<Option<Paused>>);

type Paused = (Py<PyAny>, Option<Py<PyList>>, Place);

#[pymethods]
impl ChildNodes {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let mut paused = self.0.get(py).try_borrow_mut().map_err(|_| already_running())?;
        let Some((node, list, place)) = paused.take() else { return Ok(None) };
        let node = NodeObject::new(Host::get(py)?, node.into_bound(py))?;
        let mut children = Children { node, list: list.map(|list| list.into_bound(py)), place };
        let child = children.next()?;
        if child.is_some() {
            *paused = Some((children.node.object.unbind(), children.list.map(Bound::unbind), children.place));
        }
        Ok(child)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        let Ok(paused) = self.0.get_while_traversing(&visit).try_borrow() else { return Ok(()) };
        paused.iter().try_for_each(|(node, list, _)| visit.call(node).and_then(|()| visit.call(list)))
    }
}

fn already_running() -> PyErr {
    PyValueError::new_err("generator already executing")
}
