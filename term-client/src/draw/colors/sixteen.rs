//! The terminal's own sixteen colours, of which only the names are known.
//!
//! A block takes one of the first eight, because the Linux console has no others as a background.

use minoline_protocol::types::Rgb;

use crate::config::Block;
use crate::terminal::style::Color;

// Red, green and blue are a bit each, and mix.
const RED: u8 = 1;
const GREEN: u8 = 2;
const YELLOW: u8 = RED | GREEN;
const BLUE: u8 = 4;
const MAGENTA: u8 = RED | BLUE;
const CYAN: u8 = GREEN | BLUE;
const LIGHT_GREY: u8 = RED | GREEN | BLUE;

pub const ANSI_BLACK: Color = Color::Ansi(0);
pub const ANSI_DARK_GREY: Color = Color::Ansi(8);
pub const ANSI_BRIGHT_WHITE: Color = Color::Ansi(15);
// Only these two can be read on both black and white.
pub const ANSI_RED: Color = Color::Ansi(RED);
pub const ANSI_MAGENTA: Color = Color::Ansi(MAGENTA);

/// Garbage shares L's colour, and is told from it by its pattern.
pub fn ansi_color(block: Block) -> u8 {
    match block {
        Block::I => CYAN,
        Block::O => YELLOW,
        Block::T => MAGENTA,
        Block::J => BLUE,
        Block::L | Block::Garbage => LIGHT_GREY,
        Block::S => GREEN,
        Block::Z => RED,
    }
}

/// Returns the nearest of the first eight colours. That is never black, which would hide a piece.
pub fn nearest_ansi(color: Rgb) -> u8 {
    let threshold = color.red.max(color.green).max(color.blue) / 2;
    let bit_if_strong = |channel: u8, bit: u8| if channel >= threshold { bit } else { 0 };
    bit_if_strong(color.red, RED) | bit_if_strong(color.green, GREEN) | bit_if_strong(color.blue, BLUE)
}

/// Returns the bright form of one of the first eight colours, which only a foreground can have.
pub fn bright(index: u8) -> Color {
    Color::Ansi(index + 8)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_colour_gets_its_nearest_match() {
        let colors = [0xff0000, 0x0087ff, 0x808080, 0x000040, 0].map(Rgb::from_hex);
        assert_eq!(colors.map(nearest_ansi), [RED, CYAN, LIGHT_GREY, BLUE, LIGHT_GREY]);
    }

    #[test]
    fn the_seven_pieces_differ_without_the_bright_colours() {
        let pieces = [Block::I, Block::O, Block::T, Block::J, Block::L, Block::S, Block::Z];
        assert_eq!(HashSet::from(pieces.map(ansi_color)), (1..8).collect());
    }
}
