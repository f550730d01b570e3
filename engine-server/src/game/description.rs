//! The one value that says which game is played.

use minoline_protocol::types::Action;

use super::rules::{Goal, Mode, Rules};
use super::setup::Setup;
use super::time::{MILLISECOND, Ticks};

/// All that is fixed when a game starts. An override is a changed field of `rules` or `mode`.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub rules: Rules,
    pub mode: Mode,
    pub seed: u64,
    pub start_level: u64,
    /// The game ends when this many pieces have locked.
    pub piece_limit: Option<u64>,
    /// Whether the ghost is shown. None leaves that to the rules, and a save tells the two apart.
    pub ghost: Option<bool>,
    pub countdown_ms: u64,
    /// Whether the level stays as it starts, even in a mode where it rises.
    pub steady_level: bool,
    /// In a relaxed game no piece locks by itself, and a top out can be undone. Its mode has undo.
    pub relaxed: bool,
    pub setup: Setup,
}

impl Description {
    /// Describes a game that starts at once, on an empty board and at the lowest level.
    pub fn new(rules: Rules, mode: Mode, seed: u64) -> Self {
        let start_level = *rules.start_levels.start();
        Self {
            rules,
            mode,
            seed,
            start_level,
            piece_limit: None,
            ghost: None,
            countdown_ms: 0,
            steady_level: false,
            relaxed: false,
            setup: Setup::default(),
        }
    }

    pub fn allows(&self, action: Action) -> bool {
        match action {
            Action::Left | Action::Right | Action::SoftDrop | Action::RotateCw => true,
            Action::HardDrop => self.rules.hard_drop,
            Action::RotateCcw => self.rules.counter_clockwise,
            Action::Rotate180 => self.rules.half_turns,
            Action::Hold => self.rules.hold,
            Action::Undo => self.mode.undo,
            _ => false,
        }
    }

    pub(super) fn shows_ghost(&self) -> bool {
        self.ghost.unwrap_or(self.rules.ghost)
    }

    /// Returns the level of a game that has cleared `lines`.
    pub(super) fn level(&self, lines: u64) -> u64 {
        let rises = self.mode.level_rises && !self.steady_level;
        if rises { self.rules.levels.level(self.start_level, lines) } else { self.start_level }
    }

    pub(super) fn time_limit(&self) -> Option<Ticks> {
        match self.mode.goal {
            Goal::Milliseconds(ms) => Some(ms * MILLISECOND),
            _ => None,
        }
    }
}
