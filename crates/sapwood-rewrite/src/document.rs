//! The text round the nodes of a parsed tree: comments, parentheses, line ends and indentation.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use sapwood_source::Span;
use sapwood_syntax::tree::{Constant, Expr, ExprKind, Node, PatternKind, StmtKind};
use sapwood_syntax::{TokenKind, Tree, tokenize};

/// A tree that is fresh from the parser, with what its nodes leave out.
#[derive(Debug)]
pub(crate) struct Document<'t> {
    pub tree: Cow<'t, Tree>,
    strings: OnceLock<Vec<Span>>,
    comments: OnceLock<Vec<Span>>,
}

impl<'t> Document<'t> {
    pub fn new(tree: Cow<'t, Tree>) -> Self {
        Self { tree, strings: OnceLock::new(), comments: OnceLock::new() }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.tree.source()[span.range()]
    }

    /// The byte at `at`, or 0 past either end.
    pub fn byte(&self, at: u32) -> u8 {
        self.tree.source().as_bytes().get(at as usize).copied().unwrap_or(0)
    }

    pub fn len(&self) -> u32 {
        self.tree.source().len() as u32
    }

    /// Every comment, in order. The tree knows where the strings are, so only a few of those need to be lexed again.
    pub fn comments(&self) -> &[Span] {
        self.comments.get_or_init(|| {
            let bytes = self.tree.source().as_bytes();
            let (mut comments, mut at, mut strings) = (Vec::new(), 0, self.strings().iter().peekable());
            while let Some(offset) = memchr::memchr(b'#', &bytes[at..]) {
                let hash = at + offset;
                while strings.next_if(|string| string.end <= hash as u32).is_some() {}
                if let Some(&string) = strings.next_if(|string| string.start <= hash as u32) {
                    if has_line_break(self.text(string)) {
                        let tokens = self.tokens_of(string).filter(|&(kind, _)| kind == TokenKind::Comment);
                        comments.extend(tokens.map(|(_, span)| span));
                    }
                    at = string.end as usize;
                } else {
                    at = memchr::memchr2(b'\n', b'\r', &bytes[hash..]).map_or(bytes.len(), |len| hash + len);
                    comments.push(Span::new(hash as u32, at as u32));
                }
            }
            comments
        })
    }

    /// The places in [`Self::comments`] of those that start in `span`.
    pub fn comments_in(&self, span: Span) -> Range<usize> {
        if span.len() < 32 && !self.text(span).bytes().any(|byte| byte == b'#') {
            return 0..0;
        }
        let comments = self.comments();
        let first = comments.partition_point(|comment| comment.start < span.start);
        first..first + comments[first..].partition_point(|comment| comment.start < span.end)
    }

    pub fn has_comment(&self, span: Span) -> bool {
        !self.comments_in(span).is_empty()
    }

    /// The single literals in `span` that may hold a line break. An f-string counts whole, fields included.
    pub fn long_literals(&self, span: Span) -> Vec<Span> {
        let mut literals = Vec::new();
        for &string in overlapping(self.strings(), span).iter().filter(|&&string| self.is_multiline(string)) {
            let (mut depth, mut start) = (0, 0);
            for (kind, token) in self.tokens_of(string) {
                start = if depth == 0 { token.start } else { start };
                depth += i32::from(matches!(kind, TokenKind::FStringStart | TokenKind::TStringStart));
                depth -= i32::from(matches!(kind, TokenKind::FStringEnd | TokenKind::TStringEnd));
                if depth == 0 && matches!(kind, TokenKind::String | TokenKind::FStringEnd | TokenKind::TStringEnd) {
                    literals.push(Span::new(start, token.end));
                }
            }
        }
        literals
    }

    /// The outermost string expressions, in order. Each may be several literals side by side.
    fn strings(&self) -> &[Span] {
        self.strings.get_or_init(|| {
            let mut strings: Vec<Span> = Vec::new();
            // Parents come after their children, so going backwards meets an f-string before its parts.
            for (_, &Expr { span, kind }) in self.tree.all::<Expr>().rev() {
                if let ExprKind::Constant { value: Constant::Str(_) | Constant::Bytes(_), .. }
                | ExprKind::JoinedStr { .. }
                | ExprKind::TemplateStr { .. } = kind
                    && strings.last().is_none_or(|outer| !outer.contains(span))
                {
                    strings.push(span);
                }
            }
            strings.reverse();
            strings.sort();
            strings
        })
    }

    fn tokens_of(&self, string: Span) -> impl Iterator<Item = (TokenKind, Span)> {
        let place = move |offset: u32| (string.start + offset).saturating_sub(1);
        let tokens = tokenize(&format!("({})", self.text(string))).list.into_iter();
        tokens.map(move |token| (token.kind, Span::new(place(token.span.start), place(token.span.end))))
    }

    /// The text of a node: with its decorators, and without the parentheses that `f(x for x in y)` shares with its call.
    pub fn extent(&self, node: Node) -> Span {
        let span = self.tree.span(node).unwrap_or_default();
        match node {
            Node::Stmt(id) => match self.tree[id].kind {
                StmtKind::FunctionDef { decorator_list, .. }
                | StmtKind::AsyncFunctionDef { decorator_list, .. }
                | StmtKind::ClassDef { decorator_list, .. }
                    if let Some(&first) = self.tree[decorator_list].first() =>
                {
                    self.decorator(first.into()).cover(span)
                }
                _ => span,
            },
            Node::Expr(id)
                if matches!(self.tree[id].kind, ExprKind::GeneratorExp { .. }) && self.is_call(span.start) =>
            {
                Span::new(self.next_token(span.start + 1), self.previous_token_end(span.end - 1))
            }
            _ => span,
        }
    }

    /// The text of a decorator, from its `@`.
    pub fn decorator(&self, node: Node) -> Span {
        let span = self.grouped(self.extent(node));
        Span::new(self.previous_token_end(span.start).saturating_sub(1), span.end)
    }

    /// `span` with the parentheses that only group it.
    pub fn grouped(&self, mut span: Span) -> Span {
        loop {
            let after = self.next_token(span.end);
            if self.byte(after) != b')' {
                return span;
            }
            let before = self.previous_token_end(span.start).wrapping_sub(1);
            if self.byte(before) != b'(' || self.is_call(before) {
                return span;
            }
            span = Span::new(before, after + 1);
        }
    }

    /// Whether the parenthesis at `at` follows an operand.
    fn is_call(&self, at: u32) -> bool {
        let before = self.text(Span::new(0, at)).trim_end_matches([' ', '\t']);
        let word = &before[before.trim_end_matches(is_word_char).len()..];
        let is_keyword =
            !word.starts_with(['N', 'T', 'F']) && TokenKind::KEYWORDS.iter().any(|kind| kind.text() == word);
        before.ends_with([')', ']', '}', '\'', '"', '.']) || !word.is_empty() && !is_keyword
    }

    /// Whether a tuple, generator or sequence pattern has brackets of its own.
    pub fn has_brackets(&self, node: Node) -> bool {
        let tree = &*self.tree;
        let span = self.extent(node);
        let first: Option<Node> = match node {
            Node::Expr(id) => match tree[id].kind {
                ExprKind::Tuple { elts, .. } => tree[elts].first().map(|&first| first.into()),
                _ => return span == tree[id].span,
            },
            Node::Pattern(id) if let PatternKind::MatchSequence { patterns } = tree[id].kind => {
                tree[patterns].first().map(|&first| first.into())
            }
            _ => None,
        };
        first.is_none_or(|first| self.grouped(self.extent(first)).start > span.start)
    }

    /// The start of the first token at or after `at`, which is outside strings.
    pub fn next_token(&self, mut at: u32) -> u32 {
        loop {
            match self.byte(at) {
                b'#' => at = self.line_end(at),
                b' ' | b'\t' | b'\x0c' | b'\n' | b'\r' | b'\\' => at += 1,
                _ => return at,
            }
        }
    }

    /// The end of the last token before `at`, or 0.
    pub fn previous_token_end(&self, mut at: u32) -> u32 {
        loop {
            match self.byte(at.wrapping_sub(1)) {
                b'\n' | b'\r' => {
                    let comments = self.comments();
                    let ending_here = comments.binary_search_by_key(&(at - 1), |comment| comment.end);
                    at = ending_here.map_or(at - 1, |index| comments[index].start);
                }
                b' ' | b'\t' | b'\x0c' | b'\\' => at -= 1,
                _ => return at,
            }
        }
    }

    /// What follows a statement or header that ends at `from`, through the line break; `None` if more code does.
    pub fn rest_of_line(&self, from: u32) -> Option<Span> {
        let mut at = from;
        loop {
            match self.byte(at) {
                b' ' | b'\t' | b'\x0c' | b';' => at += 1,
                b'\\' => at = self.next_line(at),
                b'#' | b'\n' | b'\r' | 0 => return Some(Span::new(from, self.next_line(at))),
                _ => return None,
            }
        }
    }

    /// The end of the comment lines from the line start `at` on that are indented more than `indent`.
    pub fn deeper_comments_end(&self, mut at: u32, indent: usize) -> u32 {
        let mut end = at;
        while at < self.len() {
            let depth = leading_blanks(self.text(Span::new(at, self.len()))).len();
            let first = self.byte(at + depth as u32);
            if !matches!(first, b'\n' | b'\r') && (first != b'#' || depth <= indent) {
                break;
            }
            at = self.next_line(at);
            end = if first == b'#' { at } else { end };
        }
        end
    }

    /// The offset of the first line break at or after `at`, or the end.
    pub fn line_end(&self, at: u32) -> u32 {
        let rest = &self.tree.source().as_bytes()[at as usize..];
        at + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()) as u32
    }

    pub fn next_line(&self, at: u32) -> u32 {
        let end = self.line_end(at);
        (end + if [self.byte(end), self.byte(end + 1)] == *b"\r\n" { 2 } else { 1 }).min(self.len())
    }

    pub fn line_start(&self, at: u32) -> u32 {
        // Most lines are short, and most files are done with before an index of their lines would pay.
        let from = at.saturating_sub(512);
        match memchr::memrchr2(b'\n', b'\r', &self.tree.source().as_bytes()[from as usize..at as usize]) {
            Some(line_break) => from + line_break as u32 + 1,
            None if from == 0 => 0,
            None => at - self.tree.lines().position(at).column,
        }
    }

    /// The indentation of the line that `at` is on.
    pub fn indent(&self, at: u32) -> &str {
        leading_blanks(self.text(Span::new(self.line_start(at), self.len())).trim_start_matches('\x0c'))
    }

    pub fn is_multiline(&self, span: Span) -> bool {
        self.line_start(span.end) > span.start
    }
}

pub(crate) fn is_word_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii()
}

pub(crate) fn has_line_break(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

pub(crate) fn leading_blanks(text: &str) -> &str {
    &text[..text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()]
}

/// The members of `spans`, which are in order and apart, that share a byte with `span`.
pub(crate) fn overlapping(spans: &[Span], span: Span) -> &[Span] {
    let spans = &spans[spans.partition_point(|other| other.end <= span.start)..];
    &spans[..spans.partition_point(|other| other.start < span.end)]
}
