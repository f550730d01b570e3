//! Version 1 of the progress file: a line of JSON for each time that a lesson was solved.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Solved {
    version: u64,
    lesson: String,
    player: String,
    /// When it was solved, in RFC 3339 form.
    date: String,
}

impl Solved {
    pub fn new(lesson: String, player: String, date: String) -> Self {
        Self { version: VERSION, lesson, player, date }
    }
}

/// Counts how often each lesson was solved, by `player` or else by anyone.
/// A line that is torn, or from a newer Minoline, is passed over.
pub fn count_solved(text: &str, player: Option<&str>) -> HashMap<String, u64> {
    let mut counts = HashMap::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        if let Ok(solved) = serde_json::from_str::<Solved>(line)
            && solved.version == VERSION
            && player.is_none_or(|player| player == solved.player)
        {
            *counts.entry(solved.lesson).or_default() += 1;
        }
    }
    counts
}
