//! All that a rule set decides.

use std::ops::RangeInclusive;

use minoline_protocol::types::Orientation;

use super::look::Look;
use super::rotation::RotationSystem;
use super::scoring::Scoring;
use super::speed::{Levels, Speed};
use crate::game::queue::Randomizer;
use crate::game::versus::{AttackTable, GarbageRules};

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub name: String,
    pub summary: String,

    pub randomizer: Randomizer,
    pub previews: u8,
    pub hold: bool,
    pub ghost: bool,

    pub hard_drop: bool,
    pub counter_clockwise: bool,
    pub half_turns: bool,
    pub rotation: RotationSystem,
    pub spawn: Spawn,
    /// Cells can lock in the rows below this one. It is at most `ROWS`.
    pub ceiling: i8,
    pub top_out: TopOut,

    pub locking: Locking,
    /// Under `Locking::AfterDelay`, a piece locks when it has rested in one place for this long.
    pub lock_delay_ms: u64,
    /// Under `Locking::AfterDelay`, a piece has this many shifts and turns once it has touched the
    /// ground. It gets them all back when it reaches a new lowest row.
    pub move_resets: u8,

    pub speed: Speed,
    pub start_levels: RangeInclusive<u64>,
    pub levels: Levels,

    pub scoring: Scoring,
    /// Each row of a soft drop earns this.
    pub soft_drop_points: u64,
    /// Each row of a hard drop earns this.
    pub hard_drop_points: u64,
    /// Whether a clear rings the bell.
    pub bell: bool,

    pub attack: AttackTable,
    pub garbage: GarbageRules,

    pub look: Look,
    /// Whether its players go by their rate of quads, their droughts and their burns.
    pub is_played_for_quads: bool,
}

impl Rules {
    /// Whether it has T-spins, combos, back-to-back clears and perfect clears.
    pub fn has_bonuses(&self) -> bool {
        self.scoring == Scoring::Guideline
    }
}

/// The way that a new piece faces, and where its centre is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawn {
    pub orientation: Orientation,
    pub x: i8,
    pub y: i8,
}

/// How a stack that has grown too high ends the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TopOut {
    /// A piece appears above the visible rows and falls a row at once. The game ends if it overlaps as
    /// it appears, or locks wholly above the visible rows.
    AboveField,
    /// The game ends if a piece locks without having fallen.
    InSpawnRow,
    /// The game ends if a piece locks while it overlaps.
    Overlapping,
}

/// When a piece on the ground locks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Locking {
    /// It locks when the lock delay has passed, or when it has no move resets left.
    AfterDelay,
    /// It locks when gravity or a soft drop tries to move it down.
    WhenFallIsBlocked,
}
