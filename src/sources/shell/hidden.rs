//! Settings in an array of arguments, after `sh -c`, or after the `--env` of Apptainer or Flux. None
//! is followed: what they seem to set is dynamic, and a plain literal is still checked.

use std::collections::{BTreeMap, BTreeSet};

use super::field::Field;
use super::flow::Shell;
use super::setting::{Guess, Setting, Site, Value};
use super::syntax::Span;
use super::wrappers::{Change, value_of};
use crate::sources::command::{Mention, mentions};
use crate::sources::names::{is_among, leading_name};

/// The bytes that may hold settings, each as its start and end.
pub type Texts = BTreeSet<(usize, usize)>;

impl<'t> Shell<'t> {
    /// Notes what is put into an array. No order is kept, so nothing is ever taken out.
    pub fn fill_array(&mut self, name: &str, field: &Field<'t>) {
        let mut texts = self.texts_of_arrays_in(field);
        let Span { start, end } = field.span;
        texts.extend(mentions(self.text, start + name.len()..end).next().map(|_| (start, end)));
        if !texts.is_empty() {
            self.arrays.entry(name.into()).or_default().extend(texts);
        }
    }

    pub fn hidden_settings(&mut self, fields: &[Field<'t>]) -> Vec<Change> {
        let mut texts = Texts::from_iter(fields.iter().flat_map(|it| self.texts_of_arrays_in(it)));
        texts.extend(fields.windows(3).filter_map(code).map(|it| (it.start, it.end)));
        texts.extend(after_env(fields).map(|it| (it.span.start, it.span.end)));
        let mut found = BTreeMap::<_, (Site, Vec<Guess>)>::new();
        for (start, end) in texts {
            if !self.budget.affords(end - start) {
                break;
            }
            for Mention { name, literal, span } in mentions(self.text, start..end) {
                let (site, guesses) = found.entry(name).or_default();
                site.span = span;
                guesses.extend(literal.map(|it| Guess { text: it.into(), site: site.clone() }));
            }
        }
        let change = |(name, (site, guesses)): (&str, _)| {
            Change::Set(name.into(), Setting { value: Value::among(guesses), site })
        };
        found.into_iter().map(change).collect()
    }

    fn texts_of_arrays_in(&mut self, field: &Field<'t>) -> Texts {
        let mut texts = Texts::new();
        for name in field.source.split("${").skip(1).filter_map(leading_name) {
            texts.extend(
                self.arrays.get(name).into_iter().flatten().take_while(|_| self.budget.affords(8)),
            );
        }
        texts
    }
}

/// The code of `bash -c CODE` or `sh -lc CODE`.
fn code(fields: &[Field]) -> Option<Span> {
    let [shell, option, code] = fields else { return None };
    let runs = option.text.starts_with('-') && option.text.contains('c') && option.text.len() < 6;
    (runs && is_among(shell.as_path().1, "sh bash zsh dash")).then(|| code.span.clone())
}

fn after_env<'a, 't>(fields: &'a [Field<'t>]) -> impl Iterator<Item = Field<'t>> + 'a {
    let launcher =
        fields.iter().position(|it| is_among(it.as_path().1, "apptainer singularity flux"));
    let options = launcher.unwrap_or(fields.len())..fields.len();
    options.filter_map(|at| Some(value_of(&fields[at..], "--env", "--env")?.0))
}
