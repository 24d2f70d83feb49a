//! The environment that a running process started with.

use std::io::ErrorKind;
use std::path::PathBuf;

use rustix::io::Errno;

use crate::files::{self, MIB};
use crate::launch::Launch;

/// Linux gives a process at most 6 MiB of arguments and variables.
const LARGEST: u64 = 8 * MIB;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no process {0}; `pgrep NAME` finds a program's number")]
    Absent(u32),
    #[error(
        "you may not read the environment of process {0}: it is another user's, or is protected. \
         Run this as its owner, or with sudo"
    )]
    Forbidden(u32),
    #[error(
        "process {0} shows no environment: it has ended, is the kernel's, was started with none, \
         or has written its title over it. Try its parent"
    )]
    Blank(u32),
    #[error(transparent)]
    File(files::Error),
}

fn folder(pid: u32) -> PathBuf {
    format!("/proc/{pid}").into()
}

/// Makes relative paths mean to us what they mean to the process, if we may go where it works.
pub fn follow(pid: u32) {
    let _ = std::env::set_current_dir(folder(pid).join("cwd"));
}

/// ROCm's part of it. What the process has set for itself since does not show.
pub fn environment(pid: u32) -> Result<Launch, Error> {
    let bytes =
        files::read(&folder(pid).join("environ"), LARGEST).map_err(|it| match it.cause.kind() {
            ErrorKind::NotFound => Error::Absent(pid),
            ErrorKind::PermissionDenied => Error::Forbidden(pid),
            // "No such process", which Linux says of one that has no memory.
            _ if Errno::from_io_error(&it.cause) == Some(Errno::SRCH) => Error::Blank(pid),
            _ => Error::File(it),
        })?;
    let text = String::from_utf8_lossy(&bytes);
    if !text.contains('=') {
        return Err(Error::Blank(pid));
    }
    // Of a name that is given twice, `getenv` finds the first.
    let pairs = text.rsplit('\0').filter_map(|record| record.split_once('='));
    Ok(Launch::from_environment(pairs.map(|(name, text)| (name.into(), text.into()))))
}
