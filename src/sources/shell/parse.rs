//! Runs the grammar over a script, a window at a time: its tree takes up to 200 times the text.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Tree};

use super::limits::{Budget, Limit, MOST_STEPS_IN_A_COMMAND, Result};
use super::lower::{Lowering, children};
use super::outline;
use super::syntax::{Obstacle, Span, Statement};

const FIRST_WINDOW: usize = 64 << 10;
/// After so many fresh starts, the rest is given up.
const MOST_RESTARTS: usize = 20;
/// The grammar is fed in small pieces, so that reading the same text again and again is counted.
const PIECE: usize = 64;
const STEPS_IN_A_PIECE: usize = 4;
/// The grammar reports its progress after every hundred operations.
const STEPS_IN_A_REPORT: usize = 200;
/// Its operations are this much slower once it is recovering from an error.
const COST_OF_RECOVERY: usize = 4;

pub struct Parser<'t> {
    text: &'t str,
    outline: Vec<u8>,
    grammar: tree_sitter::Parser,
    at: usize,
    restarts: usize,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut grammar = tree_sitter::Parser::new();
        // This fails only if the two crates' versions do not match, and then so does every test.
        _ = grammar.set_language(&tree_sitter_bash::LANGUAGE.into());
        Self { text, outline: outline::of(text), grammar, at: 0, restarts: 0 }
    }

    pub fn next_statements(&mut self, budget: &mut Budget) -> Result<Option<Vec<Statement<'t>>>> {
        let (start, mut size) = (self.at, FIRST_WINDOW);
        if start == self.text.len() {
            return Ok(None);
        }
        if self.restarts == MOST_RESTARTS {
            self.at = self.text.len();
            return Ok(Some(vec![Statement::Unread(self.line_from(start), Obstacle::TooBroken)]));
        }
        loop {
            let end = self.text.ceil_char_boundary(start + size);
            let tree = self.parse(start..end, budget)?;
            let root = tree.root_node();
            let (nodes, is_last) = (top_nodes(root), end == self.text.len());
            let broken = nodes.iter().position(|node| !is_sound(*node, is_last));
            // The last line of a window may have been cut short.
            let taken = match broken {
                Some(broken) => self.last_line_start(&nodes[..=broken]),
                None if is_last && !root.is_error() => nodes.len(),
                None => self.last_line_start(&nodes),
            };
            if taken == 0 && !is_last {
                size *= 4;
                continue;
            }
            self.at = nodes.get(taken).map_or(end, |next| start + next.start_byte());
            self.at = self.text.floor_char_boundary(self.at);
            let mut lowering = Lowering::new(self.text, root, start, budget);
            let mut statements = lowering.block(nodes[..taken].iter().copied(), self.at)?;
            // The grammar's own recovery may swallow the rest, so it starts afresh on the next line.
            if is_last && taken < nodes.len() {
                let line = self.line_from(self.at);
                (self.at, self.restarts) = ((line.end + 1).min(end), self.restarts + 1);
                statements.push(Statement::Unread(line, Obstacle::Syntax));
            }
            return Ok(Some(statements));
        }
    }

    /// The index of the last node that starts a line.
    fn last_line_start(&self, nodes: &[Node]) -> usize {
        let breaks = |pair: &[Node]| {
            let (end, start) = (pair[0].end_byte(), pair[1].start_byte());
            let gap = self.outline.get(self.at + end..self.at + start).unwrap_or_default();
            (0..gap.len()).any(|at| gap[at] == b'\n' && !gap[..at].ends_with(b"\\"))
        };
        nodes.windows(2).rposition(breaks).map_or(0, |before| before + 1)
    }

    fn line_from(&self, start: usize) -> Span {
        start..self.text[start..].find('\n').map_or(self.text.len(), |length| start + length)
    }

    fn parse(&mut self, window: Span, budget: &mut Budget) -> Result<Tree> {
        let (outline, steps) = (&self.outline[window.clone()], Cell::new(0));
        let may_take = |more: usize| {
            steps.set(steps.get() + more);
            steps.get() <= MOST_STEPS_IN_A_COMMAND
        };
        let mut feed = |at: usize, _| {
            let rest = outline.get(at..).filter(|_| may_take(STEPS_IN_A_PIECE)).unwrap_or_default();
            &rest[..rest.len().min(PIECE)]
        };
        let mut report = |state: &ParseState| {
            let cost = if state.has_error() { COST_OF_RECOVERY } else { 1 };
            match may_take(STEPS_IN_A_REPORT * cost) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        let tree = self.grammar.parse_with_options(&mut feed, None, Some(options));
        let tree = tree.filter(|_| may_take(0)).ok_or(Limit::Command.at(window.start))?;
        budget.spend(steps.get(), window.start)?;
        Ok(tree)
    }
}

/// The nodes at the top of a tree. An error may hold whole statements before the fault.
fn top_nodes(root: Node) -> Vec<Node> {
    let mut nodes = Vec::new();
    for node in children(root) {
        let inside = if node.is_error() { children(node) } else { Vec::new() };
        match inside.iter().all(|child| is_sound(*child, false)) {
            true => nodes.push(node),
            false => nodes.extend(inside),
        }
    }
    nodes
}

/// Whether a node is a whole statement. With `is_lenient`, so is a block with an error inside it.
fn is_sound(node: Node, is_lenient: bool) -> bool {
    const ENDINGS: [&str; 5] = ["command", "statement", "definition", "assignment", "assignments"];
    let is_a_statement = ENDINGS.iter().any(|ending| node.kind().ends_with(ending))
        || matches!(node.kind(), "list" | "pipeline" | "subshell" | "comment" | ";" | "&");
    is_a_statement && (!node.has_error() || (is_lenient && is_closed(node)))
}

fn is_closed(mut node: Node) -> bool {
    while let Some(last) = children(node).pop().filter(|_| !node.is_error()) {
        node = last;
    }
    !node.is_missing() && matches!(node.kind(), "}" | "fi" | "done" | "esac")
}
