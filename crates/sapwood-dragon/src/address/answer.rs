//! Answering one question about one array, with the working.

use sapwood_source::{Diagnostic, Lang, Span};
use serde::Serialize;

use super::array::{Array, Packing, Storage};
use super::cells::steps_to;
use super::formula::{Formula, Operator, Shown, View};
use super::poly::{Checked, Poly, TooLarge};
use super::{Attempt, Fault};
use crate::messages::address as say;

/// An element with its address.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    /// The indices.
    pub index: Vec<Poly>,
    /// The address of the first byte.
    pub address: Amount,
    /// The element as it is written: `A[4,5]`.
    pub element: String,
    /// How many elements are stored before it.
    pub elements_before: Amount,
    /// The address multiplied out, which differs from `address` only if it has symbols.
    pub expanded: Poly,
    /// The base of the array, as given or as solved for.
    pub base: Poly,
    /// The array, with any bounds that were solved for.
    pub array: String,
    /// The other element of a symmetric matrix that has this address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mirror: Option<Vec<Poly>>,
    /// For a question about an address, the steps that lead to the indices.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub search: Vec<String>,
    /// Equal expressions, from the general formula to the address.
    pub working: Vec<String>,
    /// The answer in words, and what else the reader should know.
    pub notes: Vec<String>,
}

impl Answer {
    /// The working and the notes, a step a line.
    pub fn to_text(&self, lang: Lang) -> String {
        let (word, mut text) = (say::address(lang), String::new());
        if !self.search.is_empty() {
            text = format!("{}\n  {}\n", say::which_element(lang, &self.expanded), self.search.join("\n  "));
        }
        let next_line = format!("\n  {} = ", " ".repeat(sapwood_draw::columns(&word)));
        text + &format!("{}\n  {word} = {}\n{}\n", self.element, self.working.join(&next_line), self.notes.join("\n"))
    }
}

/// A number, or a simplified formula such as `(j-1)*n + (i-1)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Amount {
    Number(i128),
    Formula(String),
}

impl Amount {
    fn new(shown: Shown) -> Checked<Self> {
        match shown.value.number() {
            Some(number) if number < i64::MIN.into() || number > u64::MAX.into() => Err(TooLarge),
            Some(number) => Ok(Self::Number(number)),
            None => Ok(Self::Formula(shown.text)),
        }
    }
}

/// The indices of the element whose cell holds the one at `indices`, or why there is none.
pub(super) fn stored_index(array: &Array, indices: &[(Poly, Span)], lang: Lang) -> Attempt<Vec<Poly>> {
    let whole = indices.iter().map(|&(_, span)| span).reduce(Span::cover);
    if indices.len() != array.dimensions.len() {
        return Err(Fault::new(say::wrong_rank(lang, array, array.dimensions.len(), indices.len()), whole));
    }
    for (at, ((index, span), dimension)) in indices.iter().zip(&array.dimensions).enumerate() {
        if dimension.excludes(index)? {
            return Err(Fault::new(say::out_of_bounds(lang, index, at + 1, dimension), *span));
        }
    }
    let index: Vec<Poly> = indices.iter().map(|(index, _)| index.clone()).collect();
    match array.storage(&index)? {
        Storage::Stored | Storage::Undecided => Ok(index),
        Storage::Mirrored => Ok(array.mirror(&index)?),
        Storage::Absent => {
            let mut error =
                Diagnostic::error(say::not_stored(lang, array.element_name(&index), part(array, lang)), whole);
            let end = array.address(Formula::named("", &array.count()?)).value()?;
            if array.packing != Some(Packing::Tridiagonal) && !end.has_unknown() {
                error = error.with_help(say::constant_after(lang, end));
            }
            Err(Fault::Said(error))
        }
    }
}

/// The address of the element at `indices`.
pub(super) fn address_of(array: &Array, indices: &[(Poly, Span)], lang: Lang) -> Attempt<Answer> {
    let stored = stored_index(array, indices, lang)?;
    let index: Vec<Poly> = indices.iter().map(|(index, _)| index.clone()).collect();
    let element = array.element_name(&index);
    let elements = array.elements_before(&stored);
    let (before, formula) = (elements.show(View::Simplified)?, array.address(elements));
    let address = formula.show(View::Simplified)?;

    let scaled = before.clone().join(Operator::Times, Shown::quantity(array.width.clone()))?;
    let mut working = vec![
        formula.show(View::General)?.text,
        formula.show(View::Substituted)?.text,
        Shown::quantity(array.base.clone()).join(Operator::Plus, scaled)?.text,
        address.text.clone(),
        address.value.to_string(),
    ];
    working.dedup_by_key(|line| line.replace(' ', ""));

    let mut notes = vec![say::conclusion(lang, &element, say::elements(lang, &before.text), &address.text)];
    let mut mirror = None;
    if let Some(packing) = array.packing {
        let other = array.mirror(&index)?;
        if array.storage(&index)? == Storage::Undecided {
            notes.push(condition(array, packing, &index, lang)?);
        } else if packing.is_symmetric() && other != index {
            let say = if stored == index { say::shares_cell } else { say::mirrored };
            notes.push(say(lang, element.clone(), array.element_name(&other)));
            mirror = Some(other);
        }
    }
    Ok(Answer {
        index,
        element,
        expanded: address.value.clone(),
        address: Amount::new(address)?,
        elements_before: Amount::new(before)?,
        base: array.base.clone(),
        array: array.to_string(),
        mirror,
        search: Vec::new(),
        working,
        notes,
    })
}

/// The element that starts at `address`.
pub(super) fn element_at(array: &Array, address: &Poly, span: Span, lang: Lang) -> Attempt<Answer> {
    let needs_numbers = || Fault::new(say::needs_numbers(lang, array), span);
    let offset = address.minus(&array.base)?;
    let (offset, width) = offset.number().zip(array.width.number()).ok_or_else(needs_numbers)?;
    let (position, size) = (offset.div_euclid(width), array.count()?.times(&array.width)?);
    if offset < 0 {
        return Err(Fault::new(say::before_array(lang, address, &array.base), span));
    }
    if size.number().is_some_and(|size| offset >= size) {
        return Err(Fault::new(say::after_array(lang, address, array.base.plus(&size)?.minus(&1.into())?), span));
    }
    let steps = steps_to(array, position)?.ok_or_else(needs_numbers)?;
    let index = array.dimensions.iter().zip(&steps).map(|(dimension, &step)| dimension.lower.plus(&step.into()));
    let indices: Vec<_> = index.map(|index| Ok((index?, span))).collect::<Checked<_>>()?;
    if indices.iter().any(|(index, _)| index.has_unknown()) {
        return Err(needs_numbers());
    }
    let mut answer = address_of(array, &indices, lang)?;
    if offset % width != 0 {
        return Err(Fault::new(say::inside_element(lang, address, &answer.element, &answer.expanded), span));
    }

    let distance = Shown::quantity(address.clone()).join(Operator::Minus, Shown::quantity(array.base.clone()))?;
    answer.search.push(say::position(lang, distance.text, width, position));
    let order = array.slowest_first();
    if array.packing.is_none() {
        let mut rest = position;
        for &at in order[1..].iter().rev() {
            let count = array.dimensions[at].count.constant_term();
            answer.search.push(format!("{rest} = {}*{count} + {}", rest / count, steps[at]));
            rest /= count;
        }
    } else {
        answer.search.push(say::packed_line(lang, say::line_word(lang, array.order), steps[order[0]]));
    }
    let index_line = |(at, step): (usize, &i128)| {
        format!("i{} = {} + {step} = {}", at + 1, array.dimensions[at].lower, answer.index[at])
    };
    let indices = steps.iter().enumerate().map(index_line).collect::<Vec<_>>().join(",  ");
    answer.search.push(indices);
    Ok(answer)
}

/// Which elements a packed matrix stores, in words.
pub(super) fn part(array: &Array, lang: Lang) -> String {
    match array.packing {
        Some(Packing::Tridiagonal) => say::three_diagonals(lang),
        Some(packing) if packing.is_lower() => say::lower_triangle(lang),
        _ => say::upper_triangle(lang),
    }
}

/// When the formula for a packed matrix holds.
fn condition(array: &Array, packing: Packing, index: &[Poly], lang: Lang) -> Checked<String> {
    let (row, diagonal) = (&index[0], &array.mirror(index)?[0]);
    let test = match packing {
        Packing::Tridiagonal => format!("|{}| ≤ 1", row.minus(diagonal)?),
        _ if packing.is_lower() => format!("{row} ≥ {diagonal}"),
        _ => format!("{row} ≤ {diagonal}"),
    };
    Ok(if packing.is_symmetric() {
        say::holds_or_mirror(lang, test, array.element_name(array.mirror(index)?))
    } else {
        say::holds_or_absent(lang, test)
    })
}
