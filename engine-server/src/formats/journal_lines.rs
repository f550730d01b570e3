//! The lines of a file that only grows. Each carries its own version, so one that cannot be read is passed over.

use std::path::Path;

use serde::Deserialize;

use crate::warnings::join_warnings;

pub trait Versioned {
    /// This is the version that this release reads and writes.
    const VERSION: u64;

    fn version(&self) -> u64;
}

/// Reads lines, and counts those that it has to pass over.
#[derive(Default)]
pub struct LineReader {
    damaged: u64,
    newer: u64,
}

/// All that every version of a line has.
#[derive(Deserialize)]
struct AnyVersion {
    version: u64,
}

impl LineReader {
    pub fn read<'a, T: Versioned + Deserialize<'a>>(&mut self, line: &'a [u8]) -> Option<T> {
        let Ok(text) = str::from_utf8(line) else {
            self.note_damage();
            return None;
        };
        // An editor may have added a byte-order mark.
        let json = text.trim_start_matches('\u{feff}').trim_ascii();
        if json.is_empty() {
            return None;
        }
        if let Ok(entry) = serde_json::from_str::<T>(json)
            && entry.version() == T::VERSION
        {
            return Some(entry);
        }

        match serde_json::from_str(json) {
            Ok(AnyVersion { version }) if version > T::VERSION => self.newer += 1,
            _ => self.note_damage(),
        }
        None
    }

    pub fn note_damage(&mut self) {
        self.damaged += 1;
    }

    pub fn has_met_newer_lines(&self) -> bool {
        self.newer > 0
    }

    /// Tells of what was passed over in the file at `path`.
    pub fn warning(&self, path: &Path) -> Option<String> {
        let path = path.display();
        let mut warnings = Vec::new();
        if self.damaged > 0 {
            warnings.push(format!("damaged lines are left out ({} in {path})", self.damaged));
        }
        if self.newer > 0 {
            warnings.push(format!("lines from a newer Minoline are left out ({} in {path}); upgrade", self.newer));
        }
        join_warnings(&warnings)
    }
}
