//! What `update` asks of the world, and never does itself.

use std::path::PathBuf;

use super::drafts::Draft;
use crate::export::{Export, Format, Overwrite};

#[derive(Clone, Debug)]
pub enum Effect {
    Disk(Job),
    Clipboard(String),
    Suspend,
    Redraw,
    End(Ending),
}

/// Work on files, which `disk` carries out.
#[derive(Clone, Debug)]
pub enum Job {
    Save {
        name: String,
        clash: Clash,
        then: Option<Box<Effect>>,
    },
    /// With no name, an empty profile.
    Open(Option<String>),
    ListProfiles,
    Copy {
        from: String,
        to: String,
    },
    Rename {
        from: String,
        to: String,
    },
    Delete(String),
    Export {
        format: &'static Format,
        export: Export,
        path: PathBuf,
        overwrite: Overwrite,
    },
    /// With no path, this shell's environment.
    Import {
        path: Option<PathBuf>,
        scope: Option<String>,
    },
    OfferDraft,
    Restore(Box<Draft>),
    Discard(Box<Draft>),
}

/// What to do if the file is not the one that was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    Ask,
    Merge,
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Quit,
    /// Applies the profile to the shell.
    Apply,
    /// Leaves unsaved edits to be offered at the next start.
    Abandon,
}

impl From<Job> for Effect {
    fn from(job: Job) -> Self {
        Self::Disk(job)
    }
}
