//! One command: its assignments, and then a builtin, a function or a program.

use super::expand::has_braces;
use super::field::Field;
use super::flow::Shell;
use super::known_words::is_housekeeping;
use super::launches::Started;
use super::limits::Result;
use super::setting::Export;
use super::syntax::{Command, Word};
use super::wrappers::{self, Start};
use crate::sources::names::is_among;

const DECLARATIONS: &str = "export declare typeset local readonly";

impl<'t> Shell<'t> {
    pub fn command(&mut self, command: &Command<'t>) -> Result<()> {
        self.offset = command.span.start;
        let (_, words) = split_while(&command.words, |it| matches!(it.source, "time" | "!" | "-p"));
        let (prefix, words) = split_while(words, |it| it.target().is_some());
        self.note_uses_in(command, prefix, words);
        let fields = self.fields(words)?;
        if self.trips_on_a_bom(command) || self.is_a_slip(prefix, &fields) {
            return Ok(());
        }
        let (bypass, fields) = split_while(&fields, |it| it.is("builtin") || it.is("command"));
        // `NAME="1" ` before a Windows line end was meant as an assignment.
        let Some((name, arguments)) = fields.split_first().filter(|it| !it.0.is("\r")) else {
            return prefix.iter().try_for_each(|word| self.assign_word(word, false));
        };
        match name.known().unwrap_or_default() {
            name if bypass.is_empty() && self.functions.contains_key(name) => {
                self.with_prefix(prefix, |shell| shell.call(name))?;
            }
            "source" | "." => self.source(prefix, arguments)?,
            "eval" => self.eval(prefix, arguments)?,
            name if is_among(name, DECLARATIONS) => {
                // Shells differ on whether a prefix outlasts such a builtin.
                self.perhaps(|shell| prefix.iter().try_for_each(|it| shell.assign_word(it, true)))?;
                self.declare(name, arguments);
            }
            name => {
                self.launch(prefix, fields)?;
                self.builtin(name, arguments, &command.span);
            }
        }
        Ok(())
    }

    fn fields(&mut self, words: &[Word<'t>]) -> Result<Vec<Field<'t>>> {
        let is_declaration = words.first().is_some_and(|it| is_among(it.source, DECLARATIONS));
        let mut fields = Vec::new();
        for word in words {
            match is_declaration && word.target().is_some() && !has_braces(word) {
                true => fields.push(self.expand(word)),
                false => fields.extend(self.arguments(word)),
            }
            self.budget.spend(1, word.start)?;
        }
        Ok(fields)
    }

    fn assign_word(&mut self, word: &Word<'t>, is_exported: bool) -> Result<()> {
        let field = self.expand(word);
        if let Some(target) = word.target() {
            self.assign_field(&target, &field);
            match is_exported {
                true => self.variables.change(target.name, |it| it.export = Export::Yes),
                false => self.note_plain_assignment(target.name),
            }
        }
        self.budget.spend(1, word.start)
    }

    fn with_prefix(
        &mut self,
        prefix: &[Word<'t>],
        action: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut covered = Vec::new();
        for (word, target) in prefix.iter().filter_map(|word| Some((word, word.target()?))) {
            let id = self.variables.id(target.name);
            let hidden = self.variables.get(id).clone();
            self.assign_word(word, true)?;
            covered.push((id, hidden, self.variables.get(id).clone()));
        }
        action(self)?;
        for (id, hidden, given) in covered.into_iter().rev() {
            // Shells differ on whether a function's change to it lasts.
            let now = self.variables.get(id);
            self.variables.set(id, if *now == given { hidden } else { hidden.or(now) });
        }
        Ok(())
    }

    /// Notes the environment of the program that a command starts, unless it is not worth judging.
    pub fn launch(&mut self, prefix: &[Word<'t>], fields: &[Field<'t>]) -> Result<()> {
        let Some(mut start) = wrappers::unwrap(fields, self) else { return Ok(()) };
        if !start.program.is_some_and(|it| is_housekeeping(it.as_path().1)) {
            start.changes.extend(self.hidden_settings(fields));
        }
        let mut names = prefix.iter().filter_map(Word::target);
        let has_own_settings =
            start.has_own_settings() || names.any(|it| self.variables.is_ours(it.name));
        let is_work = has_own_settings || !self.is_an_aside(&start);
        self.with_prefix(prefix, |shell| match is_work {
            true => shell.record(&start, has_own_settings),
            false => Ok(()),
        })
    }

    fn is_an_aside(&self, start: &Start) -> bool {
        let (folder, name) = start.program.map(Field::as_path).unwrap_or_default();
        // `$(python -c …)` asks something of the system; `$(./bench)` is the job itself.
        let is_a_question = self.is_asking && folder != Some(".");
        let seems_a_sourced_function = self.uses.unseen_code > 0
            && start.launcher.is_none()
            && folder.is_none()
            && name.contains('_');
        is_housekeeping(name) || is_a_question || seems_a_sourced_function
    }

    fn record(&mut self, start: &Start, has_own_settings: bool) -> Result<()> {
        self.uses.launches += 1;
        let version = start.changes.is_empty().then_some(self.variables.version);
        if self.is_rehearsing || self.launches.is_up_to_date(version) {
            return Ok(());
        }
        self.budget
            .spend(self.variables.count_of_ours() * (2 + start.changes.len() / 8), self.offset)?;
        let environment = self.environment();
        self.launches.offer(&environment);
        let environment = start.environment(environment);
        self.budget.spend(environment.values().map(|it| it.value.steps()).sum(), self.offset)?;
        self.launches.add(Started {
            program: start.label(),
            offset: self.offset,
            environment,
            guesses: Vec::new(),
            has_own_settings,
            is_partial: start.names_a_file || self.uses.unseen_code > 0,
        })
    }
}

pub fn split_while<T>(items: &[T], holds: impl Fn(&T) -> bool) -> (&[T], &[T]) {
    items.split_at(items.iter().take_while(|item| holds(item)).count())
}
