//! What a move and a position are worth.
//!
//! The first features and their weights come from BCTS (Thiery and Scherrer, 2009), which plays only to
//! survive. The others make the bot fight: it keeps a well open, builds slots for T-spins and values attack.
//!
//! Sums of floats depend on their order, so reordering the terms here changes some of the bot's moves.

use minoline_protocol::types::{Kind, Spin};

use super::features::{self, Features};
use super::position::Position;
use crate::game::{Clear, Piece, ROWS};

const LANDING_HEIGHT: f32 = -2.0;
const ROW_TRANSITION: f32 = -9.22;
const COLUMN_TRANSITION: f32 = -12.0;
const HOLE: f32 = -13.08;
const WELL: f32 = -8.0;
const HOLE_DEPTH: f32 = -1.61;
const ROW_WITH_HOLES: f32 = -24.04;

const ATTACK: f32 = 45.0;
/// A line is burnt if anything but a quad or a spin clears it.
const BURNT_LINE: f32 = -22.0;
/// A T is wasted on anything but a full spin that clears lines.
const WASTED_T: f32 = -25.0;
const BACK_TO_BACK: f32 = 35.0;
const READY_ROW: f32 = 12.0;
const BUMP: f32 = -3.0;

/// A slot for a T-spin is worth this, by the number of lines that the spin would clear.
const T_SLOT: [f32; 3] = [15.0, 35.0, 90.0];
/// A slot keeps this share of its worth while no T is in sight.
const T_SLOT_WITHOUT_T: f32 = 0.5;

/// This is multiplied by the square of the number of rows above `SAFE_HEIGHT`.
const DANGER: f32 = -5.0;
const SAFE_HEIGHT: usize = 9;

/// Returns the worth of locking `piece`, which made `clear` and attacked with `attack` lines.
pub fn lock(piece: Piece, clear: &Clear, attack: u64) -> f32 {
    let mut value = LANDING_HEIGHT * f32::from(piece.y) + ATTACK * attack as f32;
    if clear.lines < 4 && clear.spin == Spin::None {
        value += BURNT_LINE * clear.lines as f32;
    }
    let is_t_spin_clear = clear.spin == Spin::Full && clear.lines > 0;
    if piece.kind == Kind::T && !is_t_spin_clear {
        value += WASTED_T;
    }
    value
}

/// Returns the worth of a position. `t_is_near` says whether a T is in the hold or the previews.
pub fn position(position: &Position, t_is_near: bool) -> f32 {
    let height = position.field.height() as usize;
    let mut all_rows = [0; ROWS as usize];
    let rows = &mut all_rows[..height];
    for (y, row) in rows.iter_mut().enumerate() {
        *row = position.field.row(y as i8);
    }

    let mut value = DANGER * height.saturating_sub(SAFE_HEIGHT).pow(2) as f32;
    if position.streak.back_to_back {
        value += BACK_TO_BACK;
    }

    // A slot looks like a hole under an overhang, so the stack is judged with the T already in it.
    if let Some(lines) = features::fill_t_slot(rows) {
        let share = if t_is_near { 1.0 } else { T_SLOT_WITHOUT_T };
        value += T_SLOT[lines] * share;
    }
    value + stack(&Features::of(rows))
}

fn stack(features: &Features) -> f32 {
    ROW_TRANSITION * features.row_transitions as f32
        + COLUMN_TRANSITION * features.column_transitions as f32
        + HOLE * features.holes as f32
        + WELL * features.wells as f32
        + HOLE_DEPTH * features.hole_depth as f32
        + ROW_WITH_HOLES * features.rows_with_holes as f32
        + READY_ROW * features.ready_rows as f32
        + BUMP * features.bumps as f32
}
