//! The modes: what ends a game, and what it is ranked by. Any mode goes with any rule set.

use minoline_protocol::commands::NamedSpin;

#[derive(Clone, Debug, PartialEq)]
pub struct Mode {
    pub name: String,
    pub summary: String,
    pub goal: Goal,
    /// A mode without a measure keeps no scores.
    pub ranks_by: Option<Measure>,
    pub gravity: bool,
    pub undo: bool,
    pub level_rises: bool,
    /// Whether clears send garbage.
    pub attacks: bool,
    /// Whether the game ends when the pieces of its setup are used up.
    pub finite_queue: bool,
    pub refill: Option<Refill>,
    /// A row of garbage rises this often.
    pub rising_garbage_ms: Option<u64>,
    /// Whether the game ends when a combo does.
    pub keep_combo: bool,
}

/// The garbage on the board is topped up to this many rows, at the start and after each piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refill {
    pub rows: u64,
    pub rows_after_clear: u64,
}

/// What ends a game with a win.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    None,
    /// The player clears this many lines.
    Lines(u64),
    /// The player lasts this long.
    Milliseconds(u64),
    /// The player clears this many rows of garbage. Without a refill they are all there from the start.
    Garbage(u64),
    Pieces(u64),
    PerfectClears(u64),
    Combo(u64),
    Spin(NamedSpin),
    /// The player fills the outline of the setup, and no other cell.
    Outline,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Score,
    /// Only a game that reaches its goal has a time.
    Time,
}

impl Mode {
    /// Returns the modes that one player can choose. The first is the default.
    pub fn built_in() -> Vec<Self> {
        vec![
            Self::plain("endless", "Play until you top out"),
            Self { goal: Goal::Lines(150), ..Self::plain("marathon", "Top score in 150 lines") },
            Self::race("sprint", "Clear 40 lines against the clock", Goal::Lines(40)),
            Self { goal: Goal::Milliseconds(120_000), ..Self::plain("ultra", "Top score in two minutes") },
            Self::race("dig", "Dig through ten rows of garbage", Goal::Garbage(10)),
            Self::practice(),
        ]
    }

    /// Returns the mode of both games of a match. The level stays, so that garbage decides and not gravity.
    pub fn versus() -> Self {
        Self { ranks_by: None, level_rises: false, attacks: true, ..Self::plain("versus", "Outlast the opponent") }
    }

    pub fn practice() -> Self {
        Self { ranks_by: None, gravity: false, undo: true, ..Self::plain("practice", "No gravity, and undo") }
    }

    fn race(name: &str, summary: &str, goal: Goal) -> Self {
        Self { goal, ranks_by: Some(Measure::Time), ..Self::plain(name, summary) }
    }

    fn plain(name: &str, summary: &str) -> Self {
        Self {
            name: name.into(),
            summary: summary.into(),
            goal: Goal::None,
            ranks_by: Some(Measure::Score),
            gravity: true,
            undo: false,
            level_rises: true,
            attacks: false,
            finite_queue: false,
            refill: None,
            rising_garbage_ms: None,
            keep_combo: false,
        }
    }

    pub fn is_race(&self) -> bool {
        self.ranks_by == Some(Measure::Time)
    }

    /// Whether the time matters to the player, because the game is a race or has a time limit.
    pub fn is_timed(&self) -> bool {
        self.is_race() || matches!(self.goal, Goal::Milliseconds(_))
    }
}
