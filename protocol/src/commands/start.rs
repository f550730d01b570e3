//! The commands that start, join and close games.

use serde_json::Value;

use super::description::{Goal, Overrides, Setup};
use super::handling::Handling;
use super::struct_macro::{all_optional, command_structs};
use crate::types::serde_helpers::is_default;
use crate::types::{Clock, MatchId};

all_optional! {
    /// Starts a game.
    pub struct NewGame {
        /// Play as replays of this format version do. The default is the latest.
        pub version: Option<u64>,
        /// One of the rule sets in `hello`. The default is `modern`.
        pub rules: Option<String>,
        /// One of the modes in `hello`. The default is `endless`.
        pub mode: Option<String>,
        /// One of the mode's `lengths` in `hello`. The default is its `default_length`.
        pub length: Option<u64>,
        /// What moves the game's time. The default is `manual`.
        pub clock: Clock,
        /// From 0 to 2^53-1. Drawn if absent.
        pub seed: Option<u64>,
        /// The starting level. The default is the rule set's lowest.
        pub level: Option<u64>,
        /// The player's name.
        pub player: Option<String>,
        /// How keys act.
        pub handling: Handling,
        /// Write a replay, and rank the game if it qualifies.
        pub record: bool,
        /// What the game is called, in at most 60 characters.
        pub title: Option<String>,
        /// What the player should know or do, in at most 300 characters. It may hold line feeds.
        pub note: Option<String>,
        /// What wins the game, in place of the mode's goal.
        pub goal: Option<Goal>,
        /// The position to start from.
        pub setup: Option<Setup>,
        /// Changes to the rule set.
        pub overrides: Option<Overrides>,
        /// End the game after this many pieces.
        pub piece_limit: Option<u64>,
        /// Wait this long before the first piece.
        pub countdown_ms: u64,
        /// The level never rises. The default is the mode's, and a game that differs from that does not rank.
        pub steady_level: Option<bool>,
        /// Only in a game with `undo`: no piece locks by itself, and `undo` works after a loss. The default is the mode's.
        pub relaxed: Option<bool>,
        /// Deal only pieces from which the goal's outline can be built, and mirror it if they need that.
        pub buildable: bool,
        /// The name of one of the `lessons`, which describes the game. Winning it counts as progress.
        pub lesson: Option<String>,
        /// In a replay, the clock that the game was played on.
        pub recorded_clock: Option<Clock>,
        /// In a replay, whether the player chose the seed.
        pub chosen_seed: bool,
        /// In a replay, what tells its round from every other.
        pub recorded_id: Option<String>,
        /// In a replay, the lesson that was played.
        pub recorded_lesson: Option<String>,
    }

    /// Copies a game, or a live match of which this connection plays both seats.
    pub struct Fork {
        /// Deal the unseen pieces from this seed.
        pub seed: Option<u64>,
        /// What moves the copy's time. The default is `manual`.
        pub clock: Clock,
        /// Go on in `practice` mode.
        pub practice: bool,
        /// Only if the copy has `undo`: no piece locks by itself, and `undo` works after a loss. The default is
        /// true with `practice`. A copy of a relaxed game is always relaxed.
        pub relaxed: Option<bool>,
    }

    /// Opens a match.
    pub struct NewMatch {
        /// Play as replays of this format version do. The default is the latest.
        pub version: Option<u64>,
        /// One of the rule sets in `hello`, except `classic`. The default is `modern`.
        pub rules: Option<String>,
        /// What moves the match's time. The default is `manual`.
        pub clock: Clock,
        /// Only together with `opponent` or `bot`, since whoever picks the seed knows every piece.
        pub seed: Option<u64>,
        /// The level, which stays the same throughout.
        pub level: Option<u64>,
        /// The player's name.
        pub player: Option<String>,
        /// Play the second seat too, under this name.
        pub opponent: Option<String>,
        /// Let the engine's own bot play the second seat.
        pub bot: Option<Bot>,
        /// How this player's keys act.
        pub handling: Handling,
        /// Write a replay of each round.
        pub record: bool,
        /// With `record`, keep the replay of every round for good.
        pub keep: bool,
        /// End the match as a draw when a player has placed this many pieces.
        pub piece_limit: Option<u64>,
        /// Wait this long before the first piece.
        pub countdown_ms: u64,
        /// The wins that decide a series of rounds. Without it the series has no end.
        pub first_to: Option<u64>,
        /// Join a waiting match on the same terms instead, if there is one. Its countdown and `first_to` may differ.
        pub or_join: bool,
        /// The position that both players start from.
        pub setup: Option<Setup>,
        /// Changes to the rule set, for both players.
        pub overrides: Option<Overrides>,
        /// In a replay, the clock that the round was played on.
        pub recorded_clock: Option<Clock>,
        /// In a replay, whether a player chose the seed.
        pub chosen_seed: bool,
        /// In a replay, what tells its round from every other.
        pub recorded_id: Option<String>,
        /// In a replay, whether the second player joined the match, and so was no bot.
        pub joined: bool,
    }

    /// The engine's own bot, as an opponent.
    pub struct Bot {
        /// One of the `bot_levels` in `hello`. The default is 3.
        pub level: Option<u64>,
    }

    /// Asks for another round of a match. It starts when both players have asked.
    pub struct Rematch {}

    /// Removes a game, or leaves a match.
    pub struct Close {}
}

command_structs! {
    /// Starts a game or a match from a save.
    pub struct Load {
        /// The `save` of a `saved` message, as it came.
        pub save: Value,
        /// What moves the game's time. The default is `manual`.
        #[serde(default)]
        pub clock: Clock,
    }

    /// Takes a real-time game up again after its connection dropped.
    pub struct Reclaim {
        /// The `secret` of the snapshot that started the game.
        pub secret: String,
    }

    /// Takes the free seat of a match.
    pub struct JoinMatch {
        /// The match's number.
        pub r#match: MatchId,
        /// The player's name.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub player: Option<String>,
        /// How this player's keys act.
        #[serde(default, skip_serializing_if = "is_default")]
        pub handling: Handling,
    }
}

impl Load {
    /// Loads `save` on a manual clock.
    pub fn new(save: Value) -> Self {
        Self { save, clock: Clock::Manual }
    }
}

impl Reclaim {
    /// Takes up the game that has this secret. Name the game too when you send it.
    pub fn new(secret: impl Into<String>) -> Self {
        Self { secret: secret.into() }
    }
}

impl JoinMatch {
    /// Joins a match with the default name and handling.
    pub fn new(r#match: MatchId) -> Self {
        Self { r#match, player: None, handling: Handling::default() }
    }
}
