//! Stores what a room has to store. A failure becomes a warning, and the game goes on.
//!
//! A game that ends stores its steps, then its score, and then the claim that finishes its replay.
//! Wherever that stops, a score names only a replay that leads to it, and a game that lacks its
//! score is unfinished, and is ranked when it is continued. The line of history comes last, once the game
//! cannot end a second time. If that is lost, the replay still has it.

use minoline_protocol::codec::MAX_REPLAY_BYTES;
use minoline_protocol::types::Best;

use crate::formats::dates;
use crate::formats::history::Record;
use crate::formats::progress::Solved;
use crate::formats::scores::{Entry, ScoreList};
use crate::open_files::TooManyFiles;
use crate::session::{Learner, Persist, Persisted, RankedGame, ReplayTarget, ReplayWrite, Stage};
use crate::store::{Journal, ReplayFile, ReplayFolder, ScoreStore, Store, StoreError};
use crate::warnings::join_warnings;

pub fn persist(work: Persist, store: &Store) -> Persisted {
    let Store { replays, scores, progress, history, .. } = store;
    let result = Persisted { replay: work.replay, shown: work.shown };
    let mut job = Persisting { replays, scores, lacks_file_slot: work.lacks_file_slot, result };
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
        Stage::Over { ranked, solved, claim, records } => {
            let is_left_unfinished = job.conclude(ranked, claim);
            // A match cannot be continued, whatever its replay lacks.
            if !is_left_unfinished || records.iter().any(|record| record.opponent.is_some()) {
                job.add_to_history(history, records);
            }
            if let Some(Learner { lesson, player }) = solved
                && let Err(error) = progress.append(&[Solved::new(lesson, player, dates::now())])
            {
                job.result.shown.score_warning = Some(format!("your progress was not saved: {error}"));
            }
        }
    }
    // Dropping the replay here closes its file and frees its lock.
    job.result.replay = None;
    job.result
}

struct Persisting<'a> {
    replays: &'a ReplayFolder,
    scores: &'a ScoreStore,
    lacks_file_slot: bool,
    result: Persisted,
}

/// The replay.
impl Persisting<'_> {
    /// Returns whether the file now holds every line. Lines that could not be written wait for the next call.
    fn write_replay(&mut self) -> bool {
        let Some(write) = &mut self.result.replay else { return false };
        let shown = &mut self.result.shown;

        let stored_bytes = match &write.target {
            ReplayTarget::New(_) => 0,
            ReplayTarget::Open(file) => file.size(),
        };
        // A longer replay could not be read again.
        if stored_bytes + write.lines.len() > MAX_REPLAY_BYTES {
            shown.replay_warning = Some("the replay has outgrown its limit and ends here".into());
            self.result.replay = None;
            return false;
        }

        if self.lacks_file_slot {
            shown.replay_warning = Some(format!("the replay may not be saved until the game ends: {TooManyFiles}"));
            return false;
        }

        let written = write_lines(self.replays, write);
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

    /// A game that has been ranked without its replay would rank again if that replay were continued.
    fn set_replay_aside(&mut self) {
        if let Some(file) = self.open_file()
            && let Ok(path) = self.replays.set_aside(file)
        {
            let shown = &mut self.result.shown;
            shown.replay_name = None;
            if let Some(warning) = &mut shown.replay_warning {
                warning.push_str(&format!("; its start is kept as {}", path.display()));
            }
        }
    }
}

/// The score and the history.
impl Persisting<'_> {
    fn look_up_best(&mut self, player: &str, list: &ScoreList) {
        match self.scores.best_of(player, list) {
            Ok(entry) => self.result.shown.best = entry.map(as_best),
            Err(error) => self.result.shown.score_warning = Some(error.to_string()),
        }
    }

    /// Returns whether a failure has left a replay that is unfinished.
    fn conclude(&mut self, ranked: Option<Box<RankedGame>>, claim: Vec<u8>) -> bool {
        let has_every_step = self.write_replay_for_good();

        if let Some(ranked) = ranked {
            let lacks_steps = !has_every_step && self.result.replay.is_some();
            let replay_name = if lacks_steps { None } else { self.result.shown.replay_name.clone() };
            if !self.rank(*ranked, replay_name) {
                return self.open_file().is_some();
            }
            if lacks_steps && self.result.shown.rank.is_some() {
                self.set_replay_aside();
                return self.result.shown.replay_name.is_some();
            }
        }

        let Some(write) = &mut self.result.replay else { return false };
        write.lines.extend(claim);
        !self.write_replay_for_good() && self.open_file().is_some()
    }

    fn add_to_history(&mut self, history: &Journal, mut records: Vec<Record>) {
        if records.is_empty() {
            return;
        }
        let shown = &mut self.result.shown;
        for record in &mut records {
            record.date = dates::now().into();
            record.replay = shown.replay_name.clone();
        }
        if let Err(error) = history.append(&records) {
            shown.score_warning.get_or_insert(format!("the game was not added to the history: {error}"));
        }
    }

    /// Returns false if the store failed.
    fn rank(&mut self, ranked: RankedGame, replay_name: Option<String>) -> bool {
        let mut warnings = Vec::new();
        // The score is going to outlast a power cut, so the steps that lead to it should too.
        if let Some(file) = self.open_file()
            && let Err(error) = file.sync()
        {
            warnings.push(format!("the replay may not be saved: {error}"));
        }

        let date = dates::now();
        let mut entry = Entry::new(&ranked.game, ranked.entrant.player, date, replay_name);
        entry.chosen_seed = ranked.entrant.chose_seed;
        let added = self.scores.add(entry, ranked.measure, &mut warnings);
        match &added {
            Ok(rank) => self.result.shown.rank = *rank,
            Err(error) => warnings.push(format!("the score was not saved: {error}")),
        }

        self.result.shown.score_warning = join_warnings(&warnings);
        added.is_ok()
    }
}

fn write_lines(replays: &ReplayFolder, write: &mut ReplayWrite) -> Result<(), StoreError> {
    if let ReplayTarget::New(naming) = &write.target {
        write.target = ReplayTarget::Open(replays.create(naming)?);
    }
    if let ReplayTarget::Open(file) = &mut write.target {
        replays.append(file, &mut write.lines)?;
    }
    Ok(())
}

fn as_best(entry: Entry) -> Best {
    let mut best = Best::default();
    best.score = entry.score;
    best.time_ms = entry.time_ms;
    best.max_combo = entry.max_combo;
    best.splits_ms = entry.splits_ms;
    best
}
