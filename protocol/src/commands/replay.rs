//! The commands on recorded games.

use super::struct_macro::{all_optional, command_structs};
use crate::types::Board;

all_optional! {
    /// Lists recorded games that can be continued.
    pub struct Unfinished {}

    /// Opens a replay to be shown. It takes one of `replay`, `newest`, or `text` and maybe `more`.
    pub struct OpenReplay {
        /// The name of a replay that the engine has stored.
        pub replay: Option<String>,
        /// Open the stored replay that was played last, of those in which a piece was played.
        pub newest: bool,
        /// The text of a replay file, or the next part of it.
        pub text: Option<String>,
        /// More of the text follows in another `open_replay`.
        pub more: bool,
    }

    /// Plays, stops, seeks or steps in an open replay.
    pub struct Playback {
        /// Whether it moves on by itself.
        pub playing: Option<bool>,
        /// How many times faster than real time it plays.
        pub speed: Option<f64>,
        /// Seek to this time.
        pub position_ms: Option<u64>,
        /// Seek to where this piece of the game has just appeared. The first is 1.
        pub piece: Option<u64>,
        /// Step this many pieces on, or back if negative.
        pub pieces: Option<i64>,
    }

    /// Checks the state against a claimed result. Only the fields that are present are checked.
    pub struct Verify {
        /// Why the game is over.
        pub outcome: Option<String>,
        /// The points.
        pub score: Option<u64>,
        /// Lines cleared.
        pub lines: Option<u64>,
        /// The level.
        pub level: Option<u64>,
        /// Pieces locked.
        pub pieces: Option<u64>,
        /// Time played.
        pub time_ms: Option<u64>,
        /// The locked cells.
        pub board: Option<Board>,
    }
}

command_structs! {
    /// Takes up a recorded game.
    pub struct Continue {
        /// The name of the recording, as `unfinished` gives it.
        pub replay: String,
    }
}

impl Continue {
    /// Takes up the recording called `replay`.
    pub fn new(replay: impl Into<String>) -> Self {
        Self { replay: replay.into() }
    }
}
