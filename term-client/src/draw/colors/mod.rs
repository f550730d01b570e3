//! Colours: the palettes, mixing them, and what is left of them on a terminal that has few.

mod matching;
mod mixing;
mod palette;
mod sixteen;
mod theme;

pub use mixing::{BLACK, WHITE, mix};
pub use theme::{Theme, block_of};
pub(super) use {sixteen::ANSI_BLACK, sixteen::ANSI_BRIGHT_WHITE, sixteen::ANSI_DARK_GREY};
