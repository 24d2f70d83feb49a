//! Groups commands by `|`, `&&`, `||` and `&`. The grammar nests these, and redirections, in a way of
//! its own.

use std::iter::Peekable;

use super::syntax::{Block, Statement};

pub enum Item<'t> {
    Stage(Block<'t>),
    Pipe,
    And,
    Or,
    Background,
}

pub fn optional(block: Block) -> Statement {
    Statement::Choice(vec![block, Vec::new()])
}

pub fn group(items: Vec<Item>) -> Block {
    let mut block = Vec::new();
    let mut items = items.into_iter().peekable();
    while items.peek().is_some() {
        let mut list = pipeline(&mut items);
        while let Some(joint) = items.next_if(|it| matches!(it, Item::And | Item::Or)) {
            let is_and = matches!(joint, Item::And);
            let mut run = pipeline(&mut items);
            if is_and && list.last().is_some_and(always_succeeds) {
                list.extend(run);
                continue;
            }
            // Along a run of one operator, each command runs only after the one before it.
            while items
                .next_if(|it| matches!((it, is_and), (Item::And, true) | (Item::Or, false)))
                .is_some()
            {
                run.extend(pipeline(&mut items));
            }
            list.push(optional(run));
        }
        match items.next_if(|it| matches!(it, Item::Background)) {
            Some(_) => block.push(Statement::Subshell(list)),
            None => block.extend(list),
        }
    }
    block
}

fn pipeline<'t>(items: &mut Peekable<impl Iterator<Item = Item<'t>>>) -> Block<'t> {
    let mut stages = Vec::new();
    loop {
        if let Some(Item::Stage(stage)) = items.next_if(|it| matches!(it, Item::Stage(_))) {
            stages.push(stage);
        }
        if items.next_if(|it| matches!(it, Item::Pipe)).is_none() {
            break;
        }
    }
    match stages.len() {
        1 => stages.swap_remove(0),
        _ => stages.into_iter().map(Statement::Subshell).collect(),
    }
}

fn always_succeeds(statement: &Statement) -> bool {
    let Statement::Command(command) = statement else { return false };
    let is_export = command.words.first().is_some_and(|it| it.source == "export");
    let mut words = command.words.iter().skip(usize::from(is_export));
    !command.is_redirected
        && words.all(|it| it.target().is_some() && (is_export || it.is_literal()))
}
