//! A save: a whole game as one JSON value, which a peer keeps and can later load again.

mod checksum;
mod envelope;
mod error;
#[cfg(test)]
mod tests;
mod v1;

pub use envelope::{read, write};
pub use error::SaveError;
