//! The messages of the Tetris Bot Protocol, with its randomizer extension and Minoline's own. The codec
//! reads them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::commands::NewGame;
use crate::types::{Kind, Location, Spin};

/// The feature of a bot that wants Minoline's extension: the game in `rules`, and `garbage`.
pub const MINOLINE: &str = "minoline";
/// The feature of a bot that thinks only when it is asked, so that waiting before `suggest` is of no use.
pub const FIXED_EFFORT: &str = "fixed_effort";
/// The `reason` with which a bot refuses `rules`.
pub const UNSUPPORTED_RULES: &str = "unsupported_rules";

/// A move as bots write it. Attributes that are unknown here are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub location: Location,
    #[serde(default)]
    pub spin: Spin,
}

/// What a frontend tells a bot.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToBot {
    Rules {
        #[serde(skip_serializing_if = "Option::is_none")]
        randomizer: Option<String>,
        /// Which game is played. It is part of Minoline's extension.
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<Box<NewGame>>,
        /// The game time that a piece takes before its time costs. It is part of Minoline's extension.
        #[serde(skip_serializing_if = "Option::is_none")]
        pace_ms: Option<u64>,
    },
    Start(Start),
    Stop,
    Suggest,
    Play {
        r#move: Move,
    },
    NewPiece {
        piece: Kind,
    },
    /// This many lines wait to enter. It is part of Minoline's extension.
    Garbage {
        pending: u64,
    },
    Quit,
    Unknown,
}

/// The position that a bot starts to think about.
#[derive(Debug, Serialize, Deserialize)]
pub struct Start {
    pub hold: Option<Kind>,
    /// The piece in play, then the previews.
    pub queue: Vec<Kind>,
    /// Clears in a row so far.
    pub combo: u64,
    pub back_to_back: bool,
    /// Forty rows of ten, from the bottom.
    pub board: Vec<[Option<char>; 10]>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub randomizer: Option<Randomizer>,
}

/// What a bot may know of the pieces beyond the queue.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Randomizer {
    SevenBag { bag_state: Vec<Kind> },
}

/// What a bot tells a frontend.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromBot {
    Info {
        name: String,
        version: String,
        author: String,
        features: Vec<String>,
    },
    Ready,
    Error {
        /// A frontend compares this with the protocol's own words, such as [`UNSUPPORTED_RULES`].
        reason: String,
        /// The cause, for a person. It is part of Minoline's extension.
        #[serde(skip_serializing_if = "Option::is_none")]
        detail: Option<String>,
    },
    Suggestion {
        moves: Vec<Move>,
        /// Whatever the bot has to say about its search.
        #[serde(skip_serializing_if = "Option::is_none")]
        move_info: Option<Value>,
    },
    Unknown,
}
