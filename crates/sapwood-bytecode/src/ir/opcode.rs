//! The instruction set. This module and [`super::operand`] hold what depends on the version of Python.

/// The first four bytes of a `.pyc` file.
pub const MAGIC_NUMBER: [u8; 4] = *b"\x2b\x0e\r\n";
/// The version of Python that runs this bytecode, as (major, minor).
pub const PYTHON_VERSION: (u32, u32) = (3, 14);
/// What marks a file in `__pycache__` as this version's.
pub const CACHE_TAG: &str = "cpython-314";
/// A display or call with more items than this is built one item at a time, to keep the stack small.
pub const STACK_USE_GUIDELINE: usize = 30;

/// What the argument of an instruction means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// There is none.
    None,
    /// A count, flags, or one of the choices in [`super::operand`].
    Number,
    /// An index into the constants.
    Const,
    /// An index into the names. `LOAD_GLOBAL`, `LOAD_ATTR` and `LOAD_SUPER_ATTR` keep flags in the low bits.
    Name,
    /// An index into the local variables.
    Local,
    /// Two indices into the local variables, four bits each.
    Locals,
    /// An index into the cell variables followed by the free variables.
    Cell,
    /// Where to jump.
    Jump,
    /// Where to go if an exception is raised before the matching `POP_BLOCK`.
    Handler,
}

macro_rules! opcodes {
    (
        |$n:ident|
        $($Op:ident = $number:literal, $name:literal, $operand:ident, $caches:literal, ($pops:expr) -> ($pushes:expr);)*
    ) => {
        /// An operation of CPython's stack machine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Op {
            $(#[doc = concat!("`", $name, "`")] $Op = $number,)*
        }

        impl Op {
            /// The operation with this number.
            pub const fn from_number(number: u8) -> Option<Self> {
                match number {
                    $($number => Some(Self::$Op),)*
                    _ => None,
                }
            }

            /// The name that `dis` shows.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$Op => $name,)*
                }
            }

            /// What the argument means.
            #[inline(always)]
            pub const fn operand(self) -> Operand {
                const OPERANDS: &[Operand; 256] = &{
                    let mut table = [Operand::None; 256];
                    $(table[$number] = Operand::$operand;)*
                    table
                };
                OPERANDS[self as usize]
            }

            /// The two-byte units that the interpreter keeps after the instruction, for its inline cache.
            #[inline(always)]
            pub const fn caches(self) -> u32 {
                const CACHES: &[u8; 256] = &{
                    let mut table = [0; 256];
                    $(table[$number] = $caches;)*
                    table
                };
                CACHES[self as usize] as u32
            }

            /// How many values the instruction takes from the stack, and how many it leaves, given its argument.
            const fn pops_and_pushes(self, $n: u32) -> (u32, u32) {
                match self {
                    $(Self::$Op => ($pops, $pushes),)*
                }
            }
        }
    };
}

opcodes! {
    // Number, name, argument, cache units, (values popped) -> (values pushed) when the argument is `n`.
    |n|
    BinarySlice = 1, "BINARY_SLICE", None, 0, (3) -> (1);
    BuildTemplate = 2, "BUILD_TEMPLATE", None, 0, (2) -> (1);
    CallFunctionEx = 4, "CALL_FUNCTION_EX", None, 0, (4) -> (1);
    CheckEgMatch = 5, "CHECK_EG_MATCH", None, 0, (2) -> (2);
    CheckExcMatch = 6, "CHECK_EXC_MATCH", None, 0, (2) -> (2);
    CleanupThrow = 7, "CLEANUP_THROW", None, 0, (3) -> (2);
    DeleteSubscr = 8, "DELETE_SUBSCR", None, 0, (2) -> (0);
    EndFor = 9, "END_FOR", None, 0, (1) -> (0);
    EndSend = 10, "END_SEND", None, 0, (2) -> (1);
    FormatSimple = 12, "FORMAT_SIMPLE", None, 0, (1) -> (1);
    FormatWithSpec = 13, "FORMAT_WITH_SPEC", None, 0, (2) -> (1);
    GetAiter = 14, "GET_AITER", None, 0, (1) -> (1);
    GetAnext = 15, "GET_ANEXT", None, 0, (1) -> (2);
    GetIter = 16, "GET_ITER", None, 0, (1) -> (1);
    GetLen = 18, "GET_LEN", None, 0, (1) -> (2);
    GetYieldFromIter = 19, "GET_YIELD_FROM_ITER", None, 0, (1) -> (1);
    LoadBuildClass = 21, "LOAD_BUILD_CLASS", None, 0, (0) -> (1);
    LoadLocals = 22, "LOAD_LOCALS", None, 0, (0) -> (1);
    MakeFunction = 23, "MAKE_FUNCTION", None, 0, (1) -> (1);
    MatchKeys = 24, "MATCH_KEYS", None, 0, (2) -> (3);
    MatchMapping = 25, "MATCH_MAPPING", None, 0, (1) -> (2);
    MatchSequence = 26, "MATCH_SEQUENCE", None, 0, (1) -> (2);
    Nop = 27, "NOP", None, 0, (0) -> (0);
    NotTaken = 28, "NOT_TAKEN", None, 0, (0) -> (0);
    PopExcept = 29, "POP_EXCEPT", None, 0, (1) -> (0);
    PopIter = 30, "POP_ITER", None, 0, (1) -> (0);
    PopTop = 31, "POP_TOP", None, 0, (1) -> (0);
    PushExcInfo = 32, "PUSH_EXC_INFO", None, 0, (1) -> (2);
    PushNull = 33, "PUSH_NULL", None, 0, (0) -> (1);
    ReturnGenerator = 34, "RETURN_GENERATOR", None, 0, (0) -> (1);
    ReturnValue = 35, "RETURN_VALUE", None, 0, (1) -> (1);
    SetupAnnotations = 36, "SETUP_ANNOTATIONS", None, 0, (0) -> (0);
    StoreSlice = 37, "STORE_SLICE", None, 0, (4) -> (0);
    StoreSubscr = 38, "STORE_SUBSCR", None, 1, (3) -> (0);
    ToBool = 39, "TO_BOOL", None, 3, (1) -> (1);
    UnaryInvert = 40, "UNARY_INVERT", None, 0, (1) -> (1);
    UnaryNegative = 41, "UNARY_NEGATIVE", None, 0, (1) -> (1);
    UnaryNot = 42, "UNARY_NOT", None, 0, (1) -> (1);
    WithExceptStart = 43, "WITH_EXCEPT_START", None, 0, (5) -> (6);
    BinaryOp = 44, "BINARY_OP", Number, 5, (2) -> (1);
    BuildInterpolation = 45, "BUILD_INTERPOLATION", Number, 0, (2 + (n & 1)) -> (1);
    BuildList = 46, "BUILD_LIST", Number, 0, (n) -> (1);
    BuildMap = 47, "BUILD_MAP", Number, 0, (2 * n) -> (1);
    BuildSet = 48, "BUILD_SET", Number, 0, (n) -> (1);
    BuildSlice = 49, "BUILD_SLICE", Number, 0, (n) -> (1);
    BuildString = 50, "BUILD_STRING", Number, 0, (n) -> (1);
    BuildTuple = 51, "BUILD_TUPLE", Number, 0, (n) -> (1);
    Call = 52, "CALL", Number, 3, (2 + n) -> (1);
    CallIntrinsic1 = 53, "CALL_INTRINSIC_1", Number, 0, (1) -> (1);
    CallIntrinsic2 = 54, "CALL_INTRINSIC_2", Number, 0, (2) -> (1);
    CallKw = 55, "CALL_KW", Number, 3, (3 + n) -> (1);
    CompareOp = 56, "COMPARE_OP", Number, 1, (2) -> (1);
    ContainsOp = 57, "CONTAINS_OP", Number, 1, (2) -> (1);
    ConvertValue = 58, "CONVERT_VALUE", Number, 0, (1) -> (1);
    Copy = 59, "COPY", Number, 0, (n) -> (n + 1);
    CopyFreeVars = 60, "COPY_FREE_VARS", Number, 0, (0) -> (0);
    DeleteAttr = 61, "DELETE_ATTR", Name, 0, (1) -> (0);
    DeleteDeref = 62, "DELETE_DEREF", Cell, 0, (0) -> (0);
    DeleteFast = 63, "DELETE_FAST", Local, 0, (0) -> (0);
    DeleteGlobal = 64, "DELETE_GLOBAL", Name, 0, (0) -> (0);
    DeleteName = 65, "DELETE_NAME", Name, 0, (0) -> (0);
    DictMerge = 66, "DICT_MERGE", Number, 0, (n + 4) -> (n + 3);
    DictUpdate = 67, "DICT_UPDATE", Number, 0, (n + 1) -> (n);
    EndAsyncFor = 68, "END_ASYNC_FOR", Jump, 0, (2) -> (0);
    ExtendedArg = 69, "EXTENDED_ARG", Number, 0, (0) -> (0);
    ForIter = 70, "FOR_ITER", Jump, 1, (1) -> (2);
    GetAwaitable = 71, "GET_AWAITABLE", Number, 0, (1) -> (1);
    ImportFrom = 72, "IMPORT_FROM", Name, 0, (1) -> (2);
    ImportName = 73, "IMPORT_NAME", Name, 0, (2) -> (1);
    IsOp = 74, "IS_OP", Number, 0, (2) -> (1);
    JumpBackward = 75, "JUMP_BACKWARD", Jump, 1, (0) -> (0);
    JumpBackwardNoInterrupt = 76, "JUMP_BACKWARD_NO_INTERRUPT", Jump, 0, (0) -> (0);
    JumpForward = 77, "JUMP_FORWARD", Jump, 0, (0) -> (0);
    ListAppend = 78, "LIST_APPEND", Number, 0, (n + 1) -> (n);
    ListExtend = 79, "LIST_EXTEND", Number, 0, (n + 1) -> (n);
    LoadAttr = 80, "LOAD_ATTR", Name, 9, (1) -> (1 + (n & 1));
    LoadCommonConstant = 81, "LOAD_COMMON_CONSTANT", Number, 0, (0) -> (1);
    LoadConst = 82, "LOAD_CONST", Const, 0, (0) -> (1);
    LoadDeref = 83, "LOAD_DEREF", Cell, 0, (0) -> (1);
    LoadFast = 84, "LOAD_FAST", Local, 0, (0) -> (1);
    LoadFastAndClear = 85, "LOAD_FAST_AND_CLEAR", Local, 0, (0) -> (1);
    LoadFastBorrow = 86, "LOAD_FAST_BORROW", Local, 0, (0) -> (1);
    LoadFastBorrowLoadFastBorrow = 87, "LOAD_FAST_BORROW_LOAD_FAST_BORROW", Locals, 0, (0) -> (2);
    LoadFastCheck = 88, "LOAD_FAST_CHECK", Local, 0, (0) -> (1);
    LoadFastLoadFast = 89, "LOAD_FAST_LOAD_FAST", Locals, 0, (0) -> (2);
    LoadFromDictOrDeref = 90, "LOAD_FROM_DICT_OR_DEREF", Cell, 0, (1) -> (1);
    LoadFromDictOrGlobals = 91, "LOAD_FROM_DICT_OR_GLOBALS", Name, 0, (1) -> (1);
    LoadGlobal = 92, "LOAD_GLOBAL", Name, 4, (0) -> (1 + (n & 1));
    LoadName = 93, "LOAD_NAME", Name, 0, (0) -> (1);
    LoadSmallInt = 94, "LOAD_SMALL_INT", Number, 0, (0) -> (1);
    LoadSpecial = 95, "LOAD_SPECIAL", Number, 0, (1) -> (2);
    LoadSuperAttr = 96, "LOAD_SUPER_ATTR", Name, 1, (3) -> (1 + (n & 1));
    MakeCell = 97, "MAKE_CELL", Cell, 0, (0) -> (0);
    MapAdd = 98, "MAP_ADD", Number, 0, (n + 2) -> (n);
    MatchClass = 99, "MATCH_CLASS", Number, 0, (3) -> (1);
    PopJumpIfFalse = 100, "POP_JUMP_IF_FALSE", Jump, 1, (1) -> (0);
    PopJumpIfNone = 101, "POP_JUMP_IF_NONE", Jump, 1, (1) -> (0);
    PopJumpIfNotNone = 102, "POP_JUMP_IF_NOT_NONE", Jump, 1, (1) -> (0);
    PopJumpIfTrue = 103, "POP_JUMP_IF_TRUE", Jump, 1, (1) -> (0);
    RaiseVarargs = 104, "RAISE_VARARGS", Number, 0, (n) -> (0);
    Reraise = 105, "RERAISE", Number, 0, (1 + n) -> (n);
    Send = 106, "SEND", Jump, 1, (2) -> (2);
    SetAdd = 107, "SET_ADD", Number, 0, (n + 1) -> (n);
    SetFunctionAttribute = 108, "SET_FUNCTION_ATTRIBUTE", Number, 0, (2) -> (1);
    SetUpdate = 109, "SET_UPDATE", Number, 0, (n + 1) -> (n);
    StoreAttr = 110, "STORE_ATTR", Name, 4, (2) -> (0);
    StoreDeref = 111, "STORE_DEREF", Cell, 0, (1) -> (0);
    StoreFast = 112, "STORE_FAST", Local, 0, (1) -> (0);
    StoreFastLoadFast = 113, "STORE_FAST_LOAD_FAST", Locals, 0, (1) -> (1);
    StoreFastStoreFast = 114, "STORE_FAST_STORE_FAST", Locals, 0, (2) -> (0);
    StoreGlobal = 115, "STORE_GLOBAL", Name, 0, (1) -> (0);
    StoreName = 116, "STORE_NAME", Name, 0, (1) -> (0);
    Swap = 117, "SWAP", Number, 0, (n) -> (n);
    UnpackEx = 118, "UNPACK_EX", Number, 0, (1) -> (1 + (n & 0xFF) + (n >> 8));
    UnpackSequence = 119, "UNPACK_SEQUENCE", Number, 1, (1) -> (n);
    YieldValue = 120, "YIELD_VALUE", Number, 0, (1) -> (1);
    Resume = 128, "RESUME", Number, 0, (0) -> (0);

    // Pseudo-instructions, which the flow graph replaces. Their numbers are ours and never reach a code object.
    Jump = 240, "JUMP", Jump, 0, (0) -> (0);
    JumpIfFalse = 241, "JUMP_IF_FALSE", Jump, 0, (1) -> (1);
    JumpIfTrue = 242, "JUMP_IF_TRUE", Jump, 0, (1) -> (1);
    JumpNoInterrupt = 243, "JUMP_NO_INTERRUPT", Jump, 0, (0) -> (0);
    LoadClosure = 244, "LOAD_CLOSURE", Cell, 0, (0) -> (1);
    PopBlock = 245, "POP_BLOCK", None, 0, (0) -> (0);
    SetupCleanup = 246, "SETUP_CLEANUP", Handler, 0, (0) -> (2);
    SetupFinally = 247, "SETUP_FINALLY", Handler, 0, (0) -> (1);
    SetupWith = 248, "SETUP_WITH", Handler, 0, (0) -> (1);
    StoreFastMaybeNull = 249, "STORE_FAST_MAYBE_NULL", Local, 0, (1) -> (0);
}

/// A count that depends on an argument `n`, in a form that needs no branch: `base + each * (n & mask)`.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Formula {
    base: i8,
    each: i8,
    mask: i8,
}

impl Formula {
    /// For each operation, the formula for `pops_weight * pops + pushes_weight * pushes`.
    const fn table(pops_weight: i8, pushes_weight: i8) -> [Self; 256] {
        let mut table = [Self { base: 0, each: 0, mask: 0 }; 256];
        let mut number = 0;
        while number < 256 {
            if let Some(op) = Op::from_number(number as u8) {
                let (mut samples, mut n) = ([0; 3], 0);
                while n < 3 {
                    let (pops, pushes) = op.pops_and_pushes(n as u32);
                    samples[n] = pops_weight * pops as i8 + pushes_weight * pushes as i8;
                    n += 1;
                }
                let [at_0, at_1, at_2] = samples;
                table[number] = Self { base: at_0, each: at_1 - at_0, mask: if at_2 == at_0 { 1 } else { -1 } };
            }
            number += 1;
        }
        table
    }

    #[inline(always)]
    const fn at(self, n: u32) -> i32 {
        self.base as i32 + self.each as i32 * (n as i32 & self.mask as i32)
    }
}

impl Op {
    /// How many values the instruction takes from the stack, counting those that it only looks at.
    #[inline(always)]
    pub const fn pops(self, arg: u32) -> i32 {
        const POPS: &[Formula; 256] = &Formula::table(1, 0);
        POPS[self as usize].at(arg)
    }

    /// How much deeper the instruction leaves the stack. For `SETUP_*`, how much deeper its handler finds it.
    #[inline(always)]
    pub const fn stack_effect(self, arg: u32) -> i32 {
        const EFFECTS: &[Formula; 256] = &Formula::table(-1, 1);
        match self {
            // Its argument is two counts.
            Self::UnpackEx => Self::UnpackEx.pops_and_pushes(arg).1 as i32 - 1,
            _ => EFFECTS[self as usize].at(arg),
        }
    }

    /// The fields of the inline cache, each with its size in units.
    pub const fn cache_fields(self) -> &'static [(&'static str, u32)] {
        const COUNTER: (&str, u32) = ("counter", 1);
        match self {
            Self::BinaryOp => &[COUNTER, ("descr", 4)],
            Self::Call | Self::CallKw => &[COUNTER, ("func_version", 2)],
            Self::LoadAttr => &[COUNTER, ("version", 2), ("keys_version", 2), ("descr", 4)],
            Self::LoadGlobal => &[COUNTER, ("index", 1), ("module_keys_version", 1), ("builtin_keys_version", 1)],
            Self::StoreAttr => &[COUNTER, ("version", 2), ("index", 1)],
            Self::ToBool => &[COUNTER, ("version", 2)],
            _ if self.caches() > 0 => &[COUNTER],
            _ => &[],
        }
    }

    /// A table, by number, of whether an operation is among `ops`.
    pub(crate) const fn set(mut ops: &[Self]) -> [bool; 256] {
        let mut table = [false; 256];
        while let [op, rest @ ..] = ops {
            table[*op as usize] = true;
            ops = rest;
        }
        table
    }

    /// Whether the instruction may jump. `END_ASYNC_FOR` counts, though it only points back at its loop.
    #[inline(always)]
    pub const fn is_jump(self) -> bool {
        matches!(self.operand(), Operand::Jump)
    }

    /// Whether the instruction starts a range that an exception handler covers.
    #[inline(always)]
    pub const fn is_setup(self) -> bool {
        matches!(self, Self::SetupCleanup | Self::SetupFinally | Self::SetupWith)
    }

    /// Whether the argument is a place in the code.
    #[inline(always)]
    pub const fn has_target(self) -> bool {
        matches!(self.operand(), Operand::Jump | Operand::Handler)
    }

    /// Whether this is a jump that is always taken. Only assembly gives such a jump its direction.
    #[inline(always)]
    pub const fn always_jumps(self) -> bool {
        matches!(self, Self::Jump | Self::JumpNoInterrupt)
    }

    /// Whether the instruction returns or raises.
    #[inline(always)]
    pub const fn exits(self) -> bool {
        matches!(self, Self::ReturnValue | Self::RaiseVarargs | Self::Reraise)
    }

    /// Whether control never goes on to the next instruction.
    #[inline(always)]
    pub const fn never_continues(self) -> bool {
        const OPS: &[bool; 256] = &Op::set(&[
            Op::Jump,
            Op::JumpNoInterrupt,
            Op::JumpForward,
            Op::JumpBackward,
            Op::JumpBackwardNoInterrupt,
            Op::ReturnValue,
            Op::RaiseVarargs,
            Op::Reraise,
        ]);
        OPS[self as usize]
    }

    /// Whether nothing may follow the instruction in a basic block.
    #[inline(always)]
    pub const fn ends_block(self) -> bool {
        self.is_jump() || self.exits()
    }

    /// Whether the interpreter looks for signals and waiting threads here.
    #[inline(always)]
    pub const fn checks_interrupts(self) -> bool {
        matches!(self, Self::Call | Self::CallFunctionEx | Self::Resume | Self::Jump)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derived_tables_agree_with_the_declaration() {
        for op in (0..=255).filter_map(Op::from_number) {
            for arg in [0, 1, 2, 3, 255, 256, 1027] {
                let (pops, pushes) = op.pops_and_pushes(arg);
                assert_eq!((op.pops(arg), op.stack_effect(arg)), (pops as i32, pushes as i32 - pops as i32), "{op:?}");
            }
            assert_eq!(op.cache_fields().iter().map(|field| field.1).sum::<u32>(), op.caches(), "{op:?}");
        }
    }
}
