//! What a position holds of its goal and its garbage, where version 1 has no place for that.

use minoline_protocol::types;
use serde::{Deserialize, Serialize};

use crate::formats::save::error::{SaveError, require};
use crate::formats::save::v1;
use crate::game::parts::{Parts, Position};
use crate::game::{Goal, Outline, Rules};

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Progress {
    garbage: v1::Garbage,
    last_hole: Option<u8>,
    /// The cap has let in a part of the oldest attack, whose last row has its hole in this column.
    split_attack_hole: Option<u8>,
    garbage_left: u64,
    outline: types::Board,
}

impl Progress {
    /// Returns None if each position has what a reader of version 1 takes it to have.
    pub fn of_all_positions(parts: &Parts) -> Option<Vec<Self>> {
        let positions = || parts.history.iter().chain([&parts.position]);
        if positions().all(|position| is_assumed(position, parts)) {
            return None;
        }
        Some(positions().map(Self::of).collect())
    }

    pub fn of(position: &Position) -> Self {
        Self {
            garbage: v1::write_garbage(&position.garbage),
            last_hole: position.garbage.last_hole,
            split_attack_hole: split_attack_hole(position),
            garbage_left: position.garbage_left,
            outline: position.outline.rows().clone(),
        }
    }

    pub fn apply_to(self, position: &mut Position, rules: &Rules) -> Result<(), SaveError> {
        position.garbage = v1::read_garbage(&self.garbage)?;
        position.garbage.last_hole = self.last_hole;
        match position.garbage.pending.front_mut() {
            Some(oldest) => oldest.last_hole = self.split_attack_hole,
            None => require(self.split_attack_hole.is_none(), "split_attack_hole")?,
        }
        position.garbage_left = self.garbage_left;
        position.outline = Outline::new(&self.outline, &position.board, rules)?;
        Ok(())
    }
}

fn split_attack_hole(position: &Position) -> Option<u8> {
    position.garbage.pending.front()?.last_hole
}

fn is_assumed(position: &Position, parts: &Parts) -> bool {
    let digs = matches!(parts.description.mode.goal, Goal::Garbage(_));
    let left_on_board = if digs { position.board.garbage_rows() } else { 0 };

    position.garbage == parts.position.garbage
        && position.garbage.last_hole.is_none()
        && split_attack_hole(position).is_none()
        && position.garbage_left == left_on_board
        && position.outline.is_empty()
}
