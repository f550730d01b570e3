//! `scores.json`: the best games of each rule set and mode.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Store, StoreError, create_unused, failed, lock, paths_in, timestamp};

const VERSION: u64 = 1;
/// For each rule set and mode.
const KEPT: usize = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub rules: String,
    pub mode: String,
    pub player: String,
    pub score: u64,
    pub lines: u64,
    pub level: u64,
    pub pieces: u64,
    pub time_ms: u64,
    pub date: String,
    pub splits_ms: Vec<u64>,
    pub replay: Option<String>,
}

/// Within a rule set and mode, the entries stand best first.
#[derive(Serialize, Deserialize)]
struct ScoreFile {
    version: u64,
    scores: Vec<Entry>,
}

enum Contents {
    Scores(Vec<Entry>),
    Damaged(serde_json::Error),
}

impl Store {
    fn scores_path(&self) -> PathBuf {
        self.dir.join("scores.json")
    }

    pub fn scores(&mut self) -> Result<Vec<Entry>, StoreError> {
        // A write replaces the file whole, so reading takes no lock and works in a read-only folder.
        match read(&self.scores_path())? {
            Contents::Scores(scores) => Ok(scores),
            Contents::Damaged(_) => self.lock_scores().map(|(_lock, scores)| scores),
        }
    }

    /// Enters a game ahead of the first that it `beats`. Returns its rank, if it made the list.
    pub fn add_score(&mut self, new: Entry, beats: impl Fn(&Entry, &Entry) -> bool) -> Result<Option<u64>, StoreError> {
        let (_lock, scores) = self.lock_scores()?;
        let (mut list, mut scores): (Vec<_>, Vec<_>) =
            scores.into_iter().partition(|old| old.rules == new.rules && old.mode == new.mode);
        // An engine killed after it ranked a game leaves that game to be finished again.
        if let Some(place) = list.iter().position(|old| old.replay.is_some() && old.replay == new.replay) {
            return Ok(Some(place as u64 + 1));
        }
        let place = list.iter().position(|old| beats(&new, old)).unwrap_or(list.len());
        if place >= KEPT {
            return Ok(None);
        }
        list.insert(place, new);
        list.truncate(KEPT);
        scores.append(&mut list);
        write(&self.scores_path(), &ScoreFile { version: VERSION, scores })?;
        Ok(Some(place as u64 + 1))
    }

    /// The lock is on a file of its own, because a write replaces the score file.
    fn lock_scores(&mut self) -> Result<(File, Vec<Entry>), StoreError> {
        fs::create_dir_all(&self.dir).map_err(failed("create", &self.dir))?;
        let (path, lock_path) = (self.scores_path(), self.dir.join("scores.lock"));
        let guard =
            File::options().append(true).create(true).open(&lock_path).map_err(failed("write in", &self.dir))?;
        lock(&guard, &lock_path, Duration::from_secs(2))?;
        match read(&path)? {
            Contents::Scores(scores) => Ok((guard, scores)),
            Contents::Damaged(cause) => {
                let (_, aside) = create_unused(&self.dir, &format!("scores.damaged-{}", timestamp()), "json")?;
                fs::rename(&path, &aside).map_err(failed("set aside", &path))?;
                let cause = minoline_protocol::text::printable(&cause.to_string(), 120);
                self.notice = Some(format!("the score file was damaged ({cause}); it is kept as {}", aside.display()));
                Ok((guard, Vec::new()))
            }
        }
    }

    /// Every string in every score file, so that even a damaged one protects its replays.
    pub(super) fn words_in_score_files(&self) -> std::io::Result<HashSet<String>> {
        let is_score_file =
            |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"scores."));
        let mut words = HashSet::new();
        for path in paths_in(&self.dir).filter(is_score_file) {
            words.extend(String::from_utf8_lossy(&fs::read(path)?).split('"').map(String::from));
        }
        Ok(words)
    }
}

fn read(path: &Path) -> Result<Contents, StoreError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }

    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Contents::Scores(Vec::new())),
        result => result.map_err(failed("read", path))?,
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    if let Ok(Versioned { version }) = serde_json::from_slice(json)
        && version > VERSION
    {
        return Err(StoreError::Newer { path: path.into(), version });
    }
    Ok(serde_json::from_slice(json).map_or_else(Contents::Damaged, |file: ScoreFile| Contents::Scores(file.scores)))
}

fn write(path: &Path, scores: &ScoreFile) -> Result<(), StoreError> {
    let draft = path.with_file_name(".scores.new");
    let replace = || {
        let mut file = File::create(&draft)?;
        file.write_all(&serde_json::to_vec_pretty(scores)?)?;
        file.sync_data()?;
        fs::rename(&draft, path)
    };
    replace().map_err(failed("write", path))
}
