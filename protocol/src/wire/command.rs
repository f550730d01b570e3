//! What a peer may send.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use super::fields::*;
use super::json::Json;
use super::strict::FieldError;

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
