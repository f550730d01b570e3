//! Gives new files names that no other file has.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use chrono::{DateTime, NaiveDateTime, Utc};

use super::disk::{Disk, DiskFile};
use super::error::StoreError;

/// The form of the time in a file's name.
const TIMESTAMP_FORMAT: &str = "%Y%m%d-%H%M%S";
/// Pruning removes only files whose names start with a time, so this prefix protects a replay from every release.
pub const KEPT_PREFIX: &str = "kept-";

/// The present in UTC, so that names sort by age.
pub fn timestamp() -> String {
    Utc::now().format(TIMESTAMP_FORMAT).to_string()
}

pub fn starts_with_timestamp(name: &str) -> bool {
    time_in_name(name).is_some()
}

pub fn time_in_name(name: &str) -> Option<DateTime<Utc>> {
    let (time, rest) = NaiveDateTime::parse_and_remainder(name, TIMESTAMP_FORMAT).ok()?;
    rest.starts_with('-').then(|| time.and_utc())
}

/// Returns the name that a replay has whether it is kept or not.
pub fn without_kept_prefix(name: &str) -> &str {
    name.strip_prefix(KEPT_PREFIX).unwrap_or(name)
}

/// Remembers the names of the present second, so that a new file need not try each of them.
#[derive(Default)]
pub struct DatedNames(Mutex<Second>);

#[derive(Default)]
struct Second {
    timestamp: String,
    /// How many names have been given out with each label.
    counts: HashMap<String, u64>,
}

impl DatedNames {
    /// Returns the present time with `label`, and with a number if that has been given out before.
    pub fn next(&self, label: &str) -> String {
        let mut second = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let now = timestamp();
        if second.timestamp != now {
            *second = Second { timestamp: now.clone(), counts: HashMap::new() };
        }

        let count = second.counts.entry(label.into()).or_default();
        *count += 1;
        numbered(&format!("{now}-{label}"), *count)
    }
}

/// Returns `stem` for the number 1, and then `stem-2`, `stem-3` and so on.
pub fn numbered(stem: &str, number: u64) -> String {
    if number == 1 { stem.into() } else { format!("{stem}-{number}") }
}

/// Creates a file in `dir`, under the first free name that `name_for` gives for the attempts 1, 2, 3 and so on.
pub fn create_unused(disk: &Disk, dir: &Path, name_for: impl Fn(u64) -> String) -> Result<DiskFile, StoreError> {
    disk.create_folder(dir)?;
    let mut attempt = 1;
    loop {
        match disk.create_new(&dir.join(name_for(attempt))) {
            Err(error) if error.is(ErrorKind::AlreadyExists) => attempt += 1,
            created => return created,
        }
    }
}
