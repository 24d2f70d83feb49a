//! The saved profiles.

use ratatui::text::Line;

use super::{Dialog, Step, presets, prompts, questions};
use crate::check::Severity;
use crate::profile::store::Listed;
use crate::text::excerpt;
use crate::tui::action::Action;
use crate::tui::cursor::Cursor;
use crate::tui::effect::Job;
use crate::tui::keys::Context;
use crate::tui::model::Model;
use crate::tui::view::prose::Prose;
use crate::tui::view::sheet::{Body, Sheet};
use crate::tui::view::theme;

pub struct Profiles {
    listed: Vec<Listed>,
    cursor: Cursor,
}

impl Profiles {
    /// Opens on a name, or where it would be.
    pub fn new(listed: Vec<Listed>, selected: &str) -> Self {
        let at = listed.iter().position(|it| it.name == selected).unwrap_or(0);
        Self { listed, cursor: Cursor::on(at) }
    }
}

impl Dialog for Profiles {
    fn contexts(&self) -> &'static [Context] {
        &[Context::Profiles, Context::Letters]
    }

    fn update(&mut self, action: &Action, model: &mut Model) -> Step {
        self.cursor.follow(action, self.listed.len());
        let open = |name| questions::unless_unsaved(model, Job::Open(name).into());
        match (action, self.listed.get(self.cursor.at).map(|listed| listed.name.clone())) {
            (Action::New, _) => open(None),
            (Action::Presets, _) => Step::open(presets::Presets::new()).after_closing(),
            // The fault of a broken one is on the sheet already.
            (Action::Confirm, name @ Some(_))
                if self.listed[self.cursor.at].description.is_ok() =>
            {
                open(name)
            }
            (Action::Delete, Some(name)) => questions::delete(&name),
            (Action::Copy, Some(from)) => prompts::name(&format!("Copy {from}"), move |to| {
                Job::Copy { from: from.clone(), to }
            }),
            (Action::Rename, Some(from)) => prompts::name(&format!("Rename {from}"), move |to| {
                Job::Rename { from: from.clone(), to }
            }),
            _ => Step::Stay,
        }
    }

    fn offers(&self, action: &Action, _: &Model) -> bool {
        !self.listed.is_empty() || matches!(action, Action::New | Action::Presets | Action::Cancel)
    }

    fn sheet(&self, model: &Model, width: usize) -> Sheet<'_> {
        let column = self.listed.iter().map(|it| it.name.len()).max().unwrap_or(0).min(width / 3);
        let row = |listed: &Listed| {
            let is_open = model.document.name.as_ref() == Some(&listed.name);
            let name =
                format!("{} {:column$}  ", if is_open { theme::SET } else { " " }, listed.name);
            Line::from_iter([
                name.into(),
                match &listed.description {
                    Ok(description) => theme::dim(excerpt(description)),
                    Err(_) => theme::alert(Severity::Error, "broken"),
                },
            ])
        };
        let mut bottom = Prose::new(width);
        match self.listed.get(self.cursor.at).map(|listed| &listed.description) {
            None => {
                bottom.text("No profile is saved yet. s saves the open one, and P finds a preset.")
            }
            Some(Err(fault)) => bottom.alert(Severity::Error, fault),
            Some(Ok(description)) => bottom.text(description),
        }
        let body = Body::list(self.listed.iter().map(row), &self.cursor);
        Sheet { bottom, reserved: 3, ..Sheet::new("Profiles", body) }
    }
}
