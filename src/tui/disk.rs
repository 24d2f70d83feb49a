//! Carries out the jobs on files, and tells the state how each went. A job that fails leaves its
//! dialog open, with the cause, and every edit in place.

use std::path::Path;

use anyhow::{Result, ensure};

use super::app::App;
use super::dialog::profiles::Profiles;
use super::dialog::{self, Step, questions};
use super::drafts::Drafts;
use super::effect::{Clash, Effect, Job};
use super::model::Model;
use super::model::document::Document;
use crate::export::{self, WriteError};
use crate::files::show;
use crate::import::import;
use crate::profile::encode;
use crate::profile::store::{self, Origin, Store};
use crate::sources::{ScopeError, Source, is_standard_input};
use crate::text::{count, visible};

pub struct Disk {
    pub store: Store,
    pub drafts: Drafts,
}

impl Disk {
    /// At the start, offers what another window left unsaved.
    pub fn greet(&self, app: &mut App) {
        match self.drafts.newest() {
            Some(draft) if draft.is_live => app
                .model
                .say("Another window has unsaved edits; if you have lost it, R recovers them"),
            Some(draft) => drop(app.take(questions::recover(draft))),
            None => {}
        }
    }

    /// Does jobs until what is left, if anything, is an effect on the terminal.
    pub fn perform(&mut self, mut effect: Option<Effect>, app: &mut App) -> Option<Effect> {
        while let Some(Effect::Disk(job)) = effect {
            let step = self.work(job, app).unwrap_or_else(|cause| {
                app.model.fail(cause);
                Step::Stay
            });
            effect = app.take(step);
        }
        effect
    }

    fn work(&mut self, job: Job, app: &mut App) -> Result<Step> {
        let (store, model) = (&self.store, &mut app.model);
        let next = match job {
            Job::Save { name, clash, then } => match save(store, model, &name, clash) {
                Err(store::Error::Changed(_) | store::Error::Exists(_)) => {
                    return Ok(questions::clash(model, name, then));
                }
                saved => saved.map(|()| then.map_or(Step::Stay, |effect| Step::Run(*effect)))?,
            },
            Job::Open(name) => {
                open(store, model, name.as_deref())?;
                Step::Stay
            }
            Job::ListProfiles => profiles(store, model.document.title())?,
            Job::Copy { from, to } => {
                store.copy(&from, &to)?;
                profiles(store, &to)?
            }
            Job::Rename { from, to } => {
                store.rename(&from, &to)?;
                if let Some(open) = model.document.name.as_mut().filter(|name| **name == from) {
                    open.clone_from(&to);
                }
                profiles(store, &to)?
            }
            Job::Delete(name) => {
                store.delete(&name)?;
                if model.document.name.as_ref() == Some(&name) {
                    model.document.was_deleted();
                }
                model.say(format!("Deleted {name}"));
                profiles(store, &name)?
            }
            Job::Export { format, export, path, overwrite } => {
                ensure_ordinary(&path)?;
                match export::write(format, &export, &path, overwrite) {
                    Err(WriteError::NotOurs(_)) => {
                        return Ok(questions::overwrite(format, export, path));
                    }
                    written => written?,
                }
                model.format = format;
                model.refresh();
                model.say(format!(
                    "Wrote {} to {}",
                    count(export.entries.len(), "variable"),
                    show(&path)
                ));
                Step::Stay
            }
            Job::Import { path, scope } => {
                let source = source(path.as_deref())?;
                match import(&source, scope.as_deref(), model.known_release()) {
                    Err(ScopeError::Needed(scopes)) => dialog::import::choose_scope(path, scopes),
                    imported => dialog::import::conclude(imported?, &source.label(), model),
                }
            }
            Job::OfferDraft => self.drafts.newest().map_or_else(
                || {
                    model.say("No other window has left unsaved edits");
                    Step::Stay
                },
                questions::recover,
            ),
            Job::Restore(draft) => {
                model.open(draft.document.clone());
                self.drafts.keep(&model.document)?;
                if !draft.is_live {
                    draft.discard()?;
                }
                model.say("Recovered; s saves");
                Step::Stay
            }
            Job::Discard(draft) => draft.discard().map(|()| Step::Stay)?,
        };
        app.dialogs.clear();
        Ok(next)
    }
}

/// A name with no file yet starts an empty profile.
pub fn open(store: &Store, model: &mut Model, name: Option<&str>) -> Result<(), store::Error> {
    let opened = name.map(|name| store.open_or_new(name)).transpose()?;
    model.open(opened.as_ref().map(Document::of).unwrap_or_default());
    if let Some(Origin::Preset(preset)) = opened.map(|opened| opened.origin) {
        model.say(format!("{} is a built-in preset; saving makes your own copy", preset.name));
    }
    Ok(())
}

fn save(store: &Store, model: &mut Model, name: &str, clash: Clash) -> Result<(), store::Error> {
    let document = &model.document;
    let (profile, text, expected) = if clash == Clash::Ask {
        let expected = document.on_disk.clone().filter(|_| document.name.as_deref() == Some(name));
        (document.profile().clone(), document.text(), expected)
    } else {
        // Opening it first means that a broken file is never overwritten.
        let theirs = store.open_or_new(name)?;
        let profile = match clash {
            Clash::Merge => document.edits_over(theirs.profile()),
            _ => document.profile().clone(),
        };
        let text = encode(&profile, &theirs.text);
        (profile, text, theirs.on_disk().map(String::from))
    };
    store.save(name, &text, expected.as_deref())?;
    model.edit("the changes from disk", |open| *open = profile);
    model.document.was_saved(name, text);
    model.say(format!("Saved {}", visible(name)));
    Ok(())
}

fn source(path: Option<&Path>) -> Result<Source> {
    let Some(path) = path else { return Ok(Source::current()?) };
    ensure!(!is_standard_input(path), "standard input is this terminal; name a file");
    ensure_ordinary(path)?;
    Ok(Source::open(path, None)?)
}

/// A pipe or a terminal could keep us waiting, with no key to stop it.
fn ensure_ordinary(path: &Path) -> Result<()> {
    ensure!(path.is_file() || !path.exists(), "{} is not an ordinary file; name one", show(path));
    Ok(())
}

fn profiles(store: &Store, selected: &str) -> Result<Step, store::Error> {
    Ok(Step::open(Profiles::new(store.list()?, selected)))
}
