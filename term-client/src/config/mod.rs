//! The player's settings, and config.toml, in which they are stored.
//!
//! `v1` says what the file can hold. `Config` reads it with `file` and `parse`, and changes it with `edit`.
//! `keys` turns the stored bindings into a map from keys to controls.

mod control;
mod edit;
mod error;
mod file;
pub mod keys;
mod loaded;
mod parse;
mod presets;
#[cfg(test)]
mod spelling_tests;
#[cfg(test)]
mod tests;
mod v1;

pub use error::ConfigError;
pub use loaded::Config;
pub use v1::{Block, CellStyle, ColorDepth, Display, MAX_COUNTDOWN_MS, MAX_FIRST_TO, Settings, ThemeName};
