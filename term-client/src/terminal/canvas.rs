//! A screenful of styled characters. Whatever text is put on it, no control character gets in.

use minoline_protocol::text::is_control;
use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Color {
    #[default]
    Default,
    /// One of the terminal's own sixteen.
    Ansi(u8),
    Indexed(u8),
    Rgb([u8; 3]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Style {
    pub fg: Color,
    pub bg: Color,
    pub bold: bool,
    pub reverse: bool,
}

impl Style {
    pub const PLAIN: Self = Self { fg: Color::Default, bg: Color::Default, bold: false, reverse: false };
    pub const BOLD: Self = Self::PLAIN.bold();

    pub const fn fg(fg: Color) -> Self {
        Self { fg, ..Self::PLAIN }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub const fn reversed(self) -> Self {
        Self { reverse: true, ..self }
    }
}

/// Stands in the right half of a wide character.
pub const COVERED: char = '\0';

#[derive(Clone, Copy, PartialEq)]
pub struct Cell {
    pub character: char,
    pub style: Style,
}

impl Cell {
    pub const BLANK: Self = Self { character: ' ', style: Style::PLAIN };
}

#[derive(Clone, Copy)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// A rectangle of this size with the same centre.
    pub fn centred(self, width: i32, height: i32) -> Self {
        Self { x: self.x + (self.width - width) / 2, y: self.y + (self.height - height) / 2, width, height }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }
}

#[derive(Default)]
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub cells: Vec<Cell>,
}

/// The columns that a character takes on a canvas.
pub fn char_width(c: char) -> i32 {
    if is_control(c) { 1 } else { c.width().unwrap_or(0).min(2) as i32 }
}

pub fn width(text: &str) -> i32 {
    text.chars().map(char_width).sum()
}

impl Canvas {
    pub fn clear(&mut self, width: i32, height: i32) {
        (self.width, self.height) = (width, height);
        self.cells.clear();
        self.cells.resize((width * height) as usize, Cell::BLANK);
    }

    pub fn area(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// What falls outside is left out. Returns the column after the text.
    pub fn put(&mut self, mut x: i32, y: i32, text: &str, style: Style) -> i32 {
        for c in text.chars() {
            let columns = char_width(c);
            if columns > 0 && x >= 0 && x + columns <= self.width && (0..self.height).contains(&y) {
                let at = (y * self.width + x) as usize;
                self.set(at, if is_control(c) { '?' } else { c }, style);
                if columns == 2 {
                    self.set(at + 1, COVERED, style);
                }
            }
            x += columns;
        }
        x
    }

    /// Half of a wide character is no character, so the other half goes too.
    fn set(&mut self, at: usize, character: char, style: Style) {
        if self.cells[at].character == COVERED {
            self.cells[at - 1] = Cell::BLANK;
        }
        if let Some(next) = self.cells.get_mut(at + 1).filter(|next| next.character == COVERED) {
            *next = Cell::BLANK;
        }
        // A colour that cannot be seen on a space must not make it differ from a blank.
        let is_blank = character == ' ' && style.bg == Color::Default && !style.reverse;
        self.cells[at] = if is_blank { Cell::BLANK } else { Cell { character, style } };
    }

    /// Puts `text` in the middle of row `y` of `area`.
    pub fn put_centred(&mut self, area: Rect, y: i32, text: &str, style: Style) {
        self.put(area.x + (area.width - width(text)) / 2, y, text, style);
    }
}
