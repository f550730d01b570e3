//! Chooses between the two ways of drawing a cell.

use super::square::Square;
use super::{bevelled, characters};
use crate::draw::colors::Theme;
use crate::draw::grid::{Pixel, SMALLEST_CELL};
use crate::terminal::canvas::Canvas;

/// A cell of an odd size ends in the middle of a row, so only pixels can draw it.
pub fn can_draw_cells_of(size: i32, theme: &Theme) -> bool {
    size % 2 == 0 || has_pixels(theme)
}

fn has_pixels(theme: &Theme) -> bool {
    theme.has_shades() && theme.has_unicode
}

/// Draws a cell of `size` pixels whose top left corner is at `corner`.
pub fn put_square(canvas: &mut Canvas, corner: Pixel, size: i32, square: Square, theme: &Theme) {
    // In the smallest cell a bevel would leave no face.
    if size > SMALLEST_CELL && has_pixels(theme) {
        bevelled::put(canvas, corner, size, square, theme);
    } else {
        characters::put(canvas, corner, size, square, theme);
    }
}
