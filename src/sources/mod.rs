//! Reads, and never runs, the files that people keep settings in. Each kind of file is one module
//! that turns text into launches by its real consumer's rules.

pub mod shell;

use crate::launch::{Launch, Place};

/// What a file gives to the programs that it starts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Only names for which `catalog::is_ours` holds.
    pub launches: Vec<Launch>,
    /// The names of other variables that the file sets. Their values are never kept.
    pub foreign: Vec<String>,
    pub unread: Vec<Unread>,
}

/// A part of a file that could not be parsed, and so cannot be called clean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    pub place: Place,
    pub why: String,
}

/// A file that nests or expands beyond a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {why}")]
pub struct PastLimit {
    pub line: usize,
    /// Names the limit, and what to do.
    pub why: String,
}
