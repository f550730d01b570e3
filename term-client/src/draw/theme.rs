//! Colours and glyphs, for this player on this terminal.

use crate::config::Settings;
use crate::config::settings::{Block, ThemeName};
use crate::terminal::abilities::{Abilities, Depth};
use crate::terminal::style::{Color, Style};

/// I, O, T, J, L, S, Z and garbage.
const DARK: [u32; 8] = [0x2fd0e6, 0xf5d63d, 0xb865f0, 0x4f7dff, 0xff9633, 0x4ad65f, 0xf5505a, 0x80858f];
const LIGHT: [u32; 8] = [0x00a3bf, 0xe0b000, 0x9440d6, 0x2a58e0, 0xf07810, 0x23a63c, 0xdb2f3d, 0x8a8f99];
/// Okabe and Ito's palette. The mirror pairs, S and Z and J and L, differ in lightness too.
const COLORBLIND: [u32; 8] = [0x56b4e9, 0xf0e442, 0xcc79a7, 0x0f7fc4, 0xe69f00, 0x5fdcb4, 0xc44d00, 0x808080];
/// J is bright blue, since plain blue cannot be seen on black.
const ANSI: [u8; 8] = [6, 11, 5, 12, 3, 2, 1, 7];

pub struct Theme {
    blocks: [Color; 8],
    pub has_unicode: bool,
    /// Labels and hints.
    pub muted: Style,
    /// The grid and the boxes.
    pub faint: Style,
    pub accent: Style,
    pub good: Style,
    pub bad: Style,
}

/// Two columns of a cell.
pub type Look = (&'static str, Style);

impl Theme {
    pub fn new(settings: &Settings, abilities: Abilities) -> Self {
        let depth = match settings.display.color_depth {
            Depth::Auto => abilities.depth,
            chosen => chosen,
        };
        let (palette, is_light) = match (settings.display.theme, abilities.is_light) {
            (ThemeName::Colorblind, is_light) => (COLORBLIND, is_light),
            (ThemeName::Light, _) | (ThemeName::Auto, true) => (LIGHT, true),
            (ThemeName::Dark, _) | (ThemeName::Auto, false) => (DARK, false),
        };
        let color = |rgb: u32, ansi: Option<u8>| {
            let [_, channels @ ..] = rgb.to_be_bytes();
            match depth {
                Depth::TrueColor => Color::Rgb(channels),
                Depth::Indexed => Color::Indexed(nearest_indexed(channels)),
                Depth::Ansi => ansi.map_or(Color::Default, Color::Ansi),
                Depth::Auto | Depth::None => Color::Default,
            }
        };
        let mut blocks = std::array::from_fn(|i| color(palette[i], Some(ANSI[i])));
        for (&block, rgb) in &settings.colors {
            blocks[block as usize] = color(rgb.0, Some(nearest_ansi(rgb.0)));
        }
        let grey = |dark, light, ansi| Style::fg(color(if is_light { light } else { dark }, ansi));
        let text = |block: Block| {
            Style::fg(color(
                if is_light { darker(palette[block as usize]) } else { palette[block as usize] },
                Some(ANSI[block as usize]),
            ))
            .bold()
        };
        Self {
            blocks,
            has_unicode: abilities.has_unicode,
            muted: grey(0x949494, 0x626262, None),
            faint: grey(0x4e4e4e, 0xb2b2b2, Some(8)),
            accent: text(Block::I),
            good: text(Block::S),
            bad: text(Block::Z),
        }
    }

    /// A letter that is no piece's is drawn as garbage.
    pub fn color(&self, letter: u8) -> Color {
        self.blocks[b"IOTJLSZ".iter().position(|&known| known == letter).unwrap_or(Block::Garbage as usize)]
    }

    pub fn block(&self, letter: u8) -> Look {
        match self.color(letter) {
            Color::Default if letter == b'G' => ("##", Style::PLAIN),
            Color::Default => ("[]", Style::PLAIN),
            bg => ("  ", Style::bg(bg)),
        }
    }

    pub fn ghost(&self, letter: u8) -> Look {
        match self.color(letter) {
            Color::Default if !self.has_unicode => ("()", Style::PLAIN),
            color => ("░░", Style::fg(color)),
        }
    }
}

fn darker(rgb: u32) -> u32 {
    u32::from_be_bytes(rgb.to_be_bytes().map(|channel| channel - channel / 4))
}

/// In xterm's colour cube, or its grey ramp for a grey.
fn nearest_indexed(channels: [u8; 3]) -> u8 {
    let [red, green, blue] = channels;
    if red.abs_diff(green).max(green.abs_diff(blue)) < 16 {
        return 232 + (green.saturating_sub(3) / 10).min(23);
    }
    let step = |channel: u8| if channel < 48 { 0 } else { (channel.saturating_sub(35) / 40).max(1) };
    16 + 36 * step(red) + 6 * step(green) + step(blue)
}

/// Never black, which would hide a piece.
fn nearest_ansi(rgb: u32) -> u8 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    let brightest = red.max(green).max(blue);
    let lit = |channel: u8| u8::from(channel >= brightest / 2);
    match lit(red) | lit(green) << 1 | lit(blue) << 2 {
        4 => 12,
        index => index,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_theme_keeps_its_blocks_apart_in_256_colours() {
        for palette in [DARK, LIGHT, COLORBLIND] {
            let indices = palette.map(|rgb| nearest_indexed([rgb >> 16, rgb >> 8, rgb].map(|channel| channel as u8)));
            assert_eq!(std::collections::HashSet::from(indices).len(), 8);
        }
        assert_eq!([[255, 0, 0], [0, 135, 255], [128, 128, 128]].map(nearest_indexed), [196, 33, 244]);
    }

    #[test]
    fn j_has_a_contrast_of_at_least_four_on_black() {
        for rgb in [DARK[Block::J as usize], COLORBLIND[Block::J as usize]] {
            let [_, red, green, blue] = rgb.to_be_bytes().map(|channel| (f64::from(channel) / 255.0).powf(2.2));
            assert!((0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05) / 0.05 >= 4.0);
        }
    }
}
