//! Version 1 of the save format, and the conversions between it and a game.

mod read;
mod stored;
mod write;

pub use read::{description, garbage as read_garbage, position as read_position, to_parts};
pub use stored::{Contents, Garbage, Position, VERSION};
pub use write::{from_parts, garbage as write_garbage, position as write_position};
