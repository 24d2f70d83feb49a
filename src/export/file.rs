//! Writes an export to a file, without destroying anyone's work. Our files carry a checksum of the
//! rest of their text, which tells an unedited one from any other.

use std::path::{Path, PathBuf};

use super::{Export, Format, Refusal};
use crate::files::{self, MIB, show};

const STAMP: &str = "Written by rocm-envtui, which replaces it only while unedited. Checksum";

/// Room for the largest profile with every character escaped.
const LARGEST_EXPORT: u64 = 32 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwrite {
    OnlyOurs,
    Anything,
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} was edited, or was not written by rocm-envtui", show(.0))]
    NotOurs(PathBuf),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    File(#[from] files::Error),
}

pub fn write(
    format: &Format,
    export: &Export,
    path: &Path,
    overwrite: Overwrite,
) -> Result<(), WriteError> {
    let text = format.stamped(export, STAMP)?;
    let text = text.replacen(STAMP, &stamp_of(&text), 1);
    if overwrite == Overwrite::OnlyOurs && path.is_file() {
        let bare = format.bare(export)?;
        let old = files::read(path, LARGEST_EXPORT).ok().and_then(|it| String::from_utf8(it).ok());
        if !old.is_some_and(|old| old == bare || is_unedited(&old)) {
            return Err(WriteError::NotOurs(path.into()));
        }
    }
    Ok(files::write(path, text.as_bytes())?)
}

/// The stamp for a text whose own stamp has no checksum yet.
fn stamp_of(text: &str) -> String {
    format!("{STAMP} {:08x}", crc32fast::hash(text.as_bytes()))
}

fn is_unedited(text: &str) -> bool {
    // A checkout on Windows changes the line ends, and is no edit.
    let text = text.replace("\r\n", "\n");
    let stamp = text.find(STAMP).and_then(|start| text.get(start..start + stamp_of("").len()));
    stamp.is_some_and(|stamp| stamp == stamp_of(&text.replacen(stamp, STAMP, 1)))
}
