//! What is kept of an expression: where it is, what to call it, and whether it can be a target.

use super::finding::Place;

/// An expression or a pattern that has been read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Phrase {
    /// Without any parentheses around the whole.
    pub whole: Part,
    /// Whether there are such parentheses.
    pub is_grouped: bool,
    obstacles: Obstacles,
}

/// A run of tokens and what they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Part {
    first: u32,
    last: u32,
    pub shape: Shape,
}

/// What a target is for.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Assign,
    Delete,
    /// After `for`, where `a in b` has been read as one comparison.
    Loop,
}

/// For each [`Use`], the first part that cannot be a target.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Obstacles([Option<Part>; 3]);

/// The kinds of expression that messages tell apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Name,
    Attribute,
    Subscript,
    Starred,
    List,
    Tuple,
    Set,
    Dict,
    ListComprehension,
    SetComprehension,
    DictComprehension,
    Generator,
    Call,
    Operation,
    Comparison,
    Conditional,
    Walrus,
    Lambda,
    Yield,
    Await,
    FString,
    TString,
    Literal,
    None,
    True,
    False,
    Ellipsis,
    /// Parts that are not expressions, and that no message names.
    Other,
}

impl Phrase {
    /// The tokens from `first` up to `end`.
    pub fn new(shape: Shape, first: usize, end: usize) -> Self {
        let whole = Part { first: first as u32, last: end as u32 - 1, shape };
        let is_target = matches!(shape, Shape::Name | Shape::Attribute | Shape::Subscript | Shape::List | Shape::Tuple);
        Self { whole, is_grouped: false, obstacles: Obstacles([(!is_target).then_some(whole); 3]) }
    }

    /// A list or tuple is a target if its items are.
    pub fn holding(self, obstacles: Obstacles) -> Self {
        Self { obstacles, ..self }
    }

    /// For these uses, the phrase is a target if `inner` is.
    pub fn as_good_as(mut self, inner: Option<Self>, uses: &[Use]) -> Self {
        for &target_use in uses {
            self.obstacles.0[target_use as usize] = inner.and_then(|inner| inner.obstacle(target_use));
        }
        self
    }

    pub fn shape(self) -> Shape {
        self.whole.shape
    }

    pub fn obstacle(self, target_use: Use) -> Option<Part> {
        self.obstacles.0[target_use as usize]
    }

    /// Whether it can be annotated, or be the target of `+=`.
    pub fn is_single_target(self) -> bool {
        matches!(self.shape(), Shape::Name | Shape::Attribute | Shape::Subscript)
    }

    pub fn first(self) -> usize {
        self.whole.first as usize
    }

    pub fn last(self) -> usize {
        self.whole.last as usize
    }

    pub fn place(self) -> Place {
        self.whole.place()
    }

    /// From the start of this to the end of `other`.
    pub fn through(self, other: Self) -> Place {
        Place::Tokens(self.first(), other.last())
    }
}

impl Part {
    pub fn place(self) -> Place {
        Place::Tokens(self.first as usize, self.last as usize)
    }
}

impl Obstacles {
    /// Takes in the next item of a list or tuple.
    pub fn add(&mut self, item: Phrase) {
        for (first, next) in self.0.iter_mut().zip(item.obstacles.0) {
            *first = first.or(next);
        }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Name => "name",
            Self::Attribute => "attribute",
            Self::Subscript => "subscript",
            Self::Starred => "starred",
            Self::List => "list",
            Self::Tuple => "tuple",
            Self::Set => "set display",
            Self::Dict => "dict literal",
            Self::ListComprehension => "list comprehension",
            Self::SetComprehension => "set comprehension",
            Self::DictComprehension => "dict comprehension",
            Self::Generator => "generator expression",
            Self::Call => "function call",
            Self::Operation | Self::Other => "expression",
            Self::Comparison => "comparison",
            Self::Conditional => "conditional expression",
            Self::Walrus => "named expression",
            Self::Lambda => "lambda",
            Self::Yield => "yield expression",
            Self::Await => "await expression",
            Self::FString => "f-string expression",
            Self::TString => "t-string expression",
            Self::Literal => "literal",
            Self::None => "None",
            Self::True => "True",
            Self::False => "False",
            Self::Ellipsis => "ellipsis",
        })
    }
}
