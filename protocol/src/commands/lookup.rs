//! The commands that look at games and change none.

use super::struct_macro::all_optional;

all_optional! {
    /// Repeats the engine's first line.
    pub struct Hello {}

    /// Asks for the whole state.
    pub struct Snapshot {}

    /// Lists where the piece can come to rest.
    pub struct Placements {
        /// Give each move a shortest `path`.
        pub paths: bool,
        /// Give each move its `result`.
        pub results: bool,
        /// Give each move its `features`, `points` and `attack`.
        pub features: bool,
    }

    /// Asks for the game as one JSON value.
    pub struct Save {}

    /// Lists games and matches.
    pub struct List {
        /// Push `games_changed` once, when the list would next differ.
        pub notify: bool,
    }

    /// Follows a game, or both games of its match.
    pub struct Watch {}

    /// Stops following a game.
    pub struct Unwatch {}

    /// Lists high scores.
    pub struct Scores {
        /// Only those of this rule set.
        pub rules: Option<String>,
        /// Only those of this mode.
        pub mode: Option<String>,
        /// Only those of this length. The default is every length.
        pub length: Option<u64>,
    }
}
