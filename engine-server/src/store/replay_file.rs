//! One replay on disk.

use std::path::Path;
use std::time::{Duration, Instant};

use minoline_protocol::codec::MAX_REPLAY_BYTES;
use minoline_protocol::commands::{Command, NewGame};
use minoline_protocol::messages::ReplayResult;

use super::disk::DiskFile;
use super::error::StoreError;
use crate::formats::replay::{self, Ending, LONGEST_FIRST_LINE, LONGEST_LAST_LINE};

/// One byte past the limit is enough to have a replay refused as too long.
pub const MOST_BYTES_READ: u64 = MAX_REPLAY_BYTES as u64 + 1;
/// This is long enough to outlast another engine's look at the file, even on a busy machine.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(1);

/// A replay that is open for writing. It is locked, so that no other game continues it. The system
/// frees that lock when the process ends, however it ends.
pub struct ReplayFile {
    // The box keeps the jobs small, which carry this back and forth.
    file: Box<DiskFile>,
    size: usize,
}

impl ReplayFile {
    /// A game in play has an exclusive lock, which means failure at once. An engine that looks
    /// whether the game is in play has a shared one, which is soon gone.
    pub(super) fn lock(file: DiskFile) -> Result<Self, StoreError> {
        let give_up = Instant::now() + LOCK_PATIENCE;
        while !file.try_lock()? {
            if file.is_locked()? || Instant::now() > give_up {
                return Err(StoreError::InUse(file.path().into()));
            }
            std::thread::sleep(LOCK_RETRY_INTERVAL);
        }
        Ok(Self { file: Box::new(file), size: 0 })
    }

    /// Takes a stored replay over, and returns it with what it holds.
    pub(super) fn take_over(file: DiskFile) -> Result<(Self, Vec<u8>), StoreError> {
        let mut replay = Self::lock(file)?;
        let contents = replay.contents()?;
        replay.size = contents.len();
        Ok((replay, contents))
    }

    pub fn name(&self) -> String {
        name_of(self.path())
    }

    pub(super) fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub(super) fn is_in_place(&self) -> Result<bool, StoreError> {
        self.file.is_in_place()
    }

    /// Removes from `bytes` what was written, so that a later call can go on after a failure.
    pub fn append(&mut self, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        let offered = bytes.len();
        let result = self.file.write(bytes);
        self.size += offered - bytes.len();
        result
    }

    /// Waits until what has been written would outlast a power cut.
    pub fn sync(&self) -> Result<(), StoreError> {
        self.file.sync()
    }

    pub(super) fn contents(&self) -> Result<Vec<u8>, StoreError> {
        self.file.read_up_to(MOST_BYTES_READ)
    }

    /// Cuts off the half of a line that `contents` ends with.
    pub fn cut_torn_line(&mut self, contents: &[u8]) -> Result<(), StoreError> {
        self.size = match contents.iter().rposition(|&byte| byte == b'\n') {
            Some(last_newline) => last_newline + 1,
            None => 0,
        };
        self.file.truncate(self.size as u64)
    }
}

impl Drop for ReplayFile {
    /// Closing is not enough, because a child process that is just starting has a copy of every open file.
    fn drop(&mut self) {
        self.file.unlock();
    }
}

/// The name by which peers know the replay at `path`.
pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub fn read_first_line(file: &DiskFile) -> Result<Option<Command>, StoreError> {
    Ok(replay::read_first_line(&file.read_part(0, LONGEST_FIRST_LINE)?))
}

/// Returns None unless the replay is of a game for one player.
pub fn read_solo_first_line(file: &DiskFile) -> Result<Option<NewGame>, StoreError> {
    match read_first_line(file)? {
        Some(Command::NewGame(first_line)) => Ok(Some(first_line)),
        _ => Ok(None),
    }
}

/// A match claims two results, and an unfinished replay none.
pub fn read_results(file: &DiskFile) -> Result<Vec<ReplayResult>, StoreError> {
    Ok(replay::read_results(&read_end(file, 2 * LONGEST_LAST_LINE)?))
}

/// Returns None if the replay is unfinished.
pub fn read_ending(file: &DiskFile) -> Result<Option<Ending>, StoreError> {
    Ok(replay::read_ending(&read_end(file, LONGEST_LAST_LINE)?))
}

fn read_end(file: &DiskFile, length: usize) -> Result<Vec<u8>, StoreError> {
    file.read_part(file.size_when_opened().saturating_sub(length as u64), length)
}
