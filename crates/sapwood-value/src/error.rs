use std::borrow::Cow;
use std::fmt;

/// Why an operation has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The class of the exception.
    pub kind: ErrorKind,
    /// `str()` of the exception.
    pub message: Cow<'static, str>,
}

/// The exception that CPython raises, or Sapwood's own reason to give no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ErrorKind {
    TypeError,
    ValueError,
    ZeroDivisionError,
    OverflowError,
    IndexError,
    KeyError,
    /// The result would pass [`MAX_INT_BITS`](crate::MAX_INT_BITS) or [`MAX_SIZE`](crate::MAX_SIZE).
    TooLarge,
    /// The result depends on which object holds a value, as that of `1000 is 1000` does.
    Undecided,
}

impl ErrorKind {
    /// The name of the exception's class, unless the refusal is Sapwood's own.
    pub const fn exception(self) -> Option<&'static str> {
        Some(match self {
            Self::TypeError => "TypeError",
            Self::ValueError => "ValueError",
            Self::ZeroDivisionError => "ZeroDivisionError",
            Self::OverflowError => "OverflowError",
            Self::IndexError => "IndexError",
            Self::KeyError => "KeyError",
            Self::TooLarge | Self::Undecided => return None,
        })
    }

    #[cold]
    pub(crate) fn with(self, message: impl Into<Cow<'static, str>>) -> Error {
        Error { kind: self, message: message.into() }
    }
}

impl Error {
    pub(crate) fn division_by_zero() -> Self {
        ErrorKind::ZeroDivisionError.with("division by zero")
    }

    pub(crate) fn too_many_items() -> Self {
        ErrorKind::TooLarge.with(format!("the result would have more than {} items or bytes", crate::MAX_SIZE))
    }
}

/// The last line of CPython's traceback.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(exception) = self.kind.exception() {
            write!(f, "{exception}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
