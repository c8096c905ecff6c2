//! The words and signs of Python.

use sapwood_source::Span;

/// One token of a source text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Whether the text can be used as it stands: a name that is ASCII, string content with no backslash, carriage
    /// return or doubled brace, or an integer of a few decimal digits.
    pub(crate) plain: bool,
    /// Where it is.
    pub span: Span,
}

macro_rules! token_kinds {
    (
        others { $( $(#[$doc:meta])* $Other:ident $other_name:literal, )* }
        operators { $( $Operator:ident $operator_text:literal $operator_name:literal, )* }
        keywords { $( $Keyword:ident $keyword_text:literal, )* }
    ) => {
        /// The kinds of token. Soft keywords such as `match` are names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum TokenKind {
            $( $(#[$doc])* #[doc = concat!("`", $other_name, "`")] $Other, )*
            $( #[doc = concat!("`", $operator_text, "`")] $Operator, )*
            $( #[doc = concat!("`", $keyword_text, "`")] $Keyword, )*
        }

        impl TokenKind {
            /// The operators and delimiters.
            pub const OPERATORS: &[Self] = &[$(Self::$Operator),*];
            /// The reserved words.
            pub const KEYWORDS: &[Self] = &[$(Self::$Keyword),*];

            /// The spelling of an operator or keyword; empty for the rest.
            pub const fn text(self) -> &'static str {
                match self {
                    $( Self::$Other => "", )*
                    $( Self::$Operator => $operator_text, )*
                    $( Self::$Keyword => $keyword_text, )*
                }
            }

            /// The name of the exact type in Python's `token` module.
            pub const fn exact_name(self) -> &'static str {
                match self {
                    $( Self::$Other => $other_name, )*
                    $( Self::$Operator => $operator_name, )*
                    $( Self::$Keyword => "NAME", )*
                }
            }

            /// Whether this is an operator or delimiter.
            pub const fn is_operator(self) -> bool {
                matches!(self, $(Self::$Operator)|*)
            }

            /// The reserved word that is spelled so.
            #[inline]
            pub fn keyword(word: &str) -> Option<Self> {
                match word {
                    $( $keyword_text => Some(Self::$Keyword), )*
                    _ => None,
                }
            }

            /// Whether this is a reserved word.
            pub const fn is_keyword(self) -> bool {
                matches!(self, $(Self::$Keyword)|*)
            }
        }
    };
}

token_kinds! {
    others {
        EndMarker "ENDMARKER",
        /// The last token where the lexer met an error:
        Error "ERRORTOKEN",
        /// A `$`, `?` or backtick, which the lexer passes on and no rule of the grammar takes:
        Stray "OP",
        Name "NAME",
        Number "NUMBER",
        String "STRING",
        FStringStart "FSTRING_START",
        FStringMiddle "FSTRING_MIDDLE",
        FStringEnd "FSTRING_END",
        TStringStart "TSTRING_START",
        TStringMiddle "TSTRING_MIDDLE",
        TStringEnd "TSTRING_END",
        /// The end of a statement's last line:
        Newline "NEWLINE",
        Indent "INDENT",
        Dedent "DEDENT",
        /// Only with type comments on; the span is the text after `# type: `:
        TypeComment "TYPE_COMMENT",
        /// Only where trivia are kept:
        Comment "COMMENT",
        /// A line end that ends no statement, only where trivia are kept:
        Nl "NL",
    }
    operators {
        LeftParen "(" "LPAR",
        RightParen ")" "RPAR",
        LeftBracket "[" "LSQB",
        RightBracket "]" "RSQB",
        LeftBrace "{" "LBRACE",
        RightBrace "}" "RBRACE",
        Colon ":" "COLON",
        Comma "," "COMMA",
        Semicolon ";" "SEMI",
        Dot "." "DOT",
        Ellipsis "..." "ELLIPSIS",
        Arrow "->" "RARROW",
        Exclamation "!" "EXCLAMATION",
        Equal "=" "EQUAL",
        ColonEqual ":=" "COLONEQUAL",
        Tilde "~" "TILDE",
        Plus "+" "PLUS",
        Minus "-" "MINUS",
        Star "*" "STAR",
        At "@" "AT",
        Slash "/" "SLASH",
        Percent "%" "PERCENT",
        DoubleStar "**" "DOUBLESTAR",
        LeftShift "<<" "LEFTSHIFT",
        RightShift ">>" "RIGHTSHIFT",
        Bar "|" "VBAR",
        Caret "^" "CIRCUMFLEX",
        Ampersand "&" "AMPER",
        DoubleSlash "//" "DOUBLESLASH",
        PlusEqual "+=" "PLUSEQUAL",
        MinusEqual "-=" "MINEQUAL",
        StarEqual "*=" "STAREQUAL",
        AtEqual "@=" "ATEQUAL",
        SlashEqual "/=" "SLASHEQUAL",
        PercentEqual "%=" "PERCENTEQUAL",
        DoubleStarEqual "**=" "DOUBLESTAREQUAL",
        LeftShiftEqual "<<=" "LEFTSHIFTEQUAL",
        RightShiftEqual ">>=" "RIGHTSHIFTEQUAL",
        BarEqual "|=" "VBAREQUAL",
        CaretEqual "^=" "CIRCUMFLEXEQUAL",
        AmpersandEqual "&=" "AMPEREQUAL",
        DoubleSlashEqual "//=" "DOUBLESLASHEQUAL",
        EqualEqual "==" "EQEQUAL",
        NotEqual "!=" "NOTEQUAL",
        LessGreater "<>" "OP",
        Less "<" "LESS",
        LessEqual "<=" "LESSEQUAL",
        Greater ">" "GREATER",
        GreaterEqual ">=" "GREATEREQUAL",
    }
    keywords {
        False "False",
        None "None",
        True "True",
        And "and",
        As "as",
        Assert "assert",
        Async "async",
        Await "await",
        Break "break",
        Class "class",
        Continue "continue",
        Def "def",
        Del "del",
        Elif "elif",
        Else "else",
        Except "except",
        Finally "finally",
        For "for",
        From "from",
        Global "global",
        If "if",
        Import "import",
        In "in",
        Is "is",
        Lambda "lambda",
        Nonlocal "nonlocal",
        Not "not",
        Or "or",
        Pass "pass",
        Raise "raise",
        Return "return",
        Try "try",
        While "while",
        With "with",
        Yield "yield",
    }
}

impl TokenKind {
    /// The name that `tokenize` gives the type: `OP` for every operator.
    pub const fn name(self) -> &'static str {
        if self.is_operator() { "OP" } else { self.exact_name() }
    }
}
