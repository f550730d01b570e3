//! Version 2 of the save format: all of version 1, and an `extension` for what else changes the play.
//! A game that needs none of it is saved as version 1. Every time is in ticks, as it is there.

mod described;
mod editing;
mod exchange;
mod extension;
mod finesse;
mod progress;

pub use extension::{Extension, FIELD, VERSION};
