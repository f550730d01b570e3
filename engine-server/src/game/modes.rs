//! The modes, as data: what ends a game and what it is ranked by.

pub struct Mode {
    pub name: &'static str,
    pub summary: &'static str,
    pub goal: Goal,
    pub ranks_by: Option<Measure>,
    pub gravity: bool,
    pub undo: bool,
    pub level_rises: bool,
    pub attacks: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    None,
    Lines(u64),
    Milliseconds(u64),
    /// Clear the rows of garbage that the game starts with.
    Garbage(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Score,
    /// Only a game that reaches its goal has a time.
    Time,
}

const ENDLESS: Mode = Mode {
    name: "endless",
    summary: "Play until you top out",
    goal: Goal::None,
    ranks_by: Some(Measure::Score),
    gravity: true,
    undo: false,
    level_rises: true,
    attacks: false,
};

pub static PRACTICE: Mode =
    Mode { name: "practice", summary: "No gravity, and undo", ranks_by: None, gravity: false, undo: true, ..ENDLESS };

/// The mode of both games of a match. The level stays, so that garbage decides and not gravity.
pub static VERSUS: Mode = Mode {
    name: "versus",
    summary: "Outlast the opponent",
    ranks_by: None,
    level_rises: false,
    attacks: true,
    ..ENDLESS
};

/// The modes that one player can choose.
pub static MODES: [&Mode; 6] = [
    &ENDLESS,
    &Mode { name: "marathon", summary: "Top score in 150 lines", goal: Goal::Lines(150), ..ENDLESS },
    &Mode {
        name: "sprint",
        summary: "Clear 40 lines against the clock",
        goal: Goal::Lines(40),
        ranks_by: Some(Measure::Time),
        ..ENDLESS
    },
    &Mode { name: "ultra", summary: "Top score in two minutes", goal: Goal::Milliseconds(120_000), ..ENDLESS },
    &Mode {
        name: "dig",
        summary: "Dig through ten rows of garbage",
        goal: Goal::Garbage(10),
        ranks_by: Some(Measure::Time),
        ..ENDLESS
    },
    &PRACTICE,
];

impl Mode {
    pub fn is_race(&self) -> bool {
        self.ranks_by == Some(Measure::Time)
    }

    pub fn is_timed(&self) -> bool {
        self.is_race() || matches!(self.goal, Goal::Milliseconds(_))
    }
}
