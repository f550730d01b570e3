//! Version 1 of the file of drills: a line of JSON for each drill, and one for each day on which it was answered.

use std::collections::HashMap;
use std::hash::BuildHasher;

use chrono::NaiveDate;
use minoline_protocol::commands::NewGame;
use minoline_protocol::types::Aim;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::journal_lines::{LineReader, Versioned};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    version: u64,
    drill: String,
    /// The local day, such as 2026-12-31.
    day: String,
    #[serde(flatten)]
    what: What,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum What {
    Added(Task),
    Answered { correct: bool },
}

/// What a drill asks, and of whom.
#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub player: String,
    pub aim: Aim,
    /// As in a replay, the game is kept as the command that starts it.
    pub options: Box<NewGame>,
    /// Whether its mirror image makes the same point.
    pub mirrors: bool,
}

impl Entry {
    /// Equal tasks get equal names, so a game that is reviewed twice adds nothing.
    pub fn added(task: Task, today: NaiveDate) -> Self {
        let text = serde_json::to_string(&(&task.player, task.aim, &task.options)).unwrap_or_default();
        let drill = format!("{:016x}", FxBuildHasher.hash_one(text));
        Self { version: VERSION, drill, day: today.to_string(), what: What::Added(task) }
    }

    pub fn answered(drill: &Drill, correct: bool, today: NaiveDate) -> Self {
        Self { version: VERSION, drill: drill.name.clone(), day: today.to_string(), what: What::Answered { correct } }
    }

    pub fn drill(&self) -> &str {
        &self.drill
    }
}

impl Versioned for Entry {
    const VERSION: u64 = VERSION;

    fn version(&self) -> u64 {
        self.version
    }
}

/// A drill, with what has become of it.
pub struct Drill {
    pub name: String,
    pub task: Task,
    pub is_solved: bool,
    added_on: NaiveDate,
    last_answered_on: Option<NaiveDate>,
    days_answered: u64,
}

impl Drill {
    pub fn is_due(&self, today: NaiveDate) -> bool {
        !self.is_solved && self.last_answered_on != Some(today)
    }

    pub fn is_mirrored_next(&self) -> bool {
        self.task.mirrors && self.days_answered % 2 == 1
    }

    /// Only the first answer of a day counts. On the day of the review it solves nothing, as that has just shown it.
    pub fn note_answer(&mut self, correct: bool, day: NaiveDate) {
        if self.is_due(day) {
            self.is_solved = correct && day != self.added_on;
            self.last_answered_on = Some(day);
            self.days_answered += 1;
        }
    }
}

/// Returns the drills, the oldest first.
pub fn read_drills(text: &str, line_reader: &mut LineReader) -> Vec<Drill> {
    let mut drills: Vec<Drill> = Vec::new();
    let mut indices = HashMap::new();
    for line in text.lines() {
        let Some(Entry { drill: name, day, what, .. }) = line_reader.read(line.as_bytes()) else { continue };
        let Ok(day) = day.parse() else {
            line_reader.note_damage();
            continue;
        };
        match (what, indices.get(&name)) {
            (What::Added(task), None) => {
                indices.insert(name.clone(), drills.len());
                drills.push(Drill {
                    name,
                    task,
                    is_solved: false,
                    added_on: day,
                    last_answered_on: None,
                    days_answered: 0,
                });
            }
            (What::Answered { correct }, Some(&index)) => drills[index].note_answer(correct, day),
            _ => {}
        }
    }
    drills
}
