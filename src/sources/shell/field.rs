//! A word after expansion.

use super::setting::{Guess, Setting, Site, Value};
use super::syntax::{Span, Target};

/// Linux passes no longer string to a program, so text that grows past it is given up.
pub const LONGEST_EXPANSION: usize = 128 << 10;
const MOST_ITEMS: usize = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Field<'t> {
    /// Up to the first thing that is unknown.
    pub text: String,
    pub is_open: bool,
    /// What may follow `text` and end it, each with its bytes if they may be rewritten.
    pub endings: Vec<(String, Option<Span>)>,
    pub source: &'t str,
    pub span: Span,
    /// Whether its bytes spell its text and nothing else.
    pub is_literal: bool,
}

impl<'t> Field<'t> {
    pub fn literal(text: &'t str, start: usize) -> Self {
        let span = start..start + text.len();
        Self { text: text.into(), source: text, span, is_literal: true, ..Self::default() }
    }

    pub fn known(&self) -> Option<&str> {
        (!self.is_open).then_some(&self.text)
    }

    pub fn is(&self, text: &str) -> bool {
        self.known() == Some(text)
    }

    /// The folder and the name of a program, as far as they are written out.
    pub fn as_path(&self) -> (Option<&str>, &str) {
        let path = self.known().unwrap_or(self.source).trim_end().trim_matches(['"', '\'']);
        path.rsplit_once('/').map_or((None, path), |(folder, name)| (Some(folder), name))
    }

    /// What a builtin such as `export` assigns when it is handed this.
    pub fn target(&self) -> Option<Target<'_>> {
        let is_array = Target::written(self.source).is_some_and(|it| it.is_array);
        Target::of(&self.text).map(|it| Target { is_array: is_array || it.is_array, ..it })
    }

    /// The field without its first bytes, such as `--env=`.
    pub fn after(&self, length: usize) -> Self {
        let (head, text) = self.text.split_at(length);
        match self.source.strip_prefix(head) {
            Some(source) => {
                let span = self.span.start + length..self.span.end;
                Self { text: text.into(), source, span, ..self.clone() }
            }
            // The cut is inside quotes, so no bytes spell the rest alone.
            None => {
                let endings = self.endings.iter().map(|(text, _)| (text.clone(), None)).collect();
                Self { text: text.into(), endings, is_literal: false, ..self.clone() }
            }
        }
    }

    /// The items of a list. A new value might hold the separator, so none may be rewritten.
    pub fn split(&self, separator: char) -> Vec<Self> {
        let (is_as_written, mut start) = (self.source.starts_with(&self.text), self.span.start);
        let mut items = Vec::from_iter(self.text.splitn(MOST_ITEMS, separator).map(|text| {
            let span = if is_as_written { start..start + text.len() } else { self.span.clone() };
            start += text.len() + separator.len_utf8();
            Self { text: text.into(), span, ..Self::default() }
        }));
        if let Some(last) = items.last_mut() {
            (last.is_open, last.span.end) = (self.is_open, self.span.end);
        }
        items
    }

    /// The field as a value, for a variable that is written at `span`.
    pub fn setting(&self, span: Span) -> Setting {
        let site = |value| Site { span: span.clone(), value };
        if !self.is_open {
            let value = Value::Known(self.text.as_str().into());
            return Setting { value, site: site(self.is_literal.then(|| self.span.clone())) };
        }
        let guess = |(ending, bytes): &(String, Option<Span>)| Guess {
            text: format!("{}{ending}", self.text).into(),
            site: site(bytes.clone().filter(|_| self.text.is_empty())),
        };
        Setting { value: Value::among(self.endings.iter().map(guess).collect()), site: site(None) }
    }

    /// The two sides of `NAME=value`, for a program that is handed it as an argument.
    pub fn pair(&self) -> Option<(&str, Setting)> {
        let target = Target::of(&self.text).filter(|it| !it.appends && !it.is_array)?;
        Some((target.name, self.after(target.length).setting(self.span.clone())))
    }

    pub fn push(&mut self, text: &str) {
        if !self.is_open {
            return self.text.push_str(text);
        }
        if !text.is_empty() {
            self.endings.clear();
        }
    }

    pub fn push_unknown(&mut self, endings: Vec<(String, Option<Span>)>) {
        let is_first = !self.is_open && self.text.len() < LONGEST_EXPANSION;
        self.endings = if is_first { endings } else { Vec::new() };
        self.is_open = true;
    }
}
