//! The colours of each theme.

use minoline_protocol::types::Rgb;

/// Something for each piece and for garbage, in the order of `Block`: I, O, T, J, L, S, Z, garbage.
pub type PerBlock<T> = [T; 8];

/// A palette holds colours as `0xrrggbb`.
pub type Palette = PerBlock<u32>;

pub const DARK: Palette = [0x2fd0e6, 0xf5d63d, 0xb865f0, 0x4f7dff, 0xff9633, 0x4ad65f, 0xf5505a, 0x80858f];
pub const LIGHT: Palette = [0x00a3bf, 0xe0b000, 0x9440d6, 0x2a58e0, 0xf07810, 0x23a63c, 0xdb2f3d, 0x8a8f99];
/// This is based on Okabe and Ito's palette. The mirror pairs, S and Z and J and L, differ in lightness too.
pub const COLORBLIND: Palette = [0x56b4e9, 0xf0e442, 0xcc79a7, 0x0f7fc4, 0xe69f00, 0x5fdcb4, 0xc44d00, 0x808080];

/// The colours that the blocks are seen against.
#[derive(Clone, Copy)]
pub struct Backdrop {
    /// The inside of the well, and of the cards that hold the previews.
    pub well: Rgb,
    pub wall: Rgb,
    /// This stands out most from the well.
    pub highlight: Rgb,
}

pub const DARK_BACKDROP: Backdrop =
    Backdrop { well: Rgb::from_hex(0x14161e), wall: Rgb::from_hex(0x7a839c), highlight: Rgb::from_hex(0xffffff) };
pub const LIGHT_BACKDROP: Backdrop =
    Backdrop { well: Rgb::from_hex(0xeceef4), wall: Rgb::from_hex(0x6a7288), highlight: Rgb::from_hex(0x14161e) };

/// The colours of text on the terminal's own background, as `0xrrggbb`.
pub struct Inks {
    pub muted: u32,
    pub faint: u32,
    pub accent: u32,
    pub good: u32,
    pub bad: u32,
}

pub const INKS_ON_DARK: Inks =
    Inks { muted: 0x949494, faint: 0x4e4e4e, accent: 0x2fd0e6, good: 0x4ad65f, bad: 0xf5505a };
pub const INKS_ON_LIGHT: Inks =
    Inks { muted: 0x626262, faint: 0xb2b2b2, accent: 0x007a90, good: 0x1b7d2d, bad: 0xa5242e };
/// These can be read on both, for a terminal that does not tell its background.
pub const INKS_ON_EITHER: Inks =
    Inks { muted: 0x808080, faint: 0x6c6c6c, accent: 0x0087af, good: 0x009a00, bad: 0xe0303a };

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::super::matching::nearest_indexed;
    use super::super::mixing::{BLACK, WHITE, contrast};
    use super::*;

    #[test]
    fn every_theme_keeps_its_blocks_apart_in_256_colours() {
        for palette in [DARK, LIGHT, COLORBLIND] {
            let indices = palette.map(|hex| nearest_indexed(Rgb::from_hex(hex)));
            assert_eq!(HashSet::from(indices).len(), palette.len());
        }
    }

    #[test]
    fn every_block_stands_out_from_a_dark_well() {
        for hex in [DARK, COLORBLIND].concat() {
            assert!(contrast(Rgb::from_hex(hex), DARK_BACKDROP.well) >= 3.5, "{hex:06x}");
        }
    }

    #[test]
    fn text_can_be_read_on_the_backgrounds_that_it_is_for() {
        for (inks, background) in
            [(INKS_ON_DARK, BLACK), (INKS_ON_LIGHT, WHITE), (INKS_ON_EITHER, BLACK), (INKS_ON_EITHER, WHITE)]
        {
            for hex in [inks.muted, inks.accent, inks.good, inks.bad] {
                assert!(contrast(Rgb::from_hex(hex), background) >= 3.5, "{hex:06x}");
            }
        }
    }
}
