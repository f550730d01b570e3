//! What scores and replays both need of the file system.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::error::{StoreError, failed_to};

/// The form of the time in a file's name.
pub const TIMESTAMP_FORMAT: &str = "%Y%m%d-%H%M%S";

/// The present in UTC, so that names sort by age.
pub fn timestamp() -> String {
    chrono::Utc::now().format(TIMESTAMP_FORMAT).to_string()
}

/// Waits no longer than `patience`, because the holder of the lock may be a stopped process.
pub fn lock(file: &File, path: &Path, patience: Duration) -> Result<(), StoreError> {
    let give_up = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(failed_to("lock", path)(error)),
            Err(TryLockError::WouldBlock) if Instant::now() > give_up => return Err(StoreError::InUse(path.into())),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
        }
    }
}

/// Creates the first of `stem`, `stem-2`, `stem-3` and so on that is free in `dir`.
pub fn create_unused(dir: &Path, stem: &str, extension: &str) -> Result<(File, PathBuf), StoreError> {
    fs::create_dir_all(dir).map_err(failed_to("create", dir))?;
    let mut path = dir.join(format!("{stem}.{extension}"));
    let mut number = 1;
    loop {
        match File::options().append(true).create_new(true).open(&path) {
            Ok(file) => return Ok((file, path)),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(failed_to("write in", dir)(error)),
        }
        path = dir.join(format!("{stem}-{number}.{extension}"));
    }
}

/// The paths in `dir`. A folder that cannot be read has none.
pub fn paths_in(dir: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(dir) else { return Vec::new() };
    entries.flatten().map(|entry| entry.path()).collect()
}

/// Sorts by the time of the last change. Files of the same age go by their names.
pub fn sort_newest_first(paths: &mut [PathBuf]) {
    paths.sort_by_cached_key(|path| {
        let modified = fs::metadata(path).and_then(|metadata| metadata.modified());
        (modified.ok(), path.clone())
    });
    paths.reverse();
}
