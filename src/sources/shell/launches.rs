//! Collects the environments that a script's programs start with, and gives each a name.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::limits::{BYTES_IN_A_STEP, Budget, Limit, MOST_SETTINGS, Result};
use super::syntax::Span;
use super::variables::{Environment, Guess, Setting, Site, Value};
use crate::launch::{Assignment, Launch, Mishap, MishapKind, Place, State};
use crate::sources::{Contents, Unread};
use crate::text::Lines;

/// The scope of what the script leaves behind, for the shell that sources it.
const END: &str = "end";
const MOST_UNREAD: usize = 50;

#[derive(Default)]
pub struct Launches {
    started: Vec<Started>,
    /// Where in `started` each environment is, whichever lines it was written on.
    by_values: HashMap<Vec<(Rc<str>, Value)>, usize>,
    /// Where the assignments that were in force at some launch start.
    offered: HashSet<usize>,
    /// The literals that some launch already has checked.
    checked: HashSet<(usize, Rc<str>)>,
    settings: usize,
    version: Option<usize>,
    /// By where they start, as a loop or a function comes by the same line again.
    mishaps: BTreeMap<usize, (Span, Mishap)>,
    unread: BTreeMap<usize, (Span, &'static str)>,
}

#[derive(Default)]
struct Started {
    label: String,
    offset: usize,
    has_own_settings: bool,
    environment: Environment,
    guesses: Vec<(Rc<str>, Guess)>,
}

impl Launches {
    pub fn unread(&mut self, span: Span, why: &'static str) {
        let is_news = !why.contains("carriage") || self.unread.values().all(|it| it.1 != why);
        if is_news && self.unread.len() < MOST_UNREAD {
            self.unread.insert(span.start, (span, why));
        }
    }

    pub fn mishap(&mut self, kind: MishapKind, name: &str, span: Span, what: String, fix: String) {
        let mishap = Mishap { kind, name: name.into(), place: None, what, fix };
        self.mishaps.entry(span.start).or_insert((span, mishap));
    }

    pub fn has_mishap_at(&self, offset: usize) -> bool {
        self.mishaps.contains_key(&offset)
    }

    /// Whether the last launch was of this very version of the shell's own environment.
    pub fn is_up_to_date(&mut self, version: Option<usize>) -> bool {
        std::mem::replace(&mut self.version, version) == version && version.is_some()
    }

    /// Notes what a command had at hand, even if it chose not to pass it on.
    pub fn offer(&mut self, environment: &Environment) {
        self.offered.extend(environment.values().map(|setting| setting.site.span.start));
    }

    pub fn add(
        &mut self,
        environment: Environment,
        label: String,
        has_own_settings: bool,
        offset: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        let bytes: usize = environment.values().map(size).sum();
        budget.spend(bytes / BYTES_IN_A_STEP, offset)?;
        if !environment.is_empty() {
            self.insert(Started {
                label,
                offset,
                has_own_settings,
                environment,
                guesses: Vec::new(),
            });
        }
        if self.settings > MOST_SETTINGS { Err(Limit::Settings.at(offset)) } else { Ok(()) }
    }

    fn insert(&mut self, mut started: Started) {
        let bare = |(name, setting): (&Rc<str>, &Setting)| match &setting.value {
            Value::Unknown(_) => (name.clone(), Value::default()),
            value => (name.clone(), value.clone()),
        };
        let values = started.environment.iter().map(bare).collect();
        let index = *self.by_values.entry(values).or_insert(self.started.len());
        let mut guesses = self.take_unchecked(&started.environment);
        if let Some(same) = self.started.get_mut(index) {
            // The same text on another line needs its own finding, and its own fix.
            same.guesses.extend(guesses);
        } else {
            guesses.retain(|(name, _)| {
                started
                    .environment
                    .get(name)
                    .is_some_and(|it| matches!(it.value, Value::Unknown(_)))
            });
            started.guesses = guesses;
            self.settings += started.environment.len();
            self.started.push(started);
        }
    }

    fn take_unchecked(&mut self, environment: &Environment) -> Vec<(Rc<str>, Guess)> {
        let mut unchecked = Vec::new();
        for (name, setting) in environment {
            let guesses = setting.guesses().into_iter();
            let new =
                guesses.filter(|it| self.checked.insert((it.site.span.start, it.text.clone())));
            unchecked.extend(new.map(|guess| (name.clone(), guess)));
        }
        self.settings += unchecked.len() / 2;
        unchecked
    }

    /// Adds the script's final state, if it holds anything that no program has received.
    /// `possible` is what it may become once its functions are called.
    pub fn end(&mut self, mut ending: Environment, possible: Environment, offset: usize) {
        let is_new =
            |it: &Setting| it.value != Value::Unset && !self.offered.contains(&it.site.span.start);
        if self.started.is_empty() || ending.values().any(is_new) {
            for (name, setting) in &possible {
                ending.entry(name.clone()).or_insert_with(|| setting.clone());
            }
            // The file is there to be sourced, and what it runs on the way is part of setting up.
            let is_on_the_way = |(name, setting): (&Rc<str>, &Setting)| {
                ending.get(name).is_some_and(|last| {
                    last.site == setting.site
                        && (last.value == setting.value || matches!(last.value, Value::Unknown(_)))
                })
            };
            let (absorbed, kept): (Vec<_>, _) = std::mem::take(&mut self.started)
                .into_iter()
                .partition(|it| !it.has_own_settings && it.environment.iter().all(is_on_the_way));
            self.started = kept;
            self.by_values.clear();
            for started in &absorbed {
                for guess in started.environment.values().flat_map(Setting::guesses) {
                    self.checked.remove(&(guess.site.span.start, guess.text));
                }
            }
            self.insert(Started {
                label: END.into(),
                offset,
                environment: ending,
                ..Started::default()
            });
            let repeats = Vec::from_iter(
                absorbed
                    .into_iter()
                    .flat_map(|it| it.guesses)
                    .filter(|(_, it)| self.checked.insert((it.site.span.start, it.text.clone()))),
            );
            self.started
                .last_mut()
                .into_iter()
                .for_each(|last| last.guesses.extend(repeats.clone()));
        }
        let guesses = self.take_unchecked(&possible);
        if let Some(last) = self.started.last_mut() {
            last.guesses.extend(guesses);
        }
    }

    pub fn into_contents(
        self,
        foreign: Vec<String>,
        lines: &Lines,
        is_shared: &dyn Fn(&str) -> bool,
    ) -> Contents {
        drop((self.by_values, self.checked));
        let place = |site: Site| Place {
            line: lines.at(site.span.start),
            span: site.span,
            value: site.value,
        };
        let assignment = |name: Rc<str>, state, site: Site| {
            let value = site.value.filter(|_| !is_shared(&name));
            (name.to_string(), Assignment { state, place: Some(place(Site { value, ..site })) })
        };
        let scopes = scopes(&self.started, lines);
        let mut by_offset = BTreeMap::new();
        let mut launches = Vec::new();
        for (started, scope) in self.started.into_iter().zip(scopes) {
            by_offset.entry(started.offset).or_insert(launches.len());
            let variables = started
                .environment
                .into_iter()
                .map(|(name, it)| assignment(name, state(&it.value), it.site));
            let guesses = started
                .guesses
                .into_iter()
                .map(|(name, it)| assignment(name, State::Set(it.text.to_string()), it.site));
            launches.push(Launch {
                partial: false,
                scope,
                variables: variables.collect(),
                possibilities: guesses.collect(),
                mishaps: Vec::new(),
            });
        }
        for (span, mishap) in self.mishaps.into_values() {
            let next = by_offset
                .range(span.start..)
                .next()
                .map_or(launches.len() - 1, |(_, index)| *index);
            launches[next]
                .mishaps
                .push(Mishap { place: Some(place(Site { span, value: None })), ..mishap });
        }
        let unread = |(span, why): (Span, &str)| Unread {
            place: place(Site { span, value: None }),
            why: why.into(),
        };
        let mut unread = Vec::from_iter(self.unread.into_values().map(unread));
        unread.dedup_by_key(|it| it.place.line);
        Contents { launches, foreign, unread }
    }
}

fn size(setting: &Setting) -> usize {
    match &setting.value {
        Value::Known(text) => text.len(),
        Value::Unset => 0,
        Value::Unknown(guesses) => guesses.iter().map(|it| it.text.len() + BYTES_IN_A_STEP).sum(),
    }
}

fn state(value: &Value) -> State {
    match value {
        Value::Known(text) => State::Set(text.to_string()),
        Value::Unset => State::Unset,
        Value::Unknown(_) => State::Dynamic,
    }
}

/// `python3`; `python3@12`, with its line, if there are several; `python3@12.2` for a second there.
fn scopes(started: &[Started], lines: &Lines) -> Vec<Option<String>> {
    let mut of_label = HashMap::<&str, usize>::new();
    started.iter().for_each(|it| *of_label.entry(&it.label).or_default() += 1);
    let mut on_line = HashMap::<(&str, usize), usize>::new();
    let mut scopes = Vec::new();
    for Started { label, offset, .. } in started {
        let line = lines.at(*offset);
        let count = on_line.entry((label, line)).and_modify(|count| *count += 1).or_insert(1);
        scopes.push((started.len() > 1).then(|| match (of_label[label.as_str()], *count) {
            (1, _) => label.clone(),
            (_, 1) => format!("{label}@{line}"),
            (_, count) => format!("{label}@{line}.{count}"),
        }));
    }
    scopes
}
