//! Changes the shell that started us, through the function that `init` gave it.
//!
//! The function names an empty file, runs us, and then makes the changes that the file lists. They
//! are data, which it never runs. The shell itself keeps a copy of each value that it replaces, so
//! `off` also restores what we cannot see, such as a variable that was not exported.
//!
//! The file holds records that end in NUL: a message to print on success, then one for each
//! variable, `shared NAME=TEXT` or, to unset it, `shared NAME`. The copy of a `shared` variable is
//! exported, so that `off` works in a child shell too; that of a `private` one is not.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::catalog;
use crate::export::{Export, Refusal};
use crate::launch::{self, Launch};
use crate::profile::{Profile, Setting};

/// Holds the name of the profile in use, for prompts.
const ACTIVE: &str = "ROCM_ENVTUI_PROFILE";
const CHANNEL: &str = "ROCM_ENVTUI_HOOK";
/// Starts the name of a copy, which holds `unset`, `exported:TEXT` or `unexported:TEXT`.
const COPY: &str = "_ROCM_ENVTUI_WAS_";
/// Starts the names of the function's own variables.
const LOCAL: &str = "_envtui_";

pub struct Hook {
    file: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Export(#[from] Refusal),
    #[error("the shell hook keeps {0} for itself; take it out of the profile")]
    Reserved(String),
    #[error("the shell no longer waits for changes, as after Ctrl-Z; run `rocm-envtui use`")]
    Gone,
    #[error("cannot hand the changes to the shell: {0}; check TMPDIR")]
    Write(#[from] io::Error),
}

impl Hook {
    /// Nothing unless the shell's function started this process.
    pub fn of_environment() -> Option<Self> {
        env::var_os(CHANNEL).map(|file| Self { file: file.into() })
    }

    /// When we exit, the shell undoes the profile in use, applies this one, and says so.
    pub fn apply(&self, label: &str, profile: &Profile) -> Result<(), Error> {
        let reserved = |name: &&String| name.starts_with(COPY) || name.starts_with(LOCAL);
        if let Some(name) = profile.settings.keys().find(reserved) {
            return Err(Error::Reserved(name.clone()));
        }
        let label = for_a_prompt(label);
        let mut profile = profile.clone();
        profile.settings.insert(ACTIVE.into(), Setting::Raw(label.clone()));
        let mut records = format!("Using {label}; `rocm-envtui off` undoes it\0");
        for entry in Export::of(&profile)?.entries {
            // Any other variable may hold a secret, which a profile removes for a reason.
            let shared = entry.name == ACTIVE || catalog::find(&entry.name).is_some();
            let reach = if shared { "shared" } else { "private" };
            let text = entry.text.map_or(String::new(), |text| format!("={text}"));
            records += &format!("{reach} {}{text}\0", entry.name);
        }
        self.send(&records)
    }

    /// When we exit, the shell undoes the profile in use.
    pub fn off(&self) -> Result<(), Error> {
        let stopped = |label| format!("Stopped using {label}\0");
        self.send(&active().map_or("No profile is in use\0".into(), stopped))
    }

    fn send(&self, records: &str) -> Result<(), Error> {
        // The function makes the file, for this user alone, and removes it.
        let mut file = match File::options().write(true).truncate(true).open(&self.file) {
            Err(_) if !self.file.as_os_str().is_empty() && !self.file.exists() => Err(Error::Gone)?,
            opened => opened?,
        };
        // The shell must not apply half of a profile.
        Ok(file.write_all(records.as_bytes()).inspect_err(|_| drop(file.set_len(0)))?)
    }
}

/// The name of the profile in use.
pub fn active() -> Option<String> {
    env::var(ACTIVE).ok().filter(|label| !label.is_empty()).map(|label| for_a_prompt(&label))
}

/// Whether the profile in use gave a catalogued variable its state.
pub fn has_changed(name: &str) -> bool {
    env::var_os(format!("{COPY}{name}")).is_some()
}

/// ROCm's part of the environment as `off` would leave it, which is what the next profile lies on.
pub fn environment_beneath() -> Launch {
    Launch::from_environment(launch::current_pairs().filter_map(|(name, text)| {
        match name.strip_prefix(COPY) {
            Some(name) => Some((name.into(), text.strip_prefix("exported:")?.into())),
            None => (!has_changed(&name)).then_some((name, text)),
        }
    }))
}

/// Shells expand `$`, `%` and `\` in a prompt, and a file's name may hold any of them.
fn for_a_prompt(label: &str) -> String {
    label.replace(|c: char| !c.is_alphanumeric() && !"._+-".contains(c), "_")
}
