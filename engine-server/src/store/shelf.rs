//! The stored replays as their owner sees them: listing, keeping and deleting.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};

use super::disk::Disk;
use super::error::StoreError;
use super::names::{KEPT_PREFIX, starts_with_timestamp, time_in_name, without_kept_prefix};
use super::replay_file::{ReplayFile, name_of, read_first_line, read_results};
use super::replays::ReplayFolder;
use crate::formats::replay_label::Label;

/// A file in the folder, which has not been read.
pub struct Shelved {
    pub name: String,
    path: PathBuf,
}

impl Shelved {
    /// Whether its name spares it from pruning.
    pub fn is_kept(&self) -> bool {
        !starts_with_timestamp(&self.name)
    }

    /// Whether the name is the user's choice, and not the one that an engine gave it.
    pub fn is_renamed(&self) -> bool {
        time_in_name(without_kept_prefix(&self.name)).is_none()
    }
}

/// What a replay tells without being played.
pub struct Glance {
    /// There is none if the file does not start as a replay does.
    pub label: Option<Label>,
    pub is_in_play: bool,
}

impl ReplayFolder {
    pub fn shelved(&self) -> Result<Vec<Shelved>, StoreError> {
        Ok(self.paths()?.into_iter().map(|path| Shelved { name: name_of(&path), path }).collect())
    }

    /// The time in its name outlasts a copy of the folder, so the file is asked only if the name has none.
    pub fn date_of(&self, replay: &Shelved) -> DateTime<Utc> {
        if let Some(time) = time_in_name(without_kept_prefix(&replay.name)) {
            return time;
        }
        let Ok(file) = self.disk().open_to_read(&replay.path) else { return DateTime::UNIX_EPOCH };
        // A file can claim a time that no calendar has.
        let seconds = file.modified_when_opened().duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_secs();
        DateTime::from_timestamp(i64::from(u32::try_from(seconds).unwrap_or(0)), 0).unwrap_or_default()
    }

    pub fn glance_at(&self, replay: &Shelved) -> Result<Glance, StoreError> {
        let file = self.disk().open_to_read(&replay.path)?;
        let results = read_results(&file)?;
        let label = read_first_line(&file)?.and_then(|first_line| Label::new(first_line, results));
        // The lock is tried last. A finished replay that is free has therefore left its line of history.
        Ok(Glance { label, is_in_play: file.is_locked()? })
    }

    /// Renames the replay of a finished game, so that every release spares it, or so that none does.
    pub fn set_kept(&self, name: &str, is_kept: bool) -> Result<(), StoreError> {
        let file = self.open_named(name, Disk::open_to_read)?;
        let is_finished = !read_results(&file)?.is_empty();
        let locked = ReplayFile::lock(file)?;
        let replay = Shelved { name: locked.name(), path: locked.path().into() };

        if replay.is_kept() == is_kept {
            return Ok(());
        }
        if replay.is_renamed() {
            return Err(StoreError::NotAllowed("you have named that replay yourself, so it stays until you delete it"));
        }
        if is_kept && !is_finished {
            return Err(StoreError::NotAllowed("an unfinished game stays anyway; keep its replay once it is over"));
        }
        let prefix = if is_kept { KEPT_PREFIX } else { "" };
        self.rename_unless_taken(&replay.path, &format!("{prefix}{}", without_kept_prefix(&replay.name)))
    }

    fn rename_unless_taken(&self, path: &Path, new_name: &str) -> Result<(), StoreError> {
        let new_path = self.path_for(new_name);
        match self.disk().open_to_read(&new_path) {
            Err(error) if error.is(ErrorKind::NotFound) => self.disk().rename(path, &new_path),
            Err(error) => Err(error),
            Ok(_) => Err(StoreError::NotAllowed("another replay has the name that this one needs; delete one of them")),
        }
    }

    /// Deletes a replay, unless its game is being played. Nothing is deleted if `before` fails.
    pub fn delete(&self, name: &str, before: impl FnOnce() -> Result<(), StoreError>) -> Result<(), StoreError> {
        let file = self.open_named(name, Disk::open_to_read)?;
        before()?;
        let locked = ReplayFile::lock(file)?;
        self.disk().remove(locked.path())
    }
}
