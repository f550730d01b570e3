//! What shows for a moment after an event. It is drawn from the state and the time alone, so it delays nothing.
//!
//! No effect hides a live cell: a light only tints a block, and sparks and words pass behind the blocks.

mod animation;
mod callouts;
mod lights;
mod running;
mod sparks;
mod words;

pub use lights::{add_lights, wall_light};
pub use running::Effects;
pub use sparks::draw_sparks;
pub use words::draw_words;
