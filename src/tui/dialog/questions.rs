//! What is asked before something could be lost. The cursor starts on the answer that loses nothing.

use std::path::PathBuf;

use super::menus::{Menu, Pick};
use super::{Step, prompts};
use crate::export::{Export, Format, Overwrite};
use crate::files::show;
use crate::text::{count, excerpt};
use crate::tui::cursor::Cursor;
use crate::tui::drafts::Draft;
use crate::tui::editor;
use crate::tui::effect::{Clash, Effect, Ending, Job};
use crate::tui::model::Model;

fn yes_or_no(title: &str, text: String, yes: Pick, no: Pick) -> Menu {
    Menu { title: title.into(), text, picks: vec![yes, no], yes_or_no: true, ..Menu::default() }
}

fn running(label: &str, note: &str, effect: impl Into<Effect>) -> Pick {
    let effect = effect.into();
    Pick::new(label, note, move |_| Step::Run(effect.clone()))
}

/// A question whose yes destroys something.
fn are_you_sure(title: &str, text: String, deed: &str, job: Job) -> Step {
    let no = Pick::new("No", "keep it", |_| Step::Stay);
    Step::open(Menu {
        cursor: Cursor::on(1),
        ..yes_or_no(title, text, running("Yes", deed, job), no)
    })
}

/// An effect that drops the open profile, once its edits are saved or given up.
pub fn unless_unsaved(model: &Model, effect: Effect) -> Step {
    if !model.document.is_unsaved() {
        return Step::Run(effect);
    }
    let text = format!("Save the changes to {}?", excerpt(model.document.title()));
    let applies = matches!(effect, Effect::End(Ending::Apply));
    let otherwise = if applies { "apply them to the shell, unsaved" } else { "discard them" };
    let no = running("No", otherwise, effect.clone());
    let yes = Pick::new("Yes", "save them", move |model| {
        prompts::save(model, Some(effect.clone().into()))
    });
    Step::open(Menu { about_unsaved_edits: true, ..yes_or_no("Unsaved changes", text, yes, no) })
}

pub fn delete(name: &str) -> Step {
    are_you_sure(
        "Delete",
        format!("Delete the profile {name}?"),
        "delete its file",
        Job::Delete(name.into()),
    )
}

pub fn overwrite(format: &'static Format, export: Export, path: PathBuf) -> Step {
    let text =
        format!("{} was edited, or was not written by rocm-envtui. Overwrite it?", show(&path));
    let job = Job::Export { format, export, path, overwrite: Overwrite::Anything };
    are_you_sure("Overwrite", text, "replace it", job)
}

/// The file that a save would replace is not the one that was opened.
pub fn clash(model: &Model, name: String, then: Option<Box<Effect>>) -> Step {
    let save = |clash| Job::Save { name: name.clone(), clash, then: then.clone() };
    if model.document.name.as_ref() != Some(&name) {
        let text = format!("There is already a profile {}. Overwrite it?", excerpt(&name));
        return are_you_sure("Overwrite", text, "replace it", save(Clash::Replace));
    }
    let text = format!(
        "{} has changed on disk since it was opened. Nothing is saved yet.",
        excerpt(&name)
    );
    let (merge, replace) = (save(Clash::Merge), save(Clash::Replace));
    let picks = vec![
        running("Keep both", "lay my edits over the file as it is now", merge),
        Pick::new("Save as", "leave the file alone", move |_| prompts::save_as(then.clone())),
        running("Overwrite", "drop the changes on disk", replace),
    ];
    Step::open(Menu { title: "Changed on disk".into(), text, picks, ..Menu::default() })
}

pub fn recover(draft: Draft) -> Step {
    let text = format!(
        "{} unsaved edits to {} ({}). Recover them? Esc keeps them for later.",
        if draft.is_live { "Another window has" } else { "A window closed with" },
        excerpt(draft.document.title()),
        count(draft.document.profile().settings.len(), "variable"),
    );
    let no = running("No", "discard them", Job::Discard(draft.clone().into()));
    let yes = Pick::new("Yes", "restore them", move |model| {
        unless_unsaved(model, Job::Restore(draft.clone().into()).into())
    });
    Step::open(yes_or_no("Unsaved edits", text, yes, no))
}

pub fn near_miss(typed: String, real: &'static str) -> Step {
    let text = format!("ROCm does not read {typed}. Did you mean {real}?");
    let yes = Pick::new("Yes", format!("edit {real}"), |model| editor::open(real, model));
    let no = Pick::new("No", format!("add {typed}"), move |model| editor::open(&typed, model));
    Step::open(yes_or_no("Add a variable", text, yes, no))
}
