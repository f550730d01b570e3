//! The colours and characters to draw with, for this player's settings on this terminal.

use minoline_protocol::types::Kind;

use super::palette::{self, Palette, PerBlock};
use crate::config::{Block, ColorDepth, Rgb, Settings, ThemeName};
use crate::terminal::abilities::{Abilities, Depth};
use crate::terminal::style::{Color, Style};

const BLOCKS: PerBlock<Block> = [Block::I, Block::O, Block::T, Block::J, Block::L, Block::S, Block::Z, Block::Garbage];

const MUTED_ON_DARK: Rgb = Rgb::from_hex(0x949494);
const MUTED_ON_LIGHT: Rgb = Rgb::from_hex(0x626262);
const FAINT_ON_DARK: Rgb = Rgb::from_hex(0x4e4e4e);
const FAINT_ON_LIGHT: Rgb = Rgb::from_hex(0xb2b2b2);

/// How one square looks. Its text is two columns wide.
#[derive(Clone, Copy)]
pub struct Look {
    pub text: &'static str,
    pub style: Style,
}

impl Look {
    pub const EMPTY: Self = Self::plain("  ");
    /// A square of a row that has just cleared.
    pub const FLASH: Self = Self { text: "  ", style: Style::REVERSE };

    const fn plain(text: &'static str) -> Self {
        Self { text, style: Style::PLAIN }
    }
}

pub struct Theme {
    pub has_unicode: bool,
    /// For labels and hints.
    pub muted: Style,
    /// For the dots of the field and for boxes.
    pub faint: Style,
    /// For titles, callouts and what is selected.
    pub accent: Style,
    pub good: Style,
    pub bad: Style,
    block_colors: PerBlock<Color>,
}

impl Theme {
    pub fn new(settings: &Settings, abilities: Abilities) -> Self {
        let scheme = Scheme::choose(settings, abilities);
        let block_colors = BLOCKS.map(|block| match settings.colors.get(&block) {
            Some(&own_color) => scheme.color(own_color, Color::Ansi(palette::nearest_ansi(own_color))),
            None => scheme.block_color(block),
        });
        Self {
            has_unicode: abilities.has_unicode,
            muted: scheme.muted(),
            faint: scheme.faint(),
            accent: scheme.text_colored_like(Block::I),
            good: scheme.text_colored_like(Block::S),
            bad: scheme.text_colored_like(Block::Z),
            block_colors,
        }
    }

    pub fn piece(&self, kind: Kind) -> Look {
        self.solid(block_of(kind), "[]")
    }

    pub fn garbage(&self) -> Look {
        self.solid(Block::Garbage, "##")
    }

    pub fn ghost(&self, kind: Kind) -> Look {
        match self.block_colors[block_of(kind) as usize] {
            Color::Default if !self.has_unicode => Look::plain("()"),
            color => Look { text: "░░", style: Style::fg(color) },
        }
    }

    fn solid(&self, block: Block, without_colors: &'static str) -> Look {
        match self.block_colors[block as usize] {
            Color::Default => Look::plain(without_colors),
            color => Look { text: "  ", style: Style::bg(color) },
        }
    }
}

fn block_of(kind: Kind) -> Block {
    match kind {
        Kind::I => Block::I,
        Kind::O => Block::O,
        Kind::T => Block::T,
        Kind::J => Block::J,
        Kind::L => Block::L,
        Kind::S => Block::S,
        Kind::Z => Block::Z,
    }
}

/// The display settings, with each `auto` replaced by what the terminal has.
struct Scheme {
    depth: Depth,
    palette: Palette,
    /// Whether the background is light.
    is_light: bool,
}

impl Scheme {
    fn choose(settings: &Settings, abilities: Abilities) -> Self {
        let depth = match settings.display.color_depth {
            ColorDepth::Auto => abilities.depth,
            ColorDepth::TrueColor => Depth::TrueColor,
            ColorDepth::Indexed => Depth::Indexed,
            ColorDepth::Ansi => Depth::Ansi,
            ColorDepth::None => Depth::None,
        };
        let is_light = match settings.display.theme {
            ThemeName::Auto | ThemeName::Colorblind => abilities.is_light,
            ThemeName::Dark => false,
            ThemeName::Light => true,
        };
        let palette = match settings.display.theme {
            ThemeName::Colorblind => palette::COLORBLIND,
            _ if is_light => palette::LIGHT,
            _ => palette::DARK,
        };
        Self { depth, palette, is_light }
    }

    /// Returns `rgb` as well as the depth allows.
    fn color(&self, rgb: Rgb, with_sixteen_colors: Color) -> Color {
        match self.depth {
            Depth::TrueColor => Color::Rgb([rgb.red, rgb.green, rgb.blue]),
            Depth::Indexed => Color::Indexed(palette::nearest_indexed(rgb)),
            Depth::Ansi => with_sixteen_colors,
            Depth::None => Color::Default,
        }
    }

    fn rgb(&self, block: Block) -> Rgb {
        Rgb::from_hex(self.palette[block as usize])
    }

    fn block_color(&self, block: Block) -> Color {
        self.color(self.rgb(block), Color::Ansi(palette::ansi_color(block)))
    }

    /// Thin letters need more contrast than a block does, so on a light background they are darker.
    fn text_colored_like(&self, block: Block) -> Style {
        let rgb = if self.is_light { palette::darker(self.rgb(block)) } else { self.rgb(block) };
        Style::fg(self.color(rgb, Color::Ansi(palette::ansi_color(block)))).bold()
    }

    fn muted(&self) -> Style {
        let rgb = if self.is_light { MUTED_ON_LIGHT } else { MUTED_ON_DARK };
        Style::fg(self.color(rgb, Color::Default))
    }

    fn faint(&self) -> Style {
        let rgb = if self.is_light { FAINT_ON_LIGHT } else { FAINT_ON_DARK };
        Style::fg(self.color(rgb, Color::Ansi(palette::DARK_GREY)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// This is what `NO_COLOR` gives.
    const COLORLESS: Abilities =
        Abilities { depth: Depth::None, has_unicode: true, is_light: false, takes_questions: false };

    #[test]
    fn without_colours_no_style_has_one_and_blocks_are_characters() {
        let mut settings = Settings::default();
        settings.colors.insert(Block::T, Rgb::from_hex(0xff8800));

        let theme = Theme::new(&settings, COLORLESS);

        let looks = [theme.piece(Kind::T), theme.ghost(Kind::T), theme.garbage()];
        assert_eq!(looks.map(|look| look.text), ["[]", "░░", "##"]);
        assert_eq!(looks.map(|look| look.style), [Style::PLAIN; 3]);
        assert_eq!([theme.muted, theme.faint], [Style::PLAIN; 2]);
        assert_eq!([theme.accent, theme.good, theme.bad], [Style::BOLD; 3]);
    }

    #[test]
    fn a_depth_that_the_player_has_set_overrules_the_environment() {
        let mut settings = Settings::default();
        settings.display.color_depth = ColorDepth::Ansi;

        let theme = Theme::new(&settings, COLORLESS);

        assert_eq!(theme.piece(Kind::Z).style, Style::bg(Color::Ansi(1)));
    }
}
