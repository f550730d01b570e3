//! The state of one game: all that a frontend draws.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::board::Board;
use super::diff::{Diff, Replaced, diffed_by_field};
use super::ids::{GameId, MatchId};
use super::piece::{Cells, Kind, Orientation};
use super::serde_helpers::{known_items, present};

/// What moves a game's time: `advance` commands if it is manual, or else the engine itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the comment on the type covers them")]
pub enum Clock {
    #[default]
    Manual,
    Realtime,
}

impl Replaced for Clock {}

/// Whether a game is running. Only a match that lacks its second player is waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the comment on the type covers them")]
pub enum Status {
    #[default]
    Playing,
    Paused,
    Over,
    Waiting,
}

impl Replaced for Status {}

diffed_by_field! {
    /// A game. It never holds `null`: what is absent is none.
    pub struct State, patched by StatePatch {
        /// The name of the rule set.
        pub rules: String,
        /// The name of the mode. The games of a match have `versus`.
        pub mode: String,
        /// What moves the game's time.
        pub clock: Clock,
        /// Absent while a match is live.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub seed: Option<u64>,
        /// The player's name.
        pub player: String,
        /// The columns of the field.
        pub width: u64,
        /// The visible rows.
        pub height: u64,
        /// The actions that this game has.
        #[serde(deserialize_with = "known_items")]
        pub actions: Vec<Action>,
        /// Whether the game is running.
        pub status: Status,
        /// Why the game is over.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub outcome: Option<String>,
        /// Once the game is over, whether its goal was met or its match won.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub won: Option<bool>,
        /// What a player who forfeited gave as the cause.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub reason: Option<String>,
        /// The locked cells.
        pub board: Board,
        /// Absent in a countdown, between two `classic` pieces, and once the game is over.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub piece: Option<Piece>,
        /// Where a hard drop would land.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub ghost: Option<Cells>,
        /// The previews, the next piece first.
        pub next: Vec<Kind>,
        /// The piece in hold.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub hold: Option<Kind>,
        /// Whether `hold` would work now.
        pub can_hold: bool,
        /// The points so far.
        pub score: u64,
        /// Lines cleared.
        pub lines: u64,
        /// The present level.
        pub level: u64,
        /// Pieces locked.
        pub pieces: u64,
        /// Time played. Pauses and the countdown add none.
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
        /// Present if the mode has one.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub goal: Option<Goal>,
        /// In a race, the time at every tenth line.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub splits_ms: Option<Vec<u64>>,
        /// Counts as of the last lock.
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
        /// Present if the game is one of a match.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub r#match: Option<Match>,
        /// Present if the game is a replay being shown.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub playback: Option<Playback>,
        /// Something could not be stored. The game goes on.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub warning: Option<String>,
    }
}

diffed_by_field! {
    /// The piece in play. `x` and `y` are its centre.
    pub struct Piece, patched by PiecePatch {
        /// Which piece it is.
        pub r#type: Kind,
        /// The way that it faces.
        pub orientation: Orientation,
        /// The column of its centre, from 0 at the left.
        pub x: i8,
        /// The row of its centre, from 0 at the bottom.
        pub y: i8,
        /// The cells that it covers, sorted.
        pub cells: Cells,
    }
}

diffed_by_field! {
    /// What ends the game with a win.
    pub struct Goal, patched by GoalPatch {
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

diffed_by_field! {
    /// Counts as of the last lock.
    pub struct Stats, patched by StatsPatch {
        /// Keys pressed.
        pub keys: u64,
        /// Pieces that took more keys than they needed.
        pub finesse_faults: u64,
        /// Rounded to two decimals.
        pub pieces_per_second: f64,
        /// Rounded to two decimals.
        pub keys_per_piece: f64,
        /// Clears of one line.
        pub singles: u64,
        /// Clears of two lines.
        pub doubles: u64,
        /// Clears of three lines.
        pub triples: u64,
        /// Clears of four lines.
        pub quads: u64,
        /// T-spins of either kind, with or without a clear.
        pub t_spins: u64,
        /// Clears that earned the back-to-back bonus.
        pub back_to_backs: u64,
        /// Clears that left the board empty.
        pub perfect_clears: u64,
        /// The highest `combo` reached.
        pub max_combo: u64,
        /// Lines of attack made, cancelling included. Counted outside matches too.
        pub attack: u64,
    }
}

diffed_by_field! {
    /// A player's best ranked game in a rule set and mode.
    pub struct Best, patched by BestPatch {
        /// Its points.
        pub score: u64,
        /// Its time.
        pub time_ms: u64,
        /// Its time at every tenth line, if it was a race.
        pub splits_ms: Vec<u64>,
    }
}

diffed_by_field! {
    /// This game's part in a match.
    pub struct Match, patched by MatchPatch {
        /// The match's number.
        pub id: MatchId,
        /// The other game.
        pub opponent: GameId,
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

diffed_by_field! {
    /// Present if the game is a replay being shown.
    pub struct Playback, patched by PlaybackPatch {
        /// Whether it is moving on by itself.
        pub playing: bool,
        /// How many times faster than real time it plays.
        pub speed: f64,
        /// The moment shown, a countdown included.
        pub position_ms: u64,
        /// The length of the replay.
        pub duration_ms: u64,
        /// Whether the file ends with a result, which playing it has confirmed.
        pub verified: bool,
    }
}
