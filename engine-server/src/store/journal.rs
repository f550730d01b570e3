//! A file of JSON lines that only grows. Appending needs no lock, so engines can share it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::disk::{Disk, DiskFile};
use super::error::StoreError;

/// No line that an engine writes is nearly as long as this, so a longer one may be read in parts.
const CHUNK_BYTES: usize = 64 << 10;
/// The wait for the lock has a limit, because its holder may be a stopped process.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(2);

#[derive(Clone)]
pub struct Journal {
    disk: Disk,
    dir: PathBuf,
    path: PathBuf,
}

/// The lock lasts until this is dropped.
pub struct JournalLock {
    _file: DiskFile,
}

impl Journal {
    pub fn new(disk: Disk, data_dir: &Path, name: &str) -> Self {
        Self { disk, dir: data_dir.into(), path: data_dir.join(name) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All the entries go in one write, so that no other engine's line can land within one of them.
    pub fn append(&self, entries: &[impl Serialize]) -> Result<(), StoreError> {
        let mut lines = Vec::new();
        for entry in entries {
            serde_json::to_writer(&mut lines, entry).map_err(|cause| StoreError::Io {
                action: "write",
                path: self.path.clone(),
                source: cause.into(),
            })?;
            lines.push(b'\n');
        }

        let file = self.open_to_append()?;
        // A line that was torn must not take the next one with it.
        if let Some(last) = file.size_when_opened().checked_sub(1)
            && file.read_part(last, 1)? != b"\n"
        {
            lines.insert(0, b'\n');
        }
        file.write(&mut lines)
    }

    /// Engines take turns by this lock if what they append depends on what they have read.
    pub fn lock(&self) -> Result<JournalLock, StoreError> {
        let file = self.open_to_append()?;
        let give_up = Instant::now() + LOCK_PATIENCE;
        while !file.try_lock()? {
            if Instant::now() > give_up {
                return Err(StoreError::InUse(self.path.clone()));
            }
            std::thread::sleep(LOCK_RETRY_INTERVAL);
        }
        Ok(JournalLock { _file: file })
    }

    fn open_to_append(&self) -> Result<DiskFile, StoreError> {
        self.disk.create_folder(&self.dir)?;
        self.disk.open_or_create_to_append(&self.path)
    }

    /// A journal that has not been begun is empty.
    pub fn read(&self) -> Result<String, StoreError> {
        let Some(file) = self.open_to_read()? else { return Ok(String::new()) };
        Ok(String::from_utf8_lossy(&file.read_up_to(u64::MAX)?).into_owned())
    }

    /// Returns a reader of the lines from the byte at `offset` on.
    pub fn lines_from(&self, offset: u64) -> Result<JournalLines, StoreError> {
        Ok(JournalLines { file: self.open_to_read()?, offset, chunk: Vec::new(), used: 0 })
    }

    fn open_to_read(&self) -> Result<Option<DiskFile>, StoreError> {
        match self.disk.open_to_read(&self.path) {
            Ok(file) => Ok(Some(file)),
            Err(error) if error.is(ErrorKind::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Reads a journal of any length in little memory, as far as it went when it was opened.
pub struct JournalLines {
    file: Option<DiskFile>,
    /// Where the next line starts in the file.
    offset: u64,
    chunk: Vec<u8>,
    /// Where the next line starts in the chunk.
    used: usize,
}

impl JournalLines {
    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn bytes_left(&self) -> u64 {
        self.file.as_ref().map_or(0, DiskFile::size_when_opened).saturating_sub(self.offset)
    }

    pub fn next_line(&mut self) -> Result<Option<&[u8]>, StoreError> {
        let Some(file) = self.file.as_ref().filter(|_| self.bytes_left() > 0) else { return Ok(None) };
        let mut newline = memchr::memchr(b'\n', &self.chunk[self.used..]);
        if newline.is_none() {
            self.chunk = file.read_part(self.offset, CHUNK_BYTES)?;
            self.used = 0;
            newline = memchr::memchr(b'\n', &self.chunk);
        }

        let start = self.used;
        let length = newline.map_or(self.chunk.len(), |index| index + 1);
        self.used += length;
        self.offset += length as u64;
        // Someone has cut the file short if nothing is there.
        Ok(if length == 0 { None } else { Some(&self.chunk[start..self.used]) })
    }
}
