//! Draws one cell of a field or of a preview, in the best way that its size and the terminal allow.
//!
//! `square` says what a cell holds. `bevelled` draws it from pixels, and `characters` from whole characters.

mod bevelled;
mod characters;
mod put;
mod square;

pub use characters::look;
pub use put::{can_draw_cells_of, put_square};
pub use square::{Fill, Light, Square};
