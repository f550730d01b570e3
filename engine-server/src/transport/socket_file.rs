//! The Unix socket as a file: where it may be made, and who may open it.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::{Path, PathBuf};

use rustix::fs::Mode;
use rustix::process::umask;

use super::error::ListenError;

/// The file is removed when this is dropped.
pub struct SocketFile {
    path: PathBuf,
    /// This tells the file that was created here from one that has since taken its place.
    inode: u64,
}

impl SocketFile {
    /// Creates a socket that admits its owner, and `group` if there is one.
    pub fn bind(path: &Path, group: Option<u32>) -> Result<(Self, UnixListener), ListenError> {
        if SocketAddr::from_pathname(path).is_err() {
            return Err(ListenError::TooLong(path.into()));
        }
        remove_if_stale(path)?;
        Self::create(path, group).map_err(|source| ListenError::Io { path: path.into(), source })
    }

    fn create(path: &Path, group: Option<u32>) -> io::Result<(Self, UnixListener)> {
        // The file is private from the start, so that nobody can connect before its permissions are set.
        let old_mask = umask(Mode::RWXG | Mode::RWXO);
        let bound = UnixListener::bind(path);
        umask(old_mask);
        let socket = bound?;
        let file = Self { path: path.into(), inode: fs::metadata(path)?.ino() };

        let mut mode = 0o600;
        if group.is_some() {
            std::os::unix::fs::chown(path, None, group)?;
            mode = 0o660;
        }
        fs::set_permissions(path, Permissions::from_mode(mode))?;
        Ok((file, socket))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// An engine that was killed leaves its socket behind. Anything else at the path is left alone.
fn remove_if_stale(path: &Path) -> Result<(), ListenError> {
    let Ok(existing) = fs::symlink_metadata(path) else { return Ok(()) };
    if !existing.file_type().is_socket() {
        return Err(ListenError::NotASocket(path.into()));
    }
    let removed = match UnixStream::connect(path) {
        Ok(_) => return Err(ListenError::InUse(path.into())),
        Err(error) if error.kind() == ErrorKind::ConnectionRefused => fs::remove_file(path),
        Err(error) => Err(error),
    };
    removed.map_err(|source| ListenError::Io { path: path.into(), source })
}

impl Drop for SocketFile {
    fn drop(&mut self) {
        if fs::symlink_metadata(&self.path).is_ok_and(|file| file.ino() == self.inode) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
