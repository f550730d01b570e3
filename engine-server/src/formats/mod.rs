//! The formats in which things are stored. Each has types of its own, so the engine's types are free to change.

pub mod save;
