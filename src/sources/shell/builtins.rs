//! The builtins that change variables.

use super::expand::Field;
use super::flow::Shell;
use super::limits::Result;
use super::syntax::{Span, Target, leading_name, names_in};
use super::variables::{Export, Setting, Site, Value, Variable};
use crate::catalog::is_valid_name;

/// `set -a` is kept as the export mark of this variable, so that branches and subshells treat it
/// like any other.
pub const ALL_EXPORT: &str = "-a";

impl<'t> Shell<'t> {
    /// The options on the `#!` line, and the `#SBATCH` lines before the first command.
    pub fn read_header(&mut self) -> Result<()> {
        let mut start = 0;
        for line in self.text.split_inclusive('\n') {
            if start == 0 && line.starts_with("#!") {
                let words = line.split_ascii_whitespace().skip(1);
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
            "exit" | "exec" if self.branches + self.subshells == 0 => {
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

    fn export_all(&mut self, is_on: bool) {
        let export = if is_on { Export::Yes } else { Export::Inherited };
        self.variables.change(ALL_EXPORT, |it| it.export = export);
    }

    fn unset(&mut self, arguments: &[Field<'t>]) {
        for field in arguments.iter().take_while(|it| !it.is("-f") && !it.is("-n")) {
            match field.known() {
                Some(name) if is_valid_name(name) => {
                    let site = Site { span: field.span.clone(), value: None };
                    // Unsetting a local may uncover the variable that it hid.
                    let id = self.variables.id(name);
                    self.budget.owe(self.frames.iter().map(Vec::len).sum());
                    let is_local = self.frames.iter().flatten().any(|(local, _)| *local == id);
                    self.variables.change(name, |variable| {
                        (variable.setting.value, variable.export) =
                            match variable.is_special || is_local {
                                true if variable.export == Export::Inherited => {
                                    (Value::default(), Export::Inherited)
                                }
                                true => (Value::default(), Export::Maybe),
                                false => (Value::Unset, Export::No),
                            };
                        variable.setting.site = site;
                    });
                }
                Some(_) => self.notice_a_bad_name(field),
                None if !field.text.contains('[') => self.doubt_everything(),
                None => {}
            }
        }
    }

    /// `export`, `declare`, `typeset`, `local` and `readonly`.
    pub fn declare(&mut self, builtin: &str, arguments: &[Field<'t>]) {
        let count = arguments.iter().take_while(|it| it.text.starts_with(['-', '+'])).count();
        let (options, operands) = arguments.split_at(count);
        let has = |sign: char, letters: &str| {
            let mut options = options.iter().filter_map(|it| it.text.strip_prefix(sign));
            options.any(|given| given.contains(|letter| letters.contains(letter)))
        };
        let is_export = builtin == "export";
        if has('-', "fF")
            || (has('-', "p") && !is_export)
            || (builtin == "local" && self.frames.is_empty())
        {
            return;
        }
        let export = match is_export {
            true => Some(if has('-', "n") { Export::No } else { Export::Yes }),
            false if has('+', "x") => Some(Export::No),
            false => has('-', "x").then_some(Export::Yes),
        };
        let is_reference = !is_export && has('-', "n");
        let is_special = is_reference || has('-', "aAilu");
        let is_read_only = builtin == "readonly" || has('-', "r");
        let is_local = !matches!(builtin, "export" | "readonly") && !has('-', "g");
        self.uses.exports_anything |= export == Some(Export::Yes);
        let slipped = if export == Some(Export::Yes) {
            self.notice_slips_among(operands)
        } else {
            Vec::new()
        };
        for (index, field) in operands.iter().enumerate() {
            let mut target = Target::of(&field.text);
            let name =
                target.as_ref().map(|it| it.name).or(field.known().filter(|it| is_valid_name(it)));
            let Some(name) = name.filter(|_| slipped.binary_search(&index).is_err()) else {
                if field.is_open && leading_name(&field.text).is_none_or(|it| it == field.text) {
                    self.declare_unknown_names(field, slipped.binary_search(&index).is_ok());
                }
                continue;
            };
            if is_local {
                self.make_local(name, field);
            }
            if is_reference {
                let referred = names_in(&field.text).skip(1);
                referred.for_each(|(_, name)| self.make_special(name, field));
            }
            if let Some(target) = &mut target {
                target.is_array |= Target::of(field.source)
                    .is_some_and(|it| field.source[it.length..].starts_with('('));
                self.variables.change(name, |it| it.is_special |= is_special);
                self.assign_field(target, field);
            }
            self.variables.change(name, |variable| {
                variable.is_special |= is_special || is_read_only;
                // Under `set -a`, shells differ on which of the two wins.
                variable.export = match export {
                    Some(Export::No)
                        if target.is_some() && variable.export != Export::Inherited =>
                    {
                        Export::Maybe
                    }
                    export => export.unwrap_or(variable.export),
                };
                if variable.setting.site.span.is_empty() || export == Some(Export::No) {
                    variable.setting.site.span = field.span.clone();
                }
            });
            if target.is_some() && export.is_none() && builtin != "local" {
                self.note_plain_assignment(name);
            }
        }
    }

    /// `export $(cat file)` and `export "$name=1"`.
    fn declare_unknown_names(&mut self, field: &Field<'t>, is_a_slip: bool) {
        if !is_a_slip {
            self.uses.last_unseen_code = Some(self.offset);
            self.doubt_everything();
            self.allow_names_in(field.source, &field.span);
        }
    }

    fn make_special(&mut self, name: &str, field: &Field<'t>) {
        self.forget(name, field.span.clone());
        self.variables.change(name, |it| it.is_special = true);
    }

    fn make_local(&mut self, name: &str, field: &Field<'t>) {
        let id = self.variables.id(name);
        let hidden = self.variables.get(id).clone();
        if let Some(frame) = self.frames.last_mut() {
            frame.push((id, hidden.clone()));
            let setting = Setting {
                value: Value::default(),
                site: Site { span: field.span.clone(), value: None },
            };
            let export = if hidden.export == Export::No { Export::Maybe } else { hidden.export };
            self.variables.set(id, Variable { setting, export, ..hidden });
        }
    }
}
