//! Finds the variable that is assigned and never exported. Scripts often use ROCm's names for plain
//! variables of their own, so any sign of another use keeps this quiet.

use std::collections::{BTreeMap, HashSet};

use super::flow::Shell;
use super::syntax::{Command, Span, Word, names_in};
use super::variables::{Environment, Export, Setting};
use crate::catalog;
use crate::launch::MishapKind;

#[derive(Default)]
pub struct Uses {
    /// The last assignment of each catalogued variable that was not exported at the time.
    unexported: BTreeMap<String, Setting>,
    /// Named anywhere but in a comment, a message or an assignment to itself.
    named: HashSet<String>,
    expanded: HashSet<String>,
    has_other_plain_variables: bool,
    pub exports_anything: bool,
    pub last_launch: Option<usize>,
    pub last_unseen_code: Option<usize>,
}

impl Uses {
    /// Whether a variable's text also goes somewhere else, so that rewriting it would change more.
    pub fn is_expanded(&self, name: &str) -> bool {
        self.expanded.contains(name)
    }
}

impl<'t> Shell<'t> {
    pub fn note_uses_in(&mut self, command: &Command<'t>, prefix: &[Word<'t>], words: &[Word<'t>]) {
        let is_printing = words.first().is_some_and(|it| matches!(it.source, "echo" | "printf"));
        let is_a_message = is_printing && !command.is_redirected && !self.is_asking;
        let is_unset = words.first().is_some_and(|it| it.source == "unset");
        if is_a_message || is_unset {
            return;
        }
        for word in prefix.iter().chain(words) {
            // `NAME=$NAME program` passes it on, but `NAME=${NAME:-1}` alone does not.
            let target = word.target();
            let own = target
                .as_ref()
                .map(|it| it.name)
                .filter(|_| words.is_empty() || word.source.contains(":-"));
            let is_passed_on = own.is_some() && !words.is_empty();
            if let Some(name) = own.filter(|name| is_passed_on && catalog::find(name).is_some()) {
                self.uses.named.insert(name.into());
            }
            let start = word.start + target.map_or(0, |it| it.name.len());
            self.note_uses(start..word.span().end, own.unwrap_or_default());
        }
        // What follows the last word is redirections.
        let end = command.words.last().map_or(command.span.start, |it| it.span().end);
        self.note_uses(end..command.span.end, "");
    }

    pub fn note_uses(&mut self, span: Span, except: &str) {
        let text = &self.text[span];
        self.budget.owe(text.len() / 8);
        let is_arithmetic = text.contains("((");
        let names = names_in(text).filter(|(_, name)| name.contains('_') && *name != except);
        for (at, name) in names.filter(|(_, name)| catalog::find(name).is_some()) {
            self.uses.named.insert(name.into());
            if is_arithmetic || text[..at].ends_with(['$', '{']) {
                self.uses.expanded.insert(name.into());
            }
        }
    }

    pub fn note_plain_assignment(&mut self, name: &str) {
        let variable = self.variables.find(name);
        let Some(variable) =
            variable.filter(|it| matches!(it.export, Export::Inherited | Export::No))
        else {
            return;
        };
        match catalog::find(name) {
            Some(_) if variable.is_special && variable.setting.guesses().is_empty() => {}
            Some(_) => _ = self.uses.unexported.insert(name.into(), variable.setting.clone()),
            None => self.uses.has_other_plain_variables = true,
        }
    }

    /// Reports each such variable, or adds it to `possible` if whoever reads the file may export it.
    pub fn report_unexported(&mut self, possible: &mut Environment) {
        let uses = &self.uses;
        // A mere list of variables is there for another script to source.
        let is_a_list =
            uses.last_launch.is_none() && !uses.exports_anything && uses.has_other_plain_variables;
        for (name, setting) in &uses.unexported {
            let span = setting.site.span.clone();
            let is_exported_later = self
                .variables
                .find(name)
                .is_some_and(|it| matches!(it.export, Export::Yes | Export::Maybe));
            if uses.named.contains(name)
                || is_exported_later
                || self.launches.has_mishap_at(span.start)
            {
                continue;
            }
            if is_a_list || uses.last_unseen_code.is_some_and(|offset| offset > span.start) {
                possible.insert(name.as_str().into(), setting.doubted());
                continue;
            }
            let what = format!("{name} is assigned but never exported, so no program receives it");
            self.launches.mishap(
                MishapKind::NotExported,
                name,
                span,
                what,
                "put `export` in front of it".into(),
            );
        }
    }
}
