//! The levels at which a bot can play.

/// The strongest level. The weakest is 1.
pub const MAX_LEVEL: u64 = LEVELS.len() as u64;

/// How fast a bot plays, and how far the built-in one looks.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    /// The pace of any bot that plays a person.
    pub pieces_per_second: f64,
    /// How many positions the built-in bot's search keeps after each piece.
    pub width: usize,
    /// How many pieces the built-in bot looks ahead.
    pub depth: usize,
}

const LEVELS: [Level; 10] = [
    Level { pieces_per_second: 0.3, width: 1, depth: 1 },
    Level { pieces_per_second: 0.45, width: 1, depth: 1 },
    Level { pieces_per_second: 0.6, width: 2, depth: 2 },
    Level { pieces_per_second: 0.8, width: 4, depth: 2 },
    Level { pieces_per_second: 1.0, width: 8, depth: 3 },
    Level { pieces_per_second: 1.3, width: 12, depth: 3 },
    Level { pieces_per_second: 1.7, width: 16, depth: 4 },
    Level { pieces_per_second: 2.1, width: 24, depth: 5 },
    Level { pieces_per_second: 2.6, width: 32, depth: 6 },
    Level { pieces_per_second: 3.3, width: 48, depth: 6 },
];

impl Level {
    /// Returns the level that has this number, or the nearest one if the number is out of range.
    pub fn numbered(number: u64) -> Self {
        let index = number.clamp(1, MAX_LEVEL) - 1;
        LEVELS[index as usize]
    }
}
