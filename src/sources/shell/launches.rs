//! Collects the distinct environments that a script's programs start with.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::limits::{Limit, MOST_SETTINGS, Result};
use super::setting::{Environment, Guess, Setting, Value};

/// Stands for the program of what the script leaves behind, for the shell that sources it.
const END: &str = "end";

#[derive(Default)]
pub struct Launches {
    started: Vec<Started>,
    /// Where in `started` each environment is, whichever lines it was written on.
    by_values: HashMap<Vec<(Rc<str>, Value)>, usize>,
    /// Where the assignments that were in force at some launch start.
    offered: HashSet<usize>,
    /// The literals that some launch already holds, so that each is a possibility of one at most.
    held: HashSet<(Rc<str>, Guess)>,
    settings: usize,
    version: Option<usize>,
}

#[derive(Default)]
pub struct Started {
    pub program: String,
    pub offset: usize,
    pub environment: Environment,
    pub guesses: Vec<(Rc<str>, Guess)>,
    pub has_own_settings: bool,
    /// Whether a file that was not read may have given it more.
    pub is_partial: bool,
}

impl Launches {
    /// Whether the last launch was of this very version of the shell's own environment.
    pub fn is_up_to_date(&mut self, version: Option<usize>) -> bool {
        std::mem::replace(&mut self.version, version) == version && version.is_some()
    }

    pub fn count_of_literals(&self) -> usize {
        self.held.len()
    }

    /// Notes what a command had at hand, even if it chose not to pass it on.
    pub fn offer(&mut self, environment: &Environment) {
        self.offered.extend(environment.values().map(|setting| setting.site.span.start));
    }

    pub fn add(&mut self, new: Started) -> Result<()> {
        let Started { ref environment, offset, .. } = new;
        if environment.is_empty() {
            return Ok(());
        }
        let values = environment.iter().map(|(name, setting)| match &setting.value {
            Value::Unknown(_) => (name.clone(), Value::default()),
            value => (name.clone(), value.clone()),
        });
        let index = *self.by_values.entry(values.collect()).or_insert(self.started.len());
        let mut guesses = self.hold(environment);
        if let Some(same) = self.started.get_mut(index) {
            // The same text on another line needs its own finding, and its own fix.
            self.settings += guesses.len();
            same.guesses.extend(guesses);
        } else {
            guesses.retain(|guess| !is_sure(guess, environment));
            self.settings += environment.len() + guesses.len();
            self.started.push(Started { guesses, ..new });
        }
        if self.settings > MOST_SETTINGS { Err(Limit::Settings.at(offset)) } else { Ok(()) }
    }

    /// The literals of an environment that no launch has held yet.
    fn hold(&mut self, environment: &Environment) -> Vec<(Rc<str>, Guess)> {
        literals(environment).filter(|literal| self.held.insert(literal.clone())).collect()
    }

    /// The launches, of which there is at least one. `ending` is the script's final state, and
    /// `possible` what that may become in the hands of whoever sources the script.
    pub fn end(
        mut self,
        mut ending: Environment,
        possible: Environment,
        is_partial: bool,
    ) -> Vec<Started> {
        let is_unused =
            |it: &Setting| it.value != Value::Unset && !self.offered.contains(&it.site.span.start);
        let is_for_sourcing = self.started.is_empty() || ending.values().any(is_unused);
        let mut guesses = [self.hold(&ending), self.hold(&possible)].concat();
        if is_for_sourcing {
            // What such a file runs on the way is part of setting up.
            let is_on_the_way = |it: &mut Started| {
                !it.has_own_settings && it.environment.iter().all(|it| outlasts(it, &ending))
            };
            for absorbed in self.started.extract_if(.., is_on_the_way) {
                guesses.extend(literals(&absorbed.environment).chain(absorbed.guesses));
            }
            let mut seen = HashSet::new();
            guesses.retain(|guess| !is_sure(guess, &ending) && seen.insert(guess.clone()));
            for (name, setting) in possible {
                ending.entry(name).or_insert(setting);
            }
            let (program, environment) = (END.into(), ending);
            let offset = usize::MAX;
            self.started.push(Started {
                program,
                offset,
                environment,
                is_partial,
                ..Started::default()
            });
        }
        if let Some(last) = self.started.last_mut() {
            last.guesses.extend(guesses);
        }
        self.started
    }
}

fn literals(environment: &Environment) -> impl Iterator<Item = (Rc<str>, Guess)> {
    environment.iter().flat_map(|(name, it)| it.guesses().into_iter().map(|it| (name.clone(), it)))
}

/// Whether a literal is what the environment is known to hold.
fn is_sure((name, guess): &(Rc<str>, Guess), environment: &Environment) -> bool {
    environment
        .get(name)
        .is_some_and(|it| matches!(it.value, Value::Known(_)) && it.site == guess.site)
}

/// Whether an assignment is still the last word on its variable in a later environment.
fn outlasts((name, setting): (&Rc<str>, &Setting), later: &Environment) -> bool {
    later.get(name).is_some_and(|last| {
        last.site.span == setting.site.span
            && (last.value == setting.value || matches!(last.value, Value::Unknown(_)))
    })
}
