//! Exports the open profile to a file or the clipboard.

use std::path::Path;

use ratatui::text::Line;

use super::{Dialog, Step};
use crate::check::{self, Severity};
use crate::export::{self, Export, FORMATS, Format, Overwrite, Refusal};
use crate::profile::Setting;
use crate::tui::action::Action;
use crate::tui::cursor::Cursor;
use crate::tui::effect::{Effect, Job};
use crate::tui::field::{Field, path_of};
use crate::tui::keys::Context;
use crate::tui::model::Model;
use crate::tui::view::prose::Prose;
use crate::tui::view::sheet::{Body, Sheet};
use crate::tui::view::theme;

pub struct Exporter {
    path: Field,
    /// Among the formats.
    cursor: Cursor,
    skip_unsets: bool,
}

fn position(format: &Format) -> usize {
    FORMATS.iter().position(|it| it.name == format.name).unwrap_or(0)
}

impl Exporter {
    pub fn new(model: &Model) -> Self {
        let cursor = Cursor::on(position(model.format));
        Self { path: Field::new(model.format.file_name), cursor, skip_unsets: false }
    }

    fn format(&self) -> &'static Format {
        FORMATS[self.cursor.at]
    }

    /// The export and its bare text.
    fn export(&self, model: &Model) -> Result<(Export, String), String> {
        let attempt = || {
            let mut export = Export::of(model.profile())?;
            if self.skip_unsets {
                export.skip_unsets();
            }
            self.format().bare(&export).map(|text| (export, text))
        };
        attempt().map_err(|refusal| match refusal {
            Refusal::Unset { .. } => format!("{refusal}; Ctrl-t leaves the unsets out"),
            _ => refusal.to_string(),
        })
    }

    /// The format and the file's name follow each other, unless the name is the user's own.
    fn follow(&mut self, action: &Action) {
        let before = self.format();
        self.cursor.follow(action, FORMATS.len());
        if self.path.follow(action) {
            let told = export::format_of(Path::new(self.path.text()));
            self.cursor.at = told.map_or(self.cursor.at, position);
        } else if self.path.text() == before.file_name && self.format().name != before.name {
            self.path = Field::new(self.format().file_name);
        }
    }
}

impl Dialog for Exporter {
    fn contexts(&self) -> &'static [Context] {
        &[Context::Export]
    }

    fn update(&mut self, action: &Action, model: &mut Model) -> Step {
        self.follow(action);
        self.skip_unsets ^= *action == Action::SkipUnsets;
        match (action, self.export(model), path_of(self.path.text())) {
            (Action::Confirm, Ok(_), None) => model.fail("Name a file"),
            (Action::Confirm, Ok((export, _)), Some(path)) => {
                let (format, overwrite) = (self.format(), Overwrite::OnlyOurs);
                return Step::run(Job::Export { format, export, path, overwrite });
            }
            (Action::Clipboard, Ok((_, text)), _) => {
                model.say(
                    "Sent to the terminal's clipboard. If yours does not allow that, write a file",
                );
                return Step::run(Effect::Clipboard(text)).after_closing();
            }
            // A refusal is on the sheet already.
            _ => {}
        }
        Step::Stay
    }

    fn offers(&self, action: &Action, model: &Model) -> bool {
        let is_unset = |(name, setting): (&String, &Setting)| setting.spell(name) == Ok(None);
        *action != Action::SkipUnsets || model.profile().settings.iter().any(is_unset)
    }

    fn sheet(&self, model: &Model, width: usize) -> Sheet<'_> {
        let row = |it: &&Format| {
            Line::from_iter([format!("{:<12}", it.name).into(), theme::dim(it.summary)])
        };
        let mut bottom = Prose::new(width);
        let faults = model.findings.iter().filter(|finding| finding.is_fault());
        if let Some(tally) = check::tally(faults) {
            bottom.alert(
                Severity::Warning,
                &format!("The profile has {tally}; it is exported all the same."),
            );
        }
        if self.skip_unsets {
            bottom.alert(Severity::Note, "The unsets are left out.");
        }
        match self.export(model) {
            Ok((_, text)) if text.is_empty() => bottom.aside("The profile sets nothing yet."),
            Ok((_, text)) => bottom.code(&text),
            Err(refusal) => bottom.alert(Severity::Error, &refusal),
        }
        let body = Body::list(FORMATS.iter().map(row), &self.cursor);
        Sheet {
            field: Some(("File", &self.path)),
            bottom,
            reserved: 6,
            ..Sheet::new("Export", body)
        }
    }
}
