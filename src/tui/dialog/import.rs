//! Lays a file's variables, or this shell's, over the open profile.

use std::path::PathBuf;

use super::menus::{Menu, Pick};
use super::reader::Reader;
use super::{Step, prompts};
use crate::check::Severity;
use crate::import::{Imported, Note};
use crate::text::{count, excerpt};
use crate::tui::effect::Job;
use crate::tui::field::path_of;
use crate::tui::model::Model;

pub fn ask() -> Step {
    let text = "A script, an env file, a Dockerfile, a compose file, a manifest or a unit. It is \
                read, never run. Leave it empty for this shell's environment.";
    prompts::ask("Import", text, "", |path, _| {
        Step::run(Job::Import { path: path_of(path), scope: None })
    })
}

pub fn choose_scope(path: Option<PathBuf>, scopes: Vec<String>) -> Step {
    let pick = |scope: String| {
        let label = excerpt(&scope);
        let job = Job::Import { path: path.clone(), scope: Some(scope) };
        Pick::new(label, "", move |_| Step::run(job.clone()))
    };
    Step::open(Menu {
        title: "Import".into(),
        text: "It starts programs with different settings. Take those of:".into(),
        picks: scopes.into_iter().map(pick).collect(),
        ..Menu::default()
    })
}

/// Takes the settings as one edit, and shows where they differ from the file.
pub fn conclude(Imported { profile, notes }: Imported, from: &str, model: &mut Model) -> Step {
    let outcome = match profile.settings.len() {
        0 => format!("There is no ROCm variable to import in {from}"),
        number => {
            model.layer("the import", &profile);
            format!("Imported {} from {from}; u undoes it", count(number, "variable"))
        }
    };
    if notes.is_empty() {
        model.say(outcome);
        return Step::Stay;
    }
    Step::open(Reader::new("Import", move |prose, _| {
        prose.strong(&outcome);
        prose.gap();
        for note in &notes {
            let severity = match note {
                Note::NotRead(_) => Severity::Error,
                Note::Changed(_) => Severity::Warning,
                Note::LeftOut(_) => Severity::Note,
            };
            prose.alert(severity, &note.to_string());
        }
    }))
}
