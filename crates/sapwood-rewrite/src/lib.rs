//! Structural search of Python source, and edits that keep its comments, layout and meaning.
//!
//! There is one mechanism: a changed tree is printed against its original text, then parsed again and checked.
//! [`patch`] does that for a tree that you changed; [`Rules`] change the tree by pattern and replacement.
//!
//! ```
//! use sapwood_rewrite::{Rule, Rules, StrayComments};
//! use sapwood_syntax::{Mode, parse};
//!
//! let rules = Rules::new(&[Rule::rewriting("half($X)", "$X / 2")])?;
//! let tree = parse("mid = half(lo + hi)  # rounds down\n", Mode::Exec)?;
//!
//! let found = rules.find(&tree);
//! assert_eq!(found[0].captures().collect::<Vec<_>>(), [("X", "lo + hi")]);
//!
//! let rewritten = rules.rewrite(&tree, StrayComments::Refuse);
//! assert_eq!(rewritten.text(), "mid = (lo + hi) / 2  # rounds down\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod diff;
mod document;
mod fields;
mod patch;
mod rules;

pub use diff::write_diff;
pub use patch::{PatchError, StrayComments, patch};
pub use rules::{Constraint, Match, Rewritten, Rule, RuleError, Rules, SkipReason, Skipped};
