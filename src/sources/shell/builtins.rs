//! The builtins that change variables, other than those that declare them.

use super::field::Field;
use super::flow::Shell;
use super::limits::Result;
use super::setting::{Export, Setting, Value};
use super::syntax::Span;
use crate::catalog::is_valid_name;

impl<'t> Shell<'t> {
    /// The options on the `#!` line, and the `#SBATCH` lines before the first command.
    pub fn read_header(&mut self) -> Result<()> {
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            if start == 0 && line.starts_with("#!") {
                let words = line.split_ascii_whitespace().skip(1).take(1);
                self.set_options(&Vec::from_iter(words.map(|word| Field::literal(word, 0))));
            } else if line.starts_with("#SBATCH") {
                self.batch_directive(line, start);
            } else if !line.trim_ascii().is_empty() && !line.trim_ascii().starts_with('#') {
                break;
            }
            self.budget.spend(1, start)?;
            start += line.len();
        }
        Ok(())
    }

    pub fn builtin(&mut self, name: &str, arguments: &[Field<'t>], span: &Span) {
        match name {
            "unset" => self.unset(arguments),
            "set" => self.set_options(arguments),
            "setopt" | "unsetopt" => {
                let is_it = |it: &Field| it.text.replace('_', "").eq_ignore_ascii_case("allexport");
                if arguments.iter().any(is_it) {
                    self.export_all(name == "setopt");
                }
            }
            "[" | "test" => self.test(span),
            "let" => {
                arguments.iter().for_each(|it| self.forget_assigned_by(it.source, it.span.clone()))
            }
            "read" | "mapfile" | "readarray" | "getopts" => self.forget_each(arguments),
            "printf" if arguments.first().is_some_and(|it| it.is("-v")) => {
                self.forget_each(arguments.get(1..2).unwrap_or_default());
            }
            "exit" | "exec" if self.nesting() == 0 => {
                self.has_exited =
                    name == "exit" || arguments.iter().any(|it| !it.is_open && !it.is("\r"));
            }
            _ => {}
        }
    }

    fn forget_each(&mut self, arguments: &[Field<'t>]) {
        for field in arguments {
            if let Some(name) = field.known().map(str::trim_end).filter(|it| is_valid_name(it)) {
                self.forget(name, field.span.clone());
            }
        }
    }

    fn set_options(&mut self, arguments: &[Field<'t>]) {
        let mut arguments = arguments.iter().map(|it| it.text.as_str());
        while let Some(option) =
            arguments.next().filter(|it| it.starts_with(['-', '+']) && *it != "--")
        {
            let names_it = option.ends_with('o') && arguments.next() == Some("allexport");
            if names_it || (option.contains('a') && !option.starts_with("--")) {
                self.export_all(option.starts_with('-'));
            }
        }
    }

    fn unset(&mut self, arguments: &[Field<'t>]) {
        for field in arguments.iter().take_while(|it| !it.is("-f") && !it.is("-n")) {
            match field.known() {
                Some(name) if is_valid_name(name) => self.unset_one(name, field.span.clone()),
                Some(_) => self.notice_a_bad_name(field),
                None if field.source.contains('[') => {}
                None => self.doubt_everything(),
            }
        }
    }

    fn unset_one(&mut self, name: &str, span: Span) {
        self.variables.change(name, |variable| {
            variable.setting = Setting::unknown(span);
            // It may be read-only, or a local that hides another.
            if !variable.is_special && !variable.is_local {
                (variable.setting.value, variable.export) = (Value::Unset, Export::No);
            } else if variable.export != Export::Inherited {
                variable.export = Export::Maybe;
            }
        });
    }
}
