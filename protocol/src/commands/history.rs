//! The commands on past games: their history, and their stored replays.

use super::struct_macro::{all_optional, command_structs};
use crate::types::Source;

all_optional! {
    /// Sums up the history, for each player and kind of game.
    pub struct Stats {
        /// Only the games of this rule set.
        pub rules: Option<String>,
        /// Only the games of this mode. That of a match is `versus`.
        pub mode: Option<String>,
        /// Only the games of this player.
        pub player: Option<String>,
        /// Only the games of this source. The default is `played` and `scripted`.
        pub source: Option<Source>,
        /// Give each summary at most this many points for charts. The default is 60.
        pub points: Option<u64>,
    }

    /// Lists a page of the history, in the order in which the games entered it.
    pub struct History {
        /// Only the games of this rule set.
        pub rules: Option<String>,
        /// Only the games of this mode. That of a match is `versus`.
        pub mode: Option<String>,
        /// Only the games of this player.
        pub player: Option<String>,
        /// Only the games of this source. The default is `played` and `scripted`.
        pub source: Option<Source>,
        /// The `next` of the page before. The default is the start.
        pub cursor: u64,
        /// List at most this many games. The default is 100.
        pub page_size: Option<u64>,
    }

    /// Lists a page of the stored replays, the newest first.
    pub struct Replays {
        /// Only the games of this source. The default is all but `training`.
        pub source: Option<Source>,
        /// Leave out this many of the newest.
        pub offset: u64,
        /// List at most this many replays. The default is 100.
        pub page_size: Option<u64>,
    }
}

command_structs! {
    /// Keeps a replay for good, or lets it be removed again when room is needed.
    pub struct KeepReplay {
        /// The name of a stored replay.
        pub replay: String,
        /// The default is true.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub keep: Option<bool>,
    }

    /// Deletes a stored replay. The game's score and its record stay.
    pub struct DeleteReplay {
        /// The name of a stored replay.
        pub replay: String,
    }
}

impl KeepReplay {
    /// Keeps the replay called `replay`, or stops keeping it.
    pub fn new(replay: impl Into<String>, keep: bool) -> Self {
        Self { replay: replay.into(), keep: Some(keep) }
    }
}

impl DeleteReplay {
    /// Deletes the replay called `replay`.
    pub fn new(replay: impl Into<String>) -> Self {
        Self { replay: replay.into() }
    }
}
