//! How a character looks: its colours, and whether it is bold, reversed or underlined.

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
    pub underline: bool,
}

impl Style {
    pub const PLAIN: Self =
        Self { foreground: Color::Default, background: Color::Default, bold: false, reverse: false, underline: false };
    pub const BOLD: Self = Self::PLAIN.bold();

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

    pub const fn underlined(self) -> Self {
        Self { underline: true, ..self }
    }

    /// Returns this style with another background.
    pub const fn on(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Returns whether a space in this style looks different from an empty cell.
    pub fn shows_on_a_space(self) -> bool {
        self.background != Color::Default || self.reverse
    }
}

/// A style as two numbers. Every frame compares its cells with the last frame's, and numbers compare several
/// times as fast as enums do. Their order has no meaning, but lets painting group the cells that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PackedStyle {
    background: u32,
    foreground_and_flags: u32,
}

// A packed colour leaves its highest bits free for these.
const BOLD: u32 = 1 << 31;
const REVERSE: u32 = 1 << 30;
const UNDERLINE: u32 = 1 << 29;

impl PackedStyle {
    pub const fn new(style: Style) -> Self {
        let flags = flag(BOLD, style.bold) | flag(REVERSE, style.reverse) | flag(UNDERLINE, style.underline);
        Self { background: pack_color(style.background), foreground_and_flags: pack_color(style.foreground) | flags }
    }

    pub fn unpack(self) -> Style {
        let packed = self.foreground_and_flags;
        Style {
            foreground: unpack_color(packed & !(BOLD | REVERSE | UNDERLINE)),
            background: unpack_color(self.background),
            bold: packed & BOLD != 0,
            reverse: packed & REVERSE != 0,
            underline: packed & UNDERLINE != 0,
        }
    }
}

const fn flag(bit: u32, is_set: bool) -> u32 {
    if is_set { bit } else { 0 }
}

/// The highest byte says which kind of colour the others hold.
const fn pack_color(color: Color) -> u32 {
    u32::from_be_bytes(match color {
        Color::Default => [0; 4],
        Color::Ansi(index) => [1, index, 0, 0],
        Color::Indexed(index) => [2, index, 0, 0],
        Color::Rgb([red, green, blue]) => [3, red, green, blue],
    })
}

fn unpack_color(packed: u32) -> Color {
    match packed.to_be_bytes() {
        [0, ..] => Color::Default,
        [1, index, ..] => Color::Ansi(index),
        [2, index, ..] => Color::Indexed(index),
        [_, red, green, blue] => Color::Rgb([red, green, blue]),
    }
}
