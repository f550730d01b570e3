//! The state of one game: all that a frontend draws.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::patch::{self, Patchable, Update, patchable};
use super::{Actions, Board, Cells, Kind, Name, Orientation};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Clock {
    #[default]
    Manual,
    Realtime,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Playing,
    Paused,
    Over,
    Waiting,
}

patchable! {
    /// A game. It never holds `null`: what is absent is none.
    pub struct State {
        pub rules: Name,
        pub mode: Name,
        pub clock: Clock,
        /// Absent while a match is live.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub seed: Option<u64>,
        pub player: String,
        pub width: u64,
        /// The visible rows.
        pub height: u64,
        /// The actions that this game has.
        pub actions: Actions,
        pub status: Status,
        /// Why the game is over.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub outcome: Option<Name>,
        /// Once the game is over, whether its goal was met or its match won.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub won: Option<bool>,
        /// What a player who forfeited gave as the cause.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub reason: Option<String>,
        pub board: Board,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub piece: Option<Piece>,
        /// Where a hard drop would land.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ghost: Option<Cells>,
        pub next: Vec<Kind>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub hold: Option<Kind>,
        pub can_hold: bool,
        pub score: u64,
        pub lines: u64,
        pub level: u64,
        /// Pieces locked.
        pub pieces: u64,
        pub time_ms: u64,
        /// Whether the clock decides the result.
        pub timed: bool,
        /// The wait before the first piece.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub countdown_ms: Option<u64>,
        /// 0 after the first clear of a run, 1 after the second.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub combo: Option<u64>,
        /// Whether the next difficult clear earns the bonus.
        pub back_to_back: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub goal: Option<Goal>,
        /// In a race, the time at every tenth line.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub splits_ms: Option<Vec<u64>>,
        pub stats: Stats,
        /// This player's best ranked game before this one.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub best: Option<Best>,
        /// The place that the finished game took in its score list, from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rank: Option<u64>,
        /// The name of the game's recording.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub replay: Option<String>,
        /// How many connections watch a real-time game.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub watchers: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub r#match: Option<Match>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub playback: Option<Playback>,
        /// Something could not be stored. The game goes on.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }
}

patchable! {
    /// The piece in play. `x` and `y` are its centre.
    pub struct Piece {
        pub r#type: Kind,
        pub orientation: Orientation,
        pub x: i8,
        pub y: i8,
        pub cells: Cells,
    }
}

patchable! {
    /// What ends the game with a win.
    pub struct Goal {
        /// Clear this many lines.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub lines: Option<u64>,
        /// Last this long.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub time_ms: Option<u64>,
        /// Clear the rows of garbage, of which this many are left.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub garbage_left: Option<u64>,
    }
}

patchable! {
    /// Counts as of the last lock.
    pub struct Stats {
        pub keys: u64,
        pub finesse_faults: u64,
        pub pieces_per_second: f64,
        pub keys_per_piece: f64,
        pub singles: u64,
        pub doubles: u64,
        pub triples: u64,
        pub quads: u64,
        pub t_spins: u64,
        pub back_to_backs: u64,
        pub perfect_clears: u64,
        pub max_combo: u64,
        /// Lines of attack made, cancelling included. Counted outside matches too.
        pub attack: u64,
    }
}

patchable! {
    pub struct Best {
        pub score: u64,
        pub time_ms: u64,
        pub splits_ms: Vec<u64>,
    }
}

patchable! {
    /// This game's part in a match.
    pub struct Match {
        pub id: u64,
        /// The other game.
        pub opponent: u64,
        /// Lines of garbage that wait to enter this board.
        pub pending: u64,
        /// Lines sent to the opponent, after cancelling.
        pub sent: u64,
        /// 1, and one more with each rematch.
        pub round: u64,
        /// Rounds that this player has won.
        pub wins: u64,
        /// Whether this player has asked for a rematch.
        pub rematch: bool,
        /// Whether this player has left.
        pub left: bool,
    }
}

patchable! {
    /// Present if the game is a replay being shown.
    pub struct Playback {
        pub playing: bool,
        pub speed: f64,
        pub position_ms: u64,
        pub duration_ms: u64,
        /// Whether the file ends with a result, which playing it has confirmed.
        pub verified: bool,
    }
}
