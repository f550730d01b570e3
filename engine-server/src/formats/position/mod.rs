//! A position as people write it down: a fumen, or rows of text.

mod comments;
mod error;
mod finder_options;
mod one_line;
mod read;
mod rows;
#[cfg(test)]
mod tests;

pub use comments::without_comments;
pub use error::{Place, PositionError};
pub use one_line::read_board_or_queue;
pub use read::read;
