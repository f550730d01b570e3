//! `scores.json` and `scores.more.json`, which hold the best games of each list.

use std::collections::{BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use minoline_protocol::text::printable;

use super::disk::{Disk, DiskFile};
use super::error::StoreError;
use super::names::{create_unused, numbered, timestamp};
use super::ranking::{Entered, enter};
use crate::formats::scores::{self, Entry, ScoreList, Unreadable};
use crate::game::Measure;

const FIRST_FILE: &str = "scores.json";
/// The first release leaves this file alone. Because of its name, it keeps the replays that are named here too.
const SECOND_FILE: &str = "scores.more.json";

/// The wait for the lock has a limit, because its holder may be a stopped process.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);
const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(1);

/// A damaged score file is set aside, and the work goes on. Each method that does so takes a list
/// of warnings, to tell the user.
#[derive(Clone)]
pub struct ScoreStore {
    disk: Disk,
    dir: PathBuf,
    /// When the last wait for the lock ran out, unless the lock has been free since.
    gave_up_at: Arc<Mutex<Option<Instant>>>,
}

enum Contents {
    Scores(Vec<Entry>),
    Damaged(serde_json::Error),
}

impl ScoreStore {
    pub fn new(disk: Disk, data_dir: &Path) -> Self {
        Self { disk, dir: data_dir.into(), gave_up_at: Arc::default() }
    }

    /// Returns all that is stored beside any of `lists`. A file that cannot be read gives a warning.
    pub fn entries_near(&self, lists: &[ScoreList], warnings: &mut Vec<String>) -> Vec<Entry> {
        let paths: BTreeSet<PathBuf> = lists.iter().map(|list| self.path_of(list)).collect();
        let mut entries = Vec::new();
        for path in paths {
            match self.all_in(&path, warnings) {
                Ok(more) => entries.extend(more),
                Err(error) => warnings.push(error.to_string()),
            }
        }
        entries
    }

    /// Returns the scores of every list. A file that cannot be read is left for `scores` to report.
    pub fn readable_entries(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for name in [FIRST_FILE, SECOND_FILE] {
            if let Ok(Contents::Scores(more)) = self.read(&self.dir.join(name)) {
                entries.extend(more);
            }
        }
        entries
    }

    fn path_of(&self, list: &ScoreList) -> PathBuf {
        self.dir.join(if list.is_in_first_release() { FIRST_FILE } else { SECOND_FILE })
    }

    fn all_in(&self, path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Entry>, StoreError> {
        // A write replaces the file whole, so reading takes no lock and works in a read-only folder.
        if let Contents::Scores(scores) = self.read(path)? {
            return Ok(scores);
        }
        let _lock = self.lock()?;
        self.read_or_set_aside(path, warnings)
    }

    /// Returns a player's best game on a seed that they did not choose. The start of a game must not
    /// wait for the lock, so a damaged file has no such game, and is left for the next ranking.
    pub fn best_of(&self, player: &str, list: &ScoreList) -> Result<Option<Entry>, StoreError> {
        let Contents::Scores(all) = self.read(&self.path_of(list))? else { return Ok(None) };
        Ok(all.into_iter().find(|entry| entry.player == player && entry.is_in(list) && !entry.chosen_seed))
    }

    /// Enters a game in its list. Returns its rank, unless it is not good enough for the list.
    pub fn add(&self, new: Entry, measure: Measure, warnings: &mut Vec<String>) -> Result<Option<u64>, StoreError> {
        let own_list = new.list();
        let path = self.path_of(&own_list);
        let _lock = self.lock()?;
        let all = self.read_or_set_aside(&path, warnings)?;
        let (mut list, mut others): (Vec<_>, Vec<_>) = all.into_iter().partition(|old| old.is_in(&own_list));

        match enter(&mut list, new, measure) {
            Entered::No => Ok(None),
            Entered::Before(index) => Ok(Some(index as u64 + 1)),
            Entered::At(index) => {
                others.append(&mut list);
                self.replace(&path, others)?;
                Ok(Some(index as u64 + 1))
            }
        }
    }

    /// Every string in every score file. They are not parsed, so even a damaged one protects its replays.
    pub(super) fn every_string(&self) -> Result<HashSet<String>, StoreError> {
        // The current files come first, so that the listing finds one that is set aside meanwhile.
        let current = [FIRST_FILE, SECOND_FILE].map(|name| self.dir.join(name));
        let mut texts = Vec::new();
        for path in &current {
            texts.push(self.read_bytes(path)?);
        }
        for path in self.disk.list(&self.dir)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with("scores.") && !current.contains(&path) && path != self.lock_path() {
                texts.push(self.read_bytes(&path)?);
            }
        }

        let mut strings = HashSet::new();
        for bytes in texts.iter().flatten() {
            strings.extend(String::from_utf8_lossy(bytes).split('"').map(String::from));
        }
        Ok(strings)
    }

    /// The lock is on a file of its own, because a write replaces the score file.
    fn lock_path(&self) -> PathBuf {
        self.dir.join("scores.lock")
    }

    /// The lock lasts until the returned file is dropped.
    fn lock(&self) -> Result<DiskFile, StoreError> {
        self.disk.create_folder(&self.dir)?;
        let file = self.disk.create(&self.lock_path())?;

        // The games that queued behind a wait that ran out have had their wait too.
        let has_just_given_up = self.gave_up_at().is_some_and(|time| time.elapsed() < LOCK_PATIENCE);
        let give_up = Instant::now() + LOCK_PATIENCE;
        while !file.try_lock()? {
            if has_just_given_up {
                return Err(StoreError::InUse(self.lock_path()));
            }
            if Instant::now() > give_up {
                *self.gave_up_at() = Some(Instant::now());
                return Err(StoreError::InUse(self.lock_path()));
            }
            std::thread::sleep(LOCK_RETRY_INTERVAL);
        }
        *self.gave_up_at() = None;
        Ok(file)
    }

    fn gave_up_at(&self) -> MutexGuard<'_, Option<Instant>> {
        self.gave_up_at.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns None if there is no such file.
    fn read_bytes(&self, path: &Path) -> Result<Option<Vec<u8>>, StoreError> {
        match self.disk.open_to_read(path) {
            Ok(file) => Ok(Some(file.read_up_to(u64::MAX)?)),
            Err(error) if error.is(ErrorKind::NotFound) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn read(&self, path: &Path) -> Result<Contents, StoreError> {
        let Some(bytes) = self.read_bytes(path)? else { return Ok(Contents::Scores(Vec::new())) };
        match scores::read(&bytes) {
            Ok(scores) => Ok(Contents::Scores(scores)),
            Err(Unreadable::Damaged(cause)) => Ok(Contents::Damaged(cause)),
            Err(Unreadable::Newer(version)) => Err(StoreError::Newer { path: path.into(), version }),
        }
    }

    /// The caller holds the lock.
    fn read_or_set_aside(&self, path: &Path, warnings: &mut Vec<String>) -> Result<Vec<Entry>, StoreError> {
        let cause = match self.read(path)? {
            Contents::Scores(scores) => return Ok(scores),
            Contents::Damaged(cause) => printable(&cause.to_string(), 120),
        };

        let stem = format!("{}.damaged-{}", path.file_stem().unwrap_or_default().display(), timestamp());
        let aside = create_unused(&self.disk, &self.dir, |attempt| format!("{}.json", numbered(&stem, attempt)))?;
        if let Err(error) = self.disk.rename(path, aside.path()) {
            // The file that reserved the name is empty, and does no harm if it stays.
            let _ = self.disk.remove(aside.path());
            return Err(error);
        }
        warnings.push(format!("the score file was damaged ({cause}); it is kept as {}", aside.path().display()));
        Ok(Vec::new())
    }

    /// Writes a draft and renames it, so that a crash leaves either the old file or the new one.
    fn replace(&self, path: &Path, all: Vec<Entry>) -> Result<(), StoreError> {
        let mut bytes = scores::write(all).map_err(|cause| StoreError::Io {
            action: "write",
            path: path.into(),
            source: cause.into(),
        })?;

        let draft = self.disk.create(&self.dir.join(".scores.new"))?;
        draft.write(&mut bytes)?;
        draft.sync()?;
        self.disk.rename(draft.path(), path)
    }
}
