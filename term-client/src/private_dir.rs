//! Creates folders that only their owner can look into.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

/// The permissions of a folder that only its owner may use.
const OWNER_ONLY: u32 = 0o700;

/// Creates `dir` and the folders above it that are missing, for their owner alone, as the XDG specification asks.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(dir)
}
