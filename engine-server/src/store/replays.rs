//! `replays/`, which holds one file for each recorded game.

use std::fs::File;
use std::path::{Path, PathBuf};

use minoline_protocol::commands::NewGame;
use minoline_protocol::text::quoted;

use super::error::{StoreError, failed_to};
use super::files::{create_unused, paths_in, sort_newest_first, timestamp};
use super::replay_file::{ReplayFile, name_of, read_contents, read_ending, read_solo_first_line};

const EXTENSION: &str = "jsonl";

#[derive(Clone)]
pub struct ReplayFolder {
    dir: PathBuf,
}

impl ReplayFolder {
    pub fn new(data_dir: &Path) -> Self {
        Self { dir: data_dir.join("replays") }
    }

    /// Creates a replay whose name is the present time and `label`.
    pub fn create(&self, label: &str) -> Result<ReplayFile, StoreError> {
        let (file, path) = create_unused(&self.dir, &format!("{}-{label}", timestamp()), EXTENSION)?;
        ReplayFile::new(file, path)
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, StoreError> {
        let path = self.find(name)?;
        let file = File::open(&path).map_err(failed_to("read", &path))?;
        read_contents(&file).map_err(failed_to("read", &path))
    }

    /// Takes a replay over for writing, and returns it with what it holds.
    pub fn reopen(&self, name: &str) -> Result<(ReplayFile, Vec<u8>), StoreError> {
        ReplayFile::reopen(self.find(name)?)
    }

    /// The names and first lines of the unfinished games that nobody is playing, the last played first.
    pub fn unfinished(&self) -> Vec<(String, NewGame)> {
        let mut paths = self.paths();
        sort_newest_first(&mut paths);

        let mut unfinished = Vec::new();
        for path in paths {
            if let Ok(file) = File::open(&path)
                && read_ending(&file).is_none()
                && let Some(first_line) = read_solo_first_line(&file)
                // Whoever plays the game holds its lock.
                && file.try_lock_shared().is_ok()
            {
                unfinished.push((name_of(&path), first_line));
            }
        }
        unfinished
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        replays_in(&self.dir)
    }

    /// A peer's word is compared with the names that exist. It never becomes part of a path.
    fn find(&self, name: &str) -> Result<PathBuf, StoreError> {
        let found = self.paths().into_iter().find(|path| name_of(path) == name);
        found.ok_or_else(|| StoreError::NoReplay(quoted(name)))
    }
}

pub fn replays_in(dir: &Path) -> Vec<PathBuf> {
    let mut paths = paths_in(dir);
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths
}
