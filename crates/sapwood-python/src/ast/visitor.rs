//! The traversal inside `NodeVisitor` and `NodeTransformer`.
//!
//! Python is entered only for methods that the user wrote. Where `visit` would just lead to `generic_visit`, the loop
//! here goes down by itself.

use pyo3::exceptions::PyRecursionError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyList, PyString};
use sapwood_syntax::tree::Kind;

use crate::host::Host;
use crate::object::{Depth, NodeObject};
use crate::raw;

/// `NodeVisitor.visit`
#[pyfunction]
#[pyo3(signature = (visitor, node, /))]
pub fn visit<'py>(visitor: &Bound<'py, PyAny>, node: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let (py, host) = (visitor.py(), Host::get(visitor.py())?);
    check_stack()?;
    let name = match NodeObject::new(host, node.clone()) {
        Ok(node) => node.class.method.bind(py).clone(),
        // Visitors are also given lists and the like, and may have a `visit_list`.
        Err(_) => PyString::new(py, &format!("visit_{}", node.get_type().name()?)),
    };
    match host.attribute(visitor, &name)? {
        Some(method) => method.call1((node,)),
        None => visitor.call_method1(intern!(py, "generic_visit"), (node,)),
    }
}

/// `NodeVisitor.generic_visit`
#[pyfunction]
#[pyo3(signature = (visitor, node, /))]
pub fn generic_visit<'py>(visitor: &Bound<'py, PyAny>, node: Bound<'py, PyAny>) -> PyResult<()> {
    let mut dispatch = Dispatch::new(visitor, |stock| &stock.generic_visit)?;
    let mut depth = Depth::default().enter(&node)?;
    let mut children = NodeObject::new(dispatch.host, node)?.children();
    let mut open = Vec::new();
    loop {
        let Some(child) = children.next()? else {
            let Some(parent) = open.pop() else { return Ok(()) };
            (children, depth) = parent;
            continue;
        };
        let child = NodeObject::new(dispatch.host, child)?;
        if dispatch.call(&child)?.is_none() && !child.class.fields.is_empty() {
            let below = depth.enter(&child.object)?;
            open.push((std::mem::replace(&mut children, child.children()), depth));
            depth = below;
        }
    }
}

/// `NodeTransformer.generic_visit`
#[pyfunction]
#[pyo3(signature = (visitor, node, /))]
pub fn generic_transform<'py>(visitor: &Bound<'py, PyAny>, node: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let mut dispatch = Dispatch::new(visitor, |stock| &stock.generic_transform)?;
    let mut frame = Frame::new(NodeObject::new(dispatch.host, node)?, Depth::default())?;
    let (mut open, mut kept) = (Vec::new(), Vec::new());
    loop {
        let result = match frame.next_child(&dispatch, &mut kept)? {
            Some(child) => {
                let child = NodeObject::new(dispatch.host, child)?;
                let Some(result) = dispatch.call(&child)? else {
                    let child = Frame::new(child, frame.depth)?;
                    open.push(std::mem::replace(&mut frame, child));
                    continue;
                };
                result
            }
            None => match open.pop() {
                Some(parent) => std::mem::replace(&mut frame, parent).node.object,
                None => return Ok(frame.node.object),
            },
        };
        frame.replace_child(result, &dispatch, &mut kept)?;
    }
}

/// A node whose children are being transformed.
struct Frame<'py> {
    node: NodeObject<'py>,
    depth: Depth,
    next_field: usize,
    /// [`Dispatch::calls`] when the current field was read. If that has not moved, there is nothing to write back.
    calls_before: usize,
    /// The current field if it is a list, its next index, and where its new members start among those kept.
    list: Option<(Bound<'py, PyList>, usize, usize)>,
}

impl<'py> Frame<'py> {
    #[inline(always)]
    fn new(node: NodeObject<'py>, above: Depth) -> PyResult<Self> {
        Ok(Self { depth: above.enter(&node.object)?, node, next_field: 0, calls_before: 0, list: None })
    }

    #[inline(always)]
    fn next_child(
        &mut self,
        dispatch: &Dispatch<'_, 'py>,
        kept: &mut Vec<Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        loop {
            if let Some((list, index, first_kept)) = &mut self.list {
                while let Some(member) = raw::member_at(list, *index) {
                    *index += 1;
                    if dispatch.host.is_node(&member) {
                        return Ok(Some(member));
                    }
                    kept.push(member);
                }
                if dispatch.calls != self.calls_before
                    && !kept[*first_kept..].iter().map(Bound::as_ptr).eq(list.iter().map(|old| old.as_ptr()))
                {
                    list.set_slice(0, list.len(), PyList::new(list.py(), &kept[*first_kept..])?.as_any())?;
                }
                kept.truncate(*first_kept);
                self.list = None;
            }
            let Some(field) = self.node.class.fields.get(self.next_field) else { return Ok(None) };
            self.next_field += 1;
            self.calls_before = dispatch.calls;
            let Some(value) = self.node.get(field)? else { continue };
            if let Some(list) = raw::as_list(&value) {
                self.list = Some((list.clone(), 0, kept.len()));
            } else if dispatch.host.is_node(&value) {
                return Ok(Some(value));
            }
        }
    }

    #[inline(always)]
    fn replace_child(
        &self,
        result: Bound<'py, PyAny>,
        dispatch: &Dispatch<'_, 'py>,
        kept: &mut Vec<Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        if self.list.is_none() {
            let name = &self.node.class.fields[self.next_field - 1].name;
            if result.is_none() {
                self.node.object.delattr(name)?;
            } else if dispatch.calls != self.calls_before {
                self.node.object.setattr(name, result)?;
            }
        } else if dispatch.host.is_node(&result) {
            kept.push(result);
        } else if !result.is_none() {
            for member in result.try_iter()? {
                kept.push(member?);
            }
        }
        Ok(())
    }
}

/// Finds the user's method for a node. What it has learnt holds until their code next runs.
struct Dispatch<'a, 'py> {
    host: &'static Host,
    stock: &'static Stock,
    visitor: &'a Bound<'py, PyAny>,
    /// The `generic_visit` whose work the caller does.
    generic: &'static Py<PyAny>,
    /// Whether looking for a method could itself run the user's code.
    is_dynamic: bool,
    /// How many times their code has been called.
    calls: usize,
    visit_is_stock: bool,
    generic_is_stock: bool,
    /// The standard kinds that have no method, one bit each.
    unhandled: u128,
}

const _: () = assert!(Kind::ALL.len() <= u128::BITS as usize);

impl<'a, 'py> Dispatch<'a, 'py> {
    fn new(visitor: &'a Bound<'py, PyAny>, generic: fn(&Stock) -> &Py<PyAny>) -> PyResult<Self> {
        check_stack()?;
        let stock = Stock::get(visitor.py())?;
        Ok(Self {
            host: Host::get(visitor.py())?,
            stock,
            visitor,
            generic: generic(stock),
            is_dynamic: !raw::has_plain_lookup(&visitor.get_type()),
            calls: 0,
            visit_is_stock: false,
            generic_is_stock: false,
            unhandled: 0,
        })
    }

    /// The result of the user's method for `node`, or `None` if it is for the caller to go through its children.
    #[inline(always)]
    fn call(&mut self, node: &NodeObject<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let kind = node.class.kind.filter(|_| node.class.is_standard && !self.is_dynamic);
        let bit = kind.map_or(0, |kind| 1 << kind as u32);
        if self.unhandled & bit != 0 {
            return Ok(None);
        }
        let Some(method) = self.method(node)? else {
            self.unhandled |= bit;
            return Ok(None);
        };
        (self.visit_is_stock, self.generic_is_stock, self.unhandled) = (false, false, 0);
        self.calls += 1;
        method.call1((&node.object,)).map(Some)
    }

    fn method(&mut self, node: &NodeObject<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = self.visitor.py();
        if !self.visit_is_stock {
            let visit = self.visitor.getattr(intern!(py, "visit"))?;
            if !self.is_own(&visit, &self.stock.visit)? {
                return Ok(Some(visit));
            }
            self.visit_is_stock = true;
        }
        if let Some(method) = self.host.attribute(self.visitor, node.class.method.bind(py))?
            && !self.is_idle_visit_constant(&method)?
        {
            return Ok(Some(method));
        }
        if !self.generic_is_stock {
            let generic = self.visitor.getattr(intern!(py, "generic_visit"))?;
            if !self.is_own(&generic, self.generic)? {
                return Ok(Some(generic));
            }
            self.generic_is_stock = true;
        }
        Ok(None)
    }

    /// Whether `method` is `function`, bound to the visitor.
    fn is_own(&self, method: &Bound<'py, PyAny>, function: &Py<PyAny>) -> PyResult<bool> {
        let py = method.py();
        Ok(method.get_type_ptr().cast() == self.stock.method_type.as_ptr()
            && method.getattr(intern!(py, "__func__"))?.is(function)
            && method.getattr(intern!(py, "__self__"))?.is(self.visitor))
    }

    /// Before 3.14 every visitor inherits a `visit_Constant` that only looks for `visit_Num` and its like.
    fn is_idle_visit_constant(&self, method: &Bound<'py, PyAny>) -> PyResult<bool> {
        let Some(inherited) = &self.stock.visit_constant else { return Ok(false) };
        if !self.is_own(method, inherited)? {
            return Ok(false);
        }
        for name in &self.stock.old_methods {
            if self.host.attribute(self.visitor, name.bind(method.py()))?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The methods that visitors have unless the user overrides them.
struct Stock {
    visit: Py<PyAny>,
    generic_visit: Py<PyAny>,
    generic_transform: Py<PyAny>,
    visit_constant: Option<Py<PyAny>>,
    old_methods: [Py<PyString>; 5],
    method_type: Py<PyAny>,
}

impl Stock {
    fn get(py: Python<'_>) -> PyResult<&'static Self> {
        static STOCK: PyOnceLock<Stock> = PyOnceLock::new();
        STOCK.get_or_try_init(py, || {
            let module = py.import("sapwood.ast")?;
            let visitor = module.getattr("NodeVisitor")?;
            let old_methods = ["visit_Num", "visit_Str", "visit_Bytes", "visit_NameConstant", "visit_Ellipsis"];
            Ok(Self {
                visit: visitor.getattr("visit")?.unbind(),
                generic_visit: visitor.getattr("generic_visit")?.unbind(),
                generic_transform: module.getattr("NodeTransformer")?.getattr("generic_visit")?.unbind(),
                visit_constant: visitor.getattr_opt("visit_Constant")?.map(Bound::unbind),
                old_methods: old_methods.map(|name| PyString::intern(py, name).unbind()),
                method_type: py.import("types")?.getattr("MethodType")?.unbind(),
            })
        })
    }
}

/// Each method of the user's that calls back in takes machine stack, which Python's recursion limit does not measure.
fn check_stack() -> PyResult<()> {
    match stacker::remaining_stack() {
        // None at all is left when a coroutine library has put the thread on a stack of its own.
        Some(1..24_000) => Err(PyRecursionError::new_err("maximum recursion depth exceeded")),
        _ => Ok(()),
    }
}
