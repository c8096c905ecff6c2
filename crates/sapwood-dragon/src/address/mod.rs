//! Where an array's elements are in memory, as section 6.4 and exam papers ask it.
//!
//! ```
//! use sapwood_dragon::address::{Amount, Description, Exercise};
//! use sapwood_source::Lang;
//!
//! let exercise = Exercise::new(&Description { array: "A[1..10,1..20]", ..Description::default() }, Lang::En)?;
//! assert_eq!(exercise.address_of("A[4,5]")?.address, Amount::Number(256));
//! assert_eq!(exercise.element_at("256")?.element, "A[4,5]");
//! # Ok::<(), sapwood_dragon::address::Refusal>(())
//! ```

mod answer;
mod array;
mod cells;
mod formula;
mod notation;
mod poly;
mod solve;
#[cfg(test)]
mod tests;

use sapwood_source::{Diagnostic, Lang, Span};

pub use self::answer::{Amount, Answer};
pub use self::array::{Array, Dimension, Packing};
pub use self::cells::{Cell, Cells};
use self::formula::View;
pub use self::notation::basic_type;
use self::notation::{Indices, Reader, has_hexadecimal};
pub use self::poly::Poly;
use self::poly::{Checked, TooLarge, UNKNOWN};
use self::solve::{Solution, solve};
use crate::messages::address as say;
use crate::{Model, Order};

/// What an exercise says about its array, in its own notation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Description<'a> {
    /// `A[1..10,1..20]`, `int A[10][20]` and the like. A bound may be `?`.
    pub array: &'a str,
    /// The bytes in an element, or `?`. Without it, the width of the declared type, or 4.
    pub width: Option<&'a str>,
    /// The address of the first element. Without it, 0, or whatever fits the `known` addresses.
    pub base: Option<&'a str>,
    /// Whether rows or columns are kept together.
    pub order: Order,
    /// The widths of declared types.
    pub model: Model,
    /// Which elements of a square matrix are stored, if not all.
    pub packing: Option<Packing>,
    /// Addresses that are given, each like `A[3,5]=1000`.
    pub known: &'a [String],
}

/// An array, ready for questions.
#[derive(Clone, Debug)]
pub struct Exercise {
    /// The array as it was described.
    given: Array,
    /// Every array that fits the known addresses: at least one.
    solutions: Vec<Solution>,
    /// The equation that each known address gives.
    equations: Vec<String>,
    /// Whether an address was given in hexadecimal, so that the answer is wanted in it too.
    hexadecimal: bool,
    lang: Lang,
}

/// Why a question has no one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The argument at fault, which the diagnostic's span is in.
    pub text: String,
    /// What is wrong.
    pub diagnostic: Box<Diagnostic>,
}

type Attempt<T> = Result<T, Fault>;

enum Fault {
    TooLarge,
    Said(Diagnostic),
}

const DEFAULT_WIDTH: u32 = 4;
const MOST_KNOWN: usize = 32;
const MOST_LISTED: usize = 6;

impl Exercise {
    /// Reads the description, and solves for what it leaves out.
    pub fn new(description: &Description<'_>, lang: Lang) -> Result<Self, Refusal> {
        let given = read_array(description, lang)?;
        let whole = |fault: Fault| fault.about(description.array, lang);
        if description.known.len() > MOST_KNOWN {
            return Err(whole(Fault::new(say::too_many_known(lang, MOST_KNOWN), None)));
        }
        let mut facts = Vec::new();
        for text in description.known {
            let fact = Reader::read(text, lang, |reader| reader.known(&given.name)).and_then(|(indices, address)| {
                Ok(Fact { stored: answer::stored_index(&given, &indices, lang)?, indices, address })
            });
            facts.push(fact.map_err(|fault| fault.about(text, lang))?);
        }
        let equations = facts.iter().map(|fact| fact.equation(&given)).collect::<Checked<Vec<_>>>();
        let equations = equations.map_err(|error| whole(error.into()))?;
        let solutions = arrays_that_fit(&given, &facts, lang).map_err(|error| whole(error.into()))?;
        if solutions.is_empty() {
            let order = if given.order == Order::Row { Order::Column } else { Order::Row };
            let other_fits = arrays_that_fit(&Array { order, ..given }, &facts, lang).is_ok_and(|all| !all.is_empty());
            let mut error = Diagnostic::error(say::no_solution(lang, equations.join("; ")), None);
            error.help = other_fits.then(|| say::other_order(lang, say::order_word(lang, order)));
            return Err(whole(Fault::Said(error)));
        }
        let hexadecimal = description.known.iter().map(String::as_str).chain(description.base).any(has_hexadecimal);
        Ok(Self { given, solutions, equations, hexadecimal, lang })
    }

    /// The array in words, after the equations and their solution if there were any.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = self.equations.clone();
        if !lines.is_empty() {
            lines.push(say::therefore(self.lang, self.list_solutions(|_| Ok(String::new()))));
        }
        let array = if let [only] = &self.solutions[..] { &only.array } else { &self.given };
        let show =
            |quantity: Checked| quantity.ok().filter(|it| !it.has_unknown()).map_or("?".into(), |it| it.to_string());
        let [count, width, base] = [array.count(), Ok(array.width.clone()), Ok(array.base.clone())].map(show);
        let mut order = say::order_word(self.lang, array.order);
        if array.packing.is_some() {
            order = say::only_part(self.lang, answer::part(array, self.lang), order);
        }
        lines.push(say::summary(self.lang, array, say::elements(self.lang, &count), width, order, base));
        lines
    }

    /// The address of `element`, which is written like `A[4,5]`.
    pub fn address_of(&self, element: &str) -> Result<Answer, Refusal> {
        let indices = Reader::read(element, self.lang, |reader| reader.element(&self.given.name));
        indices.and_then(|indices| self.address_of_indices(&indices)).map_err(|fault| fault.about(element, self.lang))
    }

    /// The address of any element, with symbols for its indices.
    pub fn general_address(&self) -> Result<Answer, Refusal> {
        let rank = self.given.dimensions.len();
        let is_free = |name: &String| self.given.quantities().flat_map(Poly::symbols).all(|symbol| symbol != name);
        let letters = ["i", "j", "k", "p", "q"].into_iter().filter(|_| rank <= 3).map(String::from);
        let names = letters.chain((1..).map(|number| format!("i{number}"))).filter(is_free);
        let indices: Indices = names.take(rank).map(|name| (Poly::symbol(name), Span::default())).collect();
        self.address_of_indices(&indices).map_err(|fault| fault.about(&self.given.to_string(), self.lang))
    }

    /// The element that starts at `address`.
    pub fn element_at(&self, address: &str) -> Result<Answer, Refusal> {
        let span = Span::new(0, address.len() as u32);
        let answer = Reader::read(address, self.lang, Reader::sum).and_then(|address| {
            self.agree(|solution| answer::element_at(&solution.array, &solution.apply(&address)?, span, self.lang))
        });
        answer.map_err(|fault| fault.about(address, self.lang))
    }

    /// The cells, for a picture, which needs one array with numbers for bounds.
    pub fn cells(&self) -> Result<Cells<'_>, Refusal> {
        let cells = match &self.solutions[..] {
            [only] if !only.array.quantities().any(Poly::has_unknown) => Cells::new(&only.array),
            _ => Ok(None),
        };
        let no_picture = || Fault::new(say::no_picture(self.lang, &self.given), None);
        let cells = cells.map_err(Fault::from).and_then(|cells| cells.ok_or_else(no_picture));
        cells.map_err(|fault| fault.about(&self.given.to_string(), self.lang))
    }

    fn address_of_indices(&self, indices: &Indices) -> Attempt<Answer> {
        self.agree(|solution| answer::address_of(&solution.array, &solved_indices(solution, indices)?, self.lang))
    }

    /// The answer, if it is the same in every array that fits and depends on no `?`.
    fn agree(&self, ask: impl Fn(&Solution) -> Attempt<Answer>) -> Attempt<Answer> {
        let key = |answer: &Attempt<Answer>| answer.as_ref().ok().map(|it| (it.index.clone(), it.expanded.clone()));
        let first = ask(&self.solutions[0]);
        if self.solutions[1..].iter().any(|other| key(&ask(other)) != key(&first)) {
            let outcome = |solution: &Solution| {
                Ok(match ask(solution) {
                    Ok(answer) => format!(" → {} = {}", answer.element, answer.expanded),
                    Err(_) => format!(" → {}", say::no_such_element(self.lang)),
                })
            };
            return Err(Fault::new(say::several(self.lang, self.list_solutions(outcome)), None));
        }
        let mut answer = first?;
        if answer.expanded.has_unknown() {
            let error = Diagnostic::error(say::undetermined(self.lang, &answer.element, &answer.expanded), None);
            return Err(Fault::Said(error.with_help(say::give_known(self.lang))));
        }
        if let (true, Amount::Number(address @ 0..)) = (self.hexadecimal, &answer.address) {
            answer.notes.push(say::in_hexadecimal(self.lang, format!("0x{address:X}")));
        }
        Ok(answer)
    }

    /// The values of the first few solutions, each followed by what `outcome` says of it.
    fn list_solutions(&self, outcome: impl Fn(&Solution) -> Checked<String>) -> String {
        let describe = |solution: &Solution| {
            let values =
                solution.values.iter().map(|(name, value)| format!("{} = {value}", name.trim_start_matches(UNKNOWN)));
            let open = solution.equations.iter().map(|equation| format!("{equation} = 0"));
            let values = values.chain(open).collect::<Vec<_>>().join(", ");
            (if values.is_empty() { say::consistent(self.lang) } else { values })
                + &outcome(solution).unwrap_or_default()
        };
        let mut listed: Vec<_> = self.solutions.iter().take(MOST_LISTED).map(describe).collect();
        listed.extend((self.solutions.len() > MOST_LISTED).then(|| "…".into()));
        listed.join(&say::or(self.lang))
    }
}

/// A known address.
struct Fact {
    indices: Indices,
    /// The element whose cell it is.
    stored: Vec<Poly>,
    address: Poly,
}

impl Fact {
    fn equation(&self, array: &Array) -> Checked<String> {
        let formula = array.address(array.elements_before(&self.stored)).show(View::Substituted)?;
        let element = array.element_name(self.indices.iter().map(|(index, _)| index));
        Ok(format!("{element}: {} = {}", formula.text, self.address))
    }
}

fn arrays_that_fit(array: &Array, facts: &[Fact], lang: Lang) -> Checked<Vec<Solution>> {
    let equation = |fact: &Fact| array.address(array.elements_before(&fact.stored)).value()?.minus(&fact.address);
    let mut solutions = solve(array, facts.iter().map(equation).collect::<Checked<_>>()?)?;
    let has = |solution: &Solution, fact: &Fact| {
        solved_indices(solution, &fact.indices).is_ok_and(|it| answer::stored_index(&solution.array, &it, lang).is_ok())
    };
    solutions.retain(|solution| facts.iter().all(|fact| has(solution, fact)));
    Ok(solutions)
}

fn solved_indices(solution: &Solution, indices: &Indices) -> Checked<Indices> {
    indices.iter().map(|(index, span)| Ok((solution.apply(index)?, *span))).collect()
}

fn read_array(description: &Description<'_>, lang: Lang) -> Result<Array, Refusal> {
    let &Description { array: text, order, packing, .. } = description;
    let quantity = |text: &str, name: &str| {
        let quantity = Reader::read(text, lang, |reader| reader.sum_or_unknown(name));
        quantity.map_err(|fault| fault.about(text, lang))
    };
    let mut declared = Reader::read(text, lang, Reader::array).map_err(|fault| fault.about(text, lang))?;
    let width = match description.width {
        Some(width) => quantity(width, "w")?,
        None => i128::from(declared.element.map_or(DEFAULT_WIDTH, |basic| description.model.width(basic))).into(),
    };
    if width.number().is_some_and(|width| width < 1) {
        return Err(Fault::new(say::bad_width(lang, width), None).about(text, lang));
    }
    let base = quantity(description.base.unwrap_or(if description.known.is_empty() { "0" } else { "?" }), "base")?;
    if packing.is_some() && !make_square(&mut declared.dimensions) {
        return Err(Fault::new(say::not_square(lang), Span::new(0, text.len() as u32)).about(text, lang));
    }
    Ok(Array { name: declared.name, dimensions: declared.dimensions, width, base, order, packing })
}

/// Gives a count written `?` the other's value, and says whether the result is a square with known lower bounds.
fn make_square(dimensions: &mut [Dimension]) -> bool {
    let [rows, columns] = dimensions else { return false };
    if columns.count.has_unknown() {
        columns.count = rows.count.clone();
    } else if rows.count.has_unknown() {
        rows.count = columns.count.clone();
    }
    rows.count == columns.count && !rows.lower.has_unknown() && !columns.lower.has_unknown()
}

impl Fault {
    fn new(message: String, span: impl Into<Option<Span>>) -> Self {
        Self::Said(Diagnostic::error(message, span))
    }

    fn about(self, text: &str, lang: Lang) -> Refusal {
        let diagnostic = match self {
            Self::TooLarge => Diagnostic::error(say::too_large(lang), None),
            Self::Said(diagnostic) => diagnostic,
        };
        Refusal { text: text.into(), diagnostic: diagnostic.into() }
    }
}

impl From<TooLarge> for Fault {
    fn from(_: TooLarge) -> Self {
        Self::TooLarge
    }
}
