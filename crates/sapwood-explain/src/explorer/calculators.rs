//! The views of an array and of two types.

use sapwood_dragon::address::{Description, Exercise, Packing, Refusal, basic_type};
use sapwood_dragon::messages::address as say;
use sapwood_dragon::{Basic, Order};
use sapwood_source::Lang;
use serde::Deserialize;

use super::model::{Mood, Pane, Reply, Table};
use crate::pictures::{ArrayPicture, Conversion};

/// The form of the array view. An empty field takes its default.
#[derive(Debug, Deserialize)]
pub(super) struct ArrayForm {
    array: String,
    element: String,
    order: Order,
    width: String,
    base: String,
    packed: String,
    known: String,
}

/// The working, and the picture.
pub(super) fn array(form: &ArrayForm, lang: Lang) -> Reply {
    let known: Vec<String> = super::items(&form.known).map(String::from).collect();
    let description = Description {
        array: &form.array,
        width: filled(&form.width),
        base: filled(&form.base),
        order: form.order,
        packing: Packing::from_name(&form.packed),
        known: &known,
        ..Description::default()
    };
    let refused = |pane: Pane, refusal: &Refusal| pane.refusal(&refusal.diagnostic);
    let exercise = match Exercise::new(&description, lang) {
        Ok(exercise) => exercise,
        Err(refusal) => {
            return Reply { panes: vec![Some(refused(Pane::default(), &refusal)), None], ..Reply::default() };
        }
    };
    let answer =
        filled(&form.element).map_or_else(|| exercise.general_address(), |element| exercise.address_of(element));
    let summary = exercise.summary().join("\n");
    let working = match &answer {
        Ok(answer) => {
            let mut table = Table::bare([""]);
            table.heading(&say::address(lang), None);
            answer.working.iter().for_each(|line| _ = table.row([format!("= {line}")], None));
            let pane = Pane::from(table).note(Mood::Plain, summary).note(Mood::Good, answer.notes.join("\n"));
            pane.note(Mood::Plain, say::legend(lang))
        }
        Err(refusal) => refused(Pane::default().note(Mood::Plain, summary), refusal),
    };
    let picture = match exercise.cells() {
        Ok(cells) => ArrayPicture::new(cells, answer.ok().as_slice(), lang).to_svg().into(),
        Err(refusal) => Pane::default().note(Mood::Plain, refusal.diagnostic.message),
    };
    Reply { panes: vec![Some(working), Some(picture)], ..Reply::default() }
}

/// The explanation, and the hierarchy.
pub(super) fn types(from: &str, to: &str, lang: Lang) -> Reply {
    let [from, to] = [from, to].map(|name| basic_type(name).unwrap_or(Basic::Int));
    let conversion = Conversion::new(from, to, lang);
    let verdict = if conversion.path.is_some() { Mood::Good } else { Mood::Bad };
    let moods = std::iter::once(verdict).chain(std::iter::repeat(Mood::Plain));
    let words = moods.zip(&conversion.explanation).fold(Pane::default(), |pane, (mood, text)| pane.note(mood, text));
    Reply { panes: vec![Some(words), Some(conversion.to_svg().into())], ..Reply::default() }
}

fn filled(field: &str) -> Option<&str> {
    Some(field.trim()).filter(|text| !text.is_empty())
}
