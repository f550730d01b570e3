//! The folder in which a run keeps its games, so that it can be resumed and added to others.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use minoline_protocol::codec::write_line;
use minoline_protocol::text::printable;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::ArenaError;
use super::record::{GameRecord, RECORD_VERSION};
use super::roster::{Identity, letter};
use super::terms::Terms;
use super::traffic::Traffic;

const RUN_FILE: &str = "run.json";
const GAMES_FILE: &str = "games.jsonl";
const REPLAYS_FOLDER: &str = "replays";
const TRAFFIC_FOLDER: &str = "traffic";

const RUN_VERSION: u64 = 1;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// The cause of an error may quote the file, so it is cut to this many characters.
const MAX_CAUSE: usize = 200;

/// What a folder says of its run.
#[derive(Serialize, Deserialize)]
pub struct RunFile {
    version: u64,
    pub terms: Terms,
    /// The first seed.
    pub seed: u64,
    pub bots: Vec<Identity>,
}

impl RunFile {
    pub fn new(terms: Terms, seed: u64, bots: Vec<Identity>) -> Self {
        Self { version: RUN_VERSION, terms, seed, bots }
    }

    fn difference_from(&self, stored: &Self) -> Option<String> {
        if let Some(difference) = self.terms.difference_from(&stored.terms) {
            return Some(difference);
        }
        if self.bots.len() != stored.bots.len() {
            return Some(format!("it has {} bots, and not {}", stored.bots.len(), self.bots.len()));
        }
        for (index, (bot, stored_bot)) in self.bots.iter().zip(&stored.bots).enumerate() {
            if !bot.is_same_as(stored_bot) || bot.command != stored_bot.command {
                return Some(format!(
                    "its bot {} is {}, and not {}",
                    letter(index),
                    stored_bot.describe(),
                    bot.describe()
                ));
            }
        }
        if self.seed != stored.seed {
            return Some(format!("its `seed` is {}, and not {}", stored.seed, self.seed));
        }
        None
    }
}

/// A folder that this process alone writes to.
pub struct Folder {
    path: PathBuf,
    /// The lock on this file keeps other runs out.
    games: File,
}

impl Folder {
    /// Makes the folder if there is none. Fails if another run has it.
    pub fn take(path: &Path) -> Result<Self, ArenaError> {
        fs::create_dir_all(path).map_err(ArenaError::file("create the folder", path))?;
        let games_path = path.join(GAMES_FILE);
        let games = OpenOptions::new().create(true).append(true).open(&games_path);
        let games = games.map_err(ArenaError::file("open", &games_path))?;
        match games.try_lock() {
            Ok(()) => Ok(Self { path: path.into(), games }),
            Err(TryLockError::WouldBlock) => Err(ArenaError::FolderInUse(path.into())),
            Err(TryLockError::Error(source)) => Err(ArenaError::file("lock", &games_path)(source)),
        }
    }

    /// Returns the games that the folder has of `run`, and fails if it has those of another.
    /// A run that is resumed goes on with the folder's seed, unless the user has chosen one.
    pub fn begin_or_resume(&self, run: &mut RunFile, is_seed_chosen: bool) -> Result<Vec<GameRecord>, ArenaError> {
        let games_path = self.path.join(GAMES_FILE);
        let text = fs::read(&games_path).map_err(ArenaError::file("read", &games_path))?;
        if text.is_empty() {
            self.begin(run)?;
            return Ok(Vec::new());
        }

        let stored = read_run_file(&self.path)?;
        if !is_seed_chosen {
            run.seed = stored.seed;
        }
        if let Some(difference) = run.difference_from(&stored) {
            return Err(ArenaError::OtherRun { path: self.path.clone(), difference });
        }
        let records = parse_games(&games_path, &text, &stored)?;

        let whole = without_cut_line(&text);
        self.games.set_len(whole.len() as u64).map_err(ArenaError::file("write", &games_path))?;
        if !whole.is_empty() && !whole.ends_with(b"\n") {
            self.append(b"\n")?;
        }
        Ok(records)
    }

    /// A run that has finished no game has nothing to lose, so its file is replaced. Any other file is not.
    fn begin(&self, run: &RunFile) -> Result<(), ArenaError> {
        let path = self.path.join(RUN_FILE);
        if fs::metadata(&path).is_ok_and(|file| file.len() > 0) {
            read_run_file(&self.path)?;
        }
        let mut text = serde_json::to_vec_pretty(run).unwrap_or_default();
        text.push(b'\n');
        let written = File::create(&path).and_then(|mut file| file.write_all(&text).and_then(|()| file.sync_all()));
        written.map_err(ArenaError::file("write", &path))
    }

    /// The replay is written first, so that a game with a line has one.
    pub fn keep(&self, record: &GameRecord, replay: &[u8]) -> Result<(), ArenaError> {
        let path = self.subfolder(REPLAYS_FOLDER)?.join(format!("{:06}.jsonl", record.game));
        fs::write(&path, replay).map_err(ArenaError::file("write", &path))?;

        let mut line = Vec::new();
        write_line(&mut line, record);
        self.append(&line)
    }

    pub fn open_traffic(&self, game: u64, bot: usize) -> Result<Traffic, ArenaError> {
        let path = self.subfolder(TRAFFIC_FOLDER)?.join(format!("{game:06}-{}.log", letter(bot)));
        File::create(&path).map(Traffic::new).map_err(ArenaError::file("create", &path))
    }

    fn subfolder(&self, name: &str) -> Result<PathBuf, ArenaError> {
        let path = self.path.join(name);
        match fs::create_dir(&path) {
            Err(source) if source.kind() != ErrorKind::AlreadyExists => Err(ArenaError::file("create", &path)(source)),
            _ => Ok(path),
        }
    }

    fn append(&self, bytes: &[u8]) -> Result<(), ArenaError> {
        (&self.games).write_all(bytes).map_err(ArenaError::file("write", &self.path.join(GAMES_FILE)))
    }
}

/// Reads a folder without changing it. Its run may still be going on.
pub fn read(folder: &Path) -> Result<(RunFile, Vec<GameRecord>), ArenaError> {
    let run = read_run_file(folder)?;
    let path = folder.join(GAMES_FILE);
    let text = fs::read(&path).map_err(ArenaError::file("read", &path))?;
    let records = parse_games(&path, &text, &run)?;
    Ok((run, records))
}

fn read_run_file(folder: &Path) -> Result<RunFile, ArenaError> {
    let path = folder.join(RUN_FILE);
    let text = fs::read(&path).map_err(ArenaError::file("read", &path))?;
    let damaged = |cause| ArenaError::Damaged { path: path.clone(), cause };

    let run: RunFile = parse(&text, RUN_VERSION).map_err(damaged)?;
    if run.bots.len() < run.terms.seats() {
        return Err(damaged("it has too few `bots`".into()));
    }
    Ok(run)
}

fn parse_games(path: &Path, text: &[u8], run: &RunFile) -> Result<Vec<GameRecord>, ArenaError> {
    let mut records = Vec::new();
    for (index, line) in without_cut_line(text).split(|&byte| byte == b'\n').enumerate() {
        if line.trim_ascii().is_empty() {
            continue;
        }
        let damaged = |cause| ArenaError::Damaged { path: path.into(), cause: format!("line {}: {cause}", index + 1) };
        let record: GameRecord = parse(line, RECORD_VERSION).map_err(damaged)?;
        if !record.fits(run.bots.len(), run.terms.solo.is_some()) {
            return Err(damaged(format!("its bots are not those of {RUN_FILE}")));
        }
        records.push(record);
    }
    Ok(records)
}

/// A run that is killed while it writes leaves half a line at the end.
fn without_cut_line(text: &[u8]) -> &[u8] {
    let start_of_last_line = text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let (whole_lines, last_line) = text.split_at(start_of_last_line);
    if serde_json::from_slice::<Versioned>(without_mark(last_line)).is_ok() { text } else { whole_lines }
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// The version is read first, since a later one may have other fields.
fn parse<T: DeserializeOwned>(text: &[u8], known_version: u64) -> Result<T, String> {
    let text = without_mark(text);
    let unreadable = |error: serde_json::Error| {
        format!("this is damaged, or not the arena's ({})", printable(&error.to_string(), MAX_CAUSE))
    };
    let Versioned { version } = serde_json::from_slice(text).map_err(unreadable)?;
    if version != known_version {
        return Err(format!("this has version {version}, and only {known_version} is known here; upgrade Minoline"));
    }
    serde_json::from_slice(text).map_err(unreadable)
}

fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}
