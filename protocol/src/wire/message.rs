//! What the engine sends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Action, Actions, Board, Cells, Clock, Event, Id, Location, Name, Spin, State, Status, is_default};

/// A message: the one reply to a command, or a push.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Message")]
pub struct Envelope {
    #[serde(flatten)]
    pub message: Message,
    /// The `id` of the command that this answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// True if this answers no command.
    #[serde(default, skip_serializing_if = "is_default")]
    pub push: bool,
}

impl Envelope {
    pub fn reply(message: Message, id: Option<Id>) -> Self {
        Self { message, id, push: false }
    }

    pub fn push(message: Message) -> Self {
        Self { message, id: None, push: true }
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    Hello(Hello),
    /// A game's whole state. It replaces whatever the reader holds.
    Snapshot {
        game: u64,
        seq: u64,
        state: Box<State>,
        /// What `reclaim` asks for. Only the player is given it.
        #[serde(skip_serializing_if = "Option::is_none")]
        secret: Option<String>,
    },
    Delta {
        game: u64,
        seq: u64,
        /// A JSON Merge Patch (RFC 7396) on the state.
        #[schemars(with = "serde_json::Map<String, Value>")]
        patch: Value,
        events: Vec<Event>,
        /// The next placements, if `place` asked for them.
        #[serde(skip_serializing_if = "Option::is_none")]
        moves: Option<Vec<Placement>>,
    },
    Placements {
        game: u64,
        moves: Vec<Placement>,
    },
    Saved {
        game: u64,
        save: Value,
    },
    Games {
        games: Vec<GameEntry>,
        matches: Vec<MatchEntry>,
    },
    /// Pushed once after `list` with `notify`, when the list would differ.
    GamesChanged,
    Scores {
        scores: Vec<Score>,
        #[serde(skip_serializing_if = "Option::is_none")]
        warning: Option<String>,
    },
    Unfinished {
        replays: Vec<UnfinishedEntry>,
    },
    /// Pushed when a game that this connection followed is gone.
    Closed {
        game: u64,
    },
    /// Pushed when the engine stops.
    Bye {
        reason: String,
    },
    Ok,
    Error {
        code: Name,
        message: String,
    },
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// The engine's first line.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Hello {
    pub protocol: u64,
    pub engine: String,
    pub rules: Vec<Name>,
    pub modes: Vec<Name>,
    /// What a menu needs to know of each of `rules`.
    pub rule_details: Vec<RuleDetails>,
    /// What a menu needs to know of each of `modes`.
    pub mode_details: Vec<ModeDetails>,
    /// Where this engine listens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub socket: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RuleDetails {
    pub name: Name,
    pub summary: Name,
    pub min_level: u64,
    pub max_level: u64,
    pub actions: Actions,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ModeDetails {
    pub name: Name,
    pub summary: Name,
    /// Whether the clock decides the result.
    pub timed: bool,
    /// `score` or `time_ms`. Absent if the mode never ranks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranks_by: Option<Name>,
}

/// A place where a piece can come to rest.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Placement {
    pub location: Location,
    pub spin: Spin,
    pub cells: Cells,
    /// Whether the move starts with a hold.
    pub hold: bool,
    /// The fewest actions that lock the piece there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Vec<Action>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Box<PlacementResult>>,
}

/// The game just after a placement.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlacementResult {
    pub board: Board,
    /// Lines that the placement clears.
    pub lines: u64,
    pub tops_out: bool,
    /// For each column, one more than its highest filled row.
    pub heights: [u8; 10],
    /// Empty cells below the top of their column.
    pub holes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GameEntry {
    pub game: u64,
    pub player: String,
    pub status: Status,
    pub rules: Name,
    pub mode: Name,
    pub clock: Clock,
    /// The number of the connection that plays it. Absent if that has left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#match: Option<u64>,
    /// True if it is a replay being shown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub playback: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MatchEntry {
    pub r#match: u64,
    pub status: Status,
    pub rules: Name,
    pub clock: Clock,
    pub games: Vec<u64>,
    pub players: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Score {
    pub rules: Name,
    pub mode: Name,
    /// The place in the list of its rule set and mode, from 1.
    pub rank: u64,
    pub player: String,
    pub score: u64,
    pub lines: u64,
    pub level: u64,
    pub pieces: u64,
    pub time_ms: u64,
    /// When the game ended, in RFC 3339 form.
    pub date: String,
    pub splits_ms: Vec<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
}

/// A recorded game that `continue` can take up.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct UnfinishedEntry {
    pub replay: String,
    pub player: String,
    pub rules: Name,
    pub mode: Name,
    pub clock: Clock,
}
