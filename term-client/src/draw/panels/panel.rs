//! The space on one side of the well, and how text and figures are put there.

use super::figures::{Figure, Rank};
use crate::draw::grid::Grid;
use crate::draw::large_text::LargeText;
use crate::draw::scene::Scene;
use crate::draw::text::fit;
use crate::terminal::canvas::{Canvas, Rect, width};
use crate::terminal::style::Style;

/// Every piece, as it appears, fits a slot of this many cells.
pub const SLOT_WIDTH: i32 = 4;
/// The columns of a card on each side of its slots, where there is room.
pub const CARD_PADDING: i32 = 2;
/// The columns between a roomy panel and the wall. A narrow one makes do with the wall's empty half.
const ROOMY_GAP: i32 = 1;
/// The columns that stay free on the far side, so that the panels of two games never touch.
const MARGIN: i32 = 1;
/// A time such as `1:05.3` takes this many columns in the smallest large digits, and `10:05.3` this many.
const USUAL_LARGE_WIDTH: i32 = 19;
const LONG_LARGE_WIDTH: i32 = 23;

/// Returns the columns that a panel needs beside the well to have padded cards and long labels.
pub fn roomy_width(grid: Grid) -> i32 {
    grid.pixels_of(SLOT_WIDTH) + 2 * CARD_PADDING + ROOMY_GAP + MARGIN
}

/// Returns the most columns that a panel can make use of.
pub fn widest_width(grid: Grid) -> i32 {
    LONG_LARGE_WIDTH * largest_digits(grid) + ROOMY_GAP + MARGIN
}

fn largest_digits(grid: Grid) -> i32 {
    grid.cell / 2
}

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

/// One side of the well. Its rows are counted from the top of the well.
pub struct Panel<'a> {
    scene: Scene<'a>,
    side: Side,
    /// This leaves out the gap to the well and the margin.
    area: Rect,
    is_roomy: bool,
}

impl<'a> Panel<'a> {
    /// Returns the panel in the `room` columns on one side of `well`.
    pub fn beside(well: Rect, side: Side, room: i32, scene: Scene<'a>) -> Self {
        let is_roomy = room >= roomy_width(scene.grid);
        let gap = if is_roomy { ROOMY_GAP } else { 0 };
        let x = match side {
            Side::Left => well.x - room + MARGIN,
            Side::Right => well.right() + gap,
        };
        Self { scene, side, area: Rect { x, width: room - gap - MARGIN, ..well }, is_roomy }
    }

    pub fn scene(&self) -> Scene<'a> {
        self.scene
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn is_roomy(&self) -> bool {
        self.is_roomy
    }

    /// Returns the row just above the walls.
    pub fn heading_row(&self) -> i32 {
        self.scene.grid.top_of_walls() - 1
    }

    /// Returns the row of the well's floor.
    pub fn last_row(&self) -> i32 {
        self.area.height - 1
    }

    /// Returns how many blank rows part two groups. A larger picture gets more.
    pub fn spacing(&self) -> i32 {
        (self.scene.grid.cell - 1) / 2
    }

    /// Returns the first column of something `width` wide that touches the panel's edge towards the well.
    pub fn start_next_to_well(&self, width: i32) -> i32 {
        match self.side {
            Side::Left => self.area.right() - width,
            Side::Right => self.area.x,
        }
    }

    /// Puts `text` next to the well, cut to the width of the panel.
    pub fn put_text(&self, canvas: &mut Canvas, row: i32, text: &str, style: Style) {
        let text = fit(text, self.area.width);
        canvas.put(self.start_next_to_well(width(&text)), self.area.y + row, &text, style);
    }

    /// Puts a label and its value on one row, at the two ends of a card's width.
    pub fn put_pair(&self, canvas: &mut Canvas, row: i32, figure: &Figure) {
        let columns = self.card_width().max(width(figure.label) + 1 + width(&figure.value)).min(self.area.width);
        let x = self.start_next_to_well(columns);
        let y = self.area.y + row;
        canvas.put(x, y, figure.label, self.scene.theme.muted);
        canvas.put(x + columns - width(&figure.value), y, &figure.value, figure.style);
    }

    pub fn card_width(&self) -> i32 {
        let padding = if self.is_roomy { CARD_PADDING } else { 0 };
        self.scene.grid.pixels_of(SLOT_WIDTH) + 2 * padding
    }

    /// Puts a figure from `row` down, as large as its rank and the room allow. Returns the row for the next one.
    pub fn put_figure(&self, canvas: &mut Canvas, row: i32, figure: &Figure) -> i32 {
        let scale = self.scale_of_digits();
        if scale > 0 && figure.rank == Rank::Other {
            self.put_pair(canvas, row, figure);
            return row + 1;
        }

        self.put_text(canvas, row, figure.label, self.scene.theme.muted);
        match LargeText::fitting(&figure.value, self.area.width, scale) {
            Some(large) => {
                let x = self.start_next_to_well(large.width());
                large.draw(canvas, x, self.area.y + row + 1, figure.style.foreground);
            }
            None => self.put_text(canvas, row + 1, &figure.value, figure.style),
        }
        // The rows do not depend on the value, so nothing jumps when that outgrows its digits.
        let rows_of_value = if scale > 0 { LargeText::height_at(scale) + self.spacing() } else { 2 };
        row + 1 + rows_of_value
    }

    /// Returns 0 if there can be no large digits.
    fn scale_of_digits(&self) -> i32 {
        let Scene { theme, grid, .. } = self.scene;
        if theme.has_unicode { largest_digits(grid).min(self.area.width / USUAL_LARGE_WIDTH) } else { 0 }
    }
}
