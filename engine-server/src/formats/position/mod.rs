//! A position as people write it down: a fumen, or rows of text.

mod error;
mod read;
mod rows;
#[cfg(test)]
mod tests;

pub use error::PositionError;
pub use read::read;
#[allow(unused_imports, reason = "game files are to read their boards with it")]
pub use rows::read_rows;
