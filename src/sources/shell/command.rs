//! One command: its assignments, and then a builtin, a function or a program.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::builtins::ALL_EXPORT;
use super::expand::{Field, has_braces};
use super::flow::Shell;
use super::limits::Result;
use super::syntax::{Command, Span, Target, Word, is_among, names_in};
use super::variables::{Export, Setting, Site, Value};
use super::wrappers::{self, Start};
use crate::catalog;

const DECLARATIONS: &str = "export declare typeset local readonly";

static HOUSEKEEPING: LazyLock<HashSet<&str>> =
    LazyLock::new(|| listed(include_str!("../../../assets/shell/housekeeping.txt")).collect());
const HARMLESS_CODE: &str = include_str!("../../../assets/shell/harmless-code.txt");

fn listed(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}

impl<'t> Shell<'t> {
    pub fn command(&mut self, command: &Command<'t>) -> Result<()> {
        self.offset = command.span.start;
        let is_keyword = |word: &&Word| matches!(word.source, "time" | "!" | "-p");
        let words = &command.words[command.words.iter().take_while(is_keyword).count()..];
        let (prefix, words) =
            words.split_at(words.iter().take_while(|it| it.target().is_some()).count());
        self.note_uses_in(command, prefix, words);
        if self.trips_on_a_bom(command) {
            return Ok(());
        }
        let is_plain = |word: &&Word| matches!(word.source, "builtin" | "command");
        let plain = words.iter().take_while(is_plain).count();
        let is_declaration = words.first().is_some_and(|it| is_among(it.source, DECLARATIONS));
        let mut fields = Vec::new();
        for word in &words[plain..] {
            match is_declaration && word.target().is_some() && !has_braces(word) {
                true => fields.push(self.expand(word)),
                false => fields.extend(self.arguments(word)),
            }
            self.budget.spend(1, word.start)?;
        }
        if self.is_a_slip(prefix, &fields) {
            return Ok(());
        }
        // A carriage return alone is a command that is not found, so the prefix is meant to stay.
        let Some((name, arguments)) = fields.split_first().filter(|(name, _)| !name.is("\r"))
        else {
            return prefix.iter().try_for_each(|word| self.assign_word(word, false));
        };
        let name = name.known().unwrap_or_default();
        if plain == 0 && self.is_function(name) {
            return self.with_prefix(prefix, |shell| shell.call(name));
        }
        match name {
            "source" | "." | "eval" => self.run_unseen_code(prefix, &fields),
            _ if is_among(name, DECLARATIONS) => {
                // Shells differ on whether a prefix outlasts such a builtin.
                self.perhaps(|shell| prefix.iter().try_for_each(|it| shell.assign_word(it, true)))?;
                self.declare(name, arguments);
                Ok(())
            }
            _ => {
                self.with_prefix(prefix, |shell| shell.launch(prefix, &fields))?;
                self.builtin(name, arguments, &command.span);
                Ok(())
            }
        }
    }

    fn assign_word(&mut self, word: &Word<'t>, is_exported: bool) -> Result<()> {
        let field = self.expand(word);
        if let Some(target) = word.target() {
            self.assign_field(&target, &field);
            if is_exported {
                self.variables.change(target.name, |it| it.export = Export::Yes);
            } else {
                self.note_plain_assignment(target.name);
            }
        }
        self.budget.spend(1, word.start)
    }

    pub fn assign_field(&mut self, target: &Target, field: &Field<'t>) {
        if target.is_array {
            self.variables.change(target.name, |it| it.is_special = true);
            return self.forget(target.name, field.span.clone());
        }
        let mut setting = field.after(target.length).setting(field.span.clone());
        if target.appends {
            setting.site.value = None;
            let old = self.variables.find(target.name).map(|it| &it.setting.value);
            setting.value = match (old, setting.value) {
                (Some(Value::Known(old)), Value::Known(new)) if old.len() < 4096 => {
                    self.budget.owe(old.len() / super::limits::BYTES_IN_A_STEP);
                    Value::Known(format!("{old}{new}").into())
                }
                (Some(Value::Unset), value) => value,
                _ => Value::default(),
            };
        }
        self.assign(target.name, setting);
    }

    pub fn assign(&mut self, name: &str, mut setting: Setting) {
        let all_export = self.variables.find(ALL_EXPORT).map(|it| it.export);
        self.variables.change(name, |variable| {
            if variable.is_special {
                setting =
                    Setting { value: Value::default(), site: Site { value: None, ..setting.site } };
            }
            variable.setting = setting;
            variable.export = match (all_export, variable.export) {
                (Some(Export::Yes), _) | (_, Export::Yes) => Export::Yes,
                (Some(Export::Maybe), _) => Export::Maybe,
                (_, export) => export,
            };
        });
    }

    /// Assigns something that cannot be known.
    pub fn forget(&mut self, name: &str, span: Span) {
        self.assign(name, Setting { value: Value::default(), site: Site { span, value: None } });
    }

    fn with_prefix(
        &mut self,
        prefix: &[Word<'t>],
        action: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if prefix.is_empty() {
            return action(self);
        }
        self.variables.mark();
        prefix.iter().try_for_each(|word| self.assign_word(word, true))?;
        let own = self.variables.take_back();
        let hidden = Vec::from_iter(own.keys().map(|&id| self.variables.get(id).clone()));
        own.iter().for_each(|(&id, variable)| self.variables.set(id, variable.clone()));
        action(self)?;
        for ((id, given), hidden) in own.into_iter().zip(hidden) {
            // Shells differ on whether a function's change to it lasts.
            let now = self.variables.get(id);
            self.variables.set(id, if *now == given { hidden } else { hidden.or(now) });
        }
        Ok(())
    }

    fn launch(&mut self, prefix: &[Word<'t>], fields: &[Field<'t>]) -> Result<()> {
        let Some(start) = wrappers::unwrap(fields, self) else { return Ok(()) };
        let mut names = prefix.iter().filter_map(Word::target);
        let has_own_settings =
            start.has_own_settings() || names.any(|it| self.variables.is_ours(it.name));
        let program = start.program.and_then(Field::known).unwrap_or_default();
        let is_housekeeping =
            HOUSEKEEPING.contains(program.trim_end().rsplit('/').next().unwrap_or_default());
        // `$(python -c …)` asks something of the system; `$(./bench)` is the job itself.
        let is_a_question = self.is_asking && !program.starts_with("./");
        if has_own_settings || !(is_housekeeping || is_a_question) {
            self.record(&start, has_own_settings)?;
        }
        Ok(())
    }

    fn record(&mut self, start: &Start, has_own_settings: bool) -> Result<()> {
        self.uses.last_launch = Some(self.offset);
        let version = (!start.changes_anything()).then_some(self.variables.version);
        if self.is_rehearsing || self.launches.is_up_to_date(version) {
            return Ok(());
        }
        let environment = self.variables.environment();
        self.launches.offer(&environment);
        let environment = start.environment(environment);
        self.budget.owe(self.variables.count_of_ours() * 2);
        self.launches.add(
            environment,
            start.label(),
            has_own_settings,
            self.offset,
            &mut self.budget,
        )
    }

    /// `source` and `eval`.
    fn run_unseen_code(&mut self, prefix: &[Word<'t>], fields: &[Field<'t>]) -> Result<()> {
        let [name, first, ..] = fields else { return Ok(()) };
        let is_harmless = listed(HARMLESS_CODE).any(|sign| {
            let looked_at = if name.is("eval") { &fields[1..] } else { &fields[1..2] };
            looked_at.iter().any(|it| names_in(it.source).any(|(_, word)| word == sign))
        });
        if name.is("eval") {
            for field in &fields[1..] {
                self.allow_names_in(&field.text, &field.span);
                self.allow_names_in(field.source, &field.span);
            }
        }
        let is_generated =
            first.source.trim_start_matches('"').starts_with("$(") || first.source.contains('`');
        let is_a_command = name.is("eval") && !is_generated && !first.text.starts_with("export");
        if !prefix.is_empty() || is_a_command {
            self.with_prefix(prefix, |shell| {
                shell.launch(prefix, &[Field::literal("script", name.span.start)])
            })?;
        }
        if !is_harmless {
            self.uses.last_unseen_code = Some(self.offset);
            self.doubt_everything();
        }
        Ok(())
    }

    /// Takes it that code in a string may export each `NAME=` of ROCm's that it holds.
    pub fn allow_names_in(&mut self, code: &str, span: &Span) {
        for (at, name) in names_in(code) {
            if code[at + name.len()..].starts_with('=') && catalog::find(name).is_some() {
                self.forget(name, span.clone());
                self.variables.change(name, |it| it.export = Export::Maybe);
            }
        }
    }
}
