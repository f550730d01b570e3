//! The screens of a match: a `menu` to choose the opponent, getting a `bot` or a `friend` seated, and the `rounds`.
//!
//! `after_round` shows the `standing`, as `boards` or as the `summary` of a series.

mod after_round;
mod boards;
mod bot;
mod figures;
mod friend;
mod last_picture;
mod menu;
mod rounds;
mod standing;
mod start;
mod summary;
mod waiting;

pub use bot::against_bot;
pub use friend::{against_friend, meet_at};
pub use menu::versus_menu;
pub use start::Terms;
