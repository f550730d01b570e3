//! The rule sets, as data.

use std::ops::RangeInclusive;

use super::field::{ROWS, VISIBLE_ROWS};
use super::piece::{Orientation, Piece};
use super::queue::Randomizer;
use super::time::{MICROSECOND, SECOND, Ticks};
use super::turns::{self, Turning};

pub struct Rules {
    pub name: &'static str,
    pub summary: &'static str,
    pub randomizer: Randomizer,
    pub previews: u8,
    pub hold: bool,
    pub ghost: bool,
    pub hard_drop: bool,
    pub counter_clockwise: bool,
    pub half_turns: bool,
    pub turning: &'static Turning,
    /// A new piece's orientation and centre.
    pub spawn: (Orientation, i8, i8),
    /// Cells can lock in the rows below this one.
    pub ceiling: i8,
    pub top_out: TopOut,
    pub locking: Locking,
    pub speed: Speed,
    pub start_levels: RangeInclusive<u64>,
    pub levels: Levels,
    pub scoring: Scoring,
    /// For each row of a soft drop and of a hard drop.
    pub drop_points: (u64, u64),
    pub bell: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TopOut {
    /// A piece appears above the field and falls a row at once. The game ends if it overlaps as it
    /// appears, or locks wholly above the field.
    AboveField,
    /// The game ends if a piece locks without having fallen.
    InSpawnRow,
    /// The game ends if a piece locks while it overlaps.
    Overlapping,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Locking {
    AfterDelay,
    WhenFallIsBlocked,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speed {
    Guideline,
    /// A row every twelve twelfths of a second at level 1, and one twelfth fewer each level.
    Twelfths,
    /// The NES game's table, and with it all of that game's timing by frames.
    NesFrames,
}

#[derive(Clone, Copy)]
pub enum Levels {
    Fixed,
    EveryTenLines,
    Nes,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scoring {
    /// With T-spins, back-to-back, combos and perfect clears.
    Guideline,
    /// The points for one to four lines.
    Flat([u64; 4]),
    Nes,
}

pub static MODERN: Rules = Rules {
    name: "modern",
    summary: "Hold, ghost, wall kicks, T-spins",
    randomizer: Randomizer::Bag,
    previews: 5,
    hold: true,
    ghost: true,
    hard_drop: true,
    counter_clockwise: true,
    half_turns: true,
    turning: &turns::SRS,
    spawn: (Orientation::North, 4, 20),
    ceiling: ROWS,
    top_out: TopOut::AboveField,
    locking: Locking::AfterDelay,
    speed: Speed::Guideline,
    start_levels: 1..=99,
    levels: Levels::EveryTenLines,
    scoring: Scoring::Guideline,
    drop_points: (1, 2),
    bell: false,
};

const JETRIS: Rules = Rules {
    name: "jetris",
    summary: "Jetris CE: no hold, steady speed-up",
    randomizer: Randomizer::Bag,
    previews: 1,
    hold: false,
    ghost: false,
    hard_drop: true,
    counter_clockwise: true,
    half_turns: false,
    turning: &turns::IN_BOX,
    spawn: (Orientation::North, 4, 18),
    ceiling: VISIBLE_ROWS,
    top_out: TopOut::InSpawnRow,
    locking: Locking::WhenFallIsBlocked,
    speed: Speed::Twelfths,
    start_levels: 1..=99,
    levels: Levels::EveryTenLines,
    scoring: Scoring::Flat([100, 300, 500, 800]),
    drop_points: (0, 0),
    bell: false,
};

static GERBTRIS: Rules = Rules {
    name: "gerbtris",
    summary: "Gerbtris: slow, turns clockwise only",
    randomizer: Randomizer::UniformAfterT,
    hard_drop: false,
    counter_clockwise: false,
    start_levels: 1..=1,
    levels: Levels::Fixed,
    scoring: Scoring::Flat([10, 20, 30, 40]),
    bell: true,
    ..JETRIS
};

static CLASSIC: Rules = Rules {
    name: "classic",
    summary: "The NES game, to the frame",
    randomizer: Randomizer::Nes,
    hard_drop: false,
    turning: &turns::NES,
    spawn: (Orientation::South, 5, 19),
    top_out: TopOut::Overlapping,
    speed: Speed::NesFrames,
    start_levels: 0..=19,
    levels: Levels::Nes,
    scoring: Scoring::Nes,
    drop_points: (1, 0),
    ..JETRIS
};

pub static RULE_SETS: [&Rules; 4] = [&MODERN, &JETRIS, &GERBTRIS, &CLASSIC];

/// (0.8 - 0.007 (level - 1)) ^ (level - 1) seconds, for levels 1 to 20.
const GUIDELINE_MICROSECONDS: [u64; 20] = [
    1_000_000, 793_000, 617_796, 472_729, 355_197, 262_004, 189_677, 134_735, 93_882, 64_152, 42_976, 28_218, 18_153,
    11_439, 7_059, 4_264, 2_520, 1_457, 824, 455,
];

impl Rules {
    pub fn is_stuck_in_spawn_row(&self, locked: Piece) -> bool {
        self.top_out == TopOut::InSpawnRow && turns::box_row(locked) == self.spawn.2
    }
}

impl Speed {
    /// The time that a piece takes to fall one row.
    pub fn row_time(self, level: u64) -> Ticks {
        match self {
            Self::Guideline => GUIDELINE_MICROSECONDS[level.clamp(1, 20) as usize - 1] * MICROSECOND,
            Self::Twelfths => (13 - level.clamp(1, 12)) * SECOND / 12,
            Self::NesFrames => super::time::time_of_frame(nes_frames_per_row(level)),
        }
    }

    /// Twenty rows in a sixtieth of a second, or faster.
    pub fn is_instant(self, level: u64) -> bool {
        self == Self::Guideline && self.row_time(level) * 20 * 60 <= SECOND
    }
}

pub fn nes_frames_per_row(level: u64) -> u64 {
    match level {
        0..=8 => 48 - 5 * level,
        9 => 6,
        10..=12 => 5,
        13..=15 => 4,
        16..=18 => 3,
        19..=28 => 2,
        29.. => 1,
    }
}

impl Levels {
    pub fn level(self, start: u64, lines: u64) -> u64 {
        match self {
            Self::Fixed => start,
            Self::EveryTenLines => start + lines / 10,
            Self::Nes => {
                let first_rise = (10 * start + 10).min((10 * start).saturating_sub(50).max(100));
                start + (lines + 10).saturating_sub(first_rise) / 10
            }
        }
    }
}
