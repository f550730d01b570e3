//! What time does to the piece in play: gravity, held keys and the lock delay.

mod frames;
mod smooth;

use serde::{Deserialize, Serialize};

use super::Action;
use super::falling::{Falling, Physics};
use super::field::Field;
use super::piece::Piece;
use super::rules::Speed;
use super::time::Ticks;
use frames::Frames;
use smooth::Smooth;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handling {
    pub das_ms: u16,
    pub arr_ms: u16,
    /// 0 is instant.
    pub soft_drop_factor: u16,
}

impl Default for Handling {
    fn default() -> Self {
        Self { das_ms: 167, arr_ms: 33, soft_drop_factor: 20 }
    }
}

/// The keys that repeat and are down.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Held {
    left: bool,
    right: bool,
    right_is_latest: bool,
    down: bool,
}

impl Held {
    /// Returns false if the key was already that way. Other keys are never held.
    pub fn set(&mut self, action: Action, is_down: bool) -> bool {
        let key = match action {
            Action::Left => &mut self.left,
            Action::Right => &mut self.right,
            Action::SoftDrop => &mut self.down,
            _ => return true,
        };
        let changed = std::mem::replace(key, is_down) != is_down;
        if changed && is_down && action != Action::SoftDrop {
            self.right_is_latest = action == Action::Right;
        }
        changed
    }

    /// The way that the piece is pushed, as -1 or 1.
    fn direction(&self) -> Option<i8> {
        match (self.left, self.right) {
            (false, false) => None,
            (true, true) => Some(if self.right_is_latest { 1 } else { -1 }),
            (_, right) => Some(if right { 1 } else { -1 }),
        }
    }
}

/// All that a pace may know.
pub struct Scene {
    pub field: Field,
    pub physics: Physics,
    pub now: Ticks,
    /// What is left of the countdown, during which `now` stands at zero.
    pub countdown: Ticks,
    pub level: u64,
    pub gravity: bool,
    pub held: Held,
    pub handling: Handling,
}

/// What came of a moment.
#[derive(Default)]
pub struct Moved {
    pub locks: bool,
    /// Rows of soft drop that earn points.
    pub soft_rows: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Smooth(Smooth),
    Frames(Frames),
}

impl Pace {
    pub fn new(speed: Speed) -> Self {
        match speed {
            Speed::Guideline | Speed::Twelfths => Self::Smooth(Smooth::default()),
            Speed::NesFrames => Self::Frames(Frames::default()),
        }
    }

    pub fn spawned(&mut self, scene: &Scene) {
        match self {
            Self::Smooth(pace) => pace.spawned(scene),
            Self::Frames(pace) => pace.spawned(scene),
        }
    }

    /// Notes that a key went down. Returns whether it acts at once, as a tap does.
    pub fn pressed(&mut self, action: Action, falling: Option<&Falling>, scene: &Scene) -> bool {
        match self {
            Self::Smooth(pace) => pace.pressed(action, scene),
            Self::Frames(pace) => pace.pressed(action, falling, scene),
        }
    }

    /// Does all that is due at this moment. Call it after every change and at every deadline.
    pub fn run(&mut self, falling: &mut Falling, scene: &Scene) -> Moved {
        match self {
            Self::Smooth(pace) => pace.run(falling, scene),
            Self::Frames(pace) => pace.run(falling, scene),
        }
    }

    /// The next moment at which `run` has something to do.
    pub fn deadline(&self, falling: &Falling, scene: &Scene) -> Option<Ticks> {
        match self {
            Self::Smooth(pace) => pace.deadline(falling, scene),
            Self::Frames(pace) => pace.deadline(falling, scene),
        }
    }

    /// When the piece after `locked` appears, unless that is at once.
    pub fn next_spawn(&self, locked: Piece, cleared: bool, now: Ticks) -> Option<Ticks> {
        matches!(self, Self::Frames(_)).then(|| frames::next_spawn(locked, cleared, now))
    }
}
