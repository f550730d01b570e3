//! Finds the replay that `minoline replay` shows when it is given no file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::disk::Disk;
use super::error::StoreError;
use super::replays::ReplayFolder;

/// A file that is longer than this holds a played game, and need not be read to find that out.
const MAX_BLANK_BYTES: u64 = 4096;
/// This stands in the result at the end of a replay in which no piece was locked.
const NO_PIECES: &str = r#""pieces":0,"#;

#[derive(Debug, thiserror::Error)]
pub enum NoReplays {
    #[error("there is no replay in {} yet; play a game, or name a file", .0.display())]
    NoneYet(PathBuf),
    #[error(transparent)]
    Unreadable(#[from] StoreError),
}

/// Returns the newest replay in which a piece was played, or failing that the newest of all.
/// A restart often leaves a game that ended before its first piece, and nobody wants to see that one.
pub fn newest_replay(replay_dir: &Path) -> Result<PathBuf, NoReplays> {
    let folder = ReplayFolder::new(Disk::real(), replay_dir.into());
    let mut ranks = Vec::new();
    let mut reason_for_none = NoReplays::NoneYet(replay_dir.into());
    for path in folder.paths()? {
        match rank(&folder, path) {
            Ok(rank) => ranks.extend(rank),
            Err(error) => reason_for_none = error.into(),
        }
    }
    ranks.into_iter().max().map(|newest| newest.path).ok_or(reason_for_none)
}

/// Ranks compare by their fields in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    was_played: bool,
    modified: SystemTime,
    path: PathBuf,
}

fn rank(folder: &ReplayFolder, path: PathBuf) -> Result<Option<Rank>, StoreError> {
    let Some(file) = folder.open_listed(&path)? else { return Ok(None) };
    let is_blank = file.size_when_opened() <= MAX_BLANK_BYTES
        && String::from_utf8_lossy(&file.read_up_to(MAX_BLANK_BYTES)?).contains(NO_PIECES);
    Ok(Some(Rank { was_played: !is_blank, modified: file.modified_when_opened(), path }))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_played_game_comes_before_a_newer_blank_one() {
        let dir = tempfile::tempdir().unwrap();
        let write = |name: &str, pieces: u64, second: u64| {
            let path = dir.path().join(name);
            fs::write(&path, format!(r#"{{"type":"verify","pieces":{pieces},"time_ms":1}}"#)).unwrap();
            let modified = SystemTime::UNIX_EPOCH + Duration::from_secs(second);
            fs::File::open(&path).unwrap().set_modified(modified).unwrap();
            path
        };

        write("notes.txt", 5, 9);
        assert!(newest_replay(dir.path()).is_err());

        let blank = write("blank.jsonl", 0, 3);
        assert_eq!(newest_replay(dir.path()).unwrap(), blank);

        let played = write("a.jsonl", 5, 2);
        write("b.jsonl", 5, 1);
        assert_eq!(newest_replay(dir.path()).unwrap(), played);
    }
}
