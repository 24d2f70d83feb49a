//! What giving a value to a variable does.

use super::field::{Field, LONGEST_EXPANSION};
use super::flow::Shell;
use super::setting::{Export, Setting, Value};
use super::syntax::{Span, Target};
use crate::sources::names::leading_name;

/// `set -a` is kept as the export mark of this variable, so that branches and subshells treat it
/// like any other.
const ALL_EXPORT: &str = "-a";

impl<'t> Shell<'t> {
    pub fn assign_field(&mut self, target: &Target, field: &Field<'t>) {
        if target.is_array {
            self.fill_array(target.name, field);
            return self.make_special(target.name, field.span.clone());
        }
        let mut setting = field.after(target.length).setting(field.span.clone());
        if target.appends {
            let old = self.variables.find(target.name).map(|it| &it.setting.value);
            setting.site.value = None;
            // A list that is built up in a loop starts empty, and is not meant to stay so.
            if self.branches > 0 {
                self.tested.extend(leading_name(field.source));
            }
            setting.value = match (old, setting.value) {
                (Some(Value::Known(old)), Value::Known(new)) if old.len() < LONGEST_EXPANSION => {
                    Value::Known(format!("{old}{new}").into())
                }
                (Some(Value::Unset), value) => value,
                _ => Value::default(),
            };
            if !self.budget.affords(setting.value.steps()) {
                setting.value = Value::default();
            }
        }
        self.assign(target.name, setting);
    }

    pub fn assign(&mut self, name: &str, setting: Setting) {
        let all_export = self.all_export();
        self.variables.change(name, |variable| {
            variable.setting = match variable.is_special {
                true => Setting::unknown(setting.site.span),
                false => setting,
            };
            if all_export != Export::Inherited && variable.export != Export::Yes {
                variable.export = all_export;
            }
        });
    }

    /// Assigns something that cannot be known.
    pub fn forget(&mut self, name: &str, span: Span) {
        self.assign(name, Setting::unknown(span));
    }

    /// Gives up following a variable.
    pub fn make_special(&mut self, name: &str, span: Span) {
        self.forget(name, span);
        self.variables.change(name, |it| it.is_special = true);
    }

    pub fn all_export(&self) -> Export {
        self.variables.find(ALL_EXPORT).map(|it| it.export).unwrap_or_default()
    }

    pub fn export_all(&mut self, is_on: bool) {
        let export = if is_on { Export::Yes } else { Export::Inherited };
        self.variables.change(ALL_EXPORT, |it| it.export = export);
    }
}
