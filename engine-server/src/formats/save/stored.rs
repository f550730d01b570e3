//! The structs of a save's `game`. They are released, so no name, type or meaning here may change without a new version.
//!
//! Every time is in ticks, of which a millisecond has 3,000.

use minoline_protocol::types::{Kind, Orientation};
use serde::{Deserialize, Serialize};

pub const VERSION: u64 = 3;

/// A save has these fields, an `extension` and a `checksum`.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub version: u64,
    pub player: String,
    pub game: Game,
}

#[derive(Serialize, Deserialize)]
pub struct Game {
    pub options: Options,
    pub position: Position,
    pub phase: Phase,
    pub handling: Handling,
    pub garbage: Garbage,
    pub now: u64,
    pub paused: bool,
    pub pace: Pace,
    pub held: Held,
    pub hold_used: bool,
    pub effort: Effort,
    pub history: Vec<Position>,
}

/// A rule set and a mode are stored by name, with the few fields that a game can override.
#[derive(Serialize, Deserialize)]
pub struct Options {
    pub rules: String,
    pub mode: String,
    pub seed: u64,
    pub start_level: u64,
    pub hold: bool,
    pub half_turns: bool,
    pub gravity: bool,
    pub ghost: Option<bool>,
    pub piece_limit: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Position {
    /// The bottom row comes first, and the letters are in upper case.
    pub board: Vec<String>,
    pub queue: Queue,
    pub hold: Option<Kind>,
    pub tally: Tally,
}

#[derive(Serialize, Deserialize)]
pub struct Queue {
    pub upcoming: Vec<Kind>,
    pub previews: u8,
    pub source: Source,
}

/// The 64-bit state of a random number generator is stored as text, because JavaScript rounds large numbers.
pub type Generator = String;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Bag { random: Generator, left: Vec<Kind> },
    Uniform { random: Generator },
    Nes(NesSource),
}

#[derive(Serialize, Deserialize)]
pub struct NesSource {
    pub bits: u16,
    pub frame: u64,
    pub count: u8,
    pub last: Option<Kind>,
}

#[derive(Serialize, Deserialize)]
pub struct Tally {
    pub score: u64,
    pub lines: u64,
    pub pieces: u64,
    pub streak: Streak,
    pub keys: u64,
    pub finesse_faults: u64,
    pub clears: [u64; 4],
    pub t_spins: u64,
    pub back_to_backs: u64,
    pub perfect_clears: u64,
    pub max_combo: u64,
    pub attack: u64,
    pub splits: Vec<u64>,
    pub last_lock: u64,
    /// Versions 1 and 2 may lack these.
    pub counters: Option<Counters>,
}

#[derive(Serialize, Deserialize)]
pub struct Counters {
    pub back_to_back_count: u64,
    pub drought: u64,
    pub longest_drought: u64,
    pub burn: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Streak {
    pub combo: Option<u64>,
    pub back_to_back: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Countdown { left: u64 },
    Falling(Falling),
    Entry { until: u64 },
    Over { outcome: Outcome, reason: Option<String> },
}

#[derive(Serialize, Deserialize)]
pub struct Falling {
    pub piece: Piece,
    pub last_move: LastMove,
    pub lowest: i8,
    pub resets: Option<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub kind: Kind,
    pub orientation: Orientation,
    pub x: i8,
    pub y: i8,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LastMove {
    Slide,
    Turn,
    UpgradingTurn,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    BlockOut,
    LockOut,
    TopOut,
    Goal,
    TimeUp,
    PieceLimit,
    Forfeit,
    Won,
    Missed,
    OutOfPieces,
    ComboBroken,
}

#[derive(Serialize, Deserialize)]
pub struct Handling {
    pub das_ms: u16,
    pub arr_ms: u16,
    pub soft_drop_factor: u16,
}

#[derive(Serialize, Deserialize)]
pub struct Garbage {
    pub pending: Vec<Attack>,
    pub sent: u64,
    /// Versions 1 and 2 may lack this.
    pub received: Option<u64>,
    pub holes: Generator,
}

#[derive(Serialize, Deserialize)]
pub struct Attack {
    pub lines: u8,
    pub ready: u64,
}

/// These are the game's timers.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pace {
    Smooth(Smooth),
    Frames(Frames),
}

#[derive(Serialize, Deserialize)]
pub struct Smooth {
    pub fall: u64,
    pub soft: Option<u64>,
    /// The left key's next repeat comes first, and then the right key's.
    pub repeats: [u64; 2],
    /// This is where the piece rests, and when it locks there.
    pub rest: Option<(Piece, u64)>,
}

#[derive(Serialize, Deserialize)]
pub struct Frames {
    pub frame: u64,
    pub last_step: u64,
    pub wait_cut_short: bool,
    pub das: u8,
    pub soft: Option<SoftDrop>,
}

#[derive(Serialize, Deserialize)]
pub struct SoftDrop {
    pub frames_to_step: u8,
    pub rows: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Held {
    pub left: bool,
    pub right: bool,
    pub right_is_latest: bool,
    pub down: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Effort {
    pub keys: u64,
    pub steering: u64,
}
