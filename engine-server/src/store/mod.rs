//! The data folder: scores and replays. Several engines may share it.

mod newest;
mod replay_text;
mod replays;
mod scores;

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use newest::{NoReplays, newest_replay};
pub use replay_text::{ReplayTextError, read_replay};
pub use replays::ReplayFile;
pub use scores::Entry;

pub struct Store {
    dir: PathBuf,
    /// Something that the user should hear of, although the work went on.
    notice: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{} has format version {version}, from a newer Minoline; upgrade to use it", path.display())]
    Newer { path: PathBuf, version: u64 },
    #[error("{} is in use by another game", .0.file_name().unwrap_or_default().display())]
    InUse(PathBuf),
    #[error("there is no stored replay called {0}")]
    NoReplay(String),
}

/// For `map_err`.
fn failed(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io { action, path: path.into(), source }
}

impl Store {
    pub fn new(dir: PathBuf) -> Self {
        Self { dir, notice: None }
    }

    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }
}

/// A process that is stopped while it holds a lock must not stop this one for good.
fn lock(file: &File, path: &Path, patience: Duration) -> Result<(), StoreError> {
    let give_up = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(failed("lock", path)(error)),
            Err(TryLockError::WouldBlock) if Instant::now() > give_up => return Err(StoreError::InUse(path.into())),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
        }
    }
}

/// The first of `stem`, `stem-2`, `stem-3` and so on that is free in `dir`, newly created.
fn create_unused(dir: &Path, stem: &str, extension: &str) -> Result<(File, PathBuf), StoreError> {
    std::fs::create_dir_all(dir).map_err(failed("create", dir))?;
    let mut name = format!("{stem}.{extension}");
    let mut number = 1;
    loop {
        let path = dir.join(&name);
        match File::options().append(true).create_new(true).open(&path) {
            Ok(file) => return Ok((file, path)),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(failed("write in", dir)(error)),
        }
        name = format!("{stem}-{number}.{extension}");
    }
}

/// In UTC, so that names sort by age.
fn timestamp() -> String {
    chrono::Utc::now().format("%Y%m%d-%H%M%S").to_string()
}

/// The paths in `dir`. A folder that cannot be read has none.
fn paths_in(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path())
}
