//! Scripts for sh, bash and zsh, batch jobs, rc files and the output of `export -p`.
//!
//! The text becomes statements (`outline`, `parse`, `lower`, `words`). They are followed once from
//! top to bottom (`flow`, `command`, `builtins`, `expand`), keeping what is sure about each variable
//! (`variables`). Each command that starts a program (`wrappers`) leaves its environment in
//! `launches`. No condition is ever decided: what is not sure is dynamic.

mod arithmetic;
mod builtins;
mod command;
mod containers;
mod escapes;
mod expand;
mod flow;
mod launches;
mod limits;
mod lists;
mod lower;
mod outline;
mod parse;
mod schedulers;
mod slips;
mod syntax;
mod unexported;
mod variables;
mod words;
mod wrappers;

use super::{Contents, PastLimit};
use crate::text::Lines;

pub fn read(text: &str) -> Result<Contents, PastLimit> {
    let lines = Lines::of(text);
    follow(text, &lines).map_err(|passed| passed.explain(&lines))
}

fn follow(text: &str, lines: &Lines) -> limits::Result<Contents> {
    let mut parser = parse::Parser::new(text);
    let mut shell = flow::Shell::new(text);
    shell.read_header()?;
    while !shell.has_exited
        && let Some(statements) = parser.next_statements(&mut shell.budget)?
    {
        shell.run(&statements)?;
    }
    shell.finish(lines)
}

#[cfg(test)]
mod tests;
