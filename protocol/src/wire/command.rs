//! What a peer may send.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json::Json;
use super::strict::FieldError;
use super::{Action, Board, Clock, Kind, Move, Name, is_default};

/// Ties each name to its fields. Serde's own tagged enums lose the name of a faulty field.
macro_rules! commands {
    ($($(#[doc = $doc:literal])+ $name:literal => $variant:ident($fields:ty),)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "type")]
        pub enum Command {
            $($(#[doc = $doc])+ #[serde(rename = $name)] $variant($fields),)*
        }

        impl Command {
            pub const NAMES: &[&str] = &[$($name),*];

            pub(super) fn from_fields(name: &str, fields: &Json) -> Option<Result<Self, FieldError>> {
                match name {
                    $($name => Some(Deserialize::deserialize(fields).map(Self::$variant)),)*
                    _ => None,
                }
            }

            /// Each command's name, description and fields.
            pub(super) fn schemas(generator: &mut SchemaGenerator) -> Vec<(&str, &str, Schema)> {
                vec![$(($name, concat!($($doc),+).trim(), <$fields>::json_schema(generator))),*]
            }
        }
    };
}

commands! {
    /// Repeats the engine's first line.
    "hello" => Hello(Nothing),
    /// Starts a game.
    "new_game" => NewGame(Box<NewGame>),
    /// Taps keys.
    "input" => Input(Input),
    /// Holds a key down.
    "press" => Press(Key),
    /// Lets a key go.
    "release" => Release(Key),
    /// Moves a manual clock on.
    "advance" => Advance(Advance),
    /// Stops the clock and lets every key go.
    "pause" => Pause(Nothing),
    /// Restarts the clock.
    "resume" => Resume(Nothing),
    /// Changes how held keys repeat.
    "set_handling" => SetHandling(Handling),
    /// Ends the game as given up.
    "forfeit" => Forfeit(Forfeit),
    /// Asks for the whole state.
    "snapshot" => Snapshot(Nothing),
    /// Lists where the piece can come to rest.
    "placements" => Placements(Placements),
    /// Locks the piece in one of its placements.
    "place" => Place(Place),
    /// Copies a game.
    "fork" => Fork(Fork),
    /// Asks for the game as one JSON value.
    "save" => Save(Nothing),
    /// Starts a game from a save.
    "load" => Load(Load),
    /// Removes a game, or leaves a match.
    "close" => Close(Nothing),
    /// Lists games and matches.
    "list" => List(List),
    /// Follows a game, or both games of its match.
    "watch" => Watch(Nothing),
    /// Stops following a game.
    "unwatch" => Unwatch(Nothing),
    /// Takes a real-time game up again after its connection dropped.
    "reclaim" => Reclaim(Reclaim),
    /// Lists high scores.
    "scores" => Scores(Scores),
    /// Lists recorded games that can be continued.
    "unfinished" => Unfinished(Nothing),
    /// Takes up a recorded game.
    "continue" => Continue(Continue),
    /// Opens a replay to be shown.
    "open_replay" => OpenReplay(OpenReplay),
    /// Steers an open replay.
    "playback" => Playback(SteerPlayback),
    /// Checks the state against a claimed result.
    "verify" => Verify(Box<Claim>),
    /// Opens a match.
    "new_match" => NewMatch(Box<NewMatch>),
    /// Takes the free seat of a match.
    "join_match" => JoinMatch(JoinMatch),
    /// Asks for another round of a match. It starts when both players have asked.
    "rematch" => Rematch(Nothing),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewGame {
    /// The format version of the replay that this line opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(default)]
    pub clock: Clock,
    /// From 0 to 2^53-1. Drawn if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handling: Handling,
    /// Write a replay, and rank the game if it qualifies.
    #[serde(default, skip_serializing_if = "is_default")]
    pub record: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setup: Option<Setup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrides: Option<Overrides>,
    /// End the game after this many pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece_limit: Option<u64>,
    /// Wait this long before the first piece.
    #[serde(default, skip_serializing_if = "is_default")]
    pub countdown_ms: u64,
    /// In a replay, the clock that the game was played on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded_clock: Option<Clock>,
}

/// How held keys repeat. What is absent stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Handling {
    /// The wait before a held key first repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub das_ms: Option<u64>,
    /// The time between repeats. 0 goes to the wall at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arr_ms: Option<u64>,
    /// A held soft drop falls this many times as fast. 0 is instant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soft_drop_factor: Option<u64>,
}

impl Handling {
    /// The upper limit of each field.
    pub const MAX: u64 = 10_000;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    #[serde(default, skip_serializing_if = "is_default")]
    pub board: Board,
    /// Letters. The first is the piece in play, and the randomizer follows the last.
    #[serde(default, skip_serializing_if = "is_default")]
    pub queue: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<Kind>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Overrides {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hold: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half_turns: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gravity: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ghost: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previews: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub randomizer: Option<Randomizer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Randomizer {
    Bag,
    Uniform,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<Action>>,
    /// Then move a manual clock on, as `advance` does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advance_ms: Option<u64>,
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
pub struct Forfeit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Placements {
    /// Give each move a shortest `path`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paths: bool,
    /// Give each move its `result`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub results: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#move: Option<Move>,
    /// An index into the `moves` of `placements`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<u64>,
    /// Put the next piece's `moves` in the reply.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placements: bool,
    /// Give each of those moves a shortest `path`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub paths: bool,
    /// Give each of those moves its `result`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub results: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fork {
    /// Deal the unseen pieces from this seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(default)]
    pub clock: Clock,
    /// Go on in `practice` mode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub practice: bool,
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
pub struct List {
    /// Push `games_changed` once, when the list would next differ.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notify: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reclaim {
    pub secret: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scores {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Continue {
    pub replay: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenReplay {
    /// The name of a replay that the engine has stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// The text of a replay file, or the next part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// More of the text follows in another `open_replay`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub more: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SteerPlayback {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub playing: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// Seek to this time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position_ms: Option<u64>,
    /// Step this many pieces on, or back if negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<i64>,
}

/// A result. Only the fields that are present are checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pieces: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<Board>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewMatch {
    /// The format version of the replay that this line opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<String>,
    #[serde(default)]
    pub clock: Clock,
    /// Only together with `opponent`, since whoever picks the seed knows every piece.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// Play the second seat too, under this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handling: Handling,
    /// Write a replay when the match is over.
    #[serde(default, skip_serializing_if = "is_default")]
    pub record: bool,
    /// End the match as a draw when a player has placed this many pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub piece_limit: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub countdown_ms: u64,
    /// Join a waiting match with the same rule set, clock, level and piece limit instead, if there is one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub or_join: bool,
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
