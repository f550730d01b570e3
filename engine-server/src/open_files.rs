//! Shares out the system's limit on open files among connections and recordings.
//!
//! Part of the limit is never shared out, so a game that ends can always be stored.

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
        let limit = match getrlimit(Resource::Nofile).current {
            Some(limit) => usize::try_from(limit).unwrap_or(usize::MAX),
            None => usize::MAX,
        };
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

/// The usual soft limit of 1,024 files is less than the limit on connections.
pub fn raise_system_limit() {
    let limit = getrlimit(Resource::Nofile);
    // If the system refuses, the engine makes do with what it has.
    let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
}
