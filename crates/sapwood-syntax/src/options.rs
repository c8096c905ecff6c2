//! What to parse, and as which version of Python.

use std::fmt;
use std::str::FromStr;

/// The arguments of `ast.parse` that shape the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// What the text is.
    pub mode: Mode,
    /// Syntax newer than this is refused, as with `feature_version`.
    pub version: Version,
    /// Whether `# type:` comments go in the tree, and what to do with a misplaced one.
    pub type_comments: TypeComments,
}

impl From<Mode> for Options {
    fn from(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }
}

/// What a text is parsed as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// A module.
    #[default]
    Exec,
    /// One expression.
    Eval,
    /// One statement, as typed at the prompt.
    Single,
    /// A signature comment: `(int, str) -> bool`.
    FuncType,
}

/// How `# type:` comments are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TypeComments {
    /// They are ordinary comments.
    #[default]
    Ignore,
    /// They go in the tree, and a misplaced one is a syntax error, as with `type_comments=True`.
    Strict,
    /// They go in the tree, and a misplaced one is an ordinary comment.
    Lenient,
}

/// A version of Python 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// 14 in Python 3.14.
    pub minor: u8,
}

impl Version {
    /// The version that Sapwood matches unless asked for another.
    pub const DEFAULT: Self = Self::new(14);
    /// The newest version whose grammar is known.
    pub const NEWEST: Self = Self::new(15);

    /// Python 3.`minor`.
    pub const fn new(minor: u8) -> Self {
        Self { minor }
    }

    /// Whether this version has `feature`.
    #[inline]
    pub const fn has(self, feature: Feature) -> bool {
        self.minor >= feature.since().minor
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "3.{}", self.minor)
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let version = text.trim().strip_prefix("3.").and_then(|minor| minor.parse().ok()).map(Self::new);
        version
            .filter(|&version| version <= Self::NEWEST)
            .ok_or_else(|| format!("expected a version from 3.0 to {}, such as {}", Self::NEWEST, Self::DEFAULT))
    }
}

/// Syntax that older versions of Python refuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Feature {
    MatrixMultiplication,
    Async,
    VariableAnnotations,
    AsyncComprehensions,
    NumberUnderscores,
    AssignmentExpressions,
    PositionalOnlyParameters,
    PatternMatching,
    ExceptStar,
    TypeParameters,
    TypeParameterDefaults,
    TemplateStrings,
    BareExceptTuples,
    LazyImports,
    UnpackingInComprehensions,
    PlusInPatterns,
}

impl Feature {
    /// The first version that has the feature.
    pub const fn since(self) -> Version {
        Version::new(match self {
            Self::MatrixMultiplication | Self::Async => 5,
            Self::VariableAnnotations | Self::AsyncComprehensions | Self::NumberUnderscores => 6,
            Self::AssignmentExpressions | Self::PositionalOnlyParameters => 8,
            Self::PatternMatching => 10,
            Self::ExceptStar => 11,
            Self::TypeParameters => 12,
            Self::TypeParameterDefaults => 13,
            Self::TemplateStrings | Self::BareExceptTuples => 14,
            Self::LazyImports | Self::UnpackingInComprehensions | Self::PlusInPatterns => 15,
        })
    }
}
