//! Text in a font of pixels, for what must be read at a glance.

use super::font::{self, DOTS_HIGH, glyph};
use crate::terminal::canvas::Canvas;
use crate::terminal::style::Color;

/// A text whose dots are `scale` pixels wide and high. It needs a terminal with Unicode.
#[derive(Clone, Copy)]
pub struct LargeText<'a> {
    pub text: &'a str,
    pub scale: i32,
}

impl<'a> LargeText<'a> {
    /// Returns `text` at the largest scale, up to `most`, at which it fits `columns`.
    pub fn fitting(text: &'a str, columns: i32, most: i32) -> Option<Self> {
        (1..=most).rev().map(|scale| Self { text, scale }).find(|large| large.width() <= columns)
    }

    /// Returns the rows that a text of this scale takes.
    pub fn height_at(scale: i32) -> i32 {
        (DOTS_HIGH * scale + 1) / 2
    }

    pub fn height(self) -> i32 {
        Self::height_at(self.scale)
    }

    pub fn width(self) -> i32 {
        let with_gaps: i32 = self.text.chars().map(|character| glyph(character)[0].len() as i32 + 1).sum();
        (with_gaps - 1).max(0) * self.scale
    }

    /// Draws the text with its top left corner at `x` and `y`, over the background that is there.
    pub fn draw(self, canvas: &mut Canvas, x: i32, y: i32, color: Color) {
        for row in 0..self.height() {
            for (column, block) in (x..).zip(self.row(row).chars()) {
                if block != ' ' {
                    canvas.put_over(column, y + row, block, color);
                }
            }
        }
    }

    /// Returns one row of the text, as block characters and spaces.
    pub fn row(self, row: i32) -> String {
        font::row(self.text, self.scale, row)
    }
}
