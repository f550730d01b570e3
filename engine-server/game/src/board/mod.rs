//! Pieces, and the cells that they lock into. x goes right and y goes up, from the bottom left.

mod bitboard;
mod cells;
mod features;
mod field;
mod piece;

pub use bitboard::{Bitboard, FULL_ROW, FULL_WORD, ROW_BITS, ROWS_PER_WORD, WIDTH, WORD_BITS};
pub use bitboard::{in_every_row, locate_row, set_bits};
pub use cells::{Board, Outline, Removed};
pub use features::{Features, features_after};
pub use field::{FIELD_WORDS, Field, ROWS, Size, VISIBLE_ROWS};
pub use piece::{Footprint, Piece, Shape, distinct_shapes};
