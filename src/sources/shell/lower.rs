//! Turns the grammar's tree into statements.

use tree_sitter::Node;

use super::limits::{Budget, DEEPEST, Limit, Result};
use super::lists::{Item, group, optional};
use super::outline;
use super::syntax::{Block, Obstacle, Span, Statement};
use super::words::Scanner;
use crate::sources::names::is_among;

const KEYWORDS: &str = "if then elif else fi for while until do done case esac { }";

pub struct Lowering<'t, 'w> {
    text: &'t str,
    root: Node<'w>,
    /// Where in the text the tree starts.
    base: usize,
    budget: &'w mut Budget,
    depth: usize,
}

impl<'t, 'w> Lowering<'t, 'w> {
    pub fn new(text: &'t str, root: Node<'w>, base: usize, budget: &'w mut Budget) -> Self {
        Self { text, root, base, budget, depth: 0 }
    }

    /// The statements among some nodes. No word is read past `end`.
    pub fn block(
        &mut self,
        nodes: impl Iterator<Item = Node<'w>>,
        end: usize,
    ) -> Result<Block<'t>> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Limit::Depth.at(end));
        }
        let mut pending = Vec::from_iter(nodes);
        pending.reverse();
        let (mut items, mut asides, mut read_to) = (Vec::new(), Vec::new(), 0);
        while let Some(node) = pending.pop() {
            let span = self.span(node);
            if node.is_error() || node.is_missing() {
                asides.push(self.unread(span.start));
            }
            match node.kind() {
                "list"
                | "pipeline"
                | "redirected_statement"
                | "negated_command"
                | "do_group"
                | "heredoc_redirect" => pending.extend(children(node).into_iter().rev()),
                "|" | "|&" => items.push(Item::Pipe),
                "&&" => items.push(Item::And),
                // The outline writes some pipes so.
                "||" if self.text[span.clone()] != *"||" => items.push(Item::Pipe),
                "||" => items.push(Item::Or),
                "&" => items.push(Item::Background),
                "comment" if self.is_a_hidden_body(&span) => {
                    asides.push(Statement::HereDocument(span))
                }
                "heredoc_body" => asides.push(Statement::HereDocument(span)),
                "heredoc_end" if !self.is_a_whole_line(&span) => {
                    asides.push(self.unread(span.start))
                }
                "command"
                | "declaration_command"
                | "unset_command"
                | "variable_assignment"
                | "variable_assignments" => {
                    read_to = self.commands(span.start.max(read_to)..span.end, end, &mut items)?;
                    asides.extend(node.has_error().then(|| self.unread(span.start)));
                }
                _ => items.extend(self.compound(node)?.map(Item::Stage)),
            }
        }
        self.depth -= 1;
        asides.extend(group(items));
        Ok(asides)
    }

    /// Reads what the grammar takes for one command, which may be several, and says where it ended.
    fn commands(&mut self, span: Span, end: usize, items: &mut Vec<Item<'t>>) -> Result<usize> {
        let (text, root, base) = (self.text, self.root, self.base);
        let nested = move |at: usize| {
            let node = root.named_descendant_for_byte_range(at - base, at - base + 1)?;
            let is_nested = node.kind().ends_with("_substitution") || node.kind() == "subshell";
            (is_nested && base + node.start_byte() == at).then_some(node)
        };
        let end_of = |at| nested(at).map(|node| base + node.end_byte());
        let mut scanner = Scanner::new(&text[..text.floor_char_boundary(end)], span.start, &end_of);
        while scanner.skip_to_a_command() < span.end.min(end) {
            let start = scanner.at;
            if let Some(length) = outline::test_length(&text.as_bytes()[start..]) {
                scanner.at += length;
                scanner.command();
                items.push(Item::Stage(vec![Statement::Test(start..start + length)]));
                continue;
            }
            let command = scanner.command();
            self.budget.spend(std::mem::take(&mut scanner.steps), start)?;
            let mut stage = Vec::new();
            for node in scanner.nested.drain(..).filter_map(nested) {
                let inside = vec![Statement::Subshell(self.inside(node)?)];
                match node.kind() {
                    "subshell" => stage.extend(inside),
                    _ => stage.push(Statement::Question(inside)),
                }
            }
            let is_keyword = |word: &str| is_among(word.trim_end(), KEYWORDS);
            match command.filter(|it| !it.words.first().is_some_and(|it| is_keyword(it.source))) {
                Some(command) => stage.push(Statement::Command(command)),
                None => {
                    stage.push(self.unread(start));
                    scanner.at = scanner.at.max(span.end);
                }
            }
            items.push(Item::Stage(stage));
        }
        Ok(scanner.at)
    }

    fn compound(&mut self, node: Node<'w>) -> Result<Option<Block<'t>>> {
        let span = self.span(node);
        let source = &self.text[span.clone()];
        let mut block = match node.kind() {
            "compound_statement" if source.starts_with("((") => {
                return Ok(Some(vec![Statement::Arithmetic(span)]));
            }
            "compound_statement" => self.inside(node)?,
            "subshell" => return Ok(Some(vec![Statement::Subshell(self.inside(node)?)])),
            "if_statement" => self.conditional(node)?,
            "case_statement" => self.case(node)?,
            "while_statement" | "for_statement" | "c_style_for_statement" => {
                self.repetition(node)?
            }
            "function_definition" => {
                let name = node.child_by_field_name("name").map_or(0..0, |name| self.span(name));
                let body = self.inside(node)?.into();
                return Ok(Some(vec![Statement::Function { name: &self.text[name], body }]));
            }
            _ => return Ok(None),
        };
        if self.text[span.end..].starts_with('\r') {
            let length = source.bytes().rev().take_while(u8::is_ascii_lowercase).count().max(1);
            let span = self.text.floor_char_boundary(span.end.saturating_sub(length))..span.end;
            block.push(Statement::Unread(span, Obstacle::CarriageReturn));
        }
        Ok(Some(block))
    }

    /// `if`, with its `elif` and `else` clauses side by side.
    fn conditional(&mut self, node: Node<'w>) -> Result<Block<'t>> {
        let is_clause = |node: &Node| node.kind().ends_with("_clause");
        let (later, first): (Vec<_>, _) = children(node).into_iter().partition(is_clause);
        let has_else = later.last().is_some_and(|it| it.kind() == "else_clause");
        let (end, mut block, mut arms) = (self.span(node).end, Vec::new(), Vec::new());
        for clause in [first].into_iter().chain(later.into_iter().map(children)) {
            let then = clause.iter().position(|it| it.kind() == "then").unwrap_or(0);
            let condition = self.block(clause[..then].iter().copied(), end)?;
            // The condition of an `elif` may never run.
            let condition = if arms.is_empty() { condition } else { vec![optional(condition)] };
            block.push(Statement::Question(condition));
            arms.push(self.block(clause[then..].iter().copied(), end)?);
        }
        arms.extend((!has_else).then(Vec::new));
        block.push(Statement::Choice(arms));
        Ok(block)
    }

    fn case(&mut self, node: Node<'w>) -> Result<Block<'t>> {
        let subject = node.child_by_field_name("value").map(|it| Statement::Test(self.span(it)));
        let mut block = Vec::from_iter(subject);
        block.extend(self.inside(node)?);
        let items =
            Vec::from_iter(children(node).into_iter().filter(|it| it.kind() == "case_item"));
        for item in &items {
            let mut cursor = item.walk();
            let patterns = item.children_by_field_name("value", &mut cursor);
            block.extend(patterns.map(|it| Statement::Test(self.span(it))));
        }
        let mut arms = items.iter().map(|it| self.inside(*it)).collect::<Result<Vec<_>>>()?;
        if items.iter().any(|it| it.child_by_field_name("fallthrough").is_some()) {
            block.extend(arms.into_iter().map(optional));
        } else {
            arms.push(Vec::new());
            block.push(Statement::Choice(arms));
        }
        Ok(block)
    }

    fn repetition(&mut self, node: Node<'w>) -> Result<Block<'t>> {
        let (span, body) = (self.span(node), node.child_by_field_name("body"));
        let head = span.start..body.map_or(span.end, |body| self.span(body).start);
        let mut block = Vec::new();
        if let Some(variable) = node.child_by_field_name("variable") {
            let name = self.span(variable);
            let list = Scanner::new(&self.text[..head.end], name.end, &|_| None).command();
            let values = list.into_iter().flat_map(|it| it.words).skip(1).collect();
            block.push(Statement::Each { name, values });
        } else if node.kind() == "c_style_for_statement" {
            block.push(Statement::Arithmetic(head));
        }
        let is_body = |child: &Node| Some(*child) == body;
        let (body, condition): (Vec<_>, Vec<_>) = children(node).into_iter().partition(is_body);
        block.push(Statement::Question(self.block(condition.into_iter(), span.end)?));
        block.extend(self.block(body.into_iter(), span.end)?);
        Ok(vec![Statement::Loop(block)])
    }

    fn inside(&mut self, node: Node<'w>) -> Result<Block<'t>> {
        let span = self.span(node);
        // These two closers do not end a word, so the scanner must not see them.
        let is_enclosed = self.text[span.clone()].starts_with(['`', '{']);
        let end = if is_enclosed { span.end - 1 } else { self.text.len() };
        self.block(children(node).into_iter(), end)
    }

    /// Whether a comment is the outline's, in place of a here-document.
    fn is_a_hidden_body(&self, span: &Span) -> bool {
        self.text[span.clone()].contains('\n')
    }

    /// The grammar ends a here-document at any line that starts with its tag; the shell does not.
    fn is_a_whole_line(&self, span: &Span) -> bool {
        self.text[..span.start].trim_end_matches('\t').ends_with('\n')
            && matches!(self.text.as_bytes().get(span.end), None | Some(b'\n' | b'\r' | b')'))
    }

    fn unread(&self, start: usize) -> Statement<'t> {
        let rest = &self.text[start..self.text.floor_char_boundary(start + 200)];
        let length = rest.find('\n').unwrap_or(rest.len());
        Statement::Unread(start..start + length, Obstacle::Syntax)
    }

    fn span(&self, node: Node) -> Span {
        let at = |offset| self.text.floor_char_boundary(self.base + offset);
        at(node.start_byte())..at(node.end_byte())
    }
}

pub fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}
