//! The screens. Each one draws, waits for an event, acts on it, and returns when the user leaves it.
//!
//! `home` is the main menu. From there, `solo` and `versus` lead from one screen to the next: `play` with
//! its `pause`, then `results`, then perhaps a `replay` or the `coach`. `watch` is a spectator's only screen.

pub mod category;
mod choice;
pub mod coach;
mod game_over;
mod handling;
mod home;
mod home_items;
mod keys;
mod leave;
pub mod lessons;
mod notice;
mod on_purpose;
mod own_games;
mod pause;
mod plan;
mod play;
mod play_hints;
mod practice;
mod replay;
mod results;
mod results_page;
mod scores;
mod setting_list;
mod setting_row;
mod settings;
pub mod solo;
pub mod versus;
mod watch;

pub use home::{home, home_after};
pub use notice::notice;
pub use plan::Plan;
pub use practice::plan_position;
pub use watch::watch;
