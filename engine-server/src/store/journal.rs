//! A file of JSON lines that only grows. Appending needs no lock, so engines can share it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::disk::Disk;
use super::error::StoreError;

#[derive(Clone)]
pub struct Journal {
    disk: Disk,
    dir: PathBuf,
    path: PathBuf,
}

impl Journal {
    pub fn new(disk: Disk, data_dir: &Path, name: &str) -> Self {
        Self { disk, dir: data_dir.into(), path: data_dir.join(name) }
    }

    pub fn append(&self, entry: &impl Serialize) -> Result<(), StoreError> {
        let mut line = serde_json::to_vec(entry).map_err(|cause| StoreError::Io {
            action: "write",
            path: self.path.clone(),
            source: cause.into(),
        })?;
        line.push(b'\n');

        self.disk.create_folder(&self.dir)?;
        let file = self.disk.open_or_create_to_append(&self.path)?;
        // A line that was torn must not take this one with it.
        if let Some(last) = file.size_when_opened().checked_sub(1)
            && file.read_part(last, 1)? != b"\n"
        {
            line.insert(0, b'\n');
        }
        file.write(&mut line)
    }

    /// A journal that has not been begun is empty.
    pub fn read(&self) -> Result<String, StoreError> {
        match self.disk.open_to_read(&self.path) {
            Ok(file) => Ok(String::from_utf8_lossy(&file.read_up_to(u64::MAX)?).into_owned()),
            Err(error) if error.is(ErrorKind::NotFound) => Ok(String::new()),
            Err(error) => Err(error),
        }
    }
}
