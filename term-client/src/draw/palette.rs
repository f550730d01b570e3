//! The colours of each theme, and their nearest matches on a terminal that has fewer.

use crate::config::{Block, Rgb};

/// Something for each piece and for garbage, in the order of `Block`: I, O, T, J, L, S, Z, garbage.
pub type PerBlock<T> = [T; 8];

/// A palette holds colours as `0xrrggbb`.
pub type Palette = PerBlock<u32>;

pub const DARK: Palette = [0x2fd0e6, 0xf5d63d, 0xb865f0, 0x4f7dff, 0xff9633, 0x4ad65f, 0xf5505a, 0x80858f];
pub const LIGHT: Palette = [0x00a3bf, 0xe0b000, 0x9440d6, 0x2a58e0, 0xf07810, 0x23a63c, 0xdb2f3d, 0x8a8f99];
/// This is based on Okabe and Ito's palette. The mirror pairs, S and Z and J and L, differ in lightness too.
pub const COLORBLIND: Palette = [0x56b4e9, 0xf0e442, 0xcc79a7, 0x0f7fc4, 0xe69f00, 0x5fdcb4, 0xc44d00, 0x808080];

// These are numbers of a terminal's own sixteen colours. Red, green and blue are a bit each, and mix.
const RED: u8 = 1;
const GREEN: u8 = 2;
const YELLOW: u8 = RED | GREEN;
const BLUE: u8 = 4;
const MAGENTA: u8 = RED | BLUE;
const CYAN: u8 = GREEN | BLUE;
const LIGHT_GREY: u8 = RED | GREEN | BLUE;
pub const DARK_GREY: u8 = 8;
const BRIGHT_YELLOW: u8 = 11;
/// This always stands in for plain blue, which cannot be seen on black.
const BRIGHT_BLUE: u8 = 12;

/// Returns which of the sixteen colours a block has, in every theme.
pub fn ansi_color(block: Block) -> u8 {
    match block {
        Block::I => CYAN,
        Block::O => BRIGHT_YELLOW,
        Block::T => MAGENTA,
        Block::J => BRIGHT_BLUE,
        Block::L => YELLOW,
        Block::S => GREEN,
        Block::Z => RED,
        Block::Garbage => LIGHT_GREY,
    }
}

/// Returns the nearest of the sixteen colours. That is never black, which would hide a piece.
pub fn nearest_ansi(color: Rgb) -> u8 {
    let threshold = color.red.max(color.green).max(color.blue) / 2;
    let bit_if_strong = |channel: u8, bit: u8| if channel >= threshold { bit } else { 0 };
    let mixed = bit_if_strong(color.red, RED) | bit_if_strong(color.green, GREEN) | bit_if_strong(color.blue, BLUE);
    if mixed == BLUE { BRIGHT_BLUE } else { mixed }
}

// After the sixteen, xterm's 256 colours have a cube with six levels of each channel, and then a ramp of greys.
const FIRST_IN_CUBE: u8 = 16;
const CUBE_LEVELS: u8 = 6;
const FIRST_GREY: u8 = 232;
const LAST_GREY_STEP: u8 = 23;
/// A colour counts as grey if its channels are closer together than this.
const GREY_TOLERANCE: u8 = 16;

/// Returns the nearest of xterm's 256 colours.
pub fn nearest_indexed(color: Rgb) -> u8 {
    let Rgb { red, green, blue } = color;
    let is_grey = red.abs_diff(green) < GREY_TOLERANCE && green.abs_diff(blue) < GREY_TOLERANCE;
    if is_grey {
        // The greys are 8, 18, 28 and so on.
        let step = green.saturating_sub(3) / 10;
        return FIRST_GREY + step.min(LAST_GREY_STEP);
    }
    FIRST_IN_CUBE + (cube_level(red) * CUBE_LEVELS + cube_level(green)) * CUBE_LEVELS + cube_level(blue)
}

/// The levels of the cube are 0, 95, 135, 175, 215 and 255.
fn cube_level(channel: u8) -> u8 {
    match channel {
        0..48 => 0,
        48..115 => 1,
        115..155 => 2,
        155..195 => 3,
        195..235 => 4,
        235.. => 5,
    }
}

/// Returns the colour at three quarters of its brightness.
pub fn darker(color: Rgb) -> Rgb {
    let dim = |channel: u8| channel - channel / 4;
    Rgb { red: dim(color.red), green: dim(color.green), blue: dim(color.blue) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_colour_gets_its_nearest_match() {
        let colors = [0xff0000, 0x0087ff, 0x808080, 0x000040].map(Rgb::from_hex);
        assert_eq!(colors.map(nearest_indexed), [196, 33, 244, 17]);
        assert_eq!(colors.map(nearest_ansi), [RED, CYAN, LIGHT_GREY, BRIGHT_BLUE]);
    }

    #[test]
    fn every_theme_keeps_its_blocks_apart_in_256_colours() {
        for palette in [DARK, LIGHT, COLORBLIND] {
            let indices = palette.map(|hex| nearest_indexed(Rgb::from_hex(hex)));
            assert_eq!(HashSet::from(indices).len(), palette.len());
        }
    }

    /// Returns the contrast ratio as WCAG defines it, with a plain gamma of 2.2.
    fn contrast_on_black(color: Rgb) -> f64 {
        let linear = |channel: u8| (f64::from(channel) / 255.0).powf(2.2);
        let luminance = 0.2126 * linear(color.red) + 0.7152 * linear(color.green) + 0.0722 * linear(color.blue);
        (luminance + 0.05) / 0.05
    }

    #[test]
    fn j_has_a_contrast_of_at_least_four_on_black() {
        for palette in [DARK, COLORBLIND] {
            assert!(contrast_on_black(Rgb::from_hex(palette[Block::J as usize])) >= 4.0);
        }
    }
}
