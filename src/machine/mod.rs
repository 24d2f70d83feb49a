//! What can be learned about this machine with no ROCm library and no root.

pub mod hook;
pub mod install;
pub mod topology;
pub mod visibility;

use std::env;
use std::path::PathBuf;

/// The folder that stands for `/` wherever we look for something of the system's.
fn root() -> PathBuf {
    folder_in("ROCM_ENVTUI_ROOT").unwrap_or("/".into())
}

/// The folder that an environment variable names. Empty counts as unset.
fn folder_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}
