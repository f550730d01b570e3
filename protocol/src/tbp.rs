//! The messages of the Tetris Bot Protocol, with its randomizer extension. The codec reads them.

use serde::{Deserialize, Serialize};

use crate::types::{Kind, Location, Spin};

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
    Rules { randomizer: Option<String> },
    Start(Start),
    Stop,
    Suggest,
    Play { r#move: Move },
    NewPiece { piece: Kind },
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
    #[serde(skip_deserializing)]
    pub randomizer: Option<Randomizer>,
}

/// What a bot may know of the pieces beyond the queue.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Randomizer {
    SevenBag { bag_state: Vec<Kind> },
}

/// What a bot tells a frontend.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromBot {
    Info { name: String, version: String, author: String, features: Vec<String> },
    Ready,
    Error { reason: String },
    Suggestion { moves: Vec<Move> },
    Unknown,
}
