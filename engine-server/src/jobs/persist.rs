//! Stores what a room has to store. A failure becomes a warning, and the game goes on.

use minoline_protocol::codec::MAX_REPLAY_BYTES;
use minoline_protocol::types::Best;

use crate::formats::scores::Entry;
use crate::session::{Persist, Persisted, RankedGame, ReplayTarget, ReplayWrite, ScoreList, Stage};
use crate::store::{ReplayFolder, ScoreStore, StoreError, prune_replays};

pub fn persist(work: Persist, replays: &ReplayFolder, scores: &ScoreStore) -> Persisted {
    let mut job = Persisting { replays, scores, result: Persisted::default(), notices: Vec::new() };
    if let Some((player, list)) = &work.best_of {
        job.look_up_best(player, list);
    }
    let still_open = work.replay.and_then(|write| job.write_replay(write));

    // A replay that is not handed back is dropped here, which closes its file and frees its lock.
    match work.stage {
        Stage::Running => job.result.replay = still_open,
        Stage::Abandoned => {}
        Stage::Over { ranked, claim } => job.conclude(still_open, ranked, claim),
    }
    // The state shows the last warning, and where the player's old scores went is told only once.
    job.result.warnings.append(&mut job.notices);
    job.result
}

struct Persisting<'a> {
    replays: &'a ReplayFolder,
    scores: &'a ScoreStore,
    result: Persisted,
    /// What the score store has to tell.
    notices: Vec<String>,
}

impl Persisting<'_> {
    fn look_up_best(&mut self, player: &str, list: &ScoreList) {
        let all = match self.scores.all(&mut self.notices) {
            Ok(all) => all,
            Err(error) => return self.result.warnings.push(error.to_string()),
        };
        let theirs = all.into_iter().find(|entry| entry.player == player && entry.is_in_list(&list.rules, &list.mode));
        if let Some(entry) = theirs {
            let mut best = Best::default();
            best.score = entry.score;
            best.time_ms = entry.time_ms;
            best.splits_ms = entry.splits_ms;
            self.result.best = Some(best);
        }
    }

    /// Returns the replay with the lines that could not be written, or None if its recording must end.
    fn write_replay(&mut self, write: ReplayWrite) -> Option<ReplayWrite> {
        let ReplayWrite { target, mut lines } = write;
        let stored_bytes = match &target {
            ReplayTarget::New(_) => 0,
            ReplayTarget::Open(file) => file.size(),
        };
        // A longer replay could not be read again.
        if stored_bytes + lines.len() > MAX_REPLAY_BYTES {
            self.result.warnings.push("the replay has outgrown its limit and ends here".into());
            return None;
        }

        let mut file = match target {
            ReplayTarget::Open(file) => file,
            ReplayTarget::New(label) => {
                let file = self.replays.create(&label).inspect_err(|error| self.warn_of_replay(error)).ok()?;
                self.result.replay_name = Some(file.name());
                file
            }
        };
        if let Err(error) = file.append(&mut lines) {
            self.warn_of_replay(&error);
        }
        Some(ReplayWrite { target: ReplayTarget::Open(file), lines })
    }

    fn warn_of_replay(&mut self, error: &StoreError) {
        self.result.warnings.push(format!("the replay is not being saved: {error}"));
    }

    /// The steps are on disk by now. The score follows, and then the claim. If the score does not
    /// get there, the game therefore stays unfinished, and is ranked when it is continued.
    fn conclude(&mut self, replay: Option<ReplayWrite>, ranked: Option<Box<RankedGame>>, claim: Vec<u8>) {
        if let Some(ranked) = ranked
            && let Err(error) = self.rank(*ranked)
        {
            self.result.warnings.push(format!("the score was not saved: {error}"));
            return;
        }
        if let Some(mut write) = replay {
            write.lines.extend(claim);
            self.write_replay(write);
            prune_replays(self.replays, self.scores);
        }
    }

    fn rank(&mut self, ranked: RankedGame) -> Result<(), StoreError> {
        let date = chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, true);
        let entry = Entry::new(&ranked.game, ranked.player, date, ranked.replay);
        self.result.rank = self.scores.add(entry, ranked.measure, &mut self.notices)?;
        Ok(())
    }
}
