//! Version 1 of the progress file: a line of JSON for each time that a lesson was solved.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::journal_lines::{LineReader, Versioned};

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

impl Versioned for Solved {
    const VERSION: u64 = VERSION;

    fn version(&self) -> u64 {
        self.version
    }
}

/// Counts how often each lesson was solved, by `player` or else by anyone.
pub fn count_solved(text: &str, player: Option<&str>, line_reader: &mut LineReader) -> HashMap<String, u64> {
    let mut counts = HashMap::new();
    for line in text.lines() {
        if let Some(solved) = line_reader.read::<Solved>(line.as_bytes())
            && player.is_none_or(|player| player == solved.player)
        {
            *counts.entry(solved.lesson).or_default() += 1;
        }
    }
    counts
}
