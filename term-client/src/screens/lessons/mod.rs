//! Puzzles and opener drills: their list, the way from one to the next, and the screen after each attempt.

mod attempts;
mod ending;
mod list;
mod preview;

pub use attempts::drill_outline;
pub use list::{lessons_from, lessons_menu};
