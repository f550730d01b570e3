//! A position as people write it down: a fumen, or rows of text.

mod error;
mod read;
mod rows;
#[cfg(test)]
mod tests;

pub use error::PositionError;
pub use read::read;
