//! Version 1 of config.toml, as docs/settings.md describes it.
//!
//! Players have files in this format, so no name here may change or go, and a new field needs a default.
//! Each value is checked while it is read, because only then is its line known.

mod handling;
mod readers;
mod tables;
mod values;

pub use tables::{Display, KeyTable, MAX_COUNTDOWN_MS, MAX_FIRST_TO, Settings, VERSION};
pub use values::{Block, CellStyle, ColorDepth, Preset, ThemeName};
