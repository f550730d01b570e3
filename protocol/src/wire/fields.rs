//! The fields of each command.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Action, Board, Clock, Kind, Move, Name, is_default};

/// Declares structs in which any field may be absent, and is left out if it has its default.
macro_rules! all_optional {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* pub $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_doc])* #[serde(default, skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    )*};
}

all_optional! {
    pub struct Nothing {}

    pub struct NewGame {
        /// The format version of the replay that this line opens.
        pub version: Option<u64>,
        pub rules: Option<String>,
        pub mode: Option<String>,
        pub clock: Clock,
        /// From 0 to 2^53-1. Drawn if absent.
        pub seed: Option<u64>,
        pub level: Option<u64>,
        pub player: Option<String>,
        pub handling: Handling,
        /// Write a replay, and rank the game if it qualifies.
        pub record: bool,
        pub setup: Option<Setup>,
        pub overrides: Option<Overrides>,
        /// End the game after this many pieces.
        pub piece_limit: Option<u64>,
        /// Wait this long before the first piece.
        pub countdown_ms: u64,
        /// In a replay, the clock that the game was played on.
        pub recorded_clock: Option<Clock>,
    }

    /// How held keys repeat. What is absent stays as it is.
    pub struct Handling {
        /// The wait before a held key first repeats.
        pub das_ms: Option<u64>,
        /// The time between repeats. 0 goes to the wall at once.
        pub arr_ms: Option<u64>,
        /// A held soft drop falls this many times as fast. 0 is instant.
        pub soft_drop_factor: Option<u64>,
    }

    pub struct Setup {
        pub board: Board,
        /// Letters. The first is the piece in play, and the randomizer follows the last.
        pub queue: String,
        pub hold: Option<Kind>,
    }

    pub struct Overrides {
        pub hold: Option<bool>,
        pub half_turns: Option<bool>,
        pub gravity: Option<bool>,
        pub ghost: Option<bool>,
        pub previews: Option<u64>,
        pub randomizer: Option<Randomizer>,
    }

    pub struct Input {
        pub action: Option<Action>,
        pub actions: Option<Vec<Action>>,
        /// Then move a manual clock on, as `advance` does.
        pub advance_ms: Option<u64>,
    }

    pub struct Forfeit {
        pub reason: Option<String>,
    }

    pub struct Placements {
        /// Give each move a shortest `path`.
        pub paths: bool,
        /// Give each move its `result`.
        pub results: bool,
    }

    pub struct Place {
        pub r#move: Option<Move>,
        /// An index into the `moves` of `placements`.
        pub index: Option<u64>,
        /// Put the next piece's `moves` in the reply.
        pub placements: bool,
        /// Give each of those moves a shortest `path`.
        pub paths: bool,
        /// Give each of those moves its `result`.
        pub results: bool,
    }

    pub struct Fork {
        /// Deal the unseen pieces from this seed.
        pub seed: Option<u64>,
        pub clock: Clock,
        /// Go on in `practice` mode.
        pub practice: bool,
    }

    pub struct List {
        /// Push `games_changed` once, when the list would next differ.
        pub notify: bool,
    }

    pub struct Scores {
        pub rules: Option<String>,
        pub mode: Option<String>,
    }

    pub struct OpenReplay {
        /// The name of a replay that the engine has stored.
        pub replay: Option<String>,
        /// The text of a replay file, or the next part of it.
        pub text: Option<String>,
        /// More of the text follows in another `open_replay`.
        pub more: bool,
    }

    pub struct SteerPlayback {
        pub playing: Option<bool>,
        pub speed: Option<f64>,
        /// Seek to this time.
        pub position_ms: Option<u64>,
        /// Step this many pieces on, or back if negative.
        pub pieces: Option<i64>,
    }

    /// A result. Only the fields that are present are checked.
    pub struct Claim {
        pub outcome: Option<Name>,
        pub score: Option<u64>,
        pub lines: Option<u64>,
        pub level: Option<u64>,
        pub pieces: Option<u64>,
        pub time_ms: Option<u64>,
        pub board: Option<Board>,
    }

    pub struct NewMatch {
        /// The format version of the replay that this line opens.
        pub version: Option<u64>,
        pub rules: Option<String>,
        pub clock: Clock,
        /// Only together with `opponent`, since whoever picks the seed knows every piece.
        pub seed: Option<u64>,
        pub level: Option<u64>,
        pub player: Option<String>,
        /// Play the second seat too, under this name.
        pub opponent: Option<String>,
        pub handling: Handling,
        /// Write a replay when the match is over.
        pub record: bool,
        /// End the match as a draw when a player has placed this many pieces.
        pub piece_limit: Option<u64>,
        pub countdown_ms: u64,
        /// Join a waiting match with the same rule set, clock, level and piece limit instead, if there is one.
        pub or_join: bool,
    }
}

impl Handling {
    /// The upper limit of each field.
    pub const MAX: u64 = 10_000;
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Randomizer {
    Bag,
    Uniform,
}

impl Input {
    pub fn tap(action: Action) -> Self {
        Self { action: Some(action), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub action: Action,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Advance {
    pub ms: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Load {
    pub save: Value,
    #[serde(default)]
    pub clock: Clock,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reclaim {
    pub secret: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Continue {
    pub replay: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JoinMatch {
    pub r#match: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handling: Handling,
}
