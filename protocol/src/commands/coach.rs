//! The commands of the coach: hints, reviews and drills.

use super::struct_macro::{all_optional, command_structs};
use crate::types::{Aim, Move};

all_optional! {
    /// Asks for the best move in a game. If the connection plays that game, it no longer ranks.
    pub struct Hint {
        /// What to play for. The default follows from the game's mode.
        pub aim: Option<Aim>,
        /// Reply with `job` at once, and push the result.
        pub background: bool,
    }

    /// Judges every placement in one game of an open replay.
    pub struct Review {
        /// What the player is taken to have played for. The default follows from the game's mode.
        pub aim: Option<Aim>,
        /// Keep the worst mistakes as drills of the game's player.
        pub drills: bool,
        /// Reply with `job` at once, and push the progress and the result.
        pub background: bool,
    }

    /// Lists the drills that are not yet solved.
    pub struct Drills {
        /// List only those of this player.
        pub player: Option<String>,
    }

    /// Removes drills, whether they are solved or not.
    pub struct DeleteDrills {
        /// Remove only those of this player.
        pub player: Option<String>,
    }
}

command_structs! {
    /// Answers a drill.
    pub struct Answer {
        /// The drill's name, as `drills` gives it.
        pub drill: String,
        /// The first move in the drill's game.
        pub r#move: Move,
    }
}

impl Answer {
    /// Answers `drill` with a move.
    pub fn new(drill: impl Into<String>, r#move: Move) -> Self {
        Self { drill: drill.into(), r#move }
    }
}
