//! The history: `intake` adds the games that only a replay or a score tells of, `listing` pages through
//! it, and `summary` sums it up, by the `scoring` of each kind of game.

mod intake;
mod listing;
mod reader;
mod scoring;
mod summary;

pub use intake::take_in;
pub use listing::list_history;
pub use summary::sum_up;
