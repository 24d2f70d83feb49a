//! Code that the script takes in and that cannot be seen here: `source`, `eval`, `export $(…)`.

use super::field::Field;
use super::flow::Shell;
use super::known_words::is_harmless;
use super::limits::Result;
use super::setting::{Export, Value, Variable};
use super::syntax::Word;
use crate::catalog;
use crate::sources::names::names_in;

impl<'t> Shell<'t> {
    pub fn source(&mut self, prefix: &[Word<'t>], arguments: &[Field<'t>]) -> Result<()> {
        if !prefix.is_empty() {
            self.launch(prefix, &[Field::literal("source", self.offset)])?;
        }
        if arguments.first().is_some_and(|path| !is_harmless(path.source)) {
            self.run_unseen_code();
        }
        Ok(())
    }

    pub fn eval(&mut self, prefix: &[Word<'t>], arguments: &[Field<'t>]) -> Result<()> {
        let Some(first) = arguments.first() else { return Ok(()) };
        arguments.iter().for_each(|field| self.allow_names_in(field));
        // `eval "$command"` starts the job; `eval "$(tool init)"` only sets the shell up.
        let code = first.source.trim_start_matches('"');
        if !prefix.is_empty() || !["$(", "`", "export"].iter().any(|it| code.starts_with(it)) {
            self.launch(prefix, &[Field::literal("eval", self.offset)])?;
        }
        if !arguments.iter().any(|field| is_harmless(field.source)) {
            self.run_unseen_code();
        }
        Ok(())
    }

    /// Takes it that code in a string may export each `NAME=` of ROCm's that it holds.
    pub fn allow_names_in(&mut self, field: &Field<'t>) {
        for code in [&field.text, field.source] {
            self.budget.owe(code.len());
            for (at, name) in names_in(code) {
                if code[at + name.len()..].starts_with('=') && catalog::find(name).is_some() {
                    self.forget(name, field.span.clone());
                    self.variables.change(name, |it| it.export = Export::Maybe);
                }
            }
        }
    }

    pub fn run_unseen_code(&mut self) {
        self.uses.unseen_code += 1;
        self.doubt_everything();
    }

    pub fn doubt_everything(&mut self) {
        if !self.budget.affords(self.variables.count()) {
            return;
        }
        for id in self.variables.ids() {
            let old = self.variables.get(id);
            if !matches!(old.setting.value, Value::Unknown(_)) || old.export == Export::No {
                let (setting, export) = (old.setting.doubted(), old.export.unless_changed());
                self.variables.set(id, Variable { setting, export, ..*old });
            }
        }
    }
}
