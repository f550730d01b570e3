//! `scores.json`, which holds the best games of each rule set and mode.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use minoline_protocol::text::printable;

use super::error::{StoreError, failed_to};
use super::files::{create_unused, lock, paths_in, timestamp};
use crate::formats::scores::{self, Entry, Unreadable};
use crate::game::Measure;

/// The length of the list of each rule set and mode.
const KEPT: usize = 100;
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// A damaged score file is set aside, and the work goes on. Each method that can meet one takes a
/// list of warnings, to tell the user so.
#[derive(Clone)]
pub struct ScoreStore {
    dir: PathBuf,
    path: PathBuf,
}

enum Contents {
    Scores(Vec<Entry>),
    Damaged(serde_json::Error),
}

impl ScoreStore {
    pub fn new(data_dir: &Path) -> Self {
        Self { dir: data_dir.into(), path: data_dir.join("scores.json") }
    }

    pub fn all(&self, warnings: &mut Vec<String>) -> Result<Vec<Entry>, StoreError> {
        // A write replaces the file whole, so reading takes no lock and works in a read-only folder.
        if let Contents::Scores(scores) = self.read()? {
            return Ok(scores);
        }
        let _lock = self.lock()?;
        self.read_or_set_aside(warnings)
    }

    /// Enters a game in its list. Returns its rank, unless it is not good enough for the list.
    pub fn add(&self, new: Entry, measure: Measure, warnings: &mut Vec<String>) -> Result<Option<u64>, StoreError> {
        let _lock = self.lock()?;
        let all = self.read_or_set_aside(warnings)?;
        let (mut list, mut others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|old| old.is_in_list(&new.rules, &new.mode));

        // An engine that is killed just after it ranked a game leaves that game to be finished again.
        if new.replay.is_some()
            && let Some(index) = list.iter().position(|old| old.replay == new.replay)
        {
            return Ok(Some(index as u64 + 1));
        }
        let index = list.iter().position(|old| beats(&new, old, measure)).unwrap_or(list.len());
        if index >= KEPT {
            return Ok(None);
        }

        list.insert(index, new);
        list.truncate(KEPT);
        others.append(&mut list);
        self.replace(others).map_err(failed_to("write", &self.path))?;
        Ok(Some(index as u64 + 1))
    }

    /// Every string in every score file. They are not parsed, so even a damaged one protects its replays.
    pub(super) fn every_string(&self) -> io::Result<HashSet<String>> {
        let mut strings = HashSet::new();
        for path in paths_in(&self.dir) {
            if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"scores.")) {
                let bytes = fs::read(path)?;
                strings.extend(String::from_utf8_lossy(&bytes).split('"').map(String::from));
            }
        }
        Ok(strings)
    }

    /// The lock is on a file of its own, because a write replaces the score file. It lasts until that is dropped.
    fn lock(&self) -> Result<File, StoreError> {
        fs::create_dir_all(&self.dir).map_err(failed_to("create", &self.dir))?;
        let path = self.dir.join("scores.lock");
        let file = File::options().append(true).create(true).open(&path).map_err(failed_to("write in", &self.dir))?;
        lock(&file, &path, LOCK_PATIENCE)?;
        Ok(file)
    }

    fn read(&self) -> Result<Contents, StoreError> {
        let bytes = match fs::read(&self.path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::Scores(Vec::new())),
            Err(error) => return Err(failed_to("read", &self.path)(error)),
        };
        match scores::read(&bytes) {
            Ok(scores) => Ok(Contents::Scores(scores)),
            Err(Unreadable::Damaged(cause)) => Ok(Contents::Damaged(cause)),
            Err(Unreadable::Newer(version)) => Err(StoreError::Newer { path: self.path.clone(), version }),
        }
    }

    /// The caller holds the lock.
    fn read_or_set_aside(&self, warnings: &mut Vec<String>) -> Result<Vec<Entry>, StoreError> {
        let cause = match self.read()? {
            Contents::Scores(scores) => return Ok(scores),
            Contents::Damaged(cause) => printable(&cause.to_string(), 120),
        };
        let (_, aside) = create_unused(&self.dir, &format!("scores.damaged-{}", timestamp()), "json")?;
        fs::rename(&self.path, &aside).map_err(failed_to("set aside", &self.path))?;
        warnings.push(format!("the score file was damaged ({cause}); it is kept as {}", aside.display()));
        Ok(Vec::new())
    }

    /// Writes a draft and renames it, so that a crash leaves either the old file or the new one.
    fn replace(&self, all: Vec<Entry>) -> io::Result<()> {
        let draft = self.dir.join(".scores.new");
        let mut file = File::create(&draft)?;
        file.write_all(&scores::write(all)?)?;
        file.sync_data()?;
        fs::rename(&draft, &self.path)
    }
}

/// A tie goes to the older game.
fn beats(new: &Entry, old: &Entry, measure: Measure) -> bool {
    match measure {
        Measure::Score => new.score > old.score,
        Measure::Time => new.time_ms < old.time_ms,
    }
}
