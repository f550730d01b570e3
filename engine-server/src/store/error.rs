//! What can go wrong with a stored file.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{} is not a regular file; move it away", .0.display())]
    NotAFile(PathBuf),
    #[error("{} has version {version}, from a newer Minoline; upgrade to use it", path.display())]
    Newer { path: PathBuf, version: usize },
    #[error("{} is damaged; move it away to have it rebuilt from the replays ({cause})", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} is in use by another program; try again when that is done", .0.display())]
    Busy(PathBuf),
    #[error("cannot use {}: {source}", path.display())]
    Database { path: PathBuf, source: rusqlite::Error },
    #[error("{} is in use by another game", .0.file_name().unwrap_or_default().display())]
    InUse(PathBuf),
    #[error("there is no stored replay called {0}")]
    NoReplay(String),
    #[error("there is no replay yet; play a game, or name a file")]
    NoReplays,
}

impl StoreError {
    /// Whether the system reported an error of this kind.
    pub fn is(&self, kind: ErrorKind) -> bool {
        matches!(self, Self::Io { source, .. } if source.kind() == kind)
    }
}
