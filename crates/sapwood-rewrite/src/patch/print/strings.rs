//! Constants, f-strings and t-strings.

use sapwood_source::Span;
use sapwood_syntax::tree::{ExprKind, Kind, Node, Prefix, StmtKind};
use sapwood_syntax::{Unparser, unparse};
use sapwood_value::ValueRef;

use super::inline::{Parent, outer_span};
use super::place::Slot;
use super::{Model, Printer};
use crate::document::Document;

impl<'d> Printer<'_, 'd> {
    pub(super) fn literal(&mut self, node: Node, model: Option<Model<'d>>, old: Option<Model<'d>>) {
        let start = self.out.text().len();
        let pairs =
            model.and_then(|model| self.pair_up(node, model).filter(|pairs| self.can_fill_fields(model, pairs)));
        let mut quote = None;
        if let Some((model, pairs)) = model.zip(pairs) {
            self.fill_fields(node, model, &pairs);
        } else {
            let old = old.filter(|old| matches!(old.kind(), Kind::Constant | Kind::JoinedStr));
            let old_text = old.map_or("", |old| old.document.text(old.extent()));
            quote = old_text.ends_with('"').then_some(b'"');
            self.new_literal(node, old_text.ends_with("\"\"\"") || old_text.ends_with("'''"));
        }
        // Before Python 3.12, a field cannot use the quote of its f-string.
        if let Some(quote) = self.field_quote.map(|outer| if outer == b'"' { b'\'' } else { b'"' }).or(quote) {
            self.requote(start, char::from(quote));
        }
    }

    /// The text of a statement that is only a string, if that has no text of its own.
    pub(super) fn new_docstring(&self, statement: Node) -> Option<String> {
        let Node::Stmt(id) = statement else { return None };
        let StmtKind::Expr { value } = self.draft.tree[id].kind else { return None };
        self.draft.model(value.into()).is_none().then(|| self.triple_quoted(value.into()))?
    }

    fn new_literal(&mut self, node: Node, was_triple_quoted: bool) {
        let text = was_triple_quoted.then(|| self.triple_quoted(node)).flatten();
        self.out.write(&text.unwrap_or_else(|| unparse(&self.draft.tree, node)));
    }

    fn triple_quoted(&self, node: Node) -> Option<String> {
        let (tree, Node::Expr(id)) = (&self.draft.tree, node) else { return None };
        let ExprKind::Constant { value, kind: Prefix::None } = tree[id].kind else { return None };
        let ValueRef::Str(text) = tree.constant(value) else { return None };
        Some(Unparser::new(tree).docstring(text))
    }

    /// Gives the string written since `start` another quote, if it holds none.
    fn requote(&mut self, start: usize, quote: char) {
        let other = if quote == '"' { '\'' } else { '"' };
        let written = &self.out.text()[start..];
        if written.matches(other).count() == 2 && !written.contains(quote) {
            let requoted = written.replace(other, quote.encode_utf8(&mut [0; 4]));
            self.out.edit().replace_range(start.., &requoted);
        }
    }

    fn is_changed(&self, model: Model<'d>, (new, old): (Node, Node)) -> bool {
        new != old || !self.draft.is_source(model.document)
    }

    fn can_fill_fields(&self, model: Model<'d>, pairs: &[(Node, Node)]) -> bool {
        pairs.iter().filter(|&&pair| self.is_changed(model, pair)).all(|&(_, old)| {
            let label = debug_label(model.document, outer_span(model.at(old), model.extent()));
            label.is_none_or(|label| !model.document.text(label).contains(['{', '}', '\\', '\'', '"', '#', '\n', '\r']))
        })
    }

    /// Copies a string, with other text for the fields that changed.
    ///
    /// The tree has the `x=` of `{x=}` as text, and that has not changed: so the field becomes `x={y!r}`.
    fn fill_fields(&mut self, node: Node, model: Model<'d>, pairs: &[(Node, Node)]) {
        let (document, span) = (model.document, model.extent());
        let parent = Parent { node, model: Some(model), inner: None, children: pairs.len() };
        let outer_quote = self.field_quote.replace(document.byte(span.end - 1));
        let mut at = span.start;
        for (index, &(new, old)) in pairs.iter().enumerate() {
            if !self.is_changed(model, (new, old)) {
                continue;
            }
            let outer = outer_span(model.at(old), span);
            let label = debug_label(document, outer);
            self.out.copy(document, Span::new(at, label.map_or(outer.start, |label| label.start - 1)));
            if let Some(label) = label {
                self.out.edit().extend([document.text(label), "{"]);
            }
            self.place_child(parent, new, index, Some(Slot { old: model.at(old), outer }));
            at = label.map_or(outer.end, |label| label.end);
            self.out.write(if label.is_some() && document.byte(at) == b'}' { "!r" } else { "" });
        }
        self.out.copy(document, Span::new(at, span.end));
        self.field_quote = outer_quote;
    }
}

/// The `x = ` of `{x = }`, given the `x`.
fn debug_label(document: &Document<'_>, value: Span) -> Option<Span> {
    let sign = document.next_token(value.end);
    (document.byte(sign) == b'=')
        .then(|| Span::new(document.previous_token_end(value.start), document.next_token(sign + 1)))
}
