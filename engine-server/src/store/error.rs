//! What can go wrong with a stored file.

use std::io;
use std::path::{Path, PathBuf};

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

/// Makes the function for `map_err` that says what was being done to which file.
pub fn failed_to(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |source| StoreError::Io { action, path: path.into(), source }
}
