//! The well: the field between its walls, with the piece, its ghost and the effects.

use minoline_protocol::types::Status;

use super::effects::{add_lights, draw_sparks, draw_words};
use super::grid::{Pixel, ROWS_ABOVE_WALLS, WALL};
use super::scene::Scene;
use super::squares::Squares;
use super::tiles::{Light, Square, put_square};
use super::walls::{self, Danger};
use super::{banner, caption, colors};
use crate::config::Block;
use crate::terminal::canvas::{Canvas, Rect};

pub struct Well<'a> {
    scene: Scene<'a>,
    /// This includes the walls and the floor.
    area: Rect,
    has_caption: bool,
}

impl<'a> Well<'a> {
    pub fn new(scene: Scene<'a>, area: Rect) -> Self {
        Self { scene, area, has_caption: false }
    }

    /// Has the game's title and note drawn behind the blocks.
    pub fn with_caption(self) -> Self {
        Self { has_caption: true, ..self }
    }

    /// Draws in layers, from the back. The blocks come last, so that no effect can hide one.
    /// Returns the cells as they were drawn.
    pub fn draw(&self, canvas: &mut Canvas) -> Squares {
        let Scene { state, effects, theme, grid, .. } = self.scene;
        let squares = self.squares();

        walls::draw(canvas, self.area, self.scene);
        // Cells of an odd size share rows, and a spark needs a background even where a block will go.
        if grid.cell % 2 == 1 {
            canvas.fill(self.inside(), theme.well_color());
        }
        self.put_squares(canvas, &squares, Layer::Backdrop);
        draw_sparks(canvas, self.inside(), grid, effects, theme);
        if self.has_caption {
            caption::draw_in_well(canvas, self.below_new_piece(), state, theme);
        } else {
            draw_words(canvas, self.inside(), grid, state, effects, theme);
        }
        self.put_squares(canvas, &squares, Layer::Blocks);

        if self.scene.hides_pieces() {
            banner::draw_notice(canvas, self.inside(), "PAUSED");
        } else if state.status == Status::Waiting {
            banner::draw_notice(canvas, self.inside(), "WAITING");
        }
        squares
    }

    /// Draws only the cells that differ from `earlier`, and returns all.
    pub fn draw_changes(&self, canvas: &mut Canvas, earlier: &Squares) -> Squares {
        let squares = self.squares();
        for (x, y, square) in squares.changes_since(earlier) {
            self.put_square(canvas, x, y, square);
        }
        squares
    }

    /// Announces across the field how the game ended, if it has.
    pub fn draw_verdict(&self, canvas: &mut Canvas) {
        if self.scene.state.status == Status::Over {
            banner::draw_verdict(canvas, self.inside(), self.scene);
        }
    }

    fn squares(&self) -> Squares {
        let Scene { effects, theme, grid, .. } = self.scene;
        if self.scene.hides_pieces() {
            return Squares::empty(grid);
        }

        let mut squares = Squares::of(self.scene);
        add_lights(&mut squares, effects, theme);
        if theme.has_shades() {
            self.dim_resting_piece(&mut squares);
            self.add_glow_of_danger(&mut squares);
        }
        squares
    }

    /// A piece grows darker as its lock delay runs out.
    fn dim_resting_piece(&self, squares: &mut Squares) {
        let Scene { state, effects, .. } = self.scene;
        if let Some(piece) = &state.piece
            && let Some(used) = effects.lock_delay_used()
        {
            for [x, y] in piece.cells {
                squares.add_light(x.into(), y.into(), Light { color: colors::BLACK, strength: 0.45 * used });
            }
        }
    }

    fn add_glow_of_danger(&self, squares: &mut Squares) {
        let Scene { state, theme, grid, .. } = self.scene;
        if Danger::of(state) != Danger::High {
            return;
        }
        // The top third glows.
        let glowing_rows = grid.shown_rows() / 3;
        for depth in 0..glowing_rows {
            let y = grid.shown_rows() - 1 - depth;
            let strength = 0.2 * (1.0 - depth as f32 / glowing_rows as f32);
            for x in 0..grid.columns {
                if squares.is_empty(x, y) {
                    squares.add_light(x, y, Light { color: theme.rgb(Block::Z), strength });
                }
            }
        }
    }

    fn put_squares(&self, canvas: &mut Canvas, squares: &Squares, layer: Layer) {
        let grid = self.scene.grid;
        for y in 0..grid.shown_rows() {
            for x in 0..grid.columns {
                if squares.is_empty(x, y) == (layer == Layer::Backdrop)
                    && let Some(square) = squares.get(x, y)
                {
                    self.put_square(canvas, x, y, square);
                }
            }
        }
    }

    /// The field counts its rows up from the floor, and the canvas counts down from the top.
    fn put_square(&self, canvas: &mut Canvas, x: i32, y: i32, square: Square) {
        let Scene { theme, grid, .. } = self.scene;
        let inside = self.inside();
        let corner = Pixel { x: inside.x + grid.pixels_of(x), y: 2 * inside.bottom() - grid.pixels_of(y + 1) };
        put_square(canvas, corner, grid.cell, square, theme);
    }

    fn below_new_piece(&self) -> Rect {
        let inside = self.inside();
        let rows = self.scene.grid.height_of(ROWS_ABOVE_WALLS + 1);
        Rect { y: inside.y + rows, height: inside.height - rows, ..inside }
    }

    /// Returns the area without the walls and the floor.
    fn inside(&self) -> Rect {
        Rect { x: self.area.x + WALL, width: self.area.width - 2 * WALL, height: self.area.height - WALL, ..self.area }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layer {
    /// The empty cells.
    Backdrop,
    /// The stack, the ghost and the piece.
    Blocks,
}
