//! Runs the grammar over a script, a window at a time: its tree takes up to 200 times the text.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Tree};

use super::limits::{Budget, Limit, MOST_STEPS_IN_A_COMMAND, Result};
use super::lower::{Lowering, NOT_SHELL};
use super::outline;
use super::syntax::{Span, Statement};

const FIRST_WINDOW: usize = 64 << 10;
/// After so many fresh starts, the rest is given up.
const MOST_RESTARTS: usize = 20;
/// The grammar is fed in small pieces, so that reading the same text again and again is counted.
const PIECE: usize = 64;
const STEPS_IN_A_PIECE: usize = 4;
/// The grammar reports its progress after every hundred operations.
const STEPS_IN_A_REPORT: usize = 200;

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
            let why = "too much before it is not valid shell, so the rest of the file is left";
            return Ok(Some(vec![Statement::Unread { span: self.line_from(start), why }]));
        }
        loop {
            let end = self.text.ceil_char_boundary(start + size);
            let tree = self.parse(start..end, budget)?;
            let root = tree.root_node();
            let nodes = Vec::from_iter(root.children(&mut root.walk()));
            let (taken, broken) = match end == self.text.len() {
                true => (self.before_breakage(root, &nodes), true),
                false => (self.surely_whole(&nodes), false),
            };
            if taken == 0 && !broken {
                size *= 4;
                continue;
            }
            self.at = nodes.get(taken).map_or(end, |next| start + next.start_byte());
            let mut lowering = Lowering::new(self.text, root, start, budget);
            let mut statements = lowering.block(nodes[..taken].iter().copied(), self.at)?;
            if broken && taken < nodes.len() {
                let span = self.line_from(self.text.floor_char_boundary(self.at));
                (self.at, self.restarts) = ((span.end + 1).min(end), self.restarts + 1);
                statements.push(Statement::Unread { span, why: NOT_SHELL });
            }
            return Ok(Some(statements));
        }
    }

    /// How many nodes come before the line on which the grammar lost its way. Its own recovery may
    /// swallow the rest of the file, so reading starts afresh on the next line.
    fn before_breakage(&self, root: Node, nodes: &[Node]) -> usize {
        let is_sound = |node: &Node| {
            !node.is_error()
                && (!node.has_error() || is_closed(*node))
                && (!root.is_error() || node.is_named() || self.ends_a_statement(*node))
        };
        match nodes.iter().position(|node| !is_sound(node)) {
            Some(broken) => self.last_line_start(&nodes[..=broken]),
            None if root.is_error() => self.last_line_start(nodes),
            None => nodes.len(),
        }
    }

    fn ends_a_statement(&self, node: Node) -> bool {
        matches!(node.kind(), ";" | "&")
    }

    /// How many nodes cannot have been cut short by the end of the window.
    fn surely_whole(&self, nodes: &[Node]) -> usize {
        let is_doubtful =
            |node: &Node| node.has_error() || !(node.is_named() || self.ends_a_statement(*node));
        let doubtful = nodes.iter().position(is_doubtful).map_or(nodes.len(), |at| at + 1);
        self.last_line_start(&nodes[..doubtful])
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
        let mut report = |_: &ParseState| match may_take(STEPS_IN_A_REPORT) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        let tree = self.grammar.parse_with_options(&mut feed, None, Some(options));
        let tree = tree.filter(|_| may_take(0)).ok_or(Limit::Command.at(window.start))?;
        budget.spend(steps.get(), window.start)?;
        Ok(tree)
    }
}

/// Whether a node with an error in it is a block whose end was still found.
fn is_closed(node: Node) -> bool {
    let mut last = node;
    while let Some(child) = last.children(&mut last.walk()).last().filter(|_| !last.is_error()) {
        last = child;
    }
    !last.is_missing() && matches!(last.kind(), "}" | "fi" | "done" | "esac")
}
