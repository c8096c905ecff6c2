//! Constants, in both directions.

use std::borrow::Cow;

use pyo3::prelude::*;
use pyo3::types::{
    IntoPyDict, PyBool, PyBytes, PyComplex, PyDict, PyFloat, PyFrozenSet, PyInt, PyList, PySet, PySlice, PyString,
    PyTuple,
};
use pyo3::{IntoPyObjectExt, intern};
use sapwood_value::{BigInt, Value, ValueRef};

/// No literal nests deeper, since the tokenizer allows no more brackets.
pub const DEEPEST_CONSTANT: usize = 200;

/// The object for `value`.
pub fn make_value<'py>(py: Python<'py>, value: ValueRef<'_>) -> PyResult<Bound<'py, PyAny>> {
    let all = |items: &'_ [Value]| items.iter().map(|item| make_value(py, item.as_ref())).collect::<PyResult<Vec<_>>>();
    Ok(match value {
        ValueRef::None => py.None().into_bound(py),
        ValueRef::Ellipsis => py.Ellipsis().into_bound(py),
        ValueRef::Bool(value) => value.into_bound_py_any(py)?,
        ValueRef::Int(value) => value.into_bound_py_any(py)?,
        ValueRef::BigInt(value) => {
            let arguments = (PyBytes::new(py, &value.to_signed_bytes_le()), "little");
            py.get_type::<PyInt>().call_method("from_bytes", arguments, Some(&signed(py)?))?
        }
        ValueRef::Float(value) => PyFloat::new(py, value).into_any(),
        ValueRef::Complex(real, imaginary) => PyComplex::from_doubles(py, real, imaginary).into_any(),
        ValueRef::Str(text) => make_str(py, text)?.into_any(),
        ValueRef::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
        ValueRef::Tuple(items) => PyTuple::new(py, all(items)?)?.into_any(),
        ValueRef::List(items) => PyList::new(py, all(items)?)?.into_any(),
        ValueRef::Set(items) => PySet::new(py, all(items)?)?.into_any(),
        ValueRef::FrozenSet(items) => PyFrozenSet::new(py, all(items)?)?.into_any(),
        ValueRef::Slice(parts) => py.get_type::<PySlice>().call1(PyTuple::new(py, all(parts)?)?)?,
        ValueRef::Dict(entries) => {
            let dict = PyDict::new(py);
            for (key, value) in entries {
                dict.set_item(make_value(py, key.as_ref())?, make_value(py, value.as_ref())?)?;
            }
            dict.into_any()
        }
    })
}

/// The `str` for UTF-8 in which surrogates may appear.
#[inline]
pub fn make_str<'py>(py: Python<'py>, text: &[u8]) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, text)
        .or_else(|_| PyString::from_encoded_object(&PyBytes::new(py, text), Some(c"utf-8"), Some(c"surrogatepass")))
}

/// `text` as UTF-8 in which surrogates may appear.
#[inline]
pub fn utf8_of<'a>(text: &'a Bound<'_, PyString>) -> PyResult<Cow<'a, [u8]>> {
    text.to_str().map(|text| text.as_bytes().into()).or_else(|_| {
        let encode = text.py().get_type::<PyString>().getattr(intern!(text.py(), "encode"))?;
        Ok(encode.call1((text, "utf-8", "surrogatepass"))?.cast::<PyBytes>()?.as_bytes().to_vec().into())
    })
}

/// The value of `object`, if `compile` allows it in a `Constant`. `depth` counts the tuples round it.
pub(super) fn read_value(object: &Bound<'_, PyAny>, depth: usize) -> PyResult<Option<Value>> {
    let py = object.py();
    let members = || object.try_iter()?.map(|item| read_value(&item?, depth + 1)).collect::<PyResult<Option<Vec<_>>>>();
    Ok(Some(if object.is_none() {
        Value::None
    } else if let Ok(flag) = object.cast_exact::<PyBool>() {
        Value::Bool(flag.is_true())
    } else if let Ok(number) = object.cast_exact::<PyInt>() {
        number.extract().map(Value::Int).or_else(|_| read_big_int(number))?
    } else if let Ok(number) = object.cast_exact::<PyFloat>() {
        Value::Float(number.value())
    } else if let Ok(text) = object.cast_exact::<PyString>() {
        Value::Str(utf8_of(text)?.into())
    } else if let Ok(bytes) = object.cast_exact::<PyBytes>() {
        Value::Bytes(bytes.as_bytes().into())
    } else if object.is(py.Ellipsis()) {
        Value::Ellipsis
    } else if let Ok(number) = object.cast_exact::<PyComplex>() {
        Value::Complex(number.real(), number.imag())
    } else if depth < DEEPEST_CONSTANT && object.is_exact_instance_of::<PyTuple>() {
        return Ok(members()?.map(Value::Tuple));
    } else if depth < DEEPEST_CONSTANT && object.is_exact_instance_of::<PyFrozenSet>() {
        return Ok(members()?.map(Value::FrozenSet));
    } else {
        return Ok(None);
    }))
}

fn read_big_int(number: &Bound<'_, PyInt>) -> PyResult<Value> {
    let length = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let bytes = number.call_method("to_bytes", (length, "little"), Some(&signed(number.py())?))?;
    Ok(BigInt::from_signed_bytes_le(bytes.cast::<PyBytes>()?.as_bytes()).into())
}

fn signed(py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
    [("signed", true)].into_py_dict(py)
}
