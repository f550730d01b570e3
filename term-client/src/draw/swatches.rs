//! The editor's row of colours, each with the digit that chooses it.

use minoline_protocol::types::Cell;

use super::colors::{Theme, block_of};
use crate::config::Block;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

const SWATCH_WIDTH: i32 = 5;

#[derive(Clone, Copy)]
pub struct Swatches {
    area: Rect,
}

impl Swatches {
    /// Draws them in the row above `game`, or in its first where the screen has no other.
    pub fn draw(canvas: &mut Canvas, theme: &Theme, game: Rect, colors: &[Cell], chosen: Cell) -> Self {
        let row = Rect { x: 0, y: (game.y - 1).max(0), width: canvas.width, height: 1 };
        let area = row.centred(SWATCH_WIDTH * colors.len() as i32, 1);

        for (index, &color) in (0..).zip(colors) {
            let block = if let Cell::Piece(kind) = color { block_of(kind) } else { Block::Garbage };
            let style = Style::fg(theme.stroke_color(block, 0.0)).on(theme.well_color()).bold();
            let label = format!(" {} {} ", index + 1, color.letter());
            let style = if color == chosen { style.reversed() } else { style };
            canvas.put(area.x + index * SWATCH_WIDTH, area.y, &label, style);
        }
        Self { area }
    }

    pub fn index_at(self, column: i32, row: i32) -> Option<usize> {
        let is_inside = row == self.area.y && (self.area.x..self.area.right()).contains(&column);
        if is_inside { Some(((column - self.area.x) / SWATCH_WIDTH) as usize) } else { None }
    }
}
