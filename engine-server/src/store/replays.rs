//! `replays/`, which holds one file for each recorded game.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use minoline_protocol::commands::NewGame;
use minoline_protocol::text::quoted;

use super::disk::{Disk, DiskFile};
use super::error::StoreError;
use super::names::{DatedNames, KEPT_PREFIX, create_unused, numbered};
use super::replay_file::{MOST_BYTES_READ, ReplayFile, name_of, read_ending, read_solo_first_line};
use crate::formats::replay::Naming;

const EXTENSION: &str = "jsonl";
/// A file with this extension is not among the stored replays.
const INCOMPLETE_EXTENSION: &str = "incomplete";

#[derive(Clone)]
pub struct ReplayFolder {
    disk: Disk,
    dir: PathBuf,
    names: Arc<DatedNames>,
}

/// A game for one player that has not ended, and that nobody is playing.
pub struct UnfinishedGame {
    pub name: String,
    pub first_line: NewGame,
    last_played: SystemTime,
}

/// Writing.
impl ReplayFolder {
    pub fn new(disk: Disk, dir: PathBuf) -> Self {
        Self { disk, dir, names: Arc::default() }
    }

    /// Creates a replay that is named after the present time.
    pub fn create(&self, naming: &Naming) -> Result<ReplayFile, StoreError> {
        let prefix = if naming.is_kept { KEPT_PREFIX } else { "" };
        self.create_locked(|_| format!("{prefix}{}", self.names.next(&naming.label)))
    }

    /// Adds `lines` to a replay, and removes from them what was written. A replay whose file has gone
    /// is written again from its start. It keeps its name, unless another file has taken that.
    pub fn append(&self, replay: &mut ReplayFile, lines: &mut Vec<u8>) -> Result<(), StoreError> {
        if !replay.is_in_place()? {
            let mut all_lines = replay.contents()?;
            *replay = self.create_locked(|attempt| numbered(&replay.name(), attempt))?;
            all_lines.append(lines);
            *lines = all_lines;
        }
        replay.append(lines)
    }

    /// Takes a replay over for writing, and returns it with what it holds.
    pub fn reopen(&self, name: &str) -> Result<(ReplayFile, Vec<u8>), StoreError> {
        ReplayFile::take_over(self.open_named(name, Disk::open_to_append)?)
    }

    /// Renames a replay that lacks its end, so that its game cannot be continued. Returns its new path.
    pub fn set_aside(&self, replay: &ReplayFile) -> Result<PathBuf, StoreError> {
        if !replay.is_in_place()? {
            return Err(StoreError::NoReplay(quoted(&replay.name())));
        }
        let aside = replay.path().with_extension(INCOMPLETE_EXTENSION);
        self.disk.rename(replay.path(), &aside)?;
        Ok(aside)
    }

    fn create_locked(&self, name_for: impl Fn(u64) -> String) -> Result<ReplayFile, StoreError> {
        let file = create_unused(&self.disk, &self.dir, |attempt| format!("{}.{EXTENSION}", name_for(attempt)))?;
        let path = file.path().to_owned();
        ReplayFile::lock(file).inspect_err(|_| self.discard(&path))
    }

    /// Removes a file that nothing refers to. It does no harm if that fails.
    pub(super) fn discard(&self, path: &Path) {
        let _ = self.disk.remove(path);
    }
}

/// Reading.
impl ReplayFolder {
    pub fn read(&self, name: &str) -> Result<Vec<u8>, StoreError> {
        self.open_named(name, Disk::open_to_read)?.read_up_to(MOST_BYTES_READ)
    }

    /// Returns None unless the replay can be read, and is of a game for one player.
    pub fn first_line(&self, name: &str) -> Option<NewGame> {
        let file = self.open_named(name, Disk::open_to_read).ok()?;
        read_solo_first_line(&file).ok()?
    }

    /// Returns the unfinished games, the last played first. A file that cannot be read hides no
    /// other, and its error is added to `failures`.
    pub fn unfinished(&self, failures: &mut Vec<StoreError>) -> Vec<UnfinishedGame> {
        let paths = self.paths().unwrap_or_else(|error| {
            failures.push(error);
            Vec::new()
        });

        let mut games = Vec::new();
        for path in paths {
            match self.read_if_unfinished(&path) {
                Ok(game) => games.extend(game),
                Err(error) => failures.push(error),
            }
        }
        games.sort_by(|a, b| (b.last_played, &b.name).cmp(&(a.last_played, &a.name)));
        games
    }

    fn read_if_unfinished(&self, path: &Path) -> Result<Option<UnfinishedGame>, StoreError> {
        let Some(file) = self.open_listed(path)? else { return Ok(None) };
        if read_ending(&file)?.is_some() {
            return Ok(None);
        }
        let Some(first_line) = read_solo_first_line(&file)? else { return Ok(None) };

        // Whoever plays the game holds its lock.
        if file.is_locked()? {
            return Ok(None);
        }
        Ok(Some(UnfinishedGame { name: name_of(path), first_line, last_played: file.modified_when_opened() }))
    }

    pub(super) fn paths(&self) -> Result<Vec<PathBuf>, StoreError> {
        let mut paths = self.disk.list(&self.dir)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        Ok(paths)
    }

    /// Opens one of [`Self::paths`]. Returns None if it has been removed since, or is no regular file.
    pub(super) fn open_listed(&self, path: &Path) -> Result<Option<DiskFile>, StoreError> {
        match self.disk.open_to_read(path) {
            Ok(file) => Ok(Some(file)),
            Err(StoreError::NotAFile(_)) => Ok(None),
            Err(error) if error.is(ErrorKind::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Keeping a replay changes its name, and a score or a state may still have the old one. So both lead to it.
    pub(super) fn open_named(
        &self,
        name: &str,
        open: fn(&Disk, &Path) -> Result<DiskFile, StoreError>,
    ) -> Result<DiskFile, StoreError> {
        let other_name = match name.strip_prefix(KEPT_PREFIX) {
            Some(plain_name) => plain_name.to_owned(),
            None => format!("{KEPT_PREFIX}{name}"),
        };
        for candidate in [name, &other_name] {
            let Some(path) = self.path_of(candidate)? else { break };
            match open(&self.disk, &path) {
                Err(error) if error.is(ErrorKind::NotFound) || error.is(ErrorKind::InvalidFilename) => {}
                opened => return opened,
            }
        }
        Err(StoreError::NoReplay(quoted(name)))
    }

    /// The name is a peer's word. With no slash in it and the extension after it, it cannot lead out of the folder.
    fn path_of(&self, name: &str) -> Result<Option<PathBuf>, StoreError> {
        if name.is_empty() || name.contains(['/', '\0']) {
            return Ok(None);
        }
        // A file name that is not UTF-8 is shown with this character, and only a search leads back to it.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Ok(self.paths()?.into_iter().find(|path| name_of(path) == name));
        }
        Ok(Some(self.path_for(name)))
    }

    pub(super) fn path_for(&self, name: &str) -> PathBuf {
        self.dir.join(format!("{name}.{EXTENSION}"))
    }

    pub(super) fn disk(&self) -> &Disk {
        &self.disk
    }
}
