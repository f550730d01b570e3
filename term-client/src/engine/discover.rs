//! Finds the engines that listen in a folder.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A socket younger than this may belong to an engine that is just about to listen.
const STARTUP_TIME: Duration = Duration::from_secs(10);

/// Returns the sockets in `folder`, sorted by name. A folder that cannot be read has none.
pub fn sockets_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut sockets = Vec::new();
    for entry in entries.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_socket()) {
            sockets.push(entry.path());
        }
    }
    sockets.sort();
    sockets
}

/// Whether an engine listens at `socket`.
pub fn is_live(socket: &Path) -> bool {
    UnixStream::connect(socket).is_ok()
}

/// Removes the sockets that killed engines have left in `folder`.
pub fn remove_dead_sockets(folder: &Path) {
    for socket in sockets_in(folder) {
        let is_old = age(&socket).is_some_and(|age| age > STARTUP_TIME);
        if is_old && refuses_connections(&socket) {
            // A socket that stays behind does no harm, so a failure is ignored.
            let _ = fs::remove_file(socket);
        }
    }
}

fn age(file: &Path) -> Option<Duration> {
    let modified = file.metadata().ok()?.modified().ok()?;
    modified.elapsed().ok()
}

fn refuses_connections(socket: &Path) -> bool {
    UnixStream::connect(socket).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
}
