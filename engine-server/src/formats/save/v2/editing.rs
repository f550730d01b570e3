//! What a game with undo may need besides its history: the positions that redo and retry return to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::progress::Progress;
use crate::formats::save::error::SaveError;
use crate::formats::save::v1;
use crate::game::parts::{Detours, Parts, Position};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Editing {
    undone: Vec<Detour>,
    forgotten_start: Option<Detour>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Detour {
    position: v1::Position,
    progress: Progress,
}

impl Editing {
    /// Returns None if version 1 can hold the game's history.
    pub fn of(parts: &Parts) -> Option<Self> {
        if parts.detours == Detours::default() && !shows_edits(parts) {
            return None;
        }
        Some(Self {
            undone: parts.detours.undone.iter().map(|position| Detour::of(position)).collect(),
            forgotten_start: parts.detours.forgotten_start.as_deref().map(Detour::of),
        })
    }

    pub fn add_to(self, parts: &mut Parts) -> Result<(), SaveError> {
        for undone in self.undone {
            let position = undone.into_position(parts)?;
            parts.detours.undone.push(position);
        }
        if let Some(start) = self.forgotten_start {
            parts.detours.forgotten_start = Some(start.into_position(parts)?);
        }
        Ok(())
    }
}

impl Detour {
    fn of(position: &Position) -> Self {
        Self { position: v1::write_position(position), progress: Progress::of(position) }
    }

    fn into_position(self, parts: &Parts) -> Result<Arc<Position>, SaveError> {
        let mut position = v1::read_position(self.position, &parts.position.garbage, &parts.description)?;
        self.progress.apply_to(&mut position, &parts.description.rules)?;
        Ok(Arc::new(position))
    }
}

/// In version 1 every position follows from the last by a lock, and none has a full row.
fn shows_edits(parts: &Parts) -> bool {
    let has_setup = parts.history.windows(2).any(|pair| !pair[1].follows_by_lock(&pair[0]));
    has_setup || parts.history.iter().chain([&parts.position]).any(|position| position.board.first_full_row().is_some())
}
