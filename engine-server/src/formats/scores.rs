//! Version 1 of the score file: one JSON object with the ranked games of every rule set and mode.

use serde::{Deserialize, Serialize};

use crate::game::Game;

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct ScoreFile {
    version: u64,
    /// Within a rule set and mode, the entries stand best first.
    scores: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub rules: String,
    pub mode: String,
    pub player: String,
    pub score: u64,
    pub lines: u64,
    pub level: u64,
    pub pieces: u64,
    pub time_ms: u64,
    /// When the game ended, in RFC 3339 form.
    pub date: String,
    pub splits_ms: Vec<u64>,
    pub replay: Option<String>,
    /// Whether the player chose the seed, and so could know the pieces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chosen_seed: bool,
}

impl Entry {
    pub fn new(game: &Game, player: String, date: String, replay: Option<String>) -> Self {
        let tally = game.tally();
        Self {
            rules: game.description().rules.name.to_string(),
            mode: game.description().mode.name.to_string(),
            player,
            score: tally.score,
            lines: tally.lines,
            level: game.level(),
            pieces: tally.pieces,
            time_ms: game.time_ms(),
            date,
            splits_ms: tally.splits_ms(),
            replay,
            chosen_seed: false,
        }
    }

    pub fn is_in_list(&self, rules: &str, mode: &str) -> bool {
        self.rules == rules && self.mode == mode
    }
}

/// Why the bytes of a score file give no scores.
pub enum Unreadable {
    /// A newer Minoline wrote them, in this version of the format.
    Newer(u64),
    Damaged(serde_json::Error),
}

pub fn read(bytes: &[u8]) -> Result<Vec<Entry>, Unreadable> {
    /// All that every version of the format has.
    #[derive(Deserialize)]
    struct AnyVersion {
        version: u64,
    }

    // An editor may have added a byte-order mark.
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if let Ok(AnyVersion { version }) = serde_json::from_slice(json)
        && version > VERSION
    {
        return Err(Unreadable::Newer(version));
    }
    let file: ScoreFile = serde_json::from_slice(json).map_err(Unreadable::Damaged)?;
    Ok(file.scores)
}

pub fn write(scores: Vec<Entry>) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec_pretty(&ScoreFile { version: VERSION, scores })
}
