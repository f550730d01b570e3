//! How a character looks: its colours, and whether it is bold or reversed.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    /// The colour that the terminal uses when it is told none.
    Default,
    /// One of the terminal's own sixteen colours: 0 to 7 are normal, and 8 to 15 are bright.
    Ansi(u8),
    /// One of the 256 colours of xterm's palette.
    Indexed(u8),
    Rgb([u8; 3]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub foreground: Color,
    pub background: Color,
    pub bold: bool,
    /// Whether the two colours change places.
    pub reverse: bool,
}

impl Style {
    pub const PLAIN: Self =
        Self { foreground: Color::Default, background: Color::Default, bold: false, reverse: false };
    pub const BOLD: Self = Self::PLAIN.bold();
    pub const REVERSE: Self = Self::PLAIN.reversed();

    /// Returns the plain style with this foreground.
    pub const fn fg(foreground: Color) -> Self {
        Self { foreground, ..Self::PLAIN }
    }

    /// Returns the plain style with this background.
    pub const fn bg(background: Color) -> Self {
        Self { background, ..Self::PLAIN }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub const fn reversed(self) -> Self {
        Self { reverse: true, ..self }
    }

    /// Returns whether a space in this style looks different from an empty cell.
    pub fn shows_on_a_space(self) -> bool {
        self.background != Color::Default || self.reverse
    }
}

/// A style as bytes. Every frame compares every cell with the last frame's, and bytes compare several
/// times as fast as enums do. Their order has no meaning, but lets painting group the cells that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackedStyle {
    foreground: [u8; 4],
    background: [u8; 4],
    bold_and_reverse: [bool; 2],
}

impl PackedStyle {
    pub const fn new(style: Style) -> Self {
        Self {
            foreground: pack_color(style.foreground),
            background: pack_color(style.background),
            bold_and_reverse: [style.bold, style.reverse],
        }
    }

    pub fn unpack(self) -> Style {
        let [bold, reverse] = self.bold_and_reverse;
        Style { foreground: unpack_color(self.foreground), background: unpack_color(self.background), bold, reverse }
    }
}

/// The first byte says which kind of colour the others hold.
const fn pack_color(color: Color) -> [u8; 4] {
    match color {
        Color::Default => [0; 4],
        Color::Ansi(index) => [1, index, 0, 0],
        Color::Indexed(index) => [2, index, 0, 0],
        Color::Rgb([red, green, blue]) => [3, red, green, blue],
    }
}

fn unpack_color(bytes: [u8; 4]) -> Color {
    match bytes {
        [0, ..] => Color::Default,
        [1, index, ..] => Color::Ansi(index),
        [2, index, ..] => Color::Indexed(index),
        [_, red, green, blue] => Color::Rgb([red, green, blue]),
    }
}
