//! The space on one side of the well, and what both sides put there: text, and a titled stack of pieces.

use minoline_protocol::types::{Kind, Orientation};

use crate::draw::grid::Grid;
use crate::draw::scene::Scene;
use crate::draw::text::fit;
use crate::draw::theme::Look;
use crate::terminal::canvas::{Canvas, Rect, width};
use crate::terminal::style::Style;

/// Every piece that faces north fits a slot of this many cells.
const SLOT_WIDTH: i32 = 4;
const SLOT_HEIGHT: i32 = 2;
/// Slots are this many cells apart.
const SLOT_GAP: i32 = 1;
/// The columns that a box adds to a slot: a line and a space on each side.
const BOX_COLUMNS: i32 = 4;
/// The columns between a panel and the well.
const ROOMY_GAP: i32 = 2;
const NARROW_GAP: i32 = 1;

/// Returns the columns that a panel needs beside the well to have boxes and long labels.
pub fn roomy_width(grid: Grid) -> i32 {
    grid.width_of(SLOT_WIDTH) + BOX_COLUMNS + ROOMY_GAP
}

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

/// A piece in hold or in the queue.
pub struct Preview {
    pub kind: Kind,
    pub look: Look,
}

/// One side of the well. Its rows are counted from the top of the well.
pub struct Panel<'a> {
    scene: Scene<'a>,
    side: Side,
    /// This leaves out the gap to the well.
    area: Rect,
    is_roomy: bool,
}

impl<'a> Panel<'a> {
    /// Returns the panel in the `room` columns on one side of `well`.
    pub fn beside(well: Rect, side: Side, room: i32, scene: Scene<'a>) -> Self {
        let is_roomy = room >= roomy_width(scene.grid);
        let gap = if is_roomy { ROOMY_GAP } else { NARROW_GAP };
        let x = match side {
            Side::Left => well.x - room,
            Side::Right => well.right() + gap,
        };
        Self { scene, side, area: Rect { x, width: room - gap, ..well }, is_roomy }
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

    /// Puts `text` next to the well, cut to the width of the panel.
    pub fn put_text(&self, canvas: &mut Canvas, row: i32, text: &str, style: Style) {
        let text = fit(text, self.area.width);
        canvas.put(self.start_next_to_well(width(&text)), self.area.y + row, &text, style);
    }

    /// Returns the first row below a stack of `slots` pieces.
    pub fn row_below_stack(&self, slots: i32) -> i32 {
        self.stack_area(slots).bottom() - self.area.y
    }

    /// Draws `title` level with the top of the walls, and below it as many pieces as there are `slots`.
    pub fn put_stack(&self, canvas: &mut Canvas, title: &str, pieces: &[Preview], slots: i32) {
        let Scene { theme, grid, .. } = self.scene;
        let stack = self.stack_area(slots);
        if self.is_roomy {
            put_box(canvas, stack, theme.faint);
            canvas.put_centred(stack, stack.y, &format!(" {title} "), theme.muted);
        } else {
            self.put_text(canvas, grid.top_of_walls(), title, theme.muted);
        }

        if self.scene.hides_pieces() {
            return;
        }
        let mut slot = Rect { y: stack.y + 1, height: grid.height_of(SLOT_HEIGHT), ..stack };
        for piece in pieces.iter().take(slots as usize) {
            put_preview(canvas, grid, slot, piece);
            slot.y += grid.height_of(SLOT_HEIGHT + SLOT_GAP);
        }
    }

    /// The area has a row above and a row below the slots, whether or not a box is drawn in them.
    fn stack_area(&self, slots: i32) -> Rect {
        let grid = self.scene.grid;
        let box_columns = if self.is_roomy { BOX_COLUMNS } else { 0 };
        let width = grid.width_of(SLOT_WIDTH) + box_columns;
        let height = grid.height_of(slots * SLOT_HEIGHT + (slots - 1) * SLOT_GAP) + 2;
        Rect { x: self.start_next_to_well(width), y: self.area.y + grid.top_of_walls(), width, height }
    }

    /// Returns the first column of something `width` wide that touches the panel's edge towards the well.
    fn start_next_to_well(&self, width: i32) -> i32 {
        match self.side {
            Side::Left => self.area.right() - width,
            Side::Right => self.area.x,
        }
    }
}

fn put_box(canvas: &mut Canvas, area: Rect, style: Style) {
    let line = "─".repeat(area.width as usize - 2);
    let last_row = area.bottom() - 1;
    canvas.put(area.x, area.y, &format!("╭{line}╮"), style);
    for y in area.y + 1..last_row {
        canvas.put(area.x, y, "│", style);
        canvas.put(area.right() - 1, y, "│", style);
    }
    canvas.put(area.x, last_row, &format!("╰{line}╯"), style);
}

/// Draws a piece that faces north, midway between the sides of `slot` and on its bottom.
fn put_preview(canvas: &mut Canvas, grid: Grid, slot: Rect, piece: &Preview) {
    let offsets = piece.kind.offsets(Orientation::North);
    let mut leftmost = 0;
    let mut rightmost = 0;
    for [across, _] in offsets {
        leftmost = leftmost.min(i32::from(across));
        rightmost = rightmost.max(i32::from(across));
    }

    let area = slot.centred(grid.width_of(rightmost - leftmost + 1), slot.height);
    for [across, up] in offsets {
        let x = area.x + grid.width_of(i32::from(across) - leftmost);
        let y = area.bottom() - grid.height_of(i32::from(up) + 1);
        grid.put_cell(canvas, x, y, piece.look);
    }
}
