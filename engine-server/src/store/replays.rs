//! `replays/`: one file of protocol commands for each recorded game.

use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use minoline_protocol::text::quoted;
use minoline_protocol::wire::{Command, NewGame, Request, Requests};

use super::{Store, StoreError, create_unused, failed, lock, paths_in, timestamp};

const EXTENSION: &str = "jsonl";
/// How many finished games that are in no score list keep their replays. Those that were given up
/// are counted apart, so that a run of restarts pushes nothing else out.
const PLAYED_OUT_KEPT: usize = 200;
const GIVEN_UP_KEPT: usize = 50;
/// Enough to outlast another engine's look at the file.
const PATIENCE: Duration = Duration::from_millis(20);

/// A replay open for writing. Its lock lasts as long as the process does, and no longer.
pub struct ReplayFile {
    file: File,
    path: PathBuf,
    size: usize,
}

impl ReplayFile {
    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Removes from `bytes` what was written, so that a later call can go on after a failure.
    pub fn append(&mut self, bytes: &mut Vec<u8>) -> Result<(), StoreError> {
        while !bytes.is_empty() {
            let written = self.file.write(bytes).map_err(failed("write", &self.path))?;
            bytes.drain(..written);
            self.size += written;
        }
        Ok(())
    }

    /// Makes the file end with a whole line: a torn one is cut, and a sound one is terminated.
    pub fn mend(&mut self, contents: &[u8], is_torn: bool) -> Result<(), StoreError> {
        let whole = contents.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let mended = match whole < contents.len() {
            true if is_torn => self.file.set_len(whole as u64),
            true => self.file.write_all(b"\n"),
            false => Ok(()),
        };
        mended.map_err(failed("write", &self.path))
    }
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn newest_first(paths: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    let dated = |path: PathBuf| (fs::metadata(&path).and_then(|file| file.modified()).ok(), path);
    let mut heap: BinaryHeap<_> = paths.into_iter().map(dated).collect();
    std::iter::from_fn(move || heap.pop().map(|(_, path)| path))
}

impl Store {
    fn replays(&self) -> impl Iterator<Item = PathBuf> + use<> {
        paths_in(&self.dir.join("replays")).filter(|path| path.extension().is_some_and(|found| found == EXTENSION))
    }

    /// A peer's word is compared with the names that exist. It never becomes part of a path.
    fn find_replay(&self, name: &str) -> Result<PathBuf, StoreError> {
        self.replays().find(|path| name_of(path) == name).ok_or_else(|| StoreError::NoReplay(quoted(name)))
    }

    pub fn create_replay(&self, label: &str) -> Result<ReplayFile, StoreError> {
        let (file, path) = create_unused(&self.dir.join("replays"), &format!("{}-{label}", timestamp()), EXTENSION)?;
        lock(&file, &path, PATIENCE)?;
        Ok(ReplayFile { file, path, size: 0 })
    }

    /// At most `limit` bytes of a replay.
    pub fn read_replay(&self, name: &str, limit: usize) -> Result<Vec<u8>, StoreError> {
        let path = self.find_replay(name)?;
        File::open(&path).and_then(|file| read_up_to(&file, limit)).map_err(failed("read", &path))
    }

    /// Takes a replay over for writing, and reads at most `limit` bytes of it.
    pub fn reopen_replay(&self, name: &str, limit: usize) -> Result<(ReplayFile, Vec<u8>), StoreError> {
        let path = self.find_replay(name)?;
        let file = File::options().read(true).append(true).open(&path).map_err(failed("open", &path))?;
        lock(&file, &path, PATIENCE)?;
        let contents = read_up_to(&file, limit).map_err(failed("read", &path))?;
        Ok((ReplayFile { file, path, size: contents.len() }, contents))
    }

    /// The unfinished games that nobody is playing, the last played first, with their first lines.
    pub fn unfinished_replays(&self) -> Vec<(String, NewGame)> {
        let unfinished = |path: PathBuf| {
            let file = File::open(&path).ok().filter(|file| ending(file).is_none())?;
            let first = first_line(&file).filter(|_| file.try_lock_shared().is_ok())?;
            Some((name_of(&path), first))
        };
        newest_first(self.replays().collect()).filter_map(unfinished).collect()
    }

    /// Removes the oldest replays of finished games that are in no score list. A file that the
    /// user has renamed is theirs.
    pub fn prune_replays(&self) {
        let is_ours =
            |path: &PathBuf| chrono::NaiveDateTime::parse_and_remainder(&name_of(path), "%Y%m%d-%H%M%S-").is_ok();
        let mut paths: Vec<_> = self.replays().filter(is_ours).collect();
        if paths.len() <= GIVEN_UP_KEPT {
            return;
        }
        let Ok(ranked) = self.words_in_score_files() else { return };
        paths.retain(|path| !ranked.contains(&name_of(path)));
        let mut room = [PLAYED_OUT_KEPT, GIVEN_UP_KEPT];
        for path in newest_first(paths) {
            match File::open(&path).ok().and_then(|file| ending(&file)).map(|ending| &mut room[ending as usize]) {
                // Another engine may have been first.
                Some(0) => drop(fs::remove_file(path)),
                Some(left) => *left -= 1,
                None => {}
            }
        }
    }
}

fn read_up_to(file: &File, limit: usize) -> io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    file.take(limit as u64).read_to_end(&mut contents)?;
    Ok(contents)
}

/// The commands in `length` bytes from `offset` on, with None for what is no command.
fn requests_at(file: &File, offset: u64, length: usize) -> impl Iterator<Item = Option<Request>> + use<> {
    let mut bytes = vec![0; length];
    let count = file.read_at(&mut bytes, offset).unwrap_or(0);
    let mut requests = Requests::default();
    requests.lines.push(&bytes[..count]);
    requests.lines.end();
    std::iter::from_fn(move || requests.next_request()).map(|received| received.request.ok())
}

fn first_line(file: &File) -> Option<NewGame> {
    /// With the longest `setup`.
    const LONGEST: usize = 16 << 10;
    match requests_at(file, 0, LONGEST).next()??.command {
        Command::NewGame(first) => Some(*first),
        _ => None,
    }
}

enum Ending {
    PlayedOut,
    /// By a player alone, who most likely restarted.
    GivenUp,
}

/// None unless the last line claims an outcome.
fn ending(file: &File) -> Option<Ending> {
    /// With a board of forty rows.
    const LONGEST: usize = 1200;
    let offset = file.metadata().ok()?.len().saturating_sub(LONGEST as u64);
    let Request { command: Command::Verify(claim), game } = requests_at(file, offset, LONGEST).last()?? else {
        return None;
    };
    Some(if claim.outcome? == "forfeit" && game.is_none() { Ending::GivenUp } else { Ending::PlayedOut })
}
