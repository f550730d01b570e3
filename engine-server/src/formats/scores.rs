//! Version 1 of a score file: one JSON object with the ranked games of many lists.
//!
//! The first release writes its file anew without the fields that it does not know, and would so mix
//! the lengths of a mode. The lists that it does not have are therefore kept in a second file.

use serde::{Deserialize, Serialize};

use super::first_release;
use crate::game::{Description, Game, Measure};

const VERSION: u64 = 1;

/// Each rule set has one list of scores for each mode and length.
#[derive(Clone, PartialEq)]
pub struct ScoreList {
    pub rules: String,
    pub mode: String,
    pub length: Option<u64>,
}

impl ScoreList {
    pub fn of(description: &Description) -> Self {
        let mode = &description.mode;
        Self { rules: description.rules.name.clone(), mode: mode.name.clone(), length: mode.length }
    }

    pub fn is_in_first_release(&self) -> bool {
        first_release::has_mode(&self.mode, self.length)
    }
}

#[derive(Serialize, Deserialize)]
struct ScoreFile {
    version: u64,
    /// Within a list, the entries stand best first.
    scores: Vec<Entry>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub rules: String,
    pub mode: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    pub player: String,
    pub score: u64,
    pub lines: u64,
    pub level: u64,
    /// The first release neither writes nor keeps this, and then only the replay has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_level: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_combo: Option<u64>,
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
        let description = game.description();
        let ScoreList { rules, mode, length } = ScoreList::of(description);
        Self {
            rules,
            mode,
            length,
            player,
            score: tally.score,
            lines: tally.lines,
            level: game.level(),
            start_level: description.rules.lists_start_level().then_some(description.start_level),
            max_combo: (description.mode.ranks_by == Some(Measure::Combo)).then_some(tally.max_combo),
            pieces: tally.pieces,
            time_ms: game.time_ms(),
            date,
            splits_ms: tally.splits_ms(),
            replay,
            chosen_seed: false,
        }
    }

    pub fn list(&self) -> ScoreList {
        ScoreList { rules: self.rules.clone(), mode: self.mode.clone(), length: self.length }
    }

    pub fn is_in(&self, list: &ScoreList) -> bool {
        self.rules == list.rules && self.mode == list.mode && self.length == list.length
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
    let mut file: ScoreFile = serde_json::from_slice(json).map_err(Unreadable::Damaged)?;
    for entry in &mut file.scores {
        entry.length = entry.length.or(first_release::length_of(&entry.mode));
    }
    Ok(file.scores)
}

pub fn write(scores: Vec<Entry>) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec_pretty(&ScoreFile { version: VERSION, scores })
}
