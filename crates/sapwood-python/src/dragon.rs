//! `sapwood.dragon`. Each function gives one view of its answer: JSON, text, or SVG if there is a picture.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sapwood_dragon::address::{Answer, Description, Exercise, Packing, Refusal, basic_type};
use sapwood_dragon::code::{Form, Program};
use sapwood_dragon::machine::{Limits, Machine};
use sapwood_dragon::{Basic, Jumps, Model, Options, Order};
use sapwood_explain::pictures::{ArrayPicture, Conversion, DeclarationsPicture};
use sapwood_source::{Diagnostic, LineIndex};
use sapwood_syntax::line_and_column;
use serde::Serialize;

use crate::choice::{self, choose};

pyo3::import_exception!(sapwood.dragon, DragonError);

/// The words that say how to lay out and translate.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Settings {
    order: String,
    model: String,
    jumps: String,
    lang: String,
}

/// What an exercise says of an array, and asks.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Question {
    array: String,
    width: Option<String>,
    base: Option<String>,
    packed: Option<String>,
    known: Vec<String>,
    elements: Vec<String>,
    at: Vec<String>,
}

#[derive(Clone, Copy)]
enum View {
    Json,
    Text,
    Svg,
}

/// The first answer to `question`, or the formula for any element.
#[pyfunction]
#[pyo3(signature = (question, settings, view, /))]
pub fn address(py: Python<'_>, question: Question, settings: Settings, view: &str) -> PyResult<Option<String>> {
    let (options, view) = (settings.options()?, View::named(view)?);
    py.detach(|| {
        let (exercise, mut answers) = question.solve(options)?;
        let answer = answers.pop().map_or_else(|| exercise.general_address().map_err(refused), Ok)?;
        Ok(match view {
            View::Json => Some(json(&answer)?),
            View::Text => Some(format!("{}\n\n{}", exercise.summary().join("\n"), answer.to_text(options.lang))),
            View::Svg => exercise
                .cells()
                .ok()
                .map(|cells| ArrayPicture::new(cells, &[answer], options.lang).to_svg().to_string()),
        })
    })
}

/// The cells of an array.
#[pyfunction]
#[pyo3(signature = (question, settings, view, /))]
pub fn layout(py: Python<'_>, question: Question, settings: Settings, view: &str) -> PyResult<String> {
    let (options, view) = (settings.options()?, View::named(view)?);
    py.detach(|| {
        let (exercise, answers) = question.solve(options)?;
        let picture = ArrayPicture::new(exercise.cells().map_err(refused)?, &answers, options.lang);
        Ok(match view {
            View::Json => picture.to_json().to_string(),
            View::Text => picture.to_text(false),
            View::Svg => picture.to_svg().to_string(),
        })
    })
}

/// The offsets and widths of a program's variables.
#[pyfunction]
#[pyo3(signature = (source, settings, view, /))]
pub fn declarations(py: Python<'_>, source: &str, settings: Settings, view: &str) -> PyResult<String> {
    let (options, view) = (settings.options()?, View::named(view)?);
    py.detach(|| {
        let layouts = compile(source, options)?.layouts().map_err(at(source))?;
        let picture = || DeclarationsPicture::new(&layouts, options.lang).map_err(at(source));
        match view {
            View::Json => json(&layouts),
            View::Text => Ok(picture()?.to_text(false)),
            View::Svg => Ok(picture()?.to_svg().to_string()),
        }
    })
}

/// How one basic type converts to another.
#[pyfunction]
#[pyo3(signature = (source, target, lang, view, /))]
pub fn widen(source: &str, target: &str, lang: &str, view: &str) -> PyResult<String> {
    let named =
        |name| basic_type(name).map_or_else(|| choose("a type", name, &Basic::ALL.map(|it| (it.name(), it))), Ok);
    let conversion = Conversion::new(named(source)?, named(target)?, choice::lang(lang)?);
    match View::named(view)? {
        View::Json => json(&conversion),
        View::Text => Ok(format!("{}\n\n{}", conversion.explanation.join("\n"), conversion.to_text(false))),
        View::Svg => Ok(conversion.to_svg().to_string()),
    }
}

/// Three-address code, in one of its forms. The JSON also has the warnings.
#[pyfunction]
#[pyo3(signature = (source, form, settings, view, /))]
pub fn translate(py: Python<'_>, source: &str, form: &str, settings: Settings, view: &str) -> PyResult<Option<String>> {
    let names = ["code", "quads", "triples", "indirect", "dag", "cfg"];
    let forms = [Form::Code, Form::Quads, Form::Triples, Form::Indirect, Form::Dag, Form::Cfg];
    let form = choose("form", form, &Vec::from_iter(names.into_iter().zip(forms)))?;
    let (options, view) = (settings.options()?, View::named(view)?);
    py.detach(|| {
        let program = compile(source, options)?;
        Ok(match (view, form) {
            (View::Json, _) => {
                Some(json(&(program.listing(), form.data(&program, source), warnings(&program, source)))?)
            }
            (View::Text, _) => Some(form.text(&program, source).map_err(at(source))?),
            (View::Svg, Form::Dag | Form::Cfg) => {
                Some(form.graph(&program).map_err(at(source))?.to_svg(&form.caption(&program)).to_string())
            }
            (View::Svg, _) => None,
        })
    })
}

/// Runs a program once, and gives the JSON and the text of its results, and its warnings.
#[pyfunction]
#[pyo3(signature = (source, values, max_steps, settings, /))]
pub fn run(
    py: Python<'_>,
    source: &str,
    values: Vec<String>,
    max_steps: Option<u64>,
    settings: Settings,
) -> PyResult<(String, String, Vec<String>)> {
    let options = settings.options()?;
    let limits = Limits { steps: max_steps.unwrap_or(Limits::DEFAULT.steps), ..Limits::DEFAULT };
    py.detach(|| {
        let program = compile(source, options)?;
        let mut machine = Machine::new(&program, limits).map_err(at(source))?;
        values.iter().try_for_each(|value| machine.set(value).map_err(at(value)))?;
        machine.run().map_err(at(source))?;
        Ok((json(&machine.results())?, machine.results().to_string(), warnings(&program, source)))
    })
}

impl Settings {
    fn options(&self) -> PyResult<Options> {
        let jumps = [("fall", Jumps::Fall), ("plain", Jumps::Plain), ("backpatch", Jumps::Backpatch)];
        Ok(Options {
            order: choose("order", &self.order, &[("row", Order::Row), ("column", Order::Column)])?,
            model: choose("model", &self.model, &[("book", Model::Book), ("c", Model::C)])?,
            jumps: choose("jumps", &self.jumps, &jumps)?,
            lang: choice::lang(&self.lang)?,
        })
    }
}

impl Question {
    fn solve(&self, Options { order, model, lang, .. }: Options) -> PyResult<(Exercise, Vec<Answer>)> {
        let packing = self.packed.as_ref().map(|name| choose("packed", name, &Packing::NAMED)).transpose()?;
        let (width, base) = (self.width.as_deref(), self.base.as_deref());
        let description = Description { array: &self.array, width, base, order, model, packing, known: &self.known };
        let exercise = Exercise::new(&description, lang).map_err(refused)?;
        let answers = self.elements.iter().map(|element| exercise.address_of(element));
        let answers = answers.chain(self.at.iter().map(|address| exercise.element_at(address)));
        let answers = answers.collect::<Result<_, _>>().map_err(refused)?;
        Ok((exercise, answers))
    }
}

impl View {
    fn named(name: &str) -> PyResult<Self> {
        choose("view", name, &[("json", Self::Json), ("text", Self::Text), ("svg", Self::Svg)])
    }
}

fn compile(source: &str, options: Options) -> PyResult<Program> {
    sapwood_dragon::compile(source, options).map_err(at(source))
}

fn warnings(program: &Program, source: &str) -> Vec<String> {
    let lines = LineIndex::new(source);
    program.warnings.iter().map(|warning| warning.render("<string>", source, &lines, false)).collect()
}

fn json(data: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(data).map_err(|error| PyValueError::new_err(error.to_string()))
}

fn refused(refusal: Refusal) -> PyErr {
    at(&refusal.text)(*refusal.diagnostic)
}

/// Makes the exception for a diagnostic about `text`.
fn at(text: &str) -> impl Fn(Diagnostic) -> PyErr {
    move |diagnostic| {
        let lines = LineIndex::new(text);
        let (line, column) = diagnostic.span.map(|span| line_and_column(text, &lines, span.start)).unzip();
        let drawn = diagnostic.render("<string>", text, &lines, false);
        DragonError::new_err((diagnostic.message, line, column, drawn))
    }
}
