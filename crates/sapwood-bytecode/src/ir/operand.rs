//! The numbers that instructions take as arguments, and the flags of a code object.

use sapwood_syntax::tree::Operator;

/// Declares the choices that an argument makes, each with the text that `dis` shows for it.
macro_rules! choices {
    ($($(#[$doc:meta])* $Enum:ident { $($Variant:ident = $number:literal $text:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $Enum {
            $(#[doc = concat!("`", $text, "`")] $Variant = $number,)*
        }

        impl $Enum {
            /// The choice that `arg` makes.
            pub const fn from_arg(arg: u32) -> Option<Self> {
                match arg {
                    $($number => Some(Self::$Variant),)*
                    _ => None,
                }
            }

            /// The text that `dis` shows.
            pub const fn text(self) -> &'static str {
                match self {
                    $(Self::$Variant => $text,)*
                }
            }
        }
    )*};
}

choices! {
    /// The argument of `BINARY_OP`. Add [`IN_PLACE`] for an augmented assignment.
    Binary {
        Add = 0 "+",
        And = 1 "&",
        FloorDivide = 2 "//",
        LeftShift = 3 "<<",
        MatrixMultiply = 4 "@",
        Multiply = 5 "*",
        Remainder = 6 "%",
        Or = 7 "|",
        Power = 8 "**",
        RightShift = 9 ">>",
        Subtract = 10 "-",
        TrueDivide = 11 "/",
        Xor = 12 "^",
        Subscript = 26 "[]",
    }

    /// The comparison that `COMPARE_OP` makes. Its whole argument is [`Comparison::arg`].
    Comparison {
        Lt = 0 "<",
        LtE = 1 "<=",
        Eq = 2 "==",
        NotEq = 3 "!=",
        Gt = 4 ">",
        GtE = 5 ">=",
    }

    /// The argument of `CALL_INTRINSIC_1`.
    Intrinsic1 {
        Print = 1 "INTRINSIC_PRINT",
        ImportStar = 2 "INTRINSIC_IMPORT_STAR",
        StopIterationError = 3 "INTRINSIC_STOPITERATION_ERROR",
        AsyncGenWrap = 4 "INTRINSIC_ASYNC_GEN_WRAP",
        UnaryPositive = 5 "INTRINSIC_UNARY_POSITIVE",
        ListToTuple = 6 "INTRINSIC_LIST_TO_TUPLE",
        TypeVar = 7 "INTRINSIC_TYPEVAR",
        ParamSpec = 8 "INTRINSIC_PARAMSPEC",
        TypeVarTuple = 9 "INTRINSIC_TYPEVARTUPLE",
        SubscriptGeneric = 10 "INTRINSIC_SUBSCRIPT_GENERIC",
        TypeAlias = 11 "INTRINSIC_TYPEALIAS",
    }

    /// The argument of `CALL_INTRINSIC_2`.
    Intrinsic2 {
        PrepReraiseStar = 1 "INTRINSIC_PREP_RERAISE_STAR",
        TypeVarWithBound = 2 "INTRINSIC_TYPEVAR_WITH_BOUND",
        TypeVarWithConstraints = 3 "INTRINSIC_TYPEVAR_WITH_CONSTRAINTS",
        SetFunctionTypeParams = 4 "INTRINSIC_SET_FUNCTION_TYPE_PARAMS",
        SetTypeParamDefault = 5 "INTRINSIC_SET_TYPEPARAM_DEFAULT",
    }

    /// The argument of `LOAD_SPECIAL`.
    Special {
        Enter = 0 "__enter__",
        Exit = 1 "__exit__",
        AsyncEnter = 2 "__aenter__",
        AsyncExit = 3 "__aexit__",
    }

    /// The argument of `LOAD_COMMON_CONSTANT`.
    Common {
        AssertionError = 0 "AssertionError",
        NotImplementedError = 1 "NotImplementedError",
        Tuple = 2 "tuple",
        All = 3 "<built-in function all>",
        Any = 4 "<built-in function any>",
    }

    /// The argument of `SET_FUNCTION_ATTRIBUTE`.
    FunctionAttribute {
        Defaults = 1 "defaults",
        KwDefaults = 2 "kwdefaults",
        Annotations = 4 "annotations",
        Closure = 8 "closure",
        Annotate = 16 "annotate",
    }

    /// The argument of `CONVERT_VALUE`.
    Convert {
        Str = 1 "str",
        Repr = 2 "repr",
        Ascii = 3 "ascii",
    }
}

/// What turns the argument for `+` into that for `+=`.
pub const IN_PLACE: u32 = 13;
/// Set in the argument of `COMPARE_OP` when the result is to be a `bool`.
pub const COMPARE_TO_BOOL: u32 = 16;
/// Set in the argument of `RESUME` when only the generator's own handler covers the `yield` before it.
pub const RESUME_OUTSIDE_TRY: u32 = 4;

impl Binary {
    /// The operator, unless this is a subscript.
    pub const fn operator(self) -> Option<Operator> {
        Some(match self {
            Self::Add => Operator::Add,
            Self::And => Operator::BitAnd,
            Self::FloorDivide => Operator::FloorDiv,
            Self::LeftShift => Operator::LShift,
            Self::MatrixMultiply => Operator::MatMult,
            Self::Multiply => Operator::Mult,
            Self::Remainder => Operator::Mod,
            Self::Or => Operator::BitOr,
            Self::Power => Operator::Pow,
            Self::RightShift => Operator::RShift,
            Self::Subtract => Operator::Sub,
            Self::TrueDivide => Operator::Div,
            Self::Xor => Operator::BitXor,
            Self::Subscript => return None,
        })
    }
}

impl Comparison {
    /// The argument of `COMPARE_OP`: the comparison, then which of the four outcomes make it true.
    pub const fn arg(self) -> u32 {
        let (unordered, less, greater, equal) = (1, 2, 4, 8);
        let outcomes = match self {
            Self::Lt => less,
            Self::LtE => less | equal,
            Self::Eq => equal,
            Self::NotEq => unordered | less | greater,
            Self::Gt => greater,
            Self::GtE => greater | equal,
        };
        (self as u32) << 5 | outcomes
    }
}

/// The argument of `RESUME`: where the code is taken up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Resume {
    Start = 0,
    AfterYield = 1,
    AfterYieldFrom = 2,
    AfterAwait = 3,
}

/// The bits of `co_flags`, but for those of future imports.
#[allow(missing_docs, reason = "each is the `CO_` flag of that name")]
pub mod flags {
    pub const OPTIMIZED: u32 = 0x1;
    pub const NEWLOCALS: u32 = 0x2;
    pub const VARARGS: u32 = 0x4;
    pub const VARKEYWORDS: u32 = 0x8;
    pub const NESTED: u32 = 0x10;
    pub const GENERATOR: u32 = 0x20;
    pub const COROUTINE: u32 = 0x80;
    pub const ASYNC_GENERATOR: u32 = 0x200;
    pub const HAS_DOCSTRING: u32 = 0x400_0000;
    pub const METHOD: u32 = 0x800_0000;
}

/// The bits that say what kind of variable a slot of the frame holds.
pub(crate) mod kind {
    pub const POSITIONAL: u8 = 0x2;
    pub const KEYWORD: u8 = 0x4;
    pub const VARIADIC: u8 = 0x8;
    pub const HIDDEN: u8 = 0x10;
    pub const LOCAL: u8 = 0x20;
    pub const CELL: u8 = 0x40;
    pub const FREE: u8 = 0x80;
}
