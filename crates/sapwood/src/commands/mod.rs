//! The commands. Each is a module with its `Args` and a `run` function.

mod addr;
mod ast;
mod check;
mod compile;
mod completions;
mod diff;
mod dis;
mod explore;
mod find;
mod layout;
mod literal;
mod rewrite;
mod run;
mod stats;
mod tac;
mod tokens;
mod trace;
mod unparse;
mod widen;

use crate::console::Console;
use crate::outcome::Outcome;

// `--help` lists the commands in this order, each with the doc comment of its `Args`.
#[derive(clap::Subcommand)]
pub enum Command {
    Tokens(tokens::Args),
    Ast(ast::Args),
    Unparse(unparse::Args),
    Diff(diff::Args),
    Stats(stats::Args),
    Literal(literal::Args),
    Check(check::Args),
    Dis(dis::Args),
    Compile(compile::Args),
    Run(run::Args),
    Find(find::Args),
    Rewrite(rewrite::Args),
    Trace(trace::Args),
    Addr(addr::Args),
    Layout(layout::Args),
    Widen(widen::Args),
    Tac(tac::Args),
    Explore(explore::Args),
    Completions(completions::Args),
}

impl Command {
    /// Carries out the command.
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Self::Tokens(args) => tokens::run(args, console),
            Self::Ast(args) => ast::run(args, console),
            Self::Unparse(args) => unparse::run(args, console),
            Self::Diff(args) => diff::run(args, console),
            Self::Stats(args) => stats::run(args, console),
            Self::Literal(args) => literal::run(args, console),
            Self::Check(args) => check::run(args, console),
            Self::Dis(args) => dis::run(args, console),
            Self::Compile(args) => compile::run(args, console),
            Self::Run(args) => run::run(args, console),
            Self::Find(args) => find::run(args, console),
            Self::Rewrite(args) => rewrite::run(args, console),
            Self::Trace(args) => trace::run(args, console),
            Self::Addr(args) => addr::run(args, console),
            Self::Layout(args) => layout::run(args, console),
            Self::Widen(args) => widen::run(args, console),
            Self::Tac(args) => tac::run(args, console),
            Self::Explore(args) => explore::run(args, console),
            Self::Completions(args) => completions::run(args, console),
        }
    }
}
