//! Lines that look like a setting, and that the shell takes for something else.

use super::expand::Field;
use super::flow::Shell;
use super::syntax::{Command, Span, Statement, Target, Word, is_among, leading_name, names_in};
use crate::catalog::{self, Kind, is_valid_name};
use crate::launch::MishapKind;
use crate::text::quoted;
use crate::value;

/// Only a catalogued name makes it sure that a setting was meant.
fn catalogued(name: &str) -> Option<&str> {
    catalog::find(name).map(|_| name)
}

/// The first `NAME=` of ROCm's in a word.
fn assigned_in(source: &str) -> Option<&str> {
    let is_assigned = |at: usize, name: &str| {
        source[at + name.len()..].trim_start_matches('}').starts_with(['=', ':'])
    };
    names_in(source).find_map(|(at, name)| catalogued(name).filter(|_| is_assigned(at, name)))
}

/// The `NAME` of `$NAME=1`, `${NAME}=1` and `$env:NAME=1`.
fn after_a_dollar(source: &str) -> Option<&str> {
    let rest = source.strip_prefix('$')?;
    let rest = rest.strip_prefix("env:").or(rest.strip_prefix('{')).unwrap_or(rest);
    let name = catalogued(leading_name(rest)?)?;
    rest[name.len()..].trim_start_matches('}').starts_with('=').then_some(name)
}

impl<'t> Shell<'t> {
    pub fn mishap(&mut self, kind: MishapKind, name: &str, span: Span, what: String, fix: String) {
        self.launches.mishap(kind, name, span, what, fix);
    }

    fn lost(&mut self, name: &str, span: Span, cause: &str) {
        let fix = format!("write `export {name}=VALUE`, with no blank on either side of `=`");
        self.lost_with(name, span, cause, &fix);
    }

    fn lost_with(&mut self, name: &str, span: Span, cause: &str, fix: &str) {
        self.mishap(
            MishapKind::Lost,
            name,
            span,
            format!("{name} is not set: {cause}"),
            fix.into(),
        );
    }

    fn cut_short(&mut self, name: &str, value: &str, span: Span, cause: &str) {
        let what = match value {
            "" => format!("{name} is empty: {cause}"),
            _ => format!("{name} is only {}: {cause}", quoted(value)),
        };
        let fix = "leave out the blanks, or put the whole value in straight quotes";
        self.mishap(MishapKind::Altered, name, span, what, fix.into());
    }

    /// Whether this is the first line, and its command has a byte order mark as part of its name.
    pub fn trips_on_a_bom(&mut self, command: &Command<'t>) -> bool {
        if self.text.get(..command.span.start) != Some("\u{feff}") {
            return false;
        }
        for word in &command.words {
            if let Some(name) = word.target().map(|it| it.name).filter(|it| catalog::is_ours(it)) {
                let cause =
                    "the shell takes the file's byte order mark (BOM) for part of a command";
                self.lost_with(name, word.span(), cause, "save the file as UTF-8 without a BOM");
            }
        }
        true
    }

    /// Whether a command is a setting gone wrong, and so does nothing.
    pub fn is_a_slip(&mut self, prefix: &[Word<'t>], fields: &[Field<'t>]) -> bool {
        prefix.iter().for_each(|word| self.notice_a_bare_semicolon(word.source, word.span()));
        let Some((first, rest)) = fields.split_first() else { return false };
        let span = first.span.start..rest.first().unwrap_or(first).span.end;
        if let Some(name) = after_a_dollar(first.source) {
            self.lost(name, first.span.clone(), "`$` reads a variable, and does not assign one");
        } else if let Some(name) = catalogued(first.source)
            .filter(|_| rest.first().is_some_and(|it| it.source.starts_with('=')))
        {
            self.lost(name, span, "with a blank before `=`, the shell runs the name as a command");
        } else if let Some(name) =
            assigned_in(first.source).filter(|_| !first.source.is_ascii() && !first.is_open)
        {
            self.lost(
                name,
                first.span.clone(),
                "a curly quote or an invisible character makes it a command",
            );
        } else if is_among(first.source, "set setenv ENV Export EXPORT SET") {
            return self.is_from_another_language(first, rest);
        } else {
            return self.spoils_its_prefix(prefix, first);
        }
        true
    }

    fn is_from_another_language(&mut self, command: &Field<'t>, arguments: &[Field<'t>]) -> bool {
        let Some(first) = arguments.first().filter(|_| !self.is_function(command.source)) else {
            return false;
        };
        let Some(name) = leading_name(&first.text).and_then(catalogued) else { return false };
        let cause = format!("`{}` does not assign variables in this shell", command.source);
        self.lost(name, command.span.start..first.span.end, &cause);
        true
    }

    /// Whether what stands after `NAME=value` is not the program that it was meant for.
    fn spoils_its_prefix(&mut self, prefix: &[Word<'t>], command: &Field<'t>) -> bool {
        let (Some(last), Some(text)) = (prefix.last(), command.known()) else { return false };
        let ours =
            prefix.iter().filter_map(|word| Some((catalogued(word.target()?.name)?, word.span())));
        let (cause, fix) = match command.source {
            "\\\r" => (
                "a carriage return after the backslash ends the command",
                "save the file with Unix line ends",
            ),
            "\\ " | "\\\t" => (
                "a blank after the backslash ends the command",
                "remove the blank after the backslash",
            ),
            "cd" | "pushd" => (
                "a prefix lasts for one command, and here that only changes folder",
                "move it in front of the program",
            ),
            _ => {
                let Some((name, value)) = last.source.split_once('=') else { return false };
                let goes_on = match value {
                    "" => is_a_value_for(name, text.trim_end()),
                    _ => value.ends_with(',') && text.starts_with(|c: char| c.is_ascii_digit()),
                };
                if !goes_on || catalogued(name).is_none() {
                    return false;
                }
                let cause = format!(
                    "a blank ends its value, and the shell runs {} as a command",
                    quoted(text)
                );
                self.lost_with(name, last.start..command.span.end, &cause, "leave out the blank");
                return true;
            }
        };
        ours.for_each(|(name, span)| self.lost_with(name, span, cause, fix));
        command.source.starts_with('\\')
    }

    /// Whether a wrapper that takes no settings is given one where its program should be.
    pub fn is_run_as_a_command(&mut self, wrapper: &str, program: Option<&Field<'t>>) -> bool {
        let Some((program, target)) = program.and_then(|it| Some((it, Target::of(&it.text)?)))
        else {
            return false;
        };
        let Some(name) =
            catalogued(target.name).filter(|_| is_among(wrapper, "exec nohup nice timeout"))
        else {
            return false;
        };
        let cause = format!("`{wrapper}` takes it for the program to run");
        self.lost_with(
            name,
            program.span.clone(),
            &cause,
            &format!("move it in front of `{wrapper}`"),
        );
        true
    }

    /// Looks over the operands of `export`, and returns the positions of those that set nothing.
    pub fn notice_slips_among(&mut self, operands: &[Field<'t>]) -> Vec<usize> {
        let mut slipped = Vec::new();
        for (index, field) in operands.iter().enumerate() {
            let next = operands.get(index + 1);
            let span = field.span.start..next.unwrap_or(field).span.end;
            let is_stray = |it: &&Field| {
                it.known().is_some_and(|text| {
                    Target::of(text).is_none()
                        && !is_valid_name(text.trim_end())
                        && !text.trim().is_empty()
                })
            };
            if let Some(name) = after_a_dollar(field.source) {
                self.lost(
                    name,
                    field.span.clone(),
                    "`$` reads a variable, and does not assign one",
                );
                slipped.push(index);
            } else if let Some(target) = Target::of(&field.text) {
                let Some(name) = catalogued(target.name) else { continue };
                let value = &field.text[target.length..];
                self.notice_a_bare_semicolon(field.source, field.span.clone());
                let Some(next) = next.filter(|_| !field.is_open) else { continue };
                let is_a_word =
                    |it: &str| Target::of(it).is_none() && is_a_value_for(name, it.trim_end());
                if field.source.ends_with(',') && Target::of(&next.text).is_some() {
                    let what =
                        format!("{name} is {}: the comma is part of the value", quoted(value));
                    self.mishap(
                        MishapKind::Altered,
                        name,
                        field.span.clone(),
                        what,
                        "separate the settings with blanks alone".into(),
                    );
                } else if is_stray(&next)
                    || (field.source.ends_with(['=', ',']) && is_a_word(&next.text))
                {
                    self.cut_short(name, value, span, "a blank ends the value");
                }
            } else if let Some(name) = catalogued(field.source) {
                let cause = match next {
                    Some(next) if next.source.starts_with('=') => {
                        "a blank before `=` ends the name"
                    }
                    Some(next) if is_stray(&next) || is_a_value_for(name, next.text.trim_end()) => {
                        "there is no `=` before the value"
                    }
                    _ => continue,
                };
                self.lost(name, span, cause);
                slipped.push(index);
            } else {
                self.notice_a_bad_name(field);
            }
        }
        slipped
    }

    /// An operand of `export` or `unset` that is not a name.
    pub fn notice_a_bad_name(&mut self, field: &Field<'t>) {
        let Some(text) = field.known().filter(|it| !is_valid_name(it)) else { return };
        if let Some(name) = text.strip_suffix(['\r', ',']).and_then(catalogued) {
            let (stray, fix) = match text.ends_with('\r') {
                true => ("a carriage return", "save the file with Unix line ends"),
                false => ("the comma", "separate the names with blanks alone"),
            };
            let what = format!("{name} stays as it was: {stray} is taken for part of its name");
            self.mishap(MishapKind::Lost, name, field.span.clone(), what, fix.into());
        } else if let Some(name) = assigned_in(text) {
            self.lost(
                name,
                field.span.clone(),
                "a stray character next to it is taken for part of its name",
            );
        }
    }

    /// `HSA_CU_MASK=0:0-7;1:0-7`.
    fn notice_a_bare_semicolon(&mut self, source: &str, span: Span) {
        if let [b';', b'0'..=b'9', ..] = self.text.as_bytes()[span.end..]
            && let Some((name, value)) = source.split_once('=')
            && catalogued(name).is_some()
        {
            let what = format!("{name} is only {}: `;` ends the command", quoted(value));
            self.mishap(
                MishapKind::Altered,
                name,
                span,
                what,
                "put the whole value in quotes".into(),
            );
        }
    }

    /// `export MASK=1|2` and `export NAME=1 & program`, which export in a subshell of their own.
    pub fn notice_a_lone_export(&mut self, subshell: &[Statement<'t>]) {
        let [Statement::Command(Command { words, span, .. })] = subshell else { return };
        let operator = self.text[span.end..].trim_start_matches([' ', '\t']).chars().next();
        let Some(operator) = operator.filter(|it| "|&".contains(*it)) else { return };
        let is_export = words.first().is_some_and(|it| it.source == "export");
        if !is_export && !words.iter().all(|it| it.target().is_some()) {
            return;
        }
        let cause =
            format!("`{operator}` runs the assignment in a subshell, which keeps it to itself");
        let fix = match operator {
            '|' => "remove the `|`, or write `$((1 | 2))` to combine bits",
            _ => "write `&&` or `;` instead",
        };
        for word in words {
            if let Some(name) = word.target().and_then(|it| catalogued(it.name)) {
                self.lost_with(name, word.span(), &cause, fix);
            }
        }
    }
}

/// Whether a word is a value of a variable that does not take just any text.
fn is_a_value_for(name: &str, word: &str) -> bool {
    let variable = catalog::find(name).filter(|it| !matches!(it.kind, Kind::Text | Kind::Path));
    !word.is_empty() && variable.is_some_and(|it| value::parse(it, word).is_ok())
}
