//! Python's operators: which types have each, and what is said of those that do not.

use std::cmp::Ordering;

use sapwood_source::grow_stack;

use crate::equality::is_subset;
use crate::keys::Members;
use crate::number::{self, Int, Number};
use crate::sequence::{self, is_sequence, key_position};
use crate::{Error, ErrorKind, Value, ValueRef, dict_of, printf};

macro_rules! operators {
    ($( $(#[$doc:meta])* $Name:ident { $($Op:ident = $symbol:literal),* } )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $Name { $( #[doc = concat!("`", $symbol, "`")] $Op ),* }

        impl $Name {
            /// The operator as it is written.
            pub const fn symbol(self) -> &'static str {
                match self { $( Self::$Op => $symbol ),* }
            }
        }
    )*};
}

operators! {
    /// An operator before one operand.
    UnaryOp { Invert = "~", Not = "not", UAdd = "+", USub = "-" }
    /// An arithmetic or bitwise operator between two operands.
    BinaryOp {
        Add = "+", Sub = "-", Mult = "*", MatMult = "@", Div = "/", Mod = "%", Pow = "**", LShift = "<<", RShift = ">>",
        BitOr = "|", BitXor = "^", BitAnd = "&", FloorDiv = "//"
    }
    /// A comparison.
    CompareOp {
        Eq = "==", NotEq = "!=", Lt = "<", LtE = "<=", Gt = ">", GtE = ">=", Is = "is", IsNot = "is not", In = "in",
        NotIn = "not in"
    }
}

/// `op operand`
pub fn unary(op: UnaryOp, operand: ValueRef<'_>) -> Result<Value, Error> {
    match (op, operand) {
        (UnaryOp::Not, _) => Ok(Value::Bool(!operand.is_truthy())),
        (_, ValueRef::Bool(value)) => unary(op, ValueRef::Int(value.into())),
        (UnaryOp::UAdd, ValueRef::Int(_) | ValueRef::BigInt(_) | ValueRef::Float(_) | ValueRef::Complex(..)) => {
            Ok(operand.to_value())
        }
        (UnaryOp::USub, ValueRef::Int(value)) if value != i64::MIN => Ok(Value::Int(-value)),
        (UnaryOp::USub, ValueRef::Int(_) | ValueRef::BigInt(_)) => binary(BinaryOp::Sub, ValueRef::Int(0), operand),
        (UnaryOp::USub, ValueRef::Float(value)) => Ok(Value::Float(-value)),
        (UnaryOp::USub, ValueRef::Complex(real, imaginary)) => Ok(Value::Complex(-real, -imaginary)),
        (UnaryOp::Invert, ValueRef::Int(_) | ValueRef::BigInt(_)) => binary(BinaryOp::Sub, ValueRef::Int(-1), operand),
        _ => Err(ErrorKind::TypeError.with(format!(
            "bad operand type for unary {}: '{}'",
            op.symbol(),
            operand.type_name()
        ))),
    }
}

/// `left op right`
///
/// Only `*`, `**`, `<<` and formatting with `%` can make much more than they are given, and only they are bounded.
pub fn binary(op: BinaryOp, left: ValueRef<'_>, right: ValueRef<'_>) -> Result<Value, Error> {
    supported(op, left, right)?
        .ok_or_else(|| unsupported(if op == BinaryOp::Pow { "** or pow()" } else { op.symbol() }, left, right))
}

/// `left op right`, or `None` if the two types do not have the operator.
pub(crate) fn supported(op: BinaryOp, left: ValueRef<'_>, right: ValueRef<'_>) -> Result<Option<Value>, Error> {
    use ValueRef::{Dict, FrozenSet, Set};
    Ok(match (op, left, right) {
        (BinaryOp::Add, ..) if is_sequence(left) => Some(sequence::join(left, right)?),
        (BinaryOp::Mult, ..) if is_sequence(left) => Some(sequence::repeat(left, right)?),
        (BinaryOp::Mult, ..) if is_sequence(right) => Some(sequence::repeat(right, left)?),
        (BinaryOp::Mod, ValueRef::Str(template), _) => Some(printf::format(template, false, right)?),
        (BinaryOp::Mod, ValueRef::Bytes(template), _) => Some(printf::format(template, true, right)?),
        (BinaryOp::BitOr, Dict(left), Dict(right)) => Some(Value::Dict(dict_of(left.iter().chain(right).cloned())?)),
        (_, Set(left), Set(right) | FrozenSet(right)) => combine_sets(op, left, right).map(Value::Set),
        (_, FrozenSet(left), Set(right) | FrozenSet(right)) => combine_sets(op, left, right).map(Value::FrozenSet),
        _ => number::binary(op, left, right)?,
    })
}

pub(crate) fn unsupported(symbol: &str, left: ValueRef<'_>, right: ValueRef<'_>) -> Error {
    let (left, right) = (left.type_name(), right.type_name());
    ErrorKind::TypeError.with(format!("unsupported operand type(s) for {symbol}: '{left}' and '{right}'"))
}

fn combine_sets(op: BinaryOp, left: &[Value], right: &[Value]) -> Option<Vec<Value>> {
    let those_of = |items: &[Value], inside: bool, other: &[Value]| -> Vec<Value> {
        let other = Members::new(other.iter().map(Value::as_ref));
        items.iter().filter(|item| other.position(item.as_ref()).is_some() == inside).cloned().collect()
    };
    Some(match op {
        BinaryOp::BitOr => [left.to_vec(), those_of(right, false, left)].concat(),
        BinaryOp::BitXor => [those_of(left, false, right), those_of(right, false, left)].concat(),
        BinaryOp::Sub => those_of(left, false, right),
        // The members come from the smaller set: `{1} & {1.0, 2}` is `{1}`.
        BinaryOp::BitAnd if left.len() < right.len() => those_of(left, true, right),
        BinaryOp::BitAnd => those_of(right, true, left),
        _ => return None,
    })
}

/// `left op right`
pub fn compare(op: CompareOp, left: ValueRef<'_>, right: ValueRef<'_>) -> Result<bool, Error> {
    let ordered = |wanted: fn(Ordering) -> bool| Ok(order(op, left, right)?.is_some_and(wanted));
    match op {
        CompareOp::Eq => Ok(left.equals(right)),
        CompareOp::NotEq => Ok(!left.equals(right)),
        CompareOp::Lt => ordered(Ordering::is_lt),
        CompareOp::LtE => ordered(Ordering::is_le),
        CompareOp::Gt => ordered(Ordering::is_gt),
        CompareOp::GtE => ordered(Ordering::is_ge),
        CompareOp::Is => is_identical(left, right),
        CompareOp::IsNot => Ok(!is_identical(left, right)?),
        CompareOp::In => contains(right, left),
        CompareOp::NotIn => Ok(!contains(right, left)?),
    }
}

/// `item in container`
pub fn contains(container: ValueRef<'_>, item: ValueRef<'_>) -> Result<bool, Error> {
    let among = |items: &[Value]| items.iter().any(|other| other.as_ref().equals(item));
    let refuse = |message: String| Err(ErrorKind::TypeError.with(message));
    match (container, item) {
        (ValueRef::Str(text), ValueRef::Str(part)) | (ValueRef::Bytes(text), ValueRef::Bytes(part)) => {
            Ok(memchr::memmem::find(text, part).is_some())
        }
        (ValueRef::Str(_), _) => {
            refuse(format!("'in <string>' requires string as left operand, not {}", item.type_name()))
        }
        (ValueRef::Bytes(bytes), _) => match Int::of(item).map(|number| u8::try_from(number.saturated())) {
            Some(Ok(byte)) => Ok(bytes.contains(&byte)),
            Some(Err(_)) => Err(ErrorKind::ValueError.with("byte must be in range(0, 256)")),
            None => refuse(format!("a bytes-like object is required, not '{}'", item.type_name())),
        },
        (ValueRef::Tuple(items) | ValueRef::List(items), _) => Ok(among(items)),
        // A set is looked for as the frozenset with its members.
        (ValueRef::Set(items) | ValueRef::FrozenSet(items), ValueRef::Set(_)) => Ok(among(items)),
        (ValueRef::Set(items) | ValueRef::FrozenSet(items), _) => item.check_set_member().map(|()| among(items)),
        (ValueRef::Dict(items), _) => Ok(key_position(items, item)?.is_some()),
        _ => refuse(format!("argument of type '{}' is not a container or iterable", container.type_name())),
    }
}

/// `None` where two values of types that have an order have none: a NaN, or sets of which neither holds the other.
fn order(op: CompareOp, left: ValueRef<'_>, right: ValueRef<'_>) -> Result<Option<Ordering>, Error> {
    use ValueRef::{Bytes, FrozenSet, List, Set, Slice, Str, Tuple};
    let by_first_difference = |left: &[Value], right: &[Value]| match left
        .iter()
        .zip(right)
        .find(|(left, right)| !left.as_ref().equals(right.as_ref()))
    {
        Some((left, right)) => grow_stack(|| order(op, left.as_ref(), right.as_ref())),
        None => Ok(Some(left.len().cmp(&right.len()))),
    };
    match (left, right) {
        // UTF-8 sorts as its code points do.
        (Str(left), Str(right)) | (Bytes(left), Bytes(right)) => Ok(Some(left.cmp(right))),
        (Tuple(left), Tuple(right)) | (List(left), List(right)) => by_first_difference(left, right),
        (Slice(left), Slice(right)) => by_first_difference(left, right),
        (Set(left) | FrozenSet(left), Set(right) | FrozenSet(right)) => {
            let nested = if left.len() <= right.len() { is_subset(left, right) } else { is_subset(right, left) };
            Ok(nested.then(|| left.len().cmp(&right.len())))
        }
        _ => Number::of(left).zip(Number::of(right)).map(|(left, right)| left.order(right)).ok_or_else(|| {
            let (symbol, left, right) = (op.symbol(), left.type_name(), right.type_name());
            ErrorKind::TypeError.with(format!("'{symbol}' not supported between instances of '{left}' and '{right}'"))
        }),
    }
}

fn is_identical(left: ValueRef<'_>, right: ValueRef<'_>) -> Result<bool, Error> {
    match left {
        _ if left != right => Ok(false),
        // CPython keeps one object for each of these.
        ValueRef::None | ValueRef::Ellipsis | ValueRef::Bool(_) | ValueRef::Int(-5..=256) | ValueRef::Tuple([]) => {
            Ok(true)
        }
        _ => Err(ErrorKind::Undecided
            .with(format!("two equal values of type '{}' may or may not be one object", left.type_name()))),
    }
}
