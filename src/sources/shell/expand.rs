//! Works out the text of a word, as far as that can be known.

use super::arithmetic;
use super::field::{Field, LONGEST_EXPANSION};
use super::flow::Shell;
use super::limits::BYTES_IN_A_STEP;
use super::setting::Value;
use super::syntax::{Fallback, Part, Span, Word};
use crate::sources::names::{is_among, names_in};

const SET_BY_THE_SHELL: &str = "_ OLDPWD OPTARG OPTIND PWD RANDOM REPLY SECONDS";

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
        let has_own_separators =
            may_split && self.variables.find("IFS").is_some_and(|it| *it != Default::default());
        if matches!(&word.parts[..], [part] if is_bare(part))
            && !field.is_open
            && !has_own_separators
        {
            let whole = std::mem::take(&mut field.text);
            self.budget.owe(whole.len() * 4);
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
        let mut value = self.value_of(name);
        if !self.budget.affords(value.steps()) {
            value = Value::default();
        }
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

    fn value_of(&self, name: &str) -> Value {
        let value =
            self.variables.find(name).map(|it| it.setting.value.clone()).unwrap_or_default();
        // A branch may be there to keep out the very value that its condition tests for.
        let is_in_doubt = self.branches > 0 || matches!(value, Value::Unknown(_));
        let is_unknown =
            (is_in_doubt && self.tested.contains(name)) || is_among(name, SET_BY_THE_SHELL);
        if is_unknown { Value::default() } else { value }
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
