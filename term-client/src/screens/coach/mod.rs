//! The screens that help a player get better.
//!
//! `judging` waits for the engine's review of a replay, and `review` walks through it, with `review_page` beside
//! the wells. `drills` asks the mistakes again. `progress` charts the history, and `replays` lists the games.

mod drills;
mod judging;
mod menu;
mod progress;
mod replays;
mod review;
mod review_page;

pub use menu::{Topic, coach_menu, drills_due, open};
pub use review::{Wishes, review};
