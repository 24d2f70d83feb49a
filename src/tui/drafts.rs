//! Unsaved edits, kept on disk as they are made. Waiting for a hang-up would be too late: a dropped
//! SSH connection can take hours to be noticed.

use std::fs;
use std::path::PathBuf;

use rustix::process::{Pid, test_kill_process};
use serde::{Deserialize, Serialize};

use super::model::document::Document;
use crate::files::{self, MIB};
use crate::profile::{decode, store};

/// Room for two copies of the largest profile, escaped.
const LARGEST_DRAFT: u64 = 16 * MIB;

/// Each window has one file, named for its start time and its process.
pub struct Drafts {
    own: Option<PathBuf>,
    kept: Option<Edits>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Edits {
    name: Option<String>,
    on_disk: Option<String>,
    text: String,
}

/// Another window's unsaved edits.
#[derive(Clone, Debug)]
pub struct Draft {
    path: PathBuf,
    pub document: Document,
    /// Whether that window may still be open.
    pub is_live: bool,
}

impl Drafts {
    pub fn of_user() -> Self {
        let folder = |it: directories::ProjectDirs| {
            it.state_dir().unwrap_or(it.data_local_dir()).join("drafts")
        };
        Self::at(store::folders().map(folder))
    }

    pub fn at(folder: Option<PathBuf>) -> Self {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let own = folder.map(|it| it.join(format!("{now}-{}.json", std::process::id())));
        Self { own, kept: None }
    }

    /// Brings this window's draft up to date. It fails once for each edit, not for each key.
    pub fn keep(&mut self, document: &Document) -> Result<(), files::Error> {
        let edits = document.is_unsaved().then(|| Edits {
            name: document.name.clone(),
            on_disk: document.on_disk.clone(),
            text: document.text(),
        });
        let Some(path) = self.own.as_ref().filter(|_| edits != self.kept) else { return Ok(()) };
        self.kept = edits;
        let Some(edits) = &self.kept else {
            self.forget();
            return Ok(());
        };
        let folder = files::folder_of(path);
        files::create_private_folder(folder)?;
        files::write(path, crate::text::json(edits).as_bytes())
    }

    pub fn forget(&self) {
        // A draft that stays behind is only offered once more.
        let _ = self.own.as_ref().map(fs::remove_file);
    }

    /// The newest draft of another window, one that has closed if there is any.
    pub fn newest(&self) -> Option<Draft> {
        let own = self.own.as_ref()?;
        let entries = fs::read_dir(files::folder_of(own)).ok()?.flatten();
        let others = entries.map(|entry| entry.path()).filter(|path| path != own && path.is_file());
        others.filter_map(Draft::read).max_by_key(|draft| (!draft.is_live, draft.path.clone()))
    }
}

impl Draft {
    fn read(path: PathBuf) -> Option<Self> {
        let (_, pid) = path.file_name()?.to_str()?.strip_suffix(".json")?.split_once('-')?;
        let pid = Pid::from_raw(pid.parse::<u32>().ok()?.try_into().ok()?)?;
        let is_live = pid != rustix::process::getpid() && test_kill_process(pid).is_ok();
        let edits: Edits = serde_json::from_slice(&files::read(&path, LARGEST_DRAFT).ok()?).ok()?;
        let saved = decode(edits.on_disk.as_deref().unwrap_or("")).ok()?.profile;
        let edited = decode(&edits.text).ok()?.profile;
        let mut document = Document::new(edits.name, edits.on_disk, saved);
        document.edit("the recovered edits", |profile| *profile = edited);
        Some(Self { path, document, is_live })
    }

    pub fn discard(&self) -> Result<(), files::Error> {
        fs::remove_file(&self.path).map_err(files::Error::at("delete", &self.path))
    }
}
