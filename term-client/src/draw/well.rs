//! The well: the field between its walls, with the piece, its ghost and a banner across it.

use minoline_protocol::types::{Cell, Cells, Status};

use super::countdown;
use super::grid::WALL;
use super::scene::Scene;
use super::text::verdict;
use super::theme::Look;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

/// A banner stands this many rows above the middle of the well.
const BANNER_LIFT: i32 = 2;

pub struct Well<'a> {
    scene: Scene<'a>,
    /// This includes the walls and the floor.
    area: Rect,
}

impl<'a> Well<'a> {
    pub fn new(scene: Scene<'a>, area: Rect) -> Self {
        Self { scene, area }
    }

    /// Draws in layers, from the back.
    pub fn draw(&self, canvas: &mut Canvas) {
        self.draw_walls(canvas);
        if self.scene.hides_pieces() {
            self.put_banner(canvas, "PAUSED", Style::BOLD);
            return;
        }

        self.draw_dots(canvas);
        self.draw_ghost(canvas);
        self.draw_board(canvas);
        self.draw_flash(canvas);
        self.draw_piece(canvas);
        countdown::draw(canvas, self.area, self.scene);
        if self.scene.state.status == Status::Waiting {
            self.put_banner(canvas, "WAITING", Style::BOLD);
        }
    }

    /// Announces across the field how the game ended, if it has.
    pub fn draw_verdict(&self, canvas: &mut Canvas) {
        let Scene { state, theme, .. } = self.scene;
        if state.status == Status::Over {
            let style = if state.won == Some(true) { theme.good } else { theme.bad };
            self.put_banner(canvas, verdict(state), style);
        }
    }

    /// The left wall is also the meter of the garbage that is coming.
    fn draw_walls(&self, canvas: &mut Canvas) {
        let Scene { state, theme, grid, .. } = self.scene;
        let pending_garbage = state.r#match.as_ref().map_or(0, |versus| versus.pending);
        let meter_height = grid.height_of(pending_garbage.min(grid.rows as u64) as i32);

        for height in 1..=grid.height_of(grid.rows) {
            let y = self.floor() - height;
            if height <= meter_height {
                canvas.put(self.area.x, y, "█", theme.bad);
            } else {
                canvas.put(self.area.x, y, "┃", theme.muted);
            }
            canvas.put(self.area.right() - WALL, y, "┃", theme.muted);
        }

        let floor = "━".repeat(self.inside().width as usize);
        canvas.put(self.area.x, self.floor(), &format!("┗{floor}┛"), theme.muted);
    }

    /// Marks the middle of each cell.
    fn draw_dots(&self, canvas: &mut Canvas) {
        let Scene { theme, grid, .. } = self.scene;
        // The spaces have the style of the dots, so that a whole row is painted in one go.
        let margin = " ".repeat(grid.scale as usize - 1);
        let dots = format!("{margin} ·{margin}").repeat(grid.columns as usize);
        for y in 0..grid.rows {
            canvas.put(self.inside().x, self.top_of_row(y) + grid.scale / 2, &dots, theme.faint);
        }
    }

    fn draw_ghost(&self, canvas: &mut Canvas) {
        let Scene { state, theme, display, .. } = self.scene;
        if display.ghost
            && let Some(piece) = &state.piece
            && let Some(cells) = state.ghost
        {
            self.put_cells(canvas, cells, theme.ghost(piece.r#type));
        }
    }

    fn draw_board(&self, canvas: &mut Canvas) {
        let Scene { state, theme, .. } = self.scene;
        for (y, row) in state.board.rows().iter().enumerate() {
            for (x, cell) in row.cells().enumerate() {
                let look = match cell {
                    Cell::Empty => continue,
                    Cell::Piece(kind) => theme.piece(kind),
                    _ => theme.garbage(),
                };
                self.put_cell(canvas, x as i32, y as i32, look);
            }
        }
    }

    fn draw_flash(&self, canvas: &mut Canvas) {
        let Scene { effects, display, grid, .. } = self.scene;
        if !display.effects {
            return;
        }
        for &y in effects.flashing_rows() {
            for x in 0..grid.columns {
                self.put_cell(canvas, x, y.into(), Look::FLASH);
            }
        }
    }

    fn draw_piece(&self, canvas: &mut Canvas) {
        if let Some(piece) = &self.scene.state.piece {
            self.put_cells(canvas, piece.cells, self.scene.theme.piece(piece.r#type));
        }
    }

    fn put_cells(&self, canvas: &mut Canvas, cells: Cells, look: Look) {
        for [x, y] in cells {
            self.put_cell(canvas, x.into(), y.into(), look);
        }
    }

    /// Fills the cell in column `x` of row `y` of the field, unless that is out of sight.
    fn put_cell(&self, canvas: &mut Canvas, x: i32, y: i32, look: Look) {
        let grid = self.scene.grid;
        if (0..grid.columns).contains(&x) && (0..grid.shown_rows()).contains(&y) {
            grid.put_cell(canvas, self.inside().x + grid.width_of(x), self.top_of_row(y), look);
        }
    }

    /// Puts `text` across the field, between two blank lines.
    fn put_banner(&self, canvas: &mut Canvas, text: &str, style: Style) {
        let inside = self.inside();
        let text_row = inside.y + inside.height / 2 - BANNER_LIFT;
        let blank_line = " ".repeat(inside.width as usize);
        for y in text_row - 1..=text_row + 1 {
            canvas.put(inside.x, y, &blank_line, Style::PLAIN);
        }
        canvas.put_centred(inside, text_row, text, style);
    }

    /// Returns the area without the two walls.
    fn inside(&self) -> Rect {
        Rect { x: self.area.x + WALL, width: self.area.width - 2 * WALL, ..self.area }
    }

    fn floor(&self) -> i32 {
        self.area.bottom() - WALL
    }

    /// The field counts its rows up from the floor, and the canvas counts down from the top.
    fn top_of_row(&self, y: i32) -> i32 {
        self.floor() - self.scene.grid.height_of(y + 1)
    }
}
