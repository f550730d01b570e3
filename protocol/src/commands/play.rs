//! The commands that play a game.

use super::struct_macro::{all_optional, command_structs};
use crate::types::{Action, Move};

all_optional! {
    /// Taps keys. It takes either `action` or `actions`.
    pub struct Input {
        /// One key.
        pub action: Option<Action>,
        /// Several keys, in order. Those after the end of the game are dropped.
        pub actions: Option<Vec<Action>>,
        /// Then move a manual clock on, as `advance` does.
        pub advance_ms: Option<u64>,
        /// The key is held, and this is the keyboard's own repeat. It acts as a tap, and counts as no press.
        pub repeat: bool,
    }

    /// Locks the piece in one of its placements. It takes either `move` or `index`.
    pub struct Place {
        /// The placement, which is matched by its cells.
        pub r#move: Option<Move>,
        /// An index into the `moves` of `placements`.
        pub index: Option<u64>,
        /// Put the next piece's `moves` in the reply.
        pub placements: bool,
        /// Give each of those moves a shortest `path`.
        pub paths: bool,
        /// Give each of those moves its `result`.
        pub results: bool,
        /// Give each of those moves its `features`, `points` and `attack`.
        pub features: bool,
    }

    /// Stops the clock and lets every key go.
    pub struct Pause {}

    /// Keeps the game out of the score lists, as any help does.
    pub struct Unrank {}

    /// Restarts the clock.
    pub struct Resume {
        /// First wait this long, with the piece in view. Time stands still, and held keys charge.
        pub countdown_ms: u64,
    }

    /// Ends the game as given up.
    pub struct Forfeit {
        /// The cause, which becomes the state's `reason`.
        pub reason: Option<String>,
    }
}

command_structs! {
    /// Holds a key down.
    pub struct Press {
        /// The key's action.
        pub action: Action,
    }

    /// Lets a key go.
    pub struct Release {
        /// The key's action.
        pub action: Action,
    }

    /// Moves a manual clock on.
    pub struct Advance {
        /// How far, in milliseconds.
        pub ms: u64,
    }
}

impl Input {
    /// Taps one key.
    pub fn tap(action: Action) -> Self {
        Self { action: Some(action), ..Self::default() }
    }

    /// Passes on the keyboard's own repeat of a key that is held.
    pub fn repeat(action: Action) -> Self {
        Self { repeat: true, ..Self::tap(action) }
    }

    /// Taps several keys, such as the `path` of a placement.
    pub fn taps(actions: impl IntoIterator<Item = Action>) -> Self {
        Self { actions: Some(actions.into_iter().collect()), ..Self::default() }
    }
}

impl Place {
    /// Plays a [`Move`], or a reference to a [`Placement`](crate::messages::Placement).
    pub fn new(r#move: impl Into<Move>) -> Self {
        Self { r#move: Some(r#move.into()), ..Self::default() }
    }
}

impl Press {
    /// Holds the key of `action` down.
    pub fn new(action: Action) -> Self {
        Self { action }
    }
}

impl Release {
    /// Lets the key of `action` go.
    pub fn new(action: Action) -> Self {
        Self { action }
    }
}

impl Advance {
    /// Moves the clock on by `ms` milliseconds.
    pub fn new(ms: u64) -> Self {
        Self { ms }
    }
}
