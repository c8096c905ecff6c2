//! `from __future__ import ...`, which even `ast.parse` checks.

use crate::SyntaxError;
use crate::tree::{Constant, ExprKind, ModKind, StmtId, StmtKind, Tree};

/// What the future imports at the top of a module ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Futures {
    /// Annotations are kept as strings.
    pub annotations: bool,
    /// `<>` is the spelling of `!=`.
    pub barry_as_flufl: bool,
    /// The last of those imports. One after it is in the wrong place.
    pub last: Option<StmtId>,
}

impl Futures {
    /// Reads the imports that only a docstring comes before, and refuses a feature that Python does not have.
    pub fn of(tree: &Tree) -> Result<Self, SyntaxError> {
        let mut futures = Self::default();
        let (ModKind::Module { body, .. } | ModKind::Interactive { body }) = tree[tree.root()].kind else {
            return Ok(futures);
        };
        let has_docstring = tree[body].first().is_some_and(|&first| match tree[first].kind {
            StmtKind::Expr { value } => matches!(tree[value].kind, ExprKind::Constant { value: Constant::Str(_), .. }),
            _ => false,
        });
        for &statement in &tree[body][usize::from(has_docstring)..] {
            let StmtKind::ImportFrom { module: Some(module), names, level: None | Some(0), .. } = tree[statement].kind
            else {
                break;
            };
            if &tree[module] != "__future__" {
                break;
            }
            for &alias in &tree[names] {
                let refuse = |message| SyntaxError::in_bytes(message, tree.location(tree[alias].span));
                futures.enable(&tree[tree[alias].name]).map_err(refuse)?;
            }
            futures.last = Some(statement);
        }
        Ok(futures)
    }

    fn enable(&mut self, feature: &str) -> Result<(), String> {
        match feature {
            "annotations" => self.annotations = true,
            "barry_as_FLUFL" => self.barry_as_flufl = true,
            "nested_scopes" | "generators" | "division" | "absolute_import" | "with_statement" | "print_function"
            | "unicode_literals" | "generator_stop" => {}
            "braces" => return Err("not a chance".to_owned()),
            _ => return Err(format!("future feature {} is not defined", &feature[..feature.floor_char_boundary(100)])),
        }
        Ok(())
    }
}
