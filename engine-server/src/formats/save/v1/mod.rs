//! Version 1 of the save format, and the conversions between it and a game.

mod read;
mod stored;
mod write;

pub use read::to_parts;
pub use stored::{Contents, VERSION};
pub use write::from_parts;
