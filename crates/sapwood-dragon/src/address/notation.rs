//! Reading arrays, elements and numbers as books and exam papers write them.

use sapwood_source::{Diagnostic, Lang, Span, grow_stack};

use super::array::Dimension;
use super::poly::Poly;
use super::{Attempt, Fault};
use crate::Basic;
use crate::half_width;
use crate::messages::address as say;

const LONGEST_TEXT: usize = 4096;
const MOST_DIMENSIONS: usize = 100;

/// An array as it was declared.
pub(super) struct Declared {
    pub name: String,
    pub element: Option<Basic>,
    pub dimensions: Vec<Dimension>,
}

/// The indices of an element, each with its place in the text.
pub(super) type Indices = Vec<(Poly, Span)>;

/// Reads one argument.
pub(super) struct Reader<'a> {
    text: &'a str,
    tokens: Vec<(Token, Span)>,
    next: usize,
    lang: Lang,
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Number(i128),
    Word(String),
    /// `..`, or any other way to write a range.
    To,
    Sign(char),
    End,
}

impl<'a> Reader<'a> {
    /// Reads all of `text` by one `rule`.
    pub fn read<T>(text: &'a str, lang: Lang, rule: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if text.len() > LONGEST_TEXT {
            return Err(Fault::new(say::too_long(lang, LONGEST_TEXT), None));
        }
        let mut reader = Self { text, tokens: tokenize(text, lang)?, next: 0, lang };
        let result = rule(&mut reader)?;
        reader.eat(';');
        if *reader.peek() == Token::End { Ok(result) } else { Err(reader.expected(&say::the_end(lang))) }
    }

    /// `int A[10][20]`, `int[10][20] A`, `A(1:10, 1:20)` or `A: array[1..10, 1..20] of integer`
    pub fn array(&mut self) -> Attempt<Declared> {
        let mut words = self.words();
        if !words.is_empty() && self.text[self.span().range()].starts_with([':', '：']) {
            self.next += 1;
            self.words();
        }
        let before = words.len();
        let mut dimensions = Vec::new();
        self.bracketed(|reader, opener| {
            dimensions.push(reader.dimension(dimensions.len() + 1, opener)?);
            Ok(())
        })?;
        if dimensions.len() > MOST_DIMENSIONS {
            return Err(Fault::new(say::too_many_dimensions(self.lang, MOST_DIMENSIONS), None));
        }
        words.extend(self.words());
        // The name is the word before the brackets, unless they follow a type.
        let follows_type = before == 0 || basic_type(&words[before - 1].0).is_some();
        let name_at = if follows_type { before } else { before - 1 };
        let has_name = words.get(name_at).is_some_and(|(word, _)| !word.eq_ignore_ascii_case("of"));
        let name = if has_name { words.remove(name_at).0 } else { "A".into() };
        Ok(Declared { name, element: self.element_type(&words)?, dimensions })
    }

    /// `A[4,5]`, `a[4][5]`, `&A[4][5]`, `LOC(A[4,5])`, `(4,5)` or `4,5`
    pub fn element(&mut self, array: &str) -> Attempt<Indices> {
        self.eat('&');
        let is_loc = matches!(self.peek(), Token::Word(word) if word.eq_ignore_ascii_case("loc"));
        if is_loc && self.peek_at(1) == &Token::Sign('(') && self.is_named_element(2) {
            self.next += 2;
            let indices = grow_stack(|| self.element(array))?;
            return self.expect(')').map(|()| indices);
        }
        if let Token::Word(name) = self.peek()
            && self.is_named_element(0)
        {
            if name.to_lowercase() != array.to_lowercase() && !is_loc {
                return Err(Fault::new(say::other_array(self.lang, name, array), self.span()));
            }
            self.next += 1;
        }
        let mut indices = Vec::new();
        let mut index = |reader: &mut Self, _| {
            let start = reader.span();
            indices.push((reader.sum()?, reader.since(start)));
            Ok(())
        };
        if matches!(self.peek(), Token::Sign('[' | '(')) {
            self.bracketed(index)?
        } else {
            self.list('[', &mut index)?
        }
        Ok(indices)
    }

    /// `A[3,5] = 1000`
    pub fn known(&mut self, array: &str) -> Attempt<(Indices, Poly)> {
        let indices = self.element(array)?;
        self.expect('=')?;
        Ok((indices, self.sum()?))
    }

    /// A quantity, or `?`, which becomes the unknown called `name`.
    pub fn sum_or_unknown(&mut self, name: &str) -> Attempt<Poly> {
        if self.eat('?') { Ok(Poly::unknown(name)) } else { self.sum() }
    }

    /// `product (('+' | '-') product)*`
    pub fn sum(&mut self) -> Attempt<Poly> {
        let mut sum = self.product()?;
        // `product` takes the sign.
        while matches!(self.peek(), Token::Sign('+' | '-')) {
            sum = sum.plus(&self.product()?)?;
        }
        Ok(sum)
    }

    /// `factor ('*' factor)*`, where `2n` needs no star
    fn product(&mut self) -> Attempt<Poly> {
        let mut product = self.factor()?;
        loop {
            let after_number = matches!(self.tokens[self.next - 1].0, Token::Number(_));
            if !(self.eat('*') || after_number && matches!(self.peek(), Token::Word(_) | Token::Sign('('))) {
                return Ok(product);
            }
            product = product.times(&self.factor()?)?;
        }
    }

    /// `('+' | '-') factor | number | symbol | '(' sum ')'`
    fn factor(&mut self) -> Attempt<Poly> {
        let token = self.peek().clone();
        if !matches!(token, Token::Number(_) | Token::Word(_) | Token::Sign('+' | '-' | '(')) {
            return Err(self.expected(&say::a_quantity(self.lang)));
        }
        self.next += 1;
        grow_stack(|| match token {
            Token::Number(number) => Ok(number.into()),
            Token::Word(word) if word.eq_ignore_ascii_case("loc") && self.eat('(') => self.location(word),
            Token::Word(symbol) => Ok(Poly::symbol(symbol)),
            Token::Sign('+') => self.factor(),
            Token::Sign('-') => Ok(Poly::from(0).minus(&self.factor()?)?),
            _ => self.sum().and_then(|sum| self.expect(')').map(|()| sum)),
        })
    }

    /// The rest of `LOC(a00)` or `LOC(A[0][0])`, which is one symbol.
    fn location(&mut self, word: String) -> Attempt<Poly> {
        let (mut symbol, mut open) = (word + "(", 1);
        while open > 0 {
            match self.peek() {
                Token::End => return Err(self.expected("`)`")),
                Token::Sign('(') => open += 1,
                Token::Sign(')') => open -= 1,
                _ => {}
            }
            symbol.extend(self.text[self.span().range()].chars().map(half_width));
            self.next += 1;
        }
        Ok(Poly::symbol(symbol))
    }

    /// `lower..upper` or a count, where any of the three may be `?`. A count starts from 0, or in Fortran's `()` from 1.
    fn dimension(&mut self, number: usize, opener: char) -> Attempt<Dimension> {
        let start = self.span();
        let bound = |reader: &mut Self| {
            // `int A[][20]`
            let is_unknown = reader.eat('?') || *reader.peek() == Token::Sign(']') && reader.span() == start;
            if is_unknown { Ok(None) } else { reader.sum().map(Some) }
        };
        let (first, unknown_count) = (bound(self)?, Poly::unknown(&format!("n{number}")));
        let dimension = if *self.peek() == Token::To {
            self.next += 1;
            match (first, bound(self)?) {
                (Some(lower), Some(upper)) => Dimension { count: upper.minus(&lower)?.plus(&1.into())?, lower },
                (None, Some(upper)) => {
                    Dimension { lower: upper.minus(&unknown_count)?.plus(&1.into())?, count: unknown_count }
                }
                (lower, None) => {
                    Dimension { lower: lower.unwrap_or(Poly::unknown(&format!("l{number}"))), count: unknown_count }
                }
            }
        } else {
            Dimension { lower: i128::from(opener == '(').into(), count: first.unwrap_or(unknown_count) }
        };
        if dimension.is_empty() {
            return Err(Fault::new(say::empty_dimension(self.lang, number), self.since(start)));
        }
        Ok(dimension)
    }

    /// `('[' list ']' | '(' list ')')+`
    fn bracketed(&mut self, mut item: impl FnMut(&mut Self, char) -> Attempt<()>) -> Attempt<()> {
        if !matches!(self.peek(), Token::Sign('[' | '(')) {
            return Err(self.expected("`[`"));
        }
        while let Token::Sign(opener @ ('[' | '(')) = *self.peek() {
            self.next += 1;
            self.list(opener, &mut item)?;
            self.expect(if opener == '[' { ']' } else { ')' })?;
        }
        Ok(())
    }

    /// `item (',' item)*`
    fn list(&mut self, opener: char, item: &mut impl FnMut(&mut Self, char) -> Attempt<()>) -> Attempt<()> {
        item(self, opener)?;
        while self.eat(',') {
            item(self, opener)?;
        }
        Ok(())
    }

    fn words(&mut self) -> Vec<(String, Span)> {
        let mut words = Vec::new();
        while let Token::Word(word) = self.peek() {
            words.push((word.clone(), self.span()));
            self.next += 1;
        }
        words
    }

    /// The type that words such as `unsigned short int` or `of real` name.
    fn element_type(&self, words: &[(String, Span)]) -> Attempt<Option<Basic>> {
        let mut element = None;
        for (word, span) in words {
            match (basic_type(word), element) {
                (Some(basic), None | Some(Basic::Int)) => element = Some(basic),
                (Some(Basic::Int | Basic::Long), Some(Basic::Short | Basic::Long)) => {}
                (None, _)
                    if ["of", "var", "signed", "unsigned", "const", "static"].contains(&&*word.to_lowercase()) => {}
                _ => {
                    let error = Diagnostic::error(say::unknown_type(self.lang, word), *span);
                    return Err(Fault::Said(error.with_help(say::give_width(self.lang))));
                }
            }
        }
        Ok(element)
    }

    fn is_named_element(&self, ahead: usize) -> bool {
        matches!((self.peek_at(ahead), self.peek_at(ahead + 1)), (Token::Word(_), Token::Sign('[' | '(')))
    }

    fn peek(&self) -> &Token {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> &Token {
        self.tokens.get(self.next + ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    fn since(&self, start: Span) -> Span {
        start.cover(self.tokens[self.next - 1].1)
    }

    fn eat(&mut self, sign: char) -> bool {
        let found = *self.peek() == Token::Sign(sign);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, sign: char) -> Attempt<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    fn expected(&self, what: &str) -> Fault {
        let found = match self.peek() {
            Token::End => say::the_end(self.lang),
            _ => format!("`{}`", &self.text[self.span().range()]),
        };
        Fault::new(say::expected(self.lang, what, found), self.span())
    }
}

/// The type with this name in C, Java, Pascal or Fortran.
pub fn basic_type(word: &str) -> Option<Basic> {
    match word.trim().chars().map(half_width).collect::<String>().to_lowercase().as_str() {
        "integer" => Some(Basic::Int),
        "real" => Some(Basic::Float),
        "boolean" => Some(Basic::Bool),
        "character" => Some(Basic::Char),
        other => Basic::from_name(other),
    }
}

fn tokenize(text: &str, lang: Lang) -> Attempt<Vec<(Token, Span)>> {
    let mut tokens = Vec::new();
    let mut characters = text.char_indices().map(|(at, character)| (at, half_width(character))).peekable();
    while let Some((start, first)) = characters.next() {
        let is_word = |character: char| character.is_alphanumeric() || character == '_';
        let is_range = |character: char| matches!(character, '.' | ':' | '~' | '…');
        let mut run = String::from(first);
        while let Some((_, next)) =
            characters.next_if(|&(_, next)| is_word(first) && is_word(next) || is_range(first) && is_range(next))
        {
            run.push(next);
        }
        let span = Span::new(start as u32, characters.peek().map_or(text.len(), |&(at, _)| at) as u32);
        if first.is_ascii_digit() {
            let (number, symbol) = number(&run).ok_or_else(|| Fault::new(say::bad_number(lang, &run), span))?;
            tokens.push((Token::Number(number), span));
            tokens.extend((!symbol.is_empty()).then(|| (Token::Word(symbol.into()), span)));
        } else if is_word(first) {
            tokens.push((Token::Word(run), span));
        } else if is_range(first) && run != "." {
            tokens.push((Token::To, span));
        } else if !first.is_whitespace() {
            tokens.push((Token::Sign(first), span));
        }
    }
    tokens.push((Token::End, Span::at(text.len() as u32)));
    Ok(tokens)
}

/// Whether `text` has a number written in hexadecimal.
pub(super) fn has_hexadecimal(text: &str) -> bool {
    let text: String = text.chars().map(half_width).collect();
    let mut numbers = text
        .split(|next: char| !next.is_alphanumeric())
        .filter(|run| run.starts_with(|first: char| first.is_ascii_digit()));
    numbers.any(|run| hexadecimal_digits(run).is_some())
}

fn hexadecimal_digits(run: &str) -> Option<&str> {
    run.strip_prefix("0x").or(run.strip_prefix("0X")).or(run.strip_suffix(['H', 'h']))
}

/// `1000`, `0x3E8` or `3E8H`, or a number with the symbol that it multiplies, as in `2n`.
fn number(run: &str) -> Option<(i128, &str)> {
    if let Some(digits) = hexadecimal_digits(run) {
        return Some((i128::from_str_radix(digits, 16).ok()?, ""));
    }
    let (digits, symbol) = run.split_at(run.find(|next: char| !next.is_ascii_digit()).unwrap_or(run.len()));
    // `1e3`, `1_000` and `10x20` are not products with a symbol.
    let is_mistake =
        symbol.starts_with(['_', 'e', 'E', 'x', 'X']) && symbol.contains(|next: char| next.is_ascii_digit());
    (!is_mistake).then_some((digits.parse().ok()?, symbol))
}
