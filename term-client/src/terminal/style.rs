//! How a character looks: its colours, and whether it is bold or reversed.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Color {
    /// The colour that the terminal uses when it is told none.
    Default,
    /// One of the terminal's own sixteen colours: 0 to 7 are normal, and 8 to 15 are bright.
    Ansi(u8),
    /// One of the 256 colours of xterm's palette.
    Indexed(u8),
    Rgb([u8; 3]),
}

/// The order of styles has no meaning. It lets painting group the cells that look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
