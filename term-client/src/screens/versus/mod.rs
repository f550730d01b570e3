//! The screens of a match: a `menu` to choose the opponent, getting a `bot` or a `friend` seated, and the `rounds`.

mod bot;
mod friend;
mod menu;
mod rounds;
mod start;
mod waiting;

pub use bot::against_bot;
pub use friend::{against_friend, meet_at};
pub use menu::versus_menu;
