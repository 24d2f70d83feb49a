//! `export`, `declare`, `typeset`, `local` and `readonly`.

use super::command::split_while;
use super::field::Field;
use super::flow::Shell;
use super::setting::Export;
use super::syntax::Target;
use crate::catalog::is_valid_name;
use crate::sources::names::{leading_token, names_in};

/// What a declaration does to each of its operands.
struct Attributes {
    export: Option<Export>,
    is_local: bool,
    is_reference: bool,
    /// An array, an integer or a change of letter case.
    converts: bool,
    is_read_only: bool,
}

impl Attributes {
    /// Nothing if it is about functions, or only prints.
    fn of(builtin: &str, options: &[Field]) -> Option<Self> {
        let has = |sign: char, letters: &str| {
            let mut given = options.iter().filter_map(|it| it.text.strip_prefix(sign));
            given.any(|given| given.contains(|letter| letters.contains(letter)))
        };
        let is_export = builtin == "export";
        let export = match is_export {
            true => Some(if has('-', "n") { Export::No } else { Export::Yes }),
            false if has('+', "x") => Some(Export::No),
            false => has('-', "x").then_some(Export::Yes),
        };
        (!has('-', if is_export { "f" } else { "fFp" })).then(|| Self {
            export,
            is_local: !matches!(builtin, "export" | "readonly") && !has('-', "g"),
            is_reference: !is_export && has('-', "n"),
            converts: has('-', "aAilu"),
            is_read_only: builtin == "readonly" || has('-', "r"),
        })
    }
}

impl<'t> Shell<'t> {
    pub fn declare(&mut self, builtin: &str, arguments: &[Field<'t>]) {
        let (options, operands) = split_while(arguments, |it| it.text.starts_with(['-', '+']));
        let is_allowed = builtin != "local" || !self.frames.is_empty();
        let Some(attributes) = Attributes::of(builtin, options).filter(|_| is_allowed) else {
            return;
        };
        let exports = attributes.export == Some(Export::Yes);
        self.uses.exports_anything |= exports;
        for (index, field) in operands.iter().enumerate() {
            if exports && self.is_a_slipped_export(field, operands.get(index + 1)) {
                continue;
            }
            if let Some(target) = field.target() {
                self.declare_one(target.name, Some(&target), field, &attributes);
                if attributes.export.is_none() && builtin != "local" {
                    self.note_plain_assignment(target.name);
                }
            } else if let Some(name) = field.known().filter(|it| is_valid_name(it)) {
                self.declare_one(name, None, field, &attributes);
            } else if field.is_open && leading_token(&field.text) == field.text {
                // `export $(cat file)` or `export "$name=1"`.
                self.run_unseen_code();
                self.allow_names_in(field);
            }
        }
    }

    fn declare_one(
        &mut self,
        name: &str,
        target: Option<&Target>,
        field: &Field<'t>,
        attributes: &Attributes,
    ) {
        let span = &field.span;
        if attributes.is_local {
            self.make_local(name, span.clone());
        }
        if attributes.is_reference {
            names_in(&field.text).for_each(|(_, name)| self.make_special(name, span.clone()));
        } else if attributes.converts {
            self.fill_array(name, field);
            self.make_special(name, span.clone());
        } else if let Some(target) = target {
            self.assign_field(target, field);
        }
        // Shells differ on whether `set -a` wins over taking the export back.
        let is_contested = target.is_some() && self.all_export() != Export::Inherited;
        self.variables.change(name, |variable| {
            variable.export = match attributes.export {
                Some(Export::No) if is_contested => Export::Maybe,
                export => export.unwrap_or(variable.export),
            };
            variable.is_special |= attributes.is_read_only;
            if variable.setting.site.span.is_empty() {
                variable.setting.site.span = span.clone();
            }
        });
    }
}
