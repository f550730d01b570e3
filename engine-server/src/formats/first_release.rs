//! The modes and levels of the first release. What it can read is stored so that it still can, and what it
//! stored names a mode and means what stands here.

use crate::game::{Description, Goal};

/// Each mode has its goal, and the one length that goes without saying.
const MODES: [(&str, Goal, Option<u64>); 7] = [
    ("endless", Goal::None, None),
    ("marathon", Goal::Lines(150), None),
    ("sprint", Goal::Lines(40), Some(40)),
    ("ultra", Goal::Milliseconds(120_000), None),
    ("dig", Goal::Garbage(10), None),
    ("practice", Goal::None, None),
    ("versus", Goal::None, None),
];

const HIGHEST_CLASSIC_START: u64 = 19;

pub fn goal_of(mode: &str) -> Option<Goal> {
    let (_, goal, _) = MODES.into_iter().find(|&(name, ..)| name == mode)?;
    Some(goal)
}

pub fn length_of(mode: &str) -> Option<u64> {
    let (.., length) = MODES.into_iter().find(|&(name, ..)| name == mode)?;
    length
}

pub fn has_mode(mode: &str, length: Option<u64>) -> bool {
    goal_of(mode).is_some() && length == length_of(mode)
}

pub fn has_mode_and_level(description: &Description) -> bool {
    let starts_too_high = description.rules.name == "classic" && description.start_level > HIGHEST_CLASSIC_START;
    has_mode(&description.mode.name, description.mode.length) && !starts_too_high
}
