//! Version 1 of the save format, and the conversions between it and a game.

mod read;
mod stored;
mod write;

pub use read::{description, garbage as read_garbage, to_parts};
pub use stored::{Contents, Garbage, VERSION};
pub use write::{from_parts, garbage as write_garbage};
