//! Reading within a limit, and writing so that a kill at any moment leaves the old file or the new.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use signal_hook::consts::SIGXFSZ;

use crate::text::visible;

pub const MIB: u64 = 1 << 20;

/// A failed read or write, with the place and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}{}", show(path), advice(cause))]
pub struct Error {
    action: &'static str,
    path: PathBuf,
    pub cause: io::Error,
}

impl Error {
    pub fn at(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self { action, path: path.into(), cause }
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
    }
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "; check the path",
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "; change its permissions, or use another place"
        }
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "; free some space and try again",
        ErrorKind::FileTooLarge if cause.raw_os_error().is_some() => "; raise `ulimit -f`",
        ErrorKind::IsADirectory => "; name a file",
        _ => "",
    }
}

/// A path as messages show it.
pub fn show(path: &Path) -> String {
    visible(&path.to_string_lossy()).into_owned()
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    read_from(File::open(path).map_err(Error::at("read", path))?, path, limit)
}

/// Stops at the limit, so endless input is refused as quickly as a large file.
pub fn read_from(reader: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(Error::at("read", name))?;
    if bytes.len() as u64 > limit {
        let cause = format!("it is larger than the limit of {} MiB", limit / MIB);
        return Err(Error::at("read", name)(io::Error::new(ErrorKind::FileTooLarge, cause)));
    }
    Ok(bytes)
}

/// Replaces a file whole. A symlink stays a symlink, and the file keeps its mode.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // At `ulimit -f` the write should fail and be cleaned up, and not kill us.
    static SURVIVE: Once = Once::new();
    SURVIVE.call_once(|| drop(signal_hook::flag::register(SIGXFSZ, Arc::default())));
    replace(path, bytes).map_err(Error::at("write", path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    match &old {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        // Renaming would succeed, against the owner's wish.
        Some(old) if old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    let target = link_target(path)?;
    let mut new = tempfile::Builder::new()
        .prefix(".rocm-envtui-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(&target))
        // The temporary name means nothing to users.
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
            kind => kind.into(),
        })?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(target).map(drop).map_err(|failed| failed.error)
}

/// A folder, and those above it, that only this user may read.
pub fn create_private_folder(path: &Path) -> Result<(), Error> {
    fs::DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(path)
        .map_err(Error::at("create", path))
}

/// Where a chain of symlinks ends, whether or not a file is there yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), fs::read_link(path)) {
        (Err(error), Ok(next)) if error.kind() == ErrorKind::NotFound => {
            link_target(&folder_of(path).join(next))
        }
        (Err(error), Err(_)) if error.kind() == ErrorKind::NotFound => Ok(path.into()),
        (resolved, _) => resolved,
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes other writers of this file wait until the result is dropped.
///
/// The lock is on the folder: a save swaps the file's inode, and a side file would be litter. Some
/// network file systems have no locks; saves there are still atomic.
pub fn lock(path: &Path) -> Option<File> {
    let folder = File::open(folder_of(&link_target(path).ok()?)).ok()?;
    folder.lock().ok().map(|()| folder)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_symlink_stays_one_and_its_target_keeps_its_mode() {
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link"), folder.path().join("target"));
        symlink("target", &link).unwrap();
        write(&link, b"through a dangling link").unwrap();
        fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_read_only_file_is_kept() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
        assert!(write(file.path(), b"new").unwrap_err().to_string().contains("permission"));
        assert_eq!(fs::read(&file).unwrap(), b"");
    }

    #[test]
    fn endless_input_is_refused() {
        let error = read_from(io::repeat(0), Path::new("-"), MIB).unwrap_err();
        assert!(error.to_string().contains("limit of 1 MiB"));
    }
}
