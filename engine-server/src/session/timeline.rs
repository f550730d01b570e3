//! Reads a replay by playing it, and keeps what is needed to return to any moment of it.

use minoline_protocol::wire::{Clock, Command, MAX_REPLAY_BYTES, NewGame, Request, Requests};

use super::refusal::Refusal;
use super::{spec, steer};
use crate::game::{Round, Step};

/// A seek plays at most this many steps from a stored round.
const STEPS_BETWEEN_CHECKPOINTS: usize = 1024;

/// A moment of a replay. Several steps can share a millisecond.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cursor {
    pub clock_ms: u64,
    /// How many steps have been taken.
    pub steps: usize,
}

struct Timed {
    clock_ms: u64,
    seat: usize,
    step: Step,
}

pub struct Timeline {
    pub players: Vec<String>,
    /// The first line, unless this is a match.
    pub solo: Option<NewGame>,
    /// The round after the last line.
    pub end: Round,
    /// Whether the last line claims an outcome.
    pub verified: bool,
    /// The moments at which a piece locked.
    pub locks: Vec<Cursor>,
    steps: Vec<Timed>,
    checkpoints: Vec<(Cursor, Round)>,
}

impl Timeline {
    fn open(first: Command) -> Result<Self, Refusal> {
        let (round, players, solo) = match first {
            Command::NewGame(game) if game.seed.and(game.version).is_some() => {
                (spec::solo(&game)?, vec![spec::player(game.player.as_deref())?], Some(*game))
            }
            Command::NewMatch(duel) if duel.seed.and(duel.version).is_some() => {
                let players = vec![spec::player(duel.player.as_deref())?, spec::player(duel.opponent.as_deref())?];
                let mut round = spec::duel(&duel)?;
                round.apply(0, &Step::SetHandling(spec::handling(round.games()[0].handling(), &duel.handling)?));
                (round, players, None)
            }
            _ => {
                return Err(Refusal::NotAllowed(
                    "a replay starts with `new_game` or `new_match`, with a `version` and a `seed`",
                ));
            }
        };
        let checkpoints = vec![(Cursor::default(), round.clone())];
        Ok(Self { players, solo, end: round, verified: false, locks: Vec::new(), steps: Vec::new(), checkpoints })
    }

    fn extend(&mut self, Request { command, game }: Request) -> Result<(), Refusal> {
        let game = game.unwrap_or(1);
        let seat = (0..self.players.len()).find(|&seat| seat as u64 + 1 == game).ok_or(Refusal::NoGame(game))?;
        self.verified = matches!(&command, Command::Verify(claim) if claim.outcome.is_some());
        let (clock_ms, pieces) = (self.end.clock_ms(), self.end.pieces());
        let until = steer::asked_time(&command, clock_ms)?.unwrap_or(clock_ms);
        match command {
            Command::Verify(claim) => steer::verify(&self.end.games()[seat], &claim)?,
            _ => steer::steer(&mut self.end, seat, &command, |step| self.steps.push(Timed { clock_ms, seat, step }))?,
        }
        self.note_lock(pieces);
        while self.end.is_running() && self.end.clock_ms() < until {
            let pieces = self.end.pieces();
            self.end.advance(self.end.until_deadline_ms().unwrap_or(u64::MAX).clamp(1, until - self.end.clock_ms()));
            self.note_lock(pieces);
        }
        self.end.forget_events();
        if self.steps.len() >= self.checkpoints.len() * STEPS_BETWEEN_CHECKPOINTS {
            self.checkpoints.push((self.last(), self.end.clone()));
        }
        Ok(())
    }

    fn note_lock(&mut self, pieces_before: u64) {
        if self.end.pieces() != pieces_before {
            self.locks.push(self.last());
        }
    }

    pub fn last(&self) -> Cursor {
        Cursor { clock_ms: self.end.clock_ms(), steps: self.steps.len() }
    }

    /// The last moment of a millisecond.
    pub fn cursor_at(&self, clock_ms: u64) -> Cursor {
        let steps = self.steps.partition_point(|timed| timed.clock_ms <= clock_ms);
        Cursor { clock_ms, steps }.min(self.last())
    }

    pub fn next_step_ms(&self, cursor: Cursor) -> Option<u64> {
        self.steps.get(cursor.steps).map(|timed| timed.clock_ms)
    }

    /// Takes `round` from one moment to a later one.
    pub fn play(&self, round: &mut Round, from: Cursor, to: Cursor) {
        for timed in &self.steps[from.steps..to.steps] {
            round.advance(timed.clock_ms - round.clock_ms());
            round.apply(timed.seat, &timed.step);
        }
        round.advance(to.clock_ms - round.clock_ms());
    }

    pub fn round_at(&self, cursor: Cursor) -> Round {
        let (from, round) = &self.checkpoints[self.checkpoints.partition_point(|(at, _)| *at <= cursor) - 1];
        let mut round = round.clone();
        self.play(&mut round, *from, cursor);
        round.forget_events();
        round
    }

    /// The clock that the game was played on.
    pub fn recorded_clock(&self) -> Clock {
        self.solo.as_ref().and_then(|first| first.recorded_clock).unwrap_or_default()
    }

    pub fn used_place(&self) -> bool {
        self.steps.iter().any(|timed| matches!(timed.step, Step::Place(_)))
    }
}

/// Takes a replay in parts of any size.
#[derive(Default)]
pub struct Loader {
    requests: Requests,
    timeline: Option<Timeline>,
    bytes: usize,
    line: u64,
    /// The last line, if it was cut short.
    torn: Option<u64>,
}

impl Loader {
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        self.bytes += bytes.len();
        if self.bytes > MAX_REPLAY_BYTES {
            return Err(self.fault(format!("the replay is longer than the limit of {} MiB", MAX_REPLAY_BYTES >> 20)));
        }
        self.requests.lines.push(bytes);
        while let Some(received) = self.requests.next_request() {
            self.line = received.line;
            let played = match (received.request, &mut self.timeline) {
                (Err(error), Some(_)) if !received.complete && error.code() == "bad_json" => {
                    self.torn = Some(received.line);
                    Ok(())
                }
                (Err(error), _) => Err(error.into()),
                (Ok(request), Some(timeline)) => timeline.extend(request),
                (Ok(request), None) => Timeline::open(request.command).map(|opened| self.timeline = Some(opened)),
            };
            played.map_err(|cause| match cause {
                Refusal::GameOver => self.fault("the game is already over here, so an earlier line was changed".into()),
                cause => self.fault(cause.to_string()),
            })?;
        }
        Ok(())
    }

    /// The replay, and the number of its last line if that was torn and so left out.
    pub fn finish(mut self) -> Result<(Timeline, Option<u64>), Refusal> {
        self.requests.lines.end();
        self.feed(&[])?;
        let timeline = self.timeline.take().ok_or_else(|| self.fault("the file is empty".into()))?;
        Ok((timeline, self.torn))
    }

    fn fault(&self, cause: String) -> Refusal {
        Refusal::BadReplay { line: self.line.max(1), cause }
    }
}
