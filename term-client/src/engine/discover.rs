//! Finds the engines that listen in the runtime folder.

use std::io::ErrorKind;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::paths;
use crate::wait::{PollFlags, Wait};

pub fn sockets_in(dir: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(dir).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_socket()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// Whether an engine listens at `path`.
pub fn is_live(path: &Path) -> bool {
    UnixStream::connect(path).is_ok()
}

/// Removes the sockets that killed engines have left. A new one may simply not listen yet.
pub fn sweep(dir: &Path) {
    for path in sockets_in(dir) {
        let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(Duration::from_secs(10))
            && UnixStream::connect(&path).is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
        {
            let _ = std::fs::remove_file(path);
        }
    }
}

/// Tells when the runtime folder is worth another look.
pub struct Lookout {
    dir: PathBuf,
    /// Readable after a change. Where the system has no such thing, a timer stands in.
    changes: Option<OwnedFd>,
    look_at: Option<Instant>,
}

impl Lookout {
    pub fn new() -> Result<Self> {
        let dir = paths::runtime_dir()?;
        Ok(Self { changes: watch_folder(&dir), dir, look_at: Some(Instant::now()) })
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        if let Some(changes) = &self.changes {
            wait.on(changes, PollFlags::IN);
        }
        wait.until(self.look_at);
    }

    /// The sockets, if they may differ from last time, and otherwise none.
    pub fn look(&mut self) -> Vec<PathBuf> {
        let changed = self.changes.as_ref().is_some_and(|changes| rustix::io::read(changes, &mut [0; 4096]).is_ok());
        if !changed && self.look_at.is_none_or(|at| at > Instant::now()) {
            return Vec::new();
        }
        self.look_at = self.changes.is_none().then(|| Instant::now() + Duration::from_millis(500));
        sockets_in(&self.dir)
    }
}

/// An engine sets its socket's permissions once it listens, which is the change to wait for.
#[cfg(target_os = "linux")]
fn watch_folder(dir: &Path) -> Option<OwnedFd> {
    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
    let changes = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
    inotify::add_watch(&changes, dir, WatchFlags::CREATE | WatchFlags::ATTRIB | WatchFlags::MOVED_TO).ok()?;
    Some(changes)
}

#[cfg(not(target_os = "linux"))]
fn watch_folder(_: &Path) -> Option<OwnedFd> {
    None
}
