//! A round with all that surrounds it: who plays, who watches, its clock and its recording.

use std::collections::BTreeSet;
use std::time::Duration;

use minoline_protocol::wire::{Best, Clock, Command, NewMatch, State};

use super::peers::PeerId;
use super::playback::Playback;
use super::recorder::Recorder;
use super::refusal::Refusal;
use super::steer;
use crate::game::{Round, Step};

pub struct Table {
    /// The number of its first game, and of the match if it is one. A second game has the next.
    pub id: u64,
    pub round: Round,
    /// One for each game of the round.
    pub seats: Vec<Seat>,
    pub watchers: BTreeSet<PeerId>,
    pub role: Role,
    pub clock: Clock,
    /// The real time up to which a real-time round has been advanced.
    pub synced: Duration,
    /// Its entry in the session's timers.
    pub wake_at: Option<Duration>,
    pub recorder: Option<Recorder>,
    pub notes: Notes,
}

#[derive(Default)]
pub struct Seat {
    pub player: String,
    pub owner: Option<PeerId>,
    pub seq: u64,
    /// The state as of delta `seq`.
    pub shown: State,
    /// How far this player has let a manual clock run.
    pub allowed_ms: u64,
    pub wins: u64,
    pub wants_rematch: bool,
}

pub enum Role {
    Solo(Solo),
    Match(Box<Match>),
    Replay(Box<Playback>),
}

#[derive(Default)]
pub struct Solo {
    pub may_rank: bool,
    /// If there is one, the game outlives its connection.
    pub secret: Option<String>,
    /// When it is given up, once its connection has gone.
    pub expires: Option<Duration>,
}

pub struct Match {
    pub spec: NewMatch,
    pub waiting: bool,
    pub round: u64,
}

/// What the session adds to the state.
#[derive(Default)]
pub struct Notes {
    pub best: Option<Best>,
    pub rank: Option<u64>,
    pub replay: Option<String>,
    pub warning: Option<String>,
    /// Whether the end of the round has been ranked and recorded.
    pub concluded: bool,
}

impl Seat {
    pub fn new(player: String, owner: Option<PeerId>) -> Self {
        Self { player, owner, ..Self::default() }
    }
}

impl Table {
    /// It gets its number and its time when the session takes it in.
    pub fn new(round: Round, seats: Vec<Seat>, clock: Clock, role: Role) -> Self {
        let (watchers, notes) = Default::default();
        Self {
            id: 0,
            round,
            seats,
            watchers,
            role,
            clock,
            synced: Duration::ZERO,
            wake_at: None,
            recorder: None,
            notes,
        }
    }

    pub fn game_id(&self, seat: usize) -> u64 {
        self.id + seat as u64
    }

    pub fn as_match(&self) -> Option<&Match> {
        match &self.role {
            Role::Match(versus) => Some(versus),
            _ => None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.as_match().is_some_and(|versus| versus.waiting)
    }

    pub fn is_live_match(&self) -> bool {
        self.as_match().is_some() && !self.round.is_over()
    }

    /// Each connection that has a seat, once.
    pub fn owners(&self) -> impl Iterator<Item = PeerId> + use<> {
        let (first, last) = (self.seats[0].owner, self.seats[self.seats.len() - 1].owner);
        first.into_iter().chain(last.filter(|_| last != first))
    }

    pub fn steer(&mut self, seat: usize, command: &Command) -> Result<(), Refusal> {
        let is_shared = self.seats.iter().any(|other| other.owner != self.seats[seat].owner);
        match (&mut self.role, command) {
            (Role::Replay(playback), Command::Playback(command)) => return playback.steer(&mut self.round, command),
            (Role::Replay(_), _) => {
                return Err(Refusal::NotAllowed(
                    "this game is a replay; steer it with `playback`, or `fork` it to play on",
                ));
            }
            (_, Command::Playback(_)) => {
                return Err(Refusal::NotAllowed("this game is no replay; open one with `open_replay`"));
            }
            (Role::Match(versus), _) if versus.waiting => return Err(Refusal::Waiting),
            (_, Command::Pause(_)) if is_shared => {
                return Err(Refusal::NotAllowed("a match between two connections cannot be paused"));
            }
            _ => {}
        }
        let (clock_ms, recorder) = (self.round.clock_ms(), &mut self.recorder);
        let until = steer::asked_time(command, clock_ms.max(self.seats[seat].allowed_ms))?;
        if until.is_some() && self.clock != Clock::Manual {
            return Err(Refusal::WrongClock);
        }
        steer::steer(&mut self.round, seat, command, |step| {
            if let Some(recorder) = recorder {
                recorder.step(clock_ms, seat, step);
            }
        })?;
        if let (Role::Solo(solo), Command::Place(_)) = (&mut self.role, command) {
            solo.may_rank = false;
        }
        if let Some(until) = until.filter(|_| self.round.is_running()) {
            self.allow_time(seat, until);
        }
        Ok(())
    }

    /// A step that the engine takes on a player's behalf.
    pub fn impose(&mut self, seat: usize, step: Step) {
        if !self.round.is_over() {
            self.round.apply(seat, &step);
            if let Some(recorder) = &mut self.recorder {
                recorder.step(self.round.clock_ms(), seat, step);
            }
        }
    }

    /// The clock goes as far as every player has let it.
    fn allow_time(&mut self, seat: usize, until: u64) {
        let owner = self.seats[seat].owner;
        self.seats.iter_mut().filter(|other| other.owner == owner).for_each(|own| own.allowed_ms = until);
        let agreed = self.seats.iter().fold(until, |least, seat| least.min(seat.allowed_ms));
        self.round.advance(agreed.saturating_sub(self.round.clock_ms()));
    }

    /// Brings a real-time round up to `now`, in whole milliseconds.
    pub fn catch_up(&mut self, now: Duration) {
        if self.clock == Clock::Manual {
            return;
        }
        let ms = now.saturating_sub(self.synced).as_millis() as u64;
        self.synced += Duration::from_millis(ms);
        match &mut self.role {
            Role::Replay(playback) => playback.pass(&mut self.round, ms),
            Role::Match(versus) if versus.waiting => {}
            _ => self.round.advance(ms),
        }
    }

    /// When the table next needs the session, if no command comes first.
    pub fn next_wake(&self) -> Option<Duration> {
        let wait_ms = match &self.role {
            _ if self.clock == Clock::Manual || self.is_waiting() => None,
            Role::Solo(Solo { expires: Some(expires), .. }) => return Some(*expires),
            Role::Replay(playback) => playback.wait_ms(self.until_change_ms()),
            _ => self.round.is_running().then(|| self.until_change_ms()),
        };
        wait_ms.map(|ms| self.synced + Duration::from_millis(ms.max(1)))
    }

    /// A client never predicts, so it is sent the time whenever its display would change.
    fn until_change_ms(&self) -> u64 {
        let game = &self.round.games()[0];
        let until_tick = match game.countdown_ms() {
            Some(left) => (left + 99) % 100 + 1,
            None if game.description().mode.is_timed() => 100 - game.time_ms() % 100,
            None => 1000 - game.time_ms() % 1000,
        };
        self.round.until_deadline_ms().map_or(until_tick, |ms| ms.min(until_tick))
    }
}
