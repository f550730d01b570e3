//! What each cell of a field shows, before any effect.

use minoline_protocol::types::{Board, Cell, Cells};

use super::colors::block_of;
use super::grid::Grid;
use super::scene::Scene;
use super::tiles::{Fill, Light, Square};
use crate::config::Block;

/// The cells that are in sight. Rows count up from the floor.
pub struct Squares {
    grid: Grid,
    row_after_row: Vec<Square>,
}

impl Squares {
    pub fn empty(grid: Grid) -> Self {
        let mut row_after_row = vec![Square::new(Fill::Empty); (grid.columns * grid.rows) as usize];
        row_after_row.resize((grid.columns * grid.shown_rows()) as usize, Square::new(Fill::Open));
        Self { grid, row_after_row }
    }

    pub fn of(scene: Scene) -> Self {
        let Scene { state, advice, grid, shows_ghost, .. } = scene;
        let mut squares = Self::empty(grid);
        let of_goal = state.goal.as_ref().and_then(|goal| goal.outline.as_ref());
        if let Some(outline) = advice.or(of_goal) {
            squares.set_board(outline, Fill::Outline);
        }
        squares.set_board(&state.board, Fill::Locked);

        if let Some(piece) = &state.piece {
            let block = block_of(piece.r#type);
            if let Some(target) = state.target {
                squares.set_all(target, Fill::Outline(block));
            }
            if shows_ghost && let Some(ghost) = state.ghost {
                squares.set_ghost(ghost, block);
            }
            squares.set_all(piece.cells, Fill::Falling(block));
        }
        squares
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Returns None for a cell that is out of sight.
    pub fn get(&self, x: i32, y: i32) -> Option<Square> {
        Some(self.row_after_row[self.index(x, y)?])
    }

    /// Returns the cells that differ from those of `earlier`, each with its column and row.
    pub fn changes_since(&self, earlier: &Self) -> Vec<(i32, i32, Square)> {
        let mut changes = Vec::new();
        for (index, (square, before)) in (0..).zip(self.row_after_row.iter().zip(&earlier.row_after_row)) {
            if square != before {
                changes.push((index % self.grid.columns, index / self.grid.columns, *square));
            }
        }
        changes
    }

    pub fn is_empty(&self, x: i32, y: i32) -> bool {
        self.get(x, y).is_some_and(|square| matches!(square.fill, Fill::Empty | Fill::Open))
    }

    pub fn add_light(&mut self, x: i32, y: i32, light: Light) {
        if let Some(index) = self.index(x, y) {
            self.row_after_row[index].add_light(light);
        }
    }

    fn set_board(&mut self, board: &Board, fill: fn(Block) -> Fill) {
        for (y, row) in board.rows().iter().enumerate() {
            for (x, cell) in row.cells().enumerate() {
                let block = match cell {
                    Cell::Empty => continue,
                    Cell::Piece(kind) => block_of(kind),
                    _ => Block::Garbage,
                };
                self.set(x as i32, y as i32, fill(block));
            }
        }
    }

    fn set_ghost(&mut self, cells: Cells, piece: Block) {
        for [x, y] in cells {
            let fill = match self.get(x.into(), y.into()).map(|square| square.fill) {
                Some(Fill::Outline(wanted)) => Fill::GhostOnOutline { piece, wanted },
                _ => Fill::Ghost(piece),
            };
            self.set(x.into(), y.into(), fill);
        }
    }

    fn set_all(&mut self, cells: Cells, fill: Fill) {
        for [x, y] in cells {
            self.set(x.into(), y.into(), fill);
        }
    }

    fn set(&mut self, x: i32, y: i32, fill: Fill) {
        if let Some(index) = self.index(x, y) {
            self.row_after_row[index].fill = fill;
        }
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let is_in_sight = (0..self.grid.columns).contains(&x) && (0..self.grid.shown_rows()).contains(&y);
        if is_in_sight { Some((y * self.grid.columns + x) as usize) } else { None }
    }
}
