//! The open profile: as it was saved, as it is now, and every step between.

use crate::profile::store::Opened;
use crate::profile::{Profile, encode};

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub name: Option<String>,
    /// The file's text when it was opened or saved, if there was a file.
    pub on_disk: Option<String>,
    /// What counts as having nothing to lose.
    saved: Profile,
    profile: Profile,
    undone: Vec<Change>,
    done: Vec<Change>,
}

/// One step of the history.
#[derive(Clone, Debug)]
pub struct Change {
    pub label: String,
    /// The profile on the other side of the step.
    other: Profile,
}

impl Document {
    pub fn of(opened: &Opened) -> Self {
        let name = Some(opened.name.clone());
        Self::new(name, opened.on_disk().map(String::from), opened.profile().clone())
    }

    pub fn new(name: Option<String>, on_disk: Option<String>, saved: Profile) -> Self {
        Self { name, on_disk, profile: saved.clone(), saved, ..Self::default() }
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or("untitled")
    }

    pub fn is_unsaved(&self) -> bool {
        self.profile != self.saved
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    /// The file's text with the edits made, and its comments kept.
    pub fn text(&self) -> String {
        encode(&self.profile, self.on_disk.as_deref().unwrap_or(""))
    }

    /// A change that changes nothing is no step.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Profile)) {
        let before = self.profile.clone();
        change(&mut self.profile);
        if self.profile != before {
            self.done.push(Change { label: label.into(), other: before });
            self.undone.clear();
        }
    }

    pub fn undo(&mut self) -> Option<&Change> {
        cross(&mut self.profile, &mut self.done, &mut self.undone)
    }

    pub fn redo(&mut self) -> Option<&Change> {
        cross(&mut self.profile, &mut self.undone, &mut self.done)
    }

    /// Another version of the file, with the edits made since the last save on top.
    pub fn edits_over(&self, theirs: &Profile) -> Profile {
        let mut merged = theirs.clone();
        let (saved, now) = (&self.saved.settings, &self.profile.settings);
        merged.settings.retain(|name, _| now.contains_key(name) || !saved.contains_key(name));
        let changed = now.iter().filter(|(name, setting)| saved.get(*name) != Some(setting));
        merged.settings.extend(changed.map(|(name, setting)| (name.clone(), setting.clone())));
        if self.profile.description != self.saved.description {
            merged.description.clone_from(&self.profile.description);
        }
        merged
    }

    pub fn was_saved(&mut self, name: &str, text: String) {
        (self.name, self.on_disk, self.saved) =
            (Some(name.into()), Some(text), self.profile.clone());
    }

    pub fn was_deleted(&mut self) {
        (self.on_disk, self.saved) = (None, Profile::default());
    }
}

fn cross<'a>(
    profile: &mut Profile,
    from: &mut Vec<Change>,
    to: &'a mut Vec<Change>,
) -> Option<&'a Change> {
    let mut change = from.pop()?;
    std::mem::swap(profile, &mut change.other);
    to.push(change);
    to.last()
}
