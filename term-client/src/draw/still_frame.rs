//! The last frame, if no effect ran in it. Most keys only move the piece, and then a few cells make the next one.

use minoline_protocol::types::{GameId, State};

use super::colors::Theme;
use super::grid::Grid;
use super::scene::Scene;
use super::squares::Squares;
use super::well::Well;
use crate::terminal::canvas::{Canvas, Rect};

pub struct StillFrame {
    game: GameId,
    state: State,
    squares: Squares,
    well: Rect,
    grid: Grid,
    theme: Theme,
    shows_ghost: bool,
}

impl StillFrame {
    /// Remembers a frame in which `scene` was drawn in `well`, as `squares`.
    pub(super) fn new(game: GameId, scene: Scene, well: Rect, squares: Squares) -> Self {
        let Scene { state, theme, grid, shows_ghost, .. } = scene;
        Self { game, state: state.clone(), squares, well, grid, theme: theme.clone(), shows_ghost }
    }

    pub fn game(&self) -> GameId {
        self.game
    }

    /// Takes over the piece's place from `state`. Returns false if anything else that is drawn differs too.
    pub fn follow(&mut self, state: &State) -> bool {
        // The clock shows tenths where it decides the result, and otherwise seconds.
        let step_ms = if state.timed { 100 } else { 1000 };
        let has_same_clock = self.state.time_ms / step_ms == state.time_ms / step_ms;
        self.state.time_ms = state.time_ms;
        self.state.piece.clone_from(&state.piece);
        self.state.ghost = state.ghost;
        has_same_clock && self.state == *state
    }

    /// Draws the cells that have changed, on a canvas that holds the last frame.
    pub fn amend(&mut self, canvas: &mut Canvas) {
        let effects = &Default::default();
        let scene = Scene {
            state: &self.state,
            advice: None,
            effects,
            theme: &self.theme,
            shows_ghost: self.shows_ghost,
            grid: self.grid,
        };
        self.squares = Well::new(scene, self.well).draw_changes(canvas, &self.squares);
    }
}
