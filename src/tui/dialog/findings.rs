//! Every finding: the profile's, and then this shell's.

use ratatui::text::Line;

use super::{Dialog, Step};
use crate::check::{Finding, Subject};
use crate::tui::action::Action;
use crate::tui::cursor::Cursor;
use crate::tui::keys::Context;
use crate::tui::model::Model;
use crate::tui::model::browser::Tab;
use crate::tui::view::prose::Prose;
use crate::tui::view::sheet::{Body, Sheet};
use crate::tui::view::theme;

pub struct Findings {
    cursor: Cursor,
}

fn all(model: &Model) -> impl Iterator<Item = (Subject, &Finding)> {
    let of_profile = model.findings.iter().map(|finding| (Subject::Profile, finding));
    of_profile.chain(model.shell_findings.iter().map(|finding| (Subject::Environment, finding)))
}

impl Findings {
    pub fn new(model: &Model) -> Self {
        let first_of_shell = model.is_about_shell() && !model.shell_findings.is_empty();
        Self { cursor: Cursor::on(if first_of_shell { model.findings.len() } else { 0 }) }
    }
}

impl Dialog for Findings {
    fn contexts(&self) -> &'static [Context] {
        &[Context::Findings, Context::Letters]
    }

    fn update(&mut self, action: &Action, model: &mut Model) -> Step {
        let selected = all(model).nth(self.cursor.at).map(|(subject, it)| (subject, it.clone()));
        match (action, selected) {
            (Action::Fix, Some((subject, finding))) => model.fix(&finding, subject),
            (Action::Confirm, Some((subject, finding))) => {
                model.browser.show(if subject == Subject::Profile {
                    Tab::InProfile
                } else {
                    Tab::InShell
                });
                model.browser.reveal(&finding.variable);
                return Step::close();
            }
            (Action::Confirm, None) => return Step::close(),
            _ => {}
        }
        self.cursor.follow(action, all(model).count());
        Step::Stay
    }

    fn offers(&self, action: &Action, model: &Model) -> bool {
        let selected = all(model).nth(self.cursor.at);
        match action {
            Action::Fix => selected.is_some_and(|(_, finding)| finding.fix.edit.is_some()),
            Action::Confirm => selected.is_some(),
            _ => true,
        }
    }

    fn sheet(&self, model: &Model, width: usize) -> Sheet<'_> {
        let row = |(subject, finding): (Subject, &Finding)| {
            Line::from_iter([
                theme::alert(finding.severity, format!("{:<8}", finding.severity.label())),
                theme::dim(if subject == Subject::Profile { "profile " } else { "shell   " }),
                finding.message.clone().into(),
            ])
        };
        let mut bottom = Prose::new(width);
        match all(model).nth(self.cursor.at) {
            Some((_, finding)) => {
                bottom.finding(finding);
                bottom.aside(&format!("Rule: {}", finding.rule));
            }
            None => bottom.text("No findings, in the profile or in this shell."),
        }
        Sheet {
            bottom,
            reserved: 7,
            ..Sheet::new("Findings", Body::list(all(model).map(row), &self.cursor))
        }
    }
}
