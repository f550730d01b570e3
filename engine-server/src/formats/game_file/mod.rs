//! Version 1 of the game file: the fields of `new_game` that describe a game, as TOML that a person writes.
//!
//! | Part | Job |
//! |---|---|
//! | `keys` | The keys that a file may have. |
//! | `settings` | From TOML to a list of keys, each with its value and its line. |
//! | `boards` | A board as rows of text or as a fumen. |
//! | `file` | From that list to `new_game`'s fields, or to the line that is to blame. |

mod boards;
mod error;
mod file;
mod keys;
mod settings;
#[cfg(test)]
mod tests;

pub use error::GameFileError;
pub use file::{GameFile, check_size, text};
