//! `NAME:KIND`, which limits what a name may stand for.

use std::str::FromStr;

use sapwood_syntax::Tree;
use sapwood_syntax::tree::{Category, ExprKind, Kind, Node};

use super::part::Part;

const CONSTANT_TYPES: [&str; 8] = ["int", "float", "complex", "str", "bytes", "bool", "NoneType", "ellipsis"];

/// What a name of a pattern may stand for, written `N:int`, `X:Call` or `X:Name|Attribute`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    /// The name, without dollar signs.
    pub name: String,
    choices: Vec<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    Kind(Kind),
    Category(Category),
    Constant(&'static str),
}

impl FromStr for Constraint {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, kinds) = text.split_once([':', '：']).ok_or("expected NAME:KIND, such as N:int or F:Call")?;
        let choices = kinds.split(['|', ',']).map(|kind| Choice::named(kind.trim())).collect::<Result<_, _>>()?;
        Ok(Self { name: name.trim().trim_start_matches('$').into(), choices })
    }
}

impl Constraint {
    pub(super) fn accepts(&self, tree: &Tree, part: Part<'_>) -> bool {
        self.choices.iter().any(|&choice| match (choice, part.node()) {
            (Choice::Kind(kind), Some(node)) => tree.kind(node) == kind,
            (Choice::Category(category), Some(node)) => tree.kind(node).category() == category,
            (Choice::Constant(name), Some(Node::Expr(id))) => {
                matches!(tree[id].kind, ExprKind::Constant { value, .. } if tree.constant(value).type_name() == name)
            }
            // The name of a definition, attribute or parameter.
            (Choice::Kind(Kind::Name), None) => part.name(tree).is_some(),
            _ => false,
        })
    }

    /// Whether only statements will do.
    pub(super) fn wants_statements(&self) -> bool {
        self.choices.iter().all(|&choice| match choice {
            Choice::Kind(kind) => kind.category() == Category::Stmt,
            other => other == Choice::Category(Category::Stmt),
        })
    }
}

impl Choice {
    fn named(name: &str) -> Result<Self, String> {
        let name = if name == "None" { "NoneType" } else { name.strip_prefix("ast.").unwrap_or(name) };
        let constants = CONSTANT_TYPES.map(|name| (name, Self::Constant(name)));
        let kinds = Kind::ALL.iter().map(|&kind| (kind.name(), Self::Kind(kind)));
        let categories = Kind::ALL.iter().map(|kind| (kind.category().name(), Self::Category(kind.category())));
        let mut all = constants.into_iter().chain(kinds).chain(categories);
        let found = all.clone().find(|&(known, _)| known == name);
        found.or_else(|| all.find(|(known, _)| known.eq_ignore_ascii_case(name))).map(|(_, choice)| choice).ok_or_else(
            || {
                format!(
                    "`{name}` is neither a class of the ast module, such as Call, nor a constant's type, such as int"
                )
            },
        )
    }
}
