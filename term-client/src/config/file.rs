//! Reads and replaces the file on disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use crate::private_dir::create_private_dir;

/// Returns the first `limit` bytes of the file. A file that does not exist counts as empty.
pub fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    match File::open(path) {
        Ok(file) => {
            file.take(limit as u64).read_to_end(&mut contents)?;
        }
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
        Err(error) => return Err(error),
    }
    Ok(contents)
}

/// Writes a draft and renames it, so that a crash leaves either the old file or the new one.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A symbolic link must stay one, so it is the file behind it that is replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    if let Some(folder) = target.parent() {
        create_private_dir(folder)?;
    }

    let draft = target.with_extension(format!("new-{}", std::process::id()));
    let result = write_and_rename(&draft, &target, text);
    if result.is_err() {
        // The first error is the one to report, and the draft may never have been made.
        let _ = fs::remove_file(&draft);
    }
    result
}

fn write_and_rename(draft: &Path, target: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(draft)?;
    if let Ok(old) = target.metadata() {
        file.set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.sync_data()?;
    fs::rename(draft, target)
}
