//! The rule sets, as data. docs/rules.md describes those that are built in.

mod attack;
mod costs;
mod rotation;
mod scoring;
mod speed;

use std::ops::RangeInclusive;

use minoline_protocol::commands::Spins;
use minoline_protocol::text::quoted;
use minoline_protocol::types::{self, Cell, Kind, Orientation, Rgb};

pub use self::attack::{AttackTable, Attacks, Combos, FRAMES_PER_SECOND, Factor, Multiplier, Surge};
pub use self::costs::TimeCosts;
pub use self::rotation::{RotationSystem, Spawn, Turn, box_row};
pub use self::scoring::{Clear, Scoring, Streak};
use self::speed::ROW_TIME_AT_20G;
pub use self::speed::{GravityRise, Levels, Speed};
use crate::board::{Board, Outline, ROWS, Size, VISIBLE_ROWS};
use crate::error::{InvalidBoard, SpecError};
use crate::garbage::GarbageRules;
use crate::queue::Randomizer;
use crate::time::Ticks;

/// All that a rule set decides. No code that plays a game asks for its name.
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
    /// Whether finesse asks for a held key where that saves taps. It does not if holding is the slower.
    pub holding_is_finesse: bool,
    pub rotation: RotationSystem,
    /// `spawn` and `ceiling` depend on this, so only `resize` changes it.
    pub size: Size,
    pub spawn: Spawn,
    /// Cells can lock in the rows below this one. It is at most `ROWS`.
    pub ceiling: i8,
    pub top_out: TopOut,
    /// Under `TopOut::AboveField`, whether a piece that locks wholly above the visible rows ends the game.
    pub lock_out: bool,
    /// Whether a clear saves the player: it is no lock out, and the next piece appears as high as it must.
    pub clutch: bool,
    pub spins: Spins,
    /// Whether placements are straight drops from above the stack, wherever keys could take the piece.
    pub drops_only: bool,
    /// Whether every cell of a piece must lock in the visible rows.
    pub stays_in_field: bool,

    pub locking: Locking,
    /// Under `Locking::AfterDelay`, a piece locks when it has rested in one place for this long.
    pub lock_delay_ms: u64,
    /// Under `Locking::AfterDelay`, a piece has this many shifts and turns once it has touched the
    /// ground. It gets them all back when it reaches a new lowest row.
    pub move_resets: u8,
    /// If this is false, only a key locks a piece.
    pub auto_lock: bool,

    pub speed: Speed,
    /// With this, a row takes as long at every level.
    pub fixed_row_time: Option<Ticks>,
    pub gravity_rise: Option<GravityRise>,
    pub feel: Feel,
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
    pub multiplier: Option<Multiplier>,
    pub garbage: GarbageRules,
    pub costs: TimeCosts,

    pub look: Appearance,
    /// The name of the keys that it came with, if those are not the usual ones.
    pub key_layout: Option<&'static str>,
    /// Whether its players go by their rate of quads, their droughts and their burns.
    pub is_played_for_quads: bool,
    /// Whether they go by the VS score, which adds the garbage that they clear to their attack.
    pub has_vs_score: bool,
}

impl Rules {
    /// Returns every built-in rule set. The first is the default. Replays depend on every value in them.
    pub fn built_in() -> Vec<Self> {
        vec![Self::modern(), Self::jetris(), Self::gerbtris(), Self::classic(), Self::tetrio()]
    }

    /// Returns the rule set of that name, or else the default one.
    pub fn named(name: Option<&str>) -> Result<Self, SpecError> {
        let mut all = Self::built_in();
        let Some(name) = name else { return Ok(all.swap_remove(0)) };
        if let Some(index) = all.iter().position(|known| known.name == name) {
            return Ok(all.swap_remove(index));
        }
        let known: Vec<_> = all.iter().map(|known| known.name.as_str()).collect();
        Err(SpecError::UnknownName { what: "rules", found: quoted(name), known: known.join(", ") })
    }

    pub fn modern() -> Self {
        Self {
            name: "modern".into(),
            summary: "Hold, ghost, wall kicks, T-spins".into(),
            randomizer: Randomizer::Bag,
            previews: 5,
            hold: true,
            ghost: true,
            hard_drop: true,
            counter_clockwise: true,
            half_turns: true,
            holding_is_finesse: true,
            rotation: RotationSystem::Srs,
            size: Size::USUAL,
            spawn: Spawn { orientation: Orientation::North, x: 4, y: 20 },
            ceiling: ROWS,
            top_out: TopOut::AboveField,
            lock_out: true,
            clutch: false,
            spins: Spins::TSpins,
            drops_only: false,
            stays_in_field: false,
            locking: Locking::AfterDelay,
            lock_delay_ms: 500,
            move_resets: 15,
            auto_lock: true,
            speed: Speed::Guideline,
            fixed_row_time: None,
            gravity_rise: None,
            feel: Feel::Plain,
            start_levels: 1..=99,
            levels: Levels::EveryTenLines,
            scoring: Scoring::Guideline,
            soft_drop_points: 1,
            hard_drop_points: 2,
            bell: false,
            attack: AttackTable::standard(),
            multiplier: None,
            garbage: GarbageRules::STANDARD,
            costs: TimeCosts::NONE,
            look: Appearance::Any,
            key_layout: None,
            is_played_for_quads: false,
            has_vs_score: false,
        }
    }

    /// Returns the rules of TETR.IO's league in its second season.
    pub fn tetrio() -> Self {
        Self {
            name: "tetrio".into(),
            summary: "TETR.IO's league: all spins, surge".into(),
            rotation: RotationSystem::SrsPlus,
            spawn: Spawn { orientation: Orientation::North, x: 4, y: 21 },
            lock_out: false,
            clutch: true,
            spins: Spins::AllMiniPlus,
            speed: Speed::Tetrio,
            gravity_rise: Some(GravityRise { after_ms: 120_000, thousandths_per_minute: 12_600 }),
            feel: Feel::Tetrio,
            scoring: Scoring::Tetrio,
            attack: AttackTable::tetrio(),
            multiplier: Some(Multiplier {
                first_thousandths: 1000,
                after_ms: 180_000,
                thousandths_per_minute: 480,
                by_frames: true,
            }),
            garbage: GarbageRules { delay_ms: 333, cap: Some(8), opener_pieces: 14, ..GarbageRules::STANDARD },
            has_vs_score: true,
            ..Self::modern()
        }
    }

    fn jetris() -> Self {
        Self {
            name: "jetris".into(),
            summary: "Jetris CE: no hold, steady speed-up".into(),
            previews: 1,
            hold: false,
            ghost: false,
            half_turns: false,
            rotation: RotationSystem::InBox,
            spawn: Spawn { orientation: Orientation::North, x: 4, y: 18 },
            ceiling: VISIBLE_ROWS,
            top_out: TopOut::InSpawnRow,
            spins: Spins::None,
            locking: Locking::WhenFallIsBlocked,
            speed: Speed::Twelfths,
            scoring: Scoring::Flat([0, 100, 300, 500, 800]),
            soft_drop_points: 0,
            hard_drop_points: 0,
            look: Appearance::Flat,
            ..Self::modern()
        }
    }

    fn gerbtris() -> Self {
        Self {
            name: "gerbtris".into(),
            summary: "Gerbtris: slow, turns clockwise only".into(),
            randomizer: Randomizer::UniformAfterT,
            hard_drop: false,
            counter_clockwise: false,
            start_levels: 1..=1,
            levels: Levels::Fixed,
            scoring: Scoring::Flat([0, 10, 20, 30, 40]),
            bell: true,
            look: Appearance::Any,
            key_layout: Some("gerbtris"),
            ..Self::jetris()
        }
    }

    fn classic() -> Self {
        Self {
            name: "classic".into(),
            summary: "The NES game, to the frame".into(),
            randomizer: Randomizer::Nes,
            hard_drop: false,
            holding_is_finesse: false,
            rotation: RotationSystem::Nes,
            spawn: Spawn { orientation: Orientation::South, x: 5, y: 19 },
            top_out: TopOut::Overlapping,
            speed: Speed::NesFrames,
            start_levels: 0..=29,
            levels: Levels::Nes,
            scoring: Scoring::Nes,
            soft_drop_points: 1,
            look: Appearance::NesLevels,
            is_played_for_quads: true,
            ..Self::jetris()
        }
    }

    /// Whether a score shows the starting level, which here decides how long the game stays slow.
    pub fn lists_start_level(&self) -> bool {
        self.levels == Levels::Nes
    }

    /// Whether it has spins, combos, back-to-back clears and perfect clears.
    #[inline]
    pub fn has_bonuses(&self) -> bool {
        matches!(self.scoring, Scoring::Guideline | Scoring::Tetrio)
    }

    /// Extends or ends the streaks by a lock, and returns its clear as these rules see it.
    #[inline]
    pub fn judge(&self, clear: Clear, streak: &mut Streak) -> Clear {
        if self.has_bonuses() {
            streak.judge(clear, &self.attack.perfect_clear_links)
        } else {
            Clear { perfect: false, ..clear }
        }
    }

    /// Returns what attacks are multiplied by at `time_ms`.
    #[inline]
    pub fn factor(&self, time_ms: u64) -> Factor {
        self.multiplier.map_or(Factor::ONE, |multiplier| multiplier.factor(time_ms))
    }

    /// Returns the time that a piece takes to fall one row.
    #[inline]
    pub fn row_time(&self, level: u64, now: Ticks) -> Ticks {
        let of_level = self.fixed_row_time.unwrap_or_else(|| self.speed.row_time(level));
        self.gravity_rise.map_or(of_level, |rise| rise.row_time(of_level, now))
    }

    /// Whether a piece falls all the way in no time.
    pub fn falls_instantly(&self, level: u64, now: Ticks) -> bool {
        self.row_time(level, now) <= ROW_TIME_AT_20G
    }

    /// Whether a piece that locks with its lowest cell in this row ends the game, if it clears so many lines.
    #[inline]
    pub fn is_lock_out(&self, bottom: i8, lines: usize) -> bool {
        let is_saved = self.clutch && lines > 0;
        self.lock_out && bottom >= self.size.height && !is_saved
    }

    /// Changes the size of the field. Pieces still appear in the middle, and as far from the top.
    pub(crate) fn resize(&mut self, size: Size) {
        let has_middle_column = size.width % 2 == 1;
        if has_middle_column {
            self.spawn.x = size.width / 2;
        } else {
            self.spawn.x -= (self.size.width - size.width) / 2;
        }
        self.spawn.y -= self.size.height - size.height;

        if self.ceiling == self.size.height {
            self.ceiling = size.height;
        }
        self.size = size;
    }

    /// Reads a board from outside the game, if a game of these rules could have it.
    pub fn read_board(&self, board: &types::Board) -> Result<Board, InvalidBoard> {
        let board = self.read_edited_board(board)?;
        match board.first_full_row() {
            Some(row) => Err(InvalidBoard::FullRow(row)),
            None => Ok(board),
        }
    }

    /// Reads a board that was made by hand. It may have full rows, which go with the next lock.
    pub fn read_edited_board(&self, board: &types::Board) -> Result<Board, InvalidBoard> {
        let rows = board.rows();
        if rows.len() > self.ceiling as usize {
            let row = rows.len() - 1;
            return Err(InvalidBoard::AboveCeiling { row, rules: self.name.clone(), last: self.ceiling - 1 });
        }
        self.check_width("board", board)?;
        Ok(Board::from_rows(self.size.width, rows))
    }

    /// Reads an outline from outside the game, if it lies on empty cells of the visible field.
    pub fn read_outline(&self, outline: &types::Board, board: &Board) -> Result<Outline, InvalidBoard> {
        let rows = outline.rows();
        if rows.len() > self.size.height as usize {
            return Err(InvalidBoard::OutlineAboveField { row: rows.len() - 1, last: self.size.height - 1 });
        }
        self.check_width("outline", outline)?;

        for (y, row) in rows.iter().enumerate() {
            for (x, cell) in row.cells().enumerate() {
                if cell != Cell::Empty && board.field().is_filled(x as i8, y as i8) {
                    return Err(InvalidBoard::OutlineOnBoard { x, y });
                }
            }
        }
        Ok(Outline::from_rows(outline.clone()))
    }

    fn check_width(&self, what: &'static str, board: &types::Board) -> Result<(), InvalidBoard> {
        let width = self.size.width;
        for (row, cells) in board.rows().iter().enumerate() {
            if !cells.is_empty() && cells.width() != width as usize {
                return Err(InvalidBoard::OtherWidth { what, row, found: cells.width(), width });
            }
        }
        Ok(())
    }
}

/// How a stack that has grown too high ends the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TopOut {
    /// A piece appears above the visible rows. The game ends if it overlaps as it appears.
    AboveField,
    /// The game ends if a piece locks without having fallen.
    InSpawnRow,
    /// The game ends if a piece locks while it overlaps.
    Overlapping,
}

/// How a piece starts to fall, and what the numbers of a player's handling mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feel {
    /// A piece that appears above the field falls a row at once.
    Plain,
    /// It falls that row a moment later. A soft drop has a least speed and is instant from 41 on, and the DAS cut
    /// acts only at a wall.
    Tetrio,
}

/// When a piece on the ground locks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Locking {
    /// It locks when the lock delay has passed, or when it has no move resets left.
    AfterDelay,
    /// It locks when gravity or a soft drop tries to move it down.
    WhenFallIsBlocked,
}

/// How a rule set would like to be drawn. It does not change the play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Appearance {
    /// The frontend draws it as it likes.
    Any,
    /// Cells are plain, with no edges.
    Flat,
    /// The colours change with the level, as in the NES game.
    NesLevels,
}

const WHITE: u32 = 0xfcfcfc;

/// Each level has one colour for J and S, and one for L and Z. The NES game's darkest are lightened
/// here, so that they can be seen on black.
const NES_PALETTES: [[u32; 2]; 10] = [
    [0x3070ff, 0x3cbcfc],
    [0x00a800, 0xb8f818],
    [0xd800cc, 0xf878f8],
    [0x3070ff, 0x58d854],
    [0xf01868, 0x58f898],
    [0x58f898, 0x6888fc],
    [0xf83800, 0x909090],
    [0x8060ff, 0xd82848],
    [0x3070ff, 0xf83800],
    [0xf83800, 0xfca044],
];

impl Appearance {
    /// Returns the colour of each kind of piece at `level`, if this look has its own.
    pub fn colors(self, level: u64) -> Option<[Rgb; 7]> {
        if self != Self::NesLevels {
            return None;
        }
        let [first, second] = NES_PALETTES[level as usize % NES_PALETTES.len()];
        Some(Kind::ALL.map(|kind| match kind {
            Kind::I | Kind::O | Kind::T => Rgb::from_hex(WHITE),
            Kind::J | Kind::S => Rgb::from_hex(first),
            Kind::L | Kind::Z => Rgb::from_hex(second),
        }))
    }
}
