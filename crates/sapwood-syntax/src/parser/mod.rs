//! The lean parser: tokens to a tree, for text that is valid Python.
//!
//! It never backtracks and never says what is wrong. After a failure, [`diagnose`](crate::diagnose) finds CPython's
//! message. Functions are named for the rules of the grammar, and carry their rule as a comment.

mod compound;
mod cursor;
mod definition;
mod display;
mod expression;
mod pattern;
mod simple;
mod strings;
mod target;

use sapwood_source::{Span, grow_stack};

use crate::lexer::{Padded, Purpose, Tokens, TypeComment, lex};
use crate::tree::{ItemPools, List, Mod, ModKind, Run, StmtKind, Text, Tree, TypeIgnore};
use crate::{ErrorKind, MAX_DEPTH, Mode, Options, SyntaxError, Token, TokenKind as T, TypeComments, Warning, diagnose};

/// Parses `source` as `ast.parse` does. For the bytes of a file, see [`decode`](crate::decode) first.
pub fn parse(source: &str, options: impl Into<Options>) -> Result<Tree, SyntaxError> {
    parse_with_warnings(source, options, &mut Vec::new())
}

/// Like [`parse`], and adds to `warnings` what CPython warns of while it parses, also on its way to an error.
pub fn parse_with_warnings(
    source: &str,
    options: impl Into<Options>,
    warnings: &mut Vec<Warning>,
) -> Result<Tree, SyntaxError> {
    crate::refuse_if_too_long(source)?;
    grow_stack(|| parse_padded(Padded::new(source), options.into(), warnings))
}

fn parse_padded(source: Padded, options: Options, warnings: &mut Vec<Warning>) -> Result<Tree, SyntaxError> {
    let mut tokens = lex(&source, Purpose::Parsing, options);
    let lexer_warnings = std::mem::take(&mut tokens.warnings);
    let mut parser = Parser::new(source.text(), &tokens, options, lexer_warnings);
    let parsed = parser.root(&tokens.type_ignores);
    parser.warnings.sort_by_key(|warning| warning.span.start);
    if parser.too_deep {
        return Err(too_deep());
    }
    if parsed.is_err() {
        return Err(diagnose::explain(&source, options, parser.start(), warnings));
    }
    warnings.append(&mut parser.warnings);
    let mut tree = parser.tree;
    // A chain such as `a + b + ...` is built by a loop, so its depth has not been counted yet.
    if tree.nodes.count() > MAX_DEPTH && tree.is_deeper_than(tree.root(), MAX_DEPTH) {
        return Err(too_deep());
    }
    tree.shrink_to_fit();
    tree.source = source.into_text();
    tree.parsed_root = Some(tree.root());
    crate::Futures::of(&tree)?;
    Ok(tree)
}

pub(crate) fn too_deep() -> SyntaxError {
    let message = format!("the source is nested too deeply: the limit is {MAX_DEPTH} levels of tree");
    SyntaxError::unplaced(ErrorKind::RecursionError, message)
}

/// The tokens are not Python.
struct Failed;

type Parsed<T> = Result<T, Failed>;

struct Parser<'a> {
    source: &'a str,
    tokens: &'a [Token],
    /// The index of the next token.
    at: usize,
    /// The kind of the next token.
    kind: T,
    options: Options,
    tree: Tree,
    /// The members of the lists that are still open: a stack for each type.
    scratch: ItemPools,
    depth: usize,
    too_deep: bool,
    /// The end of the last token of the last line of statements, where a compound statement ends.
    block_end: u32,
    /// Whether `from __future__ import barry_as_FLUFL` has made `<>` the spelling of `!=`.
    diamond_operator: bool,
    /// The type comments that no node has claimed and the parser has not passed.
    type_comments: &'a [TypeComment],
    warnings: Vec<Warning>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, tokens: &'a Tokens, options: Options, warnings: Vec<Warning>) -> Self {
        let mut tree = Tree::default();
        // Generous shares of the token count, so that the busiest buffers rarely move.
        let count = tokens.list.len();
        tree.nodes.exprs.reserve(count * 5 / 8);
        tree.nodes.stmts.reserve(count / 8);
        tree.items.exprs.reserve(count / 4);
        tree.items.stmts.reserve(count / 8);
        tree.lists.reserve(count / 4);
        Self {
            source,
            tokens: &tokens.list,
            at: 0,
            kind: tokens.list[0].kind,
            options,
            tree,
            scratch: ItemPools::default(),
            depth: 0,
            too_deep: false,
            block_end: 0,
            diamond_operator: false,
            type_comments: &tokens.type_comments,
            warnings,
        }
    }

    fn root(&mut self, type_ignores: &[Span]) -> Parsed<()> {
        let kind = match self.options.mode {
            Mode::Exec => self.module(type_ignores)?,
            Mode::Single => self.interactive()?,
            Mode::Eval => ModKind::Expression { body: self.expressions()? },
            Mode::FuncType => self.function_type()?,
        };
        if self.options.mode != Mode::Single {
            while self.eat(T::Newline) {}
            self.require(self.at(T::EndMarker))?;
        }
        self.require(self.type_comments.is_empty() || self.options.type_comments == TypeComments::Lenient)?;
        self.tree.add(Mod { span: Span::new(0, self.source.len() as u32), kind });
        Ok(())
    }

    /// statement*
    fn module(&mut self, ignores: &[Span]) -> Parsed<ModKind> {
        let body = self.statements_until(T::EndMarker)?;
        let mut type_ignores = List::EMPTY;
        if !ignores.is_empty() {
            let lines = sapwood_source::LineIndex::new(self.source);
            let list = self.open_list();
            for &span in ignores {
                let lineno = lines.position(span.start).line as i32;
                self.push_node(TypeIgnore { span, lineno, tag: Text(Run::in_source(span)) });
            }
            type_ignores = self.close_list(list);
        }
        Ok(ModKind::Module { body, type_ignores })
    }

    /// compound_statement NEWLINE | simple_statements
    fn interactive(&mut self) -> Parsed<ModKind> {
        let list = self.open_list();
        if self.at(T::Newline) {
            let span = self.bump().span;
            let pass = self.tree.add(crate::tree::Stmt { span, kind: StmtKind::Pass });
            self.push(pass);
        } else if self.statement()? {
            self.expect(T::Newline)?;
        }
        let mut rest = self.source[self.end() as usize..].split(['\n', '\r']);
        self.require(
            rest.all(|line| matches!(line.trim_start_matches([' ', '\t', '\x0c']).bytes().next(), None | Some(b'#'))),
        )?;
        Ok(ModKind::Interactive { body: self.close_list(list) })
    }

    /// '(' [expression,* ['*' expression] ['**' expression]] ')' '->' expression
    fn function_type(&mut self) -> Parsed<ModKind> {
        self.expect(T::LeftParen)?;
        let list = self.open_list();
        let mut most_stars = 0;
        while !self.at(T::RightParen) {
            let stars = if self.eat(T::Star) { 1 } else { 2 * u8::from(self.eat(T::DoubleStar)) };
            self.require(stars > most_stars || most_stars == 0)?;
            most_stars = stars;
            let argument = self.expression()?;
            self.push(argument);
            if !self.eat(T::Comma) {
                break;
            }
            self.require(!self.at(T::RightParen))?;
        }
        self.expect(T::RightParen)?;
        self.expect(T::Arrow)?;
        Ok(ModKind::FunctionType { argtypes: self.close_list(list), returns: self.expression()? })
    }
}
