//! What a round leaves in the store: its replay as it goes, and its score and its history when it ends.
//! This part decides what is due and keeps the results. A job does the storing.

use minoline_protocol::commands::{NewMatch, Request};
use minoline_protocol::types::State;

use super::records::match_records;
use super::role::Versus;
use super::seats::Seats;
use crate::budget::Need;
use crate::formats::history::Record;
use crate::formats::replay::Naming;
use crate::formats::scores::ScoreList;
use crate::game::{Game, Measure, Outcome, Round, Step};
use crate::open_files::{FileSlot, OpenFiles, TooManyFiles};
use crate::session::job::{Entrant, Learner, Persist, Persisted, RankedGame, ReplayTarget, ReplayWrite, Shown, Stage};
use crate::session::replay::Recorder;
use crate::store::ReplayFile;
use crate::warnings::join_warnings;

/// The default stores nothing.
#[derive(Default)]
pub struct Persistence {
    /// Whether the round was recorded, even if that has had to stop.
    is_recorded: bool,
    recorder: Option<Recorder>,
    /// Where the recorder's lines go. There is none while a job has it, or while a match is live.
    target: Option<ReplayTarget>,
    /// A replay needs this to stay open between jobs.
    file_slot: Option<FileSlot>,
    /// Whether the replay is to be kept for good.
    is_kept: bool,
    /// There is none if the game cannot enter a score list.
    entrant: Option<Entrant>,
    must_look_up_best: bool,
    /// There is one if a win counts as progress.
    learner: Option<Learner>,
    /// Whether the end of the round has been dealt with.
    is_concluded: bool,
    shown: Shown,
}

/// Setting up.
impl Persistence {
    /// Records a round in memory alone, until [`Self::start_file`] is called.
    pub fn recording(round: &Round) -> Self {
        Self { is_recorded: true, recorder: Some(Recorder::new(round)), ..Self::default() }
    }

    pub fn of_match(round: &Round, terms: &NewMatch) -> Self {
        if terms.record { Self { is_kept: terms.keep, ..Self::recording(round) } } else { Self::default() }
    }

    /// Records a round at the end of the replay that led to it.
    pub fn continuing(round: &Round, file: ReplayFile) -> Self {
        let shown = Shown { replay_name: Some(file.name()), ..Shown::default() };
        Self { shown, target: Some(ReplayTarget::Open(file)), ..Self::recording(round) }
    }

    /// For a replay that is being shown, and of which there is nothing to store.
    pub fn of_playback(replay_name: Option<String>, warning: Option<String>) -> Self {
        Self { shown: Shown { replay_name, replay_warning: warning, ..Shown::default() }, ..Self::default() }
    }

    /// Lets what is recorded go to a new file that starts with `first_line`.
    pub fn start_file(&mut self, round: &Round, first_line: &Request) {
        if let Some(recorder) = &mut self.recorder {
            recorder.put_first(first_line);
            self.target = Some(self.new_file(round));
        }
    }

    fn new_file(&self, round: &Round) -> ReplayTarget {
        ReplayTarget::New(Naming { is_kept: self.is_kept, ..Naming::of(round.games()[0].description()) })
    }

    pub fn reserve_file_slot(&mut self, open_files: &OpenFiles, need: Need) -> Result<(), TooManyFiles> {
        if self.file_slot.is_none() {
            self.file_slot = Some(open_files.reserve(need)?);
        }
        Ok(())
    }

    pub fn enter_for_ranking(&mut self, entrant: Entrant) {
        self.entrant = Some(entrant);
        self.must_look_up_best = true;
    }

    pub fn count_as_lesson(&mut self, learner: Learner) {
        self.learner = Some(learner);
    }
}

/// While the round runs.
impl Persistence {
    pub fn record(&mut self, clock_ms: u64, seat: usize, step: Step) {
        if step.costs_the_rank() {
            self.entrant = None;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.record(clock_ms, seat, step);
        }
    }

    pub fn forgo_ranking(&mut self, clock_ms: u64) {
        if self.entrant.is_some() {
            self.record(clock_ms, 0, Step::Unrank);
        }
    }

    pub fn unwritten_bytes(&self) -> usize {
        self.recorder.as_ref().map_or(0, Recorder::unwritten_bytes)
    }

    pub fn is_concluded(&self) -> bool {
        self.is_concluded
    }

    pub fn show(&self, state: &mut State) {
        state.best = self.shown.best.clone();
        state.rank = self.shown.rank;
        state.replay = self.shown.replay_name.clone();

        state.warning = join_warnings(&self.warnings());
    }

    fn warnings(&self) -> Vec<String> {
        self.shown.replay_warning.iter().chain(&self.shown.score_warning).cloned().collect()
    }
}

/// Jobs and their results. Each method returns None if there is nothing for a job to do.
impl Persistence {
    /// What must be stored before the present state of a round that goes on is published.
    pub fn job_for_progress(&mut self, round: &Round) -> Option<Persist> {
        let recorder = self.recorder.as_mut()?;
        if !recorder.is_due(round) {
            return None;
        }
        recorder.mark(round);

        // Without a file the lines stay in memory, so the limit on their length is upheld here.
        if self.target.is_none() && recorder.is_too_long() {
            self.target = Some(self.new_file(round));
        }
        self.job(round, Stage::Running)
    }

    /// What is left to store of a round that will not go on in this engine.
    pub fn job_for_abandoning(&mut self, round: &Round) -> Option<Persist> {
        self.recorder.as_mut()?.mark(round);
        self.job(round, Stage::Abandoned)
    }

    /// What must be stored before the end of a round is published.
    pub fn job_for_concluding(&mut self, round: &Round, seats: &Seats, versus: Option<&Versus>) -> Option<Persist> {
        self.is_concluded = true;
        let mut claim = Vec::new();
        if let Some(recorder) = &mut self.recorder {
            recorder.mark(round);
            claim = recorder.claim(round);
        }
        let ranked = self.ranked_game(&round.games()[0]);
        let solved = self.learner.take().filter(|_| round.games()[0].outcome() == Some(Outcome::Goal));
        let records = self.records(round, seats, versus);
        self.job(round, Stage::Over { ranked, solved, claim, records })
    }

    fn records(&self, round: &Round, seats: &Seats, versus: Option<&Versus>) -> Vec<Record<'static>> {
        if !self.is_recorded {
            return Vec::new();
        }
        if let Some(versus) = versus {
            return match_records(round, seats, versus);
        }
        let is_official = self.entrant.as_ref().is_some_and(|entrant| !entrant.chose_seed);
        Vec::from_iter(Record::of_game(&round.games()[0], seats.player(0), None, is_official))
    }

    fn job(&mut self, round: &Round, stage: Stage) -> Option<Persist> {
        let best_of = self.take_best_lookup(&round.games()[0]);
        let replay = self.take_replay_write();
        let has_result = match &stage {
            Stage::Over { ranked, solved, records, .. } => ranked.is_some() || solved.is_some() || !records.is_empty(),
            Stage::Running | Stage::Abandoned => false,
        };
        if best_of.is_none() && replay.is_none() && !has_result {
            return None;
        }
        Some(Persist { best_of, replay, stage, shown: self.shown.clone(), is_urgent: false, lacks_file_slot: false })
    }

    fn take_best_lookup(&mut self, game: &Game) -> Option<(String, ScoreList)> {
        if !std::mem::take(&mut self.must_look_up_best) {
            return None;
        }
        Some((self.entrant.as_ref()?.player.clone(), ScoreList::of(game.description())))
    }

    fn take_replay_write(&mut self) -> Option<ReplayWrite> {
        let recorder = self.recorder.as_mut()?;
        let target = self.target.take()?;
        Some(ReplayWrite { target, lines: recorder.take_lines() })
    }

    fn ranked_game(&self, game: &Game) -> Option<Box<RankedGame>> {
        let entrant = self.entrant.clone()?;
        let measure = game.description().mode.ranks_by?;
        let counts = match measure {
            Measure::Time => game.outcome() == Some(Outcome::Goal),
            // A restart before the first line is a false start.
            Measure::Score | Measure::Survival => game.outcome() != Some(Outcome::Forfeit) || game.tally().lines > 0,
            Measure::Combo => game.tally().max_combo > 0,
        };
        if !counts {
            return None;
        }
        Some(Box::new(RankedGame { game: game.clone(), entrant, measure }))
    }

    /// Takes the result of a job in. Returns the warnings that are new.
    pub fn finish_job(&mut self, persisted: Persisted) -> Vec<String> {
        if let Some(write) = persisted.replay
            && let Some(recorder) = &mut self.recorder
        {
            recorder.put_back(write.lines);
            self.target = Some(write.target);
        } else {
            self.recorder = None;
            self.file_slot = None;
        }

        let old_warnings = self.warnings();
        self.shown = persisted.shown;
        let mut new_warnings = self.warnings();
        new_warnings.retain(|warning| !old_warnings.contains(warning));
        new_warnings
    }
}
