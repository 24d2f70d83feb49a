//! Works out the text of a word, as far as that can be known.

use super::arithmetic;
use super::flow::Shell;
use super::limits::BYTES_IN_A_STEP;
use super::syntax::{Fallback, Part, Span, Target, Word, names_in};
use super::variables::{Guess, Setting, Site, Value};

/// Linux passes no longer string to a program, so text that grows past it is given up.
const LONGEST_EXPANSION: usize = 128 << 10;

/// A word after expansion.
#[derive(Clone, Debug, Default)]
pub struct Field<'t> {
    /// Up to the first thing that is unknown.
    pub text: String,
    pub is_open: bool,
    /// What may follow `text` and end it, each with its bytes if they may be rewritten.
    endings: Vec<(String, Option<Span>)>,
    pub source: &'t str,
    pub span: Span,
    is_literal: bool,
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
        let mut items = Vec::from_iter(self.text.split(separator).map(|text| {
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

    fn push(&mut self, text: &str) {
        if !self.is_open {
            return self.text.push_str(text);
        }
        if !text.is_empty() {
            self.endings.clear();
        }
    }

    fn push_unknown(&mut self, endings: Vec<(String, Option<Span>)>) {
        let is_first = !self.is_open && self.text.len() < LONGEST_EXPANSION;
        self.endings = if is_first { endings } else { Vec::new() };
        self.is_open = true;
    }
}

impl<'t> Shell<'t> {
    /// The word as an assignment takes it: in one piece, with no patterns.
    pub fn expand(&mut self, word: &Word<'t>) -> Field<'t> {
        let (source, span, is_literal) = (word.source, word.span(), word.is_literal());
        let mut field = Field { source, span, is_literal, ..Field::default() };
        for part in &word.parts {
            match part {
                Part::Text(text) => field.push(text),
                Part::Pattern(symbol) => field.push(symbol.encode_utf8(&mut [0; 4])),
                Part::Unknown => field.push_unknown(Vec::new()),
                Part::Arithmetic(expression) => match self.calculate(expression) {
                    Some(number) => field.push(&number.to_string()),
                    None => field.push_unknown(Vec::new()),
                },
                Part::Parameter { name, is_quoted, fallback } => {
                    let inner = self.parameter(name, *is_quoted, fallback.as_deref());
                    match inner.known() {
                        Some(text) if field.text.len() + text.len() <= LONGEST_EXPANSION => {
                            field.push(text)
                        }
                        _ => field.push_unknown(inner.endings),
                    }
                }
            }
        }
        let bytes = field.text.len() * (1 + field.endings.len());
        self.budget.owe(word.parts.len() + bytes / BYTES_IN_A_STEP);
        field
    }

    /// The arguments that a word becomes.
    pub fn arguments(&mut self, word: &Word<'t>) -> Vec<Field<'t>> {
        let mut field = self.expand(word);
        let is_bare = |part: &Part| matches!(part, Part::Parameter { is_quoted: false, .. });
        let may_split = word.parts.iter().any(is_bare);
        let has_own_separators = may_split && self.variables.find("IFS").is_some();
        if matches!(&word.parts[..], [part] if is_bare(part))
            && !field.is_open
            && !has_own_separators
        {
            let whole = std::mem::take(&mut field.text);
            self.budget.owe(whole.len());
            let piece = |text: &str| Field { text: text.into(), ..field.clone() };
            return whole.split([' ', '\t', '\n']).filter(|it| !it.is_empty()).map(piece).collect();
        }
        // No file is named `NAME=…`, so such a pattern stays as it is.
        let is_pattern =
            |part: &Part| matches!(part, Part::Pattern(_)) && !field.text.contains('=');
        let is_glob = word.source != "[" && word.parts.iter().any(is_pattern);
        let splits = may_split && field.text.contains([' ', '\t', '\n']);
        if is_glob || splits || has_own_separators || has_braces(word) {
            field.text.truncate(field.text.find('=').map_or(0, |at| at + 1));
            field.is_open = true;
            field.endings.clear();
        }
        vec![field]
    }

    fn parameter(
        &mut self,
        name: &str,
        is_quoted: bool,
        fallback: Option<&Fallback<'t>>,
    ) -> Field<'t> {
        let value = self.value_of(name);
        let mut own = Field::default();
        match &value {
            Value::Known(text) => own.push(text),
            Value::Unset => {}
            // Empty text is most often a placeholder, which the script replaces or never uses.
            Value::Unknown(guesses) => {
                let texts = guesses.iter().filter(|it| !it.text.is_empty());
                own.push_unknown(texts.map(|it| (it.text.to_string(), None)).collect());
            }
        }
        let bytes = own.text.len() + own.endings.iter().map(|it| it.0.len() + 16).sum::<usize>();
        self.budget.owe(bytes / BYTES_IN_A_STEP);
        let Some(Fallback { operator, has_colon, word }) = fallback else { return own };
        let is_missing = match value {
            Value::Known(text) => Some(*has_colon && text.is_empty()),
            Value::Unset => Some(true),
            Value::Unknown(_) => None,
        };
        let result = match (operator, is_missing) {
            (b'?', _) | (b'-' | b'=', Some(false)) | (b'+', Some(true)) => return own,
            (_, Some(_)) => self.expand(word),
            (_, None) => {
                let other = self.perhaps(|shell| shell.expand(word));
                // Inside double quotes, a new value could not bring quotes of its own.
                let is_rewritable = other.is_literal && !is_quoted && *operator == b'-';
                let mut endings = if *operator == b'+' { Vec::new() } else { own.endings };
                match other.known() {
                    Some("") => {}
                    Some(text) => endings.push((text.into(), is_rewritable.then(|| word.span()))),
                    None if other.text.is_empty() => endings.extend(other.endings),
                    None => {}
                }
                Field { is_open: true, endings, ..Field::default() }
            }
        };
        if *operator == b'=' {
            let span = word.start - name.len() - 1 - usize::from(*has_colon)..word.span().end;
            self.assign(name, Field { is_literal: false, ..result.clone() }.setting(span));
        }
        result
    }

    /// A branch may be there to keep out the very value that its condition tests for.
    fn value_of(&self, name: &str) -> Value {
        let value =
            self.variables.find(name).map(|it| it.setting.value.clone()).unwrap_or_default();
        let is_in_doubt = self.branches > 0 || matches!(value, Value::Unknown(_));
        if is_in_doubt && self.tested.contains(name) { Value::default() } else { value }
    }

    fn calculate(&mut self, expression: &Word<'t>) -> Option<i64> {
        let expanded = self.expand(expression);
        self.budget.owe(expanded.text.len());
        self.forget_assigned_by(expression.source, expression.span());
        let number_in = |name: &str| match self.value_of(name) {
            Value::Known(text) if text.len() < 80 => arithmetic::evaluate(&text, &|_| None),
            _ => None,
        };
        arithmetic::evaluate(expanded.known()?, &number_in)
    }

    pub fn forget_assigned_by(&mut self, expression: &str, span: Span) {
        if arithmetic::assigns(expression) {
            names_in(expression).for_each(|(_, name)| self.forget(name, span.clone()));
        }
    }
}

/// Whether a word may be multiplied, as `{0,1}` and `{0..3}` are.
pub fn has_braces(word: &Word) -> bool {
    word.parts.iter().any(|part| matches!(part, Part::Pattern('{')))
        && (word.source.contains(',') || word.source.contains(".."))
}
