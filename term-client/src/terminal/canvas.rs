//! A screenful of styled characters. Whatever text is put on it, no control character gets in.

use std::ops::Range;

use minoline_protocol::text::is_control;
use unicode_width::UnicodeWidthChar;

use super::style::Style;

/// Stands in the right half of a wide character.
pub const COVERED: char = '\0';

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

/// Plain numbers, row after row, so that two rows compare as memory does.
pub struct Canvas {
    pub width: i32,
    pub height: i32,
    pub characters: Vec<char>,
    /// The bits of each cell's `Style`.
    pub styles: Vec<u64>,
}

/// The columns that a character takes on a canvas.
#[inline(always)]
pub fn char_width(c: char) -> i32 {
    match c {
        // Latin letters, lines and blocks, which are nearly all that is drawn.
        ..='¬' | '®'..='ÿ' | '─'..='▓' => 1,
        _ if is_control(c) => 1,
        _ => c.width().unwrap_or(0).min(2) as i32,
    }
}

pub fn width(text: &str) -> i32 {
    text.chars().map(char_width).sum()
}

impl Canvas {
    pub fn blank((width, height): (i32, i32)) -> Self {
        let cells = (width * height) as usize;
        Self { width, height, characters: [' '].repeat(cells), styles: vec![Style::PLAIN.0; cells] }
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
    #[inline(always)]
    fn set(&mut self, at: usize, character: char, style: Style) {
        if self.characters[at] == COVERED {
            self.characters[at - 1] = ' ';
        }
        if let Some(next @ &mut COVERED) = self.characters.get_mut(at + 1) {
            *next = ' ';
        }
        (self.characters[at], self.styles[at]) = (character, style.0);
    }

    /// The cells that differ from those of a canvas of the same size.
    pub fn changes(&self, old: &Self) -> Vec<usize> {
        let mut changes = Vec::new();
        for y in 0..self.height {
            let row = (y * self.width) as usize..((y + 1) * self.width) as usize;
            let (new, old) = (self.row(row.clone()), old.row(row.clone()));
            if new != old {
                changes.extend(
                    (0..row.len()).filter(|&x| new.0[x] != old.0[x] || new.1[x] != old.1[x]).map(|x| row.start + x),
                );
            }
        }
        changes
    }

    fn row(&self, cells: Range<usize>) -> (&[char], &[u64]) {
        (&self.characters[cells.clone()], &self.styles[cells])
    }

    /// Puts `text` in the middle of row `y` of `area`.
    pub fn put_centred(&mut self, area: Rect, y: i32, text: &str, style: Style) {
        self.put(area.x + (area.width - width(text)) / 2, y, text, style);
    }
}
