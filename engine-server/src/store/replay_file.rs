//! One replay on disk.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use minoline_protocol::codec::MAX_REPLAY_BYTES;
use minoline_protocol::commands::NewGame;

use super::error::{StoreError, failed_to};
use super::files::lock;
use crate::formats::replay::{self, Ending, LONGEST_FIRST_LINE, LONGEST_LAST_LINE};

/// This is long enough to outlast another engine's look at the file.
const LOCK_PATIENCE: Duration = Duration::from_millis(20);

/// A replay that is open for writing. It is locked, so that no other game continues it. The system
/// frees that lock when the process ends, however it ends.
pub struct ReplayFile {
    file: File,
    path: PathBuf,
    size: usize,
}

impl ReplayFile {
    /// Locks a file that has just been created.
    pub(super) fn new(file: File, path: PathBuf) -> Result<Self, StoreError> {
        lock(&file, &path, LOCK_PATIENCE)?;
        Ok(Self { file, path, size: 0 })
    }

    /// Takes a stored replay over, and returns it with what it holds.
    pub(super) fn reopen(path: PathBuf) -> Result<(Self, Vec<u8>), StoreError> {
        let file = File::options().read(true).append(true).open(&path).map_err(failed_to("open", &path))?;
        lock(&file, &path, LOCK_PATIENCE)?;
        let contents = read_contents(&file).map_err(failed_to("read", &path))?;
        Ok((Self { file, path, size: contents.len() }, contents))
    }

    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Removes from `bytes` what was written, so that a later call can go on after a failure.
    pub fn append(&mut self, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        while !bytes.is_empty() {
            let written = self.file.write(bytes).map_err(failed_to("write", &self.path))?;
            bytes.drain(..written);
            self.size += written;
        }
        Ok(())
    }

    /// Cuts off the half of a line that `contents` ends with.
    pub fn cut_torn_line(&mut self, contents: &[u8]) -> Result<(), StoreError> {
        self.size = match contents.iter().rposition(|&byte| byte == b'\n') {
            Some(last_newline) => last_newline + 1,
            None => 0,
        };
        self.file.set_len(self.size as u64).map_err(failed_to("write", &self.path))
    }
}

/// The name by which peers know the replay at `path`.
pub fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Reads at most one byte past the limit, which is enough to have the replay refused as too long.
pub fn read_contents(file: &File) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    file.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut contents)?;
    Ok(contents)
}

pub fn read_solo_first_line(file: &File) -> Option<NewGame> {
    replay::read_solo_first_line(&read_part(file, 0, LONGEST_FIRST_LINE))
}

/// Returns None if the replay is unfinished.
pub fn read_ending(file: &File) -> Option<Ending> {
    let size = file.metadata().ok()?.len();
    let offset = size.saturating_sub(LONGEST_LAST_LINE as u64);
    replay::read_ending(&read_part(file, offset, LONGEST_LAST_LINE))
}

/// A part that cannot be read is empty.
fn read_part(file: &File, offset: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    let count = file.read_at(&mut bytes, offset).unwrap_or(0);
    bytes.truncate(count);
    bytes
}
