//! Statements, declarations and types. Each function carries its grammar rule.

use sapwood_source::{Diagnostic, Lang, Span};

use super::fold::Folded;
use super::lexer::{Lexer, Token, keyword};
use super::*;
use crate::messages::syntax as say;
use crate::{Basic, Refusable, descend, excerpt};

/// Parses a program. A diagnostic speaks `lang`.
pub fn parse(source: &str, lang: Lang) -> Result<Tree, Diagnostic> {
    parse_by(source, lang, |parser| parser.program()).map(|(tree, ())| tree)
}

/// Parses an initialiser alone.
pub(crate) fn parse_value(source: &str, lang: Lang) -> Result<(Tree, ExprId), Diagnostic> {
    parse_by(source, lang, |parser| {
        let value = parser.initialiser()?;
        if parser.token == Token::End { Ok(value) } else { Err(parser.expected("`,`")) }
    })
}

fn parse_by<T>(
    source: &str,
    lang: Lang,
    rule: impl FnOnce(&mut Parser<'_>) -> Refusable<T>,
) -> Result<(Tree, T), Diagnostic> {
    let folded = Folded::new(source);
    let mut tree = Tree::for_source(source.len());
    let unnamed = tree.names.add("_");
    let mut parser = Parser {
        source,
        lexer: Lexer::new(&folded, unnamed, lang),
        unnamed,
        token: Token::End,
        span: Span::default(),
        end: 0,
        first_word: None,
        equals_compares: false,
        assignment: None,
        depth: 0,
        tree,
        lang,
    };
    let result = parser.advance().and_then(|()| rule(&mut parser)).map_err(|error| *error)?;
    Ok((parser.tree, result))
}

pub(super) struct Parser<'a> {
    source: &'a str,
    pub lexer: Lexer<'a>,
    pub token: Token,
    pub span: Span,
    /// Where the token before this one ends.
    end: u32,
    /// The name that began the latest statement, which may be a misspelt keyword.
    first_word: Option<Name>,
    /// The name of a parameter that has none, as in `int f(int);`.
    unnamed: Name,
    /// Whether this is a condition such as that of `if a = b then`.
    pub equals_compares: bool,
    /// The latest `=` that assigned.
    pub assignment: Option<Span>,
    depth: u32,
    pub tree: Tree,
    pub lang: Lang,
}

impl Parser<'_> {
    /// program → statement*
    fn program(&mut self) -> Refusable<()> {
        let mut body = Vec::new();
        while self.token != Token::End {
            body.push(self.statement()?);
        }
        // The outer braces are optional, and functions may stand outside them.
        let is_variable_or_code = |&(_, &stmt): &(usize, &StmtId)| {
            !matches!(self.tree[stmt].kind, StmtKind::Function(_) | StmtKind::DeclareRecord(_) | StmtKind::Empty)
        };
        let mut others = body.iter().enumerate().filter(is_variable_or_code);
        if let (Some((at, &only)), None) = (others.next(), others.next())
            && let StmtKind::Block(inner) = &self.tree[only].kind
        {
            body.splice(at..=at, inner.iter().copied());
        }
        self.tree.body = body;
        Ok(())
    }

    fn statement(&mut self) -> Refusable<StmtId> {
        let start = self.span.start;
        self.first_word = if let Token::Name(name) = self.token { Some(name) } else { None };
        let kind = self.nested(Self::statement_kind)?;
        let span = self.since(start);
        Ok(self.tree.add_stmt(kind, span))
    }

    fn statement_kind(&mut self) -> Refusable<StmtKind> {
        let kind = match self.token {
            Token::Mark(b'{') => return self.block().map(StmtKind::Block),
            Token::Basic(_) | Token::Void | Token::Record | Token::Define => return self.declaration(),
            Token::If => return self.if_statement(),
            Token::For => return self.for_statement(),
            Token::Switch => return self.switch_statement(),
            Token::While => return self.while_statement(),
            // do statement while ( expression ) ;
            Token::Do => {
                self.advance()?;
                let body = self.statement()?;
                if !self.eat(Token::While)? {
                    return Err(self.expected("`while`"));
                }
                StmtKind::Do { body, test: self.parenthesised()? }
            }
            Token::Break => self.advance().map(|()| StmtKind::Break)?,
            Token::Continue => self.advance().map(|()| StmtKind::Continue)?,
            // return expression? ;
            Token::Return => {
                self.advance()?;
                StmtKind::Return(if self.at_end_of_statement() { None } else { Some(self.expression()?) })
            }
            Token::Mark(b';') => StmtKind::Empty,
            _ => StmtKind::Expr(self.sequence()?),
        };
        self.semicolon().map(|()| kind)
    }

    /// block → { statement* }
    fn block(&mut self) -> Refusable<Box<[StmtId]>> {
        let open = self.span;
        self.expect(b'{')?;
        let mut body = Vec::new();
        while !self.closes(open)? {
            body.push(self.statement()?);
        }
        Ok(body.into())
    }

    /// Takes the `}` for the brace at `open`, if it is next.
    fn closes(&mut self, open: Span) -> Refusable<bool> {
        if self.token == Token::End {
            return Err(Box::new(Diagnostic::error(say::unclosed_brace(self.lang), open)));
        }
        self.eat_mark(b'}')
    }

    /// while condition do? statement
    fn while_statement(&mut self) -> Refusable<StmtKind> {
        self.advance()?;
        let (test, is_bare) = self.condition()?;
        let (start, assignment) = (self.span.start, self.assignment);
        if !self.eat(Token::Do)? {
            return if is_bare {
                Err(self.expected("`do`"))
            } else {
                Ok(StmtKind::While { test, body: self.statement()? })
            };
        }
        let mut body = self.statement()?;
        // In `while (a) do S while (b);` the `do` starts a loop of its own.
        if !is_bare && self.eat(Token::While)? {
            let inner = StmtKind::Do { body, test: self.parenthesised()? };
            self.semicolon()?;
            body = self.tree.add_stmt(inner, self.since(start));
        } else if let Some(span) = assignment {
            return Err(Box::new(Diagnostic::error(say::assigns_in_condition(self.lang), span)));
        }
        Ok(StmtKind::While { test, body })
    }

    /// if condition then? statement (else statement)?
    fn if_statement(&mut self) -> Refusable<StmtKind> {
        self.advance()?;
        let (test, is_bare) = self.condition()?;
        if is_bare && !self.eat(Token::Then)? {
            return Err(self.expected("`then`"));
        }
        let then = self.statement()?;
        let otherwise = if self.eat(Token::Else)? { Some(self.statement()?) } else { None };
        Ok(StmtKind::If { test, then, otherwise })
    }

    /// for ( statement expression? ; sequence? ) statement
    fn for_statement(&mut self) -> Refusable<StmtKind> {
        self.advance()?;
        self.expect(b'(')?;
        let start = self.statement()?;
        let test = if self.token == Token::Mark(b';') { None } else { Some(self.expression()?) };
        self.expect(b';')?;
        let step = if self.token == Token::Mark(b')') { None } else { Some(self.sequence()?) };
        self.expect(b')')?;
        Ok(StmtKind::For { start, test, step, body: self.statement()? })
    }

    /// switch ( expression ) { ((case expression | default) : statement*)* }
    fn switch_statement(&mut self) -> Refusable<StmtKind> {
        self.advance()?;
        let value = self.parenthesised()?;
        let open = self.span;
        self.expect(b'{')?;
        let mut cases = Vec::new();
        while !self.closes(open)? {
            let start = self.span.start;
            let value = match self.token {
                Token::Case => self.advance().and_then(|()| self.expression()).map(Some)?,
                Token::Default => self.advance().map(|()| None)?,
                _ => return Err(self.expected("`case`")),
            };
            self.expect(b':')?;
            let span = self.since(start);
            let mut body = Vec::new();
            while !matches!(self.token, Token::Case | Token::Default | Token::Mark(b'}') | Token::End) {
                body.push(self.statement()?);
            }
            cases.push(Case { value, span, body: body.into() });
        }
        Ok(StmtKind::Switch { value, cases: cases.into() })
    }

    /// declaration → type declarator (, declarator)* ; | record ; | define? type declarator ( parameters ) (block | ;)
    fn declaration(&mut self) -> Refusable<StmtKind> {
        self.eat(Token::Define)?;
        let base = self.base_type()?;
        if matches!(self.tree[base].kind, TypeExprKind::Record(Some(_), _)) && self.at_end_of_statement() {
            return self.semicolon().map(|()| StmtKind::DeclareRecord(base));
        }
        let mut declarator = self.declarator(base, false)?;
        if self.eat_mark(b'(')? {
            return self.function(declarator);
        }
        let mut declarators = Vec::with_capacity(1);
        loop {
            if self.eat_mark(b'=')? {
                declarator.value = Some(self.initialiser()?);
            }
            declarators.push(declarator);
            if !self.eat_mark(b',')? {
                return self.semicolon().map(|()| StmtKind::Declare(declarators.into()));
            }
            declarator = self.declarator(base, false)?;
        }
    }

    /// parameters → void | (type declarator (, type declarator)*)?
    fn function(&mut self, heading: Declarator) -> Refusable<StmtKind> {
        let mut parameters = self.separated(b')', |parser| {
            let base = parser.base_type()?;
            parser.declarator(base, true)
        })?;
        if matches!(*parameters, [only] if matches!(self.tree[only.ty].kind, TypeExprKind::Void) && only.hidden) {
            parameters = Box::default();
        }
        let body =
            if self.token == Token::Mark(b'{') { Some(self.block()?) } else { self.semicolon().map(|()| None)? };
        Ok(StmtKind::Function(Box::new(Function { heading, parameters, body })))
    }

    /// declarator → *… name dimensions
    fn declarator(&mut self, base: TypeExprId, may_lack_name: bool) -> Refusable<Declarator> {
        let ty = self.pointers(base)?;
        let span = self.span;
        let hidden = may_lack_name && !matches!(self.token, Token::Name(_));
        let name = if hidden { self.unnamed } else { self.name()? };
        Ok(Declarator { name, span, ty: self.dimensions(ty)?, value: None, hidden })
    }

    /// initialiser → expression | { initialiser (, initialiser)* }
    fn initialiser(&mut self) -> Refusable<ExprId> {
        let start = self.span.start;
        if !self.eat_mark(b'{')? {
            return self.expression();
        }
        let members = self.nested(|parser| parser.separated(b'}', Self::initialiser))?;
        let members = self.tree.add_list(&members);
        Ok(self.add(ExprKind::List(members), start))
    }

    /// type → (basic | void | record) dimensions
    pub fn base_type(&mut self) -> Refusable<TypeExprId> {
        let start = self.span.start;
        let kind = match self.token {
            Token::Basic(basic) => {
                self.advance()?;
                // C's `long long`, `long int` and `short int`.
                if basic == Basic::Long {
                    self.eat(Token::Basic(Basic::Long))?;
                }
                if matches!(basic, Basic::Long | Basic::Short) {
                    self.eat(Token::Basic(Basic::Int))?;
                }
                TypeExprKind::Basic(basic)
            }
            Token::Void => self.advance().map(|()| TypeExprKind::Void)?,
            Token::Record => self.nested(Self::record)?,
            _ => return Err(self.expected(&say::a_type(self.lang))),
        };
        let span = self.since(start);
        let base = self.tree.add_type(kind, span);
        self.dimensions(base)
    }

    /// record → record name | record name? { (type declarator (, declarator)* ;)* }
    fn record(&mut self) -> Refusable<TypeExprKind> {
        self.advance()?;
        let name = if self.token == Token::Mark(b'{') { None } else { Some(self.name()?) };
        let open = self.span;
        if let (Some(name), false) = (name, self.eat_mark(b'{')?) {
            return Ok(TypeExprKind::Named(name));
        }
        let mut fields = Vec::new();
        while !self.closes(open)? {
            let base = self.base_type()?;
            fields.push(self.declarator(base, false)?);
            while self.eat_mark(b',')? {
                fields.push(self.declarator(base, false)?);
            }
            self.semicolon()?;
        }
        Ok(TypeExprKind::Record(name, fields.into()))
    }

    pub fn pointers(&mut self, mut ty: TypeExprId) -> Refusable<TypeExprId> {
        while self.eat(Token::Operator(Operator::Multiply))? {
            let span = self.since(self.tree[ty].span.start);
            ty = self.tree.add_type(TypeExprKind::Pointer(ty), span);
        }
        Ok(ty)
    }

    /// dimensions → ([ bounds (, bounds)* ])*
    fn dimensions(&mut self, element: TypeExprId) -> Refusable<TypeExprId> {
        let mut dimensions = Vec::new();
        while self.eat_mark(b'[')? {
            dimensions.push(self.bounds()?);
            while self.eat_mark(b',')? {
                dimensions.push(self.bounds()?);
            }
            self.expect(b']')?;
        }
        let span = self.since(self.tree[element].span.start);
        Ok(dimensions
            .into_iter()
            .rfold(element, |ty, bounds| self.tree.add_type(TypeExprKind::Array(bounds, ty), span)))
    }

    /// bounds → (expression ((.. | :) expression)?)?
    fn bounds(&mut self) -> Refusable<Bounds> {
        if self.token == Token::Mark(b']') {
            return Ok(Bounds::Open);
        }
        let first = self.expression()?;
        let is_range = self.eat(Token::Range)? || self.eat_mark(b':')?;
        Ok(if is_range { Bounds::Range(first, self.expression()?) } else { Bounds::Length(first) })
    }

    fn at_end_of_statement(&self) -> bool {
        matches!(self.token, Token::Mark(b';' | b'}') | Token::Else | Token::End)
    }

    /// The last semicolon of a block is optional, and so is that before `else`.
    fn semicolon(&mut self) -> Refusable<()> {
        if self.at_end_of_statement() { self.eat_mark(b';').map(drop) } else { Err(self.expected("`;`")) }
    }
}

/// The parser's vocabulary.
impl Parser<'_> {
    pub fn advance(&mut self) -> Refusable<()> {
        self.end = self.span.end;
        self.token = self.lexer.next(&mut self.tree.names)?;
        self.span = self.lexer.span();
        Ok(())
    }

    #[inline]
    pub fn eat(&mut self, token: Token) -> Refusable<bool> {
        if self.token == token { self.advance().map(|()| true) } else { Ok(false) }
    }

    #[inline]
    pub fn eat_mark(&mut self, mark: u8) -> Refusable<bool> {
        if matches!(self.token, Token::Mark(found) if found == mark) {
            self.advance().map(|()| true)
        } else {
            Ok(false)
        }
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Refusable<()> {
        if self.eat_mark(mark)? { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(mark)))) }
    }

    pub fn name(&mut self) -> Refusable<Name> {
        let Token::Name(name) = self.token else { return Err(self.expected(&say::a_name(self.lang))) };
        self.advance().map(|()| name)
    }

    /// Items with commas between them, up to and with the mark `close`.
    pub fn separated<T>(&mut self, close: u8, item: impl Fn(&mut Self) -> Refusable<T>) -> Refusable<Box<[T]>> {
        let mut items = Vec::new();
        while self.token != Token::Mark(close) {
            items.push(item(self)?);
            if !self.eat_mark(b',')? {
                break;
            }
        }
        self.expect(close).map(|()| items.into())
    }

    #[inline]
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Refusable<T>) -> Refusable<T> {
        if self.depth == MAX_DEPTH {
            return Err(Box::new(Diagnostic::error(say::too_deep(self.lang, MAX_DEPTH), self.span)));
        }
        self.depth += 1;
        let result = descend(self.depth, || rule(self));
        self.depth -= 1;
        result
    }

    /// From `start` to the end of the last token taken.
    #[inline]
    pub fn since(&self, start: u32) -> Span {
        Span::new(start, self.end)
    }

    #[inline]
    pub fn add(&mut self, kind: ExprKind, start: u32) -> ExprId {
        self.tree.add_expr(kind, self.since(start))
    }

    #[cold]
    pub fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let mut error = match self.token {
            Token::End => Diagnostic::error(say::expected_at_end(self.lang, wanted), Span::at(self.end)),
            _ => {
                // What is missing at the end of a line is shown there, not on the next line.
                let on_new_line = self.source[self.end as usize..self.span.start as usize].contains(['\n', '\r']);
                let span = if on_new_line && wanted == "`;`" { Span::at(self.end) } else { self.span };
                Diagnostic::error(say::expected(self.lang, wanted, excerpt(self.source, self.span)), span)
            }
        };
        let word = self.first_word.map(|name| &self.tree.names[name]);
        let just_read = word.is_some_and(|word| self.source[..self.end as usize].ends_with(word));
        error.help = match (word, self.token) {
            (Some(word), _) if keyword(&word.to_lowercase()).is_some() => {
                Some(say::lower_case(self.lang, word.to_lowercase()))
            }
            (Some(word), _) if just_read && let Some(form) = form_for(word) => {
                Some(say::written_as(self.lang, word, form))
            }
            (Some(word), Token::Name(_) | Token::Basic(_)) if just_read => Some(say::not_a_type(self.lang, word)),
            (_, Token::Mark(b'&')) => Some(say::no_bit_operators(self.lang)),
            _ => None,
        };
        Box::new(error)
    }
}

/// What stands here for a word of Pascal, which many textbooks use.
fn form_for(word: &str) -> Option<&'static str> {
    match &*word.to_lowercase() {
        "begin" => Some("{ S1; S2 }"),
        "repeat" => Some("do S while (B);"),
        "goto" => Some("break; continue;"),
        _ => None,
    }
}
