//! How a character looks, packed into one number.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Color {
    Default,
    /// One of the terminal's own sixteen.
    Ansi(u8),
    Indexed(u8),
    Rgb([u8; 3]),
}

const COLOR_BITS: u32 = 26;
const COLOR: u64 = (1 << COLOR_BITS) - 1;

impl Color {
    fn bits(self) -> u64 {
        let bytes = match self {
            Self::Default => [0; 4],
            Self::Ansi(index) => [1, 0, 0, index],
            Self::Indexed(index) => [2, 0, 0, index],
            Self::Rgb([red, green, blue]) => [3, red, green, blue],
        };
        u32::from_be_bytes(bytes).into()
    }

    fn from_bits(bits: u64) -> Self {
        match ((bits & COLOR) as u32).to_be_bytes() {
            [0, ..] => Self::Default,
            [1, .., index] => Self::Ansi(index),
            [2, .., index] => Self::Indexed(index),
            [_, channels @ ..] => Self::Rgb(channels),
        }
    }
}

/// From the lowest bit: the foreground, the background, bold, reverse.
#[derive(Clone, Copy, PartialEq)]
pub struct Style(pub(super) u64);

impl Style {
    pub const PLAIN: Self = Self(0);
    pub const BOLD: Self = Self(1 << (2 * COLOR_BITS));
    pub const REVERSE: Self = Self(2 << (2 * COLOR_BITS));

    pub fn fg(color: Color) -> Self {
        Self(color.bits())
    }

    pub fn bg(color: Color) -> Self {
        Self(color.bits() << COLOR_BITS)
    }

    pub fn bold(self) -> Self {
        Self(self.0 | Self::BOLD.0)
    }

    pub fn reversed(self) -> Self {
        Self(self.0 | Self::REVERSE.0)
    }

    pub fn has(self, attribute: Self) -> bool {
        self.0 & attribute.0 != 0
    }

    /// The foreground and the background.
    pub fn colors(self) -> [Color; 2] {
        [Color::from_bits(self.0), Color::from_bits(self.0 >> COLOR_BITS)]
    }

    pub fn shows_on_a_space(self) -> bool {
        self.0 & (COLOR << COLOR_BITS | Self::REVERSE.0) != 0
    }
}
