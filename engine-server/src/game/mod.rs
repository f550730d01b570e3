//! The rules. Nothing here does I/O or reads a clock: time is an argument.

pub mod board;
pub mod falling;
pub mod field;
mod finesse;
mod garbage;
mod input;
mod locking;
pub mod modes;
pub mod options;
pub mod pace;
mod paths;
pub mod perft;
pub mod piece;
pub mod placements;
pub mod plane;
pub mod queue;
mod random;
pub mod reach;
pub mod round;
pub mod rules;
pub mod scoring;
#[cfg(test)]
mod tests;
pub mod time;
mod turns;
mod validity;

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use board::Board;
use falling::{Falling, Physics};
use field::Field;
use finesse::Effort;
use garbage::Garbage;
pub use input::Action;
use modes::Goal;
use options::Options;
use pace::{Handling, Held, Pace, Scene};
use piece::{Kind, Piece, Spin};
use placements::LastSearch;
use queue::Queue;
use scoring::{Clear, Tally};
use time::{MILLISECOND, Ticks};

/// Serialized, this is the save format: a change to any type in it needs a migration.
#[derive(Clone, Serialize, Deserialize)]
pub struct Game {
    pub options: Options,
    pub position: Position,
    pub phase: Phase,
    pub handling: Handling,
    pub garbage: Garbage,
    /// Time played, which a countdown and a pause do not add to.
    pub now: Ticks,
    pub paused: bool,
    pace: Pace,
    held: Held,
    hold_used: bool,
    effort: Effort,
    /// Where there is undo: the position before each recent piece, the one in play last.
    history: VecDeque<Rc<Position>>,
    /// What has happened since they were last taken.
    #[serde(skip)]
    pub events: Vec<Event>,
    #[serde(skip)]
    last_search: LastSearch,
}

/// What stands between two pieces, and so what undo restores.
#[derive(Clone, Serialize, Deserialize)]
pub struct Position {
    pub board: Board,
    pub queue: Queue,
    pub hold: Option<Kind>,
    pub tally: Tally,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Countdown {
        left: Ticks,
    },
    Falling(Falling),
    /// The delay between two pieces.
    Entry {
        until: Ticks,
    },
    Over {
        outcome: Outcome,
        reason: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    BlockOut,
    LockOut,
    /// Garbage pushed the stack out of the field.
    TopOut,
    Goal,
    TimeUp,
    PieceLimit,
    Forfeit,
    /// The opponent lost.
    Won,
}

impl Outcome {
    pub fn is_win(self) -> bool {
        matches!(self, Self::Goal | Self::TimeUp | Self::Won)
    }

    pub fn is_top_out(self) -> bool {
        matches!(self, Self::BlockOut | Self::LockOut | Self::TopOut)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Lock {
        piece: Piece,
        spin: Spin,
        finesse_fault: bool,
    },
    /// `rows` has one bit for each.
    Clear {
        clear: Clear,
        rows: u64,
        points: u64,
    },
    LevelUp(u64),
    Blocked(Action),
    Bell,
    Attack {
        cancelled: u64,
        sent: u64,
    },
    Garbage(u64),
    Over(Outcome),
}

impl Game {
    pub fn new(options: Options, mut position: Position, handling: Handling, countdown: Ticks) -> Self {
        let mut garbage = Garbage::new(options.seed);
        if let Goal::Garbage(rows) = options.mode.goal {
            garbage.bury(&mut position.board, options.rules.ceiling, rows);
        }
        let mut game = Self {
            options,
            position,
            phase: Phase::Countdown { left: countdown },
            handling,
            garbage,
            now: 0,
            paused: false,
            pace: Pace::new(options.rules.speed),
            held: Held::default(),
            hold_used: false,
            effort: Effort::NONE,
            history: VecDeque::new(),
            events: Vec::new(),
            last_search: LastSearch::default(),
        };
        game.pass(0);
        game
    }

    pub fn field(&self) -> &Field {
        self.position.board.field()
    }

    pub fn level(&self) -> u64 {
        self.options.level(self.position.tally.lines)
    }

    pub fn time_ms(&self) -> u64 {
        self.now / MILLISECOND
    }

    pub fn piece(&self) -> Option<Piece> {
        match self.phase {
            Phase::Falling(falling) => Some(falling.piece),
            _ => None,
        }
    }

    pub fn ghost(&self) -> Option<Piece> {
        self.piece()
            .filter(|_| self.options.ghost.unwrap_or(self.options.rules.ghost))
            .map(|piece| self.field().landing(piece))
    }

    pub fn can_hold(&self) -> bool {
        self.options.hold && !self.hold_used && self.piece().is_some()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.phase {
            Phase::Over { outcome, .. } => Some(outcome),
            _ => None,
        }
    }

    pub fn countdown(&self) -> Option<Ticks> {
        match self.phase {
            Phase::Countdown { left } => Some(left),
            _ => None,
        }
    }

    pub fn is_running(&self) -> bool {
        !self.paused && self.outcome().is_none()
    }

    /// Deals all that is unseen from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.options.seed = seed;
        self.position.queue.reseed(seed);
        self.garbage.reseed(seed);
        // Going back would bring the old seed's pieces with it.
        self.history.clear();
    }

    /// Goes on from here in practice mode.
    pub fn practise(&mut self) {
        self.options.mode = &modes::PRACTICE;
        self.options.gravity = modes::PRACTICE.gravity;
        self.options.piece_limit = None;
        self.garbage.pending.clear();
        if let Some(piece) = self.piece().filter(|_| self.history.is_empty()) {
            let mut before = self.position.clone();
            before.queue.put_back(piece.kind);
            self.history.push_back(Rc::new(before));
        }
    }

    fn physics(&self) -> Physics {
        self.options.physics(self.level())
    }

    fn scene(&self) -> Scene {
        Scene {
            field: *self.field(),
            physics: self.physics(),
            now: self.now,
            countdown: self.countdown().unwrap_or(0),
            level: self.level(),
            gravity: self.options.gravity,
            held: self.held,
            handling: self.handling,
        }
    }

    fn time_limit(&self) -> Option<Ticks> {
        match self.options.mode.goal {
            Goal::Milliseconds(ms) => Some(ms * MILLISECOND),
            _ => None,
        }
    }

    /// How long until the game next changes by itself.
    fn until_deadline(&self) -> Option<Ticks> {
        let deadline = match &self.phase {
            _ if self.paused => return None,
            Phase::Over { .. } => return None,
            Phase::Countdown { left } => return Some(*left),
            Phase::Entry { until } => Some(*until),
            Phase::Falling(falling) => self.pace.deadline(falling, &self.scene()),
        };
        deadline.into_iter().chain(self.time_limit()).min().map(|at| at.saturating_sub(self.now))
    }

    /// Lets time pass, but no further than `until_deadline`.
    fn pass(&mut self, time: Ticks) {
        let at_deadline = self.until_deadline() == Some(time);
        match &mut self.phase {
            Phase::Countdown { left } => *left -= time,
            _ => self.now += time,
        }
        if !at_deadline {
            return;
        }
        if self.time_limit().is_some_and(|limit| self.now >= limit) {
            self.end(Outcome::TimeUp);
        } else if self.piece().is_none() {
            self.next_piece();
        }
        self.run_pace();
    }

    /// Does what time and held keys have made due at this moment.
    fn run_pace(&mut self) {
        while let Phase::Falling(mut falling) = self.phase {
            let scene = self.scene();
            let moved = self.pace.run(&mut falling, &scene);
            self.phase = Phase::Falling(falling);
            self.add_points(moved.soft_rows * self.options.rules.drop_points.0);
            self.effort.judged &= moved.soft_rows == 0;
            if !moved.locks {
                break;
            }
            self.lock(falling.piece, falling.spin(&scene.field, &scene.physics));
        }
    }

    fn add_points(&mut self, points: u64) {
        self.position.tally.add_points(points, self.options.rules.scoring);
    }

    fn end(&mut self, outcome: Outcome) {
        self.end_with_reason(outcome, None);
    }

    fn end_with_reason(&mut self, outcome: Outcome, reason: Option<String>) {
        self.phase = Phase::Over { outcome, reason };
        self.paused = false;
        self.events.push(Event::Over(outcome));
    }
}
