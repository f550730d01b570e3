//! Shares out the system's limit on open files among connections and recordings.
//!
//! Part of the limit is never shared out, so a game that ends can always be stored.

use std::os::fd::{AsFd, RawFd};

use rustix::io::fcntl_dupfd_cloexec;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::budget::{Budget, Charge, Need};

/// The engine itself has about a dozen files open, and each of its workers up to three.
const KEPT_BACK: usize = 48;

#[derive(Debug, thiserror::Error)]
#[error("the engine is near the system's limit on open files")]
pub struct TooManyFiles;

/// A budget that counts files. A clone is the same budget.
#[derive(Clone)]
pub struct OpenFiles(Budget);

/// The right to keep one file open, until this is dropped.
pub struct FileSlot {
    _charge: Charge,
}

impl OpenFiles {
    pub fn within_system_limit() -> Self {
        let limit = system_limit();
        // Even under a tiny limit someone must be able to play.
        Self(Budget::new(limit.saturating_sub(KEPT_BACK).max(limit / 4)))
    }

    pub fn reserve(&self, need: Need) -> Result<FileSlot, TooManyFiles> {
        match self.0.reserve(need, 1) {
            Ok(charge) => Ok(FileSlot { _charge: charge }),
            Err(_) => Err(TooManyFiles),
        }
    }
}

fn system_limit() -> usize {
    match getrlimit(Resource::Nofile).current {
        Some(limit) => usize::try_from(limit).unwrap_or(usize::MAX),
        None => usize::MAX,
    }
}

/// Has the system make room for `count` open files now, by opening one with that number for a moment.
///
/// Linux doubles a process's table of files when it is full. Once there are threads, that stops the
/// caller for tens of milliseconds, and for far longer on a busy machine.
pub fn make_room_for(count: usize, any_file: impl AsFd) {
    const MOST_ROOM: usize = 1 << 16;
    let highest_number = count.min(MOST_ROOM).min(system_limit()).saturating_sub(1);
    let _ = fcntl_dupfd_cloexec(any_file, highest_number as RawFd);
}

/// The usual soft limit of 1,024 files is less than the limit on connections.
pub fn raise_system_limit() {
    let limit = getrlimit(Resource::Nofile);
    // If the system refuses, the engine makes do with what it has.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
}
