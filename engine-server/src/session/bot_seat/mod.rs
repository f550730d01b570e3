//! The engine's own bot as the second player of a match.
//!
//! For each piece the [`SeatedBot`] has a [`Question`], which a job answers with a [`Plan`]: steps, each
//! with its game time. All the searching is in that job, so the loop only takes the steps as they fall due.

mod plan;
mod rehearsal;
mod seated;

pub use plan::{Plan, Question, first_possible};
pub use seated::{BOT_SEAT, SeatedBot, Wish};
