//! All that the picture of one game depends on.

use minoline_protocol::types::{Board, State, Status};

use super::colors::Theme;
use super::effects::Effects;
use super::grid::Grid;

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub state: &'a State,
    /// These cells are outlined as the engine's advice, in place of those of a goal.
    pub advice: Option<&'a Board>,
    pub effects: &'a Effects,
    pub theme: &'a Theme,
    pub shows_ghost: bool,
    pub grid: Grid,
}

impl Scene<'_> {
    /// A pause must give no time to think, so it hides the pieces. A replay has nothing to hide.
    pub fn hides_pieces(&self) -> bool {
        self.state.status == Status::Paused && self.state.playback.is_none()
    }
}
