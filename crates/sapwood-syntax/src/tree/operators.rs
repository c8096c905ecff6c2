//! From the operators of a tree to those that compute.

use super::{CmpOp, Operator, UnaryOp};

macro_rules! same_names {
    ($( $From:ident => $To:ident { $($Op:ident),* } )*) => {$(
        impl From<$From> for sapwood_value::$To {
            #[inline]
            fn from(op: $From) -> Self {
                match op { $( $From::$Op => Self::$Op ),* }
            }
        }

        impl $From {
            /// The operator as it is written.
            #[inline]
            pub fn symbol(self) -> &'static str {
                sapwood_value::$To::from(self).symbol()
            }
        }
    )*};
}

same_names! {
    UnaryOp => UnaryOp { Invert, Not, UAdd, USub }
    Operator => BinaryOp { Add, Sub, Mult, MatMult, Div, Mod, Pow, LShift, RShift, BitOr, BitXor, BitAnd, FloorDiv }
    CmpOp => CompareOp { Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn }
}
