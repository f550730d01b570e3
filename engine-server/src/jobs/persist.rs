//! Stores what a room has to store. A failure becomes a warning, and the game goes on.
//!
//! A game that ends stores its steps, then its ending as one transaction, and then the claim that finishes its
//! replay. Wherever that stops, a record names only a replay that leads to it, and a game that lacks its record is
//! unfinished. It gets one when it is continued, and a match gets one at the next look at the folder.

use std::time::SystemTime;

use minoline_protocol::codec::MAX_REPLAY_BYTES;
use minoline_protocol::types::{Best, Source};

use super::intake::{milliseconds, open_database};
use super::scores::ranked_combo;
use crate::formats::record::{Learner, Record, ScoreList};
use crate::formats::{dates, legacy};
use crate::open_files::TooManyFiles;
use crate::session::{Conclusion, Persist, Persisted, ReplayTarget, ReplayWrite, Stage};
use crate::store::shelf::{self, Pruning, Shelved};
use crate::store::{
    Access, Query, ReplayFile, ReplayFolder, Store, StoreError, Tables, games, learning, scores, time_in_name,
};
use crate::warnings::join_warnings;

/// All that the database gets of a round that has ended.
#[derive(Clone)]
pub struct Ending {
    records: Vec<Record>,
    replay: Option<Shelved>,
    solved: Option<Learner>,
}

/// What came of storing an ending.
#[derive(Default)]
pub struct Ended {
    rank: Option<u64>,
    /// Whether a copy of its replay was played to the end first, and has the record.
    is_duplicate: bool,
    pruning: Pruning,
}

/// Stores an ending, or notes it to be stored along with others.
pub type EndRound<'a> = &'a dyn Fn(&Ending) -> Result<Ended, StoreError>;

pub fn persist(work: Persist, store: &Store, end_round: EndRound) -> Persisted {
    let result = Persisted { replay: work.replay, shown: work.shown };
    let mut job = Persisting { store, lacks_file_slot: work.lacks_file_slot, result };
    if let Some((player, list)) = &work.best_of {
        job.look_up_best(player, list);
    }

    match work.stage {
        Stage::Running => {
            job.write_replay();
            return job.result;
        }
        Stage::Abandoned => {
            job.write_replay_for_good();
        }
        Stage::Over(conclusion) => job.conclude(*conclusion, end_round),
    }
    // Dropping the replay here closes its file and frees its lock.
    job.result.replay = None;
    job.result
}

/// Stores `endings` in one transaction, and returns what came of the last.
pub fn store_endings(store: &Store, endings: &[Ending]) -> Result<Ended, StoreError> {
    let ended = open_database(store, Access::Write)?.write(|tables| {
        let mut ended = Ended::default();
        for ending in endings {
            ended = ending.add_to(tables)?;
        }
        Ok(ended)
    })?;

    if let Pruning::Removed(names) = &ended.pruning {
        for name in names {
            // A file that stays is back on the shelf after the next look at the folder.
            let _ = store.replays.delete(name);
        }
    }
    Ok(ended)
}

impl Ending {
    fn add_to(&self, tables: &Tables) -> Query<Ended> {
        let mut ended = Ended::default();
        if let Some(replay) = &self.replay {
            shelf::put(tables, replay)?;
        }

        for record in &self.records {
            match games::add(tables, record)? {
                Some(id) => ended.rank = scores::enter(tables, id, record)?,
                None => ended.is_duplicate = true,
            }
        }
        if let Some(learner) = self.solved.as_ref().filter(|_| !ended.is_duplicate) {
            learning::add_solved_lesson(tables, learner, &dates::now())?;
        }
        if let Some(replay) = &self.replay {
            ended.pruning = shelf::prune(tables, replay.source)?;
        }
        Ok(ended)
    }
}

struct Persisting<'a> {
    store: &'a Store,
    lacks_file_slot: bool,
    result: Persisted,
}

/// The replay.
impl Persisting<'_> {
    /// Returns whether the file now holds every line. Lines that could not be written wait for the next call.
    fn write_replay(&mut self) -> bool {
        let Some(write) = &mut self.result.replay else { return false };
        let shown = &mut self.result.shown;

        // A longer replay could not be read again.
        let is_too_long = match &write.target {
            ReplayTarget::New(_) => write.lines.len() > MAX_REPLAY_BYTES,
            ReplayTarget::Open(file) => file.is_full || file.size() + write.lines.len() > MAX_REPLAY_BYTES,
        };
        if is_too_long {
            shown.replay_warning = Some("the replay has outgrown its limit and ends here".into());
            write.lines = Vec::new();
            match &mut write.target {
                ReplayTarget::New(_) => self.result.replay = None,
                // The file stays open, because its lock says that the round goes on.
                ReplayTarget::Open(file) => file.is_full = true,
            }
            return false;
        }

        if self.lacks_file_slot {
            shown.replay_warning = Some(format!("the replay may not be saved until the game ends: {TooManyFiles}"));
            return false;
        }

        let written = write_lines(&self.store.replays, write);
        if let ReplayTarget::Open(file) = &write.target {
            shown.replay_name = Some(file.name());
        }
        shown.replay_warning = written.err().map(|error| format!("the replay is not being saved: {error}"));
        shown.replay_warning.is_none()
    }

    /// No later job will make up for a failure of this write, so it gets a second attempt.
    fn write_replay_for_good(&mut self) -> bool {
        if self.write_replay() {
            return true;
        }
        self.write_replay()
    }

    fn open_file(&self) -> Option<&ReplayFile> {
        match &self.result.replay.as_ref()?.target {
            ReplayTarget::Open(file) => Some(file),
            ReplayTarget::New(_) => None,
        }
    }
}

/// The database.
impl Persisting<'_> {
    fn look_up_best(&mut self, player: &str, list: &ScoreList) {
        let best = open_database(self.store, Access::Read)
            .and_then(|mut database| database.read(|tables| scores::best_of(tables, player, list)));
        let shown = &mut self.result.shown;
        shown.record_warning = best.as_ref().err().map(StoreError::to_string);
        shown.best = best.ok().flatten().map(as_best);
    }

    fn conclude(&mut self, conclusion: Conclusion, end_round: EndRound) {
        let has_every_step = self.write_replay_for_good();
        let ending = self.ending(&conclusion, has_every_step);
        let mut warnings = Vec::new();

        // A score is going to outlast a power cut, so the steps that lead to it should too.
        if ending.records.iter().any(|record| record.list().is_some())
            && let Some(Err(error)) = self.open_file().map(ReplayFile::sync)
        {
            warnings.push(format!("the replay may not be saved: {error}"));
        }

        let mut is_finished = true;
        match end_round(&ending).or_else(|_| end_round(&ending)) {
            Ok(ended) => {
                self.result.shown.rank = ended.rank;
                warnings.extend(ended.pruning.notice());
                if ended.is_duplicate {
                    warnings.push("the result does not count, because a copy of this game ended first".into());
                }
            }
            Err(error) => {
                // Training is found by its finished replay, and so is any game once a damaged database is replaced.
                let is_training = ending.records.iter().any(|record| record.source == Source::Training);
                is_finished = is_training || matches!(error, StoreError::Damaged { .. });
                warnings.push(format!("the result is not saved yet: {error}"));
            }
        }
        self.result.shown.record_warning = join_warnings(&warnings);

        if is_finished && let Some(write) = &mut self.result.replay {
            write.lines.extend(conclusion.claim);
            self.write_replay_for_good();
        }
    }

    fn ending(&self, conclusion: &Conclusion, has_every_step: bool) -> Ending {
        let mut records = conclusion.records.clone();
        for record in &mut records {
            record.date = dates::now();
            record.replay = self.open_file().filter(|_| has_every_step).map(ReplayFile::name);
        }

        let now_ms = milliseconds(SystemTime::now());
        let replay = self.open_file().zip(conclusion.provenance.as_ref()).map(|(file, provenance)| {
            let name = file.name();
            Shelved {
                round: provenance.round.clone(),
                source: provenance.source(),
                made_at: time_in_name(legacy::replay::round_id(&name)).map_or(now_ms / 1000, |time| time.timestamp()),
                played_at: now_ms,
                bytes: (file.size() + conclusion.claim.len()) as u64,
                is_finished: true,
                is_false_start: records.is_empty(),
                is_kept: conclusion.is_kept || time_in_name(&name).is_none(),
                name,
            }
        });
        Ending { records, replay, solved: conclusion.solved.clone() }
    }
}

fn write_lines(replays: &ReplayFolder, write: &mut ReplayWrite) -> Result<(), StoreError> {
    match &mut write.target {
        ReplayTarget::Open(file) => replays.append(file, &mut write.lines),
        ReplayTarget::New(naming) => {
            write.target = ReplayTarget::Open(replays.create(naming, &write.lines)?);
            write.lines.clear();
            Ok(())
        }
    }
}

fn as_best(record: Record) -> Best {
    let mut best = Best::default();
    best.score = record.score;
    best.time_ms = record.time_ms;
    best.max_combo = ranked_combo(&record);
    best.splits_ms = record.splits_ms;
    best
}
