//! What the `overrides` of `new_game` change in a description.

use minoline_protocol::codec::{
    FIELD_HEIGHTS, FIELD_WIDTHS, LOCK_DELAYS_MS, MAX_PREVIEWS, REFILL_ROWS, REFILL_ROWS_AFTER_CLEAR, RISING_GARBAGE_MS,
    ROWS_PER_SECOND,
};
use minoline_protocol::commands::{self, Overrides};

use crate::game::{Description, Locking, Mode, Randomizer, Refill, SECOND, Unplayable};
use crate::session::refusal::{Refusal, within};

/// This empties the board of the setup, so that is set afterwards.
pub fn apply_overrides(description: &mut Description, overrides: &Overrides) -> Result<(), Refusal> {
    override_size(description, overrides)?;
    override_controls(description, overrides);
    override_pieces(description, overrides)?;
    override_timing(description, overrides)?;
    override_garbage(&mut description.mode, overrides)?;
    if let Some(keep_combo) = overrides.keep_combo {
        description.mode.keep_combo = keep_combo;
    }
    Ok(())
}

fn override_size(description: &mut Description, overrides: &Overrides) -> Result<(), Refusal> {
    let mut size = description.rules.size;
    if let Some(width) = overrides.width {
        size.width = within("width", width, FIELD_WIDTHS)? as i8;
    }
    if let Some(height) = overrides.height {
        size.height = within("height", height, FIELD_HEIGHTS)? as i8;
    }
    description.resize(size);
    Ok(())
}

fn override_controls(description: &mut Description, overrides: &Overrides) {
    if let Some(hold) = overrides.hold {
        description.rules.hold = hold;
    }
    if let Some(half_turns) = overrides.half_turns {
        description.rules.half_turns = half_turns;
    }
    if let Some(undo) = overrides.undo {
        description.mode.undo = undo;
    }
    description.ghost = overrides.ghost;
}

fn override_pieces(description: &mut Description, overrides: &Overrides) -> Result<(), Refusal> {
    let rules = &mut description.rules;
    if let Some(previews) = overrides.previews {
        rules.previews = within("previews", previews, 0..=MAX_PREVIEWS)? as u8;
    }
    match overrides.randomizer {
        None => {}
        Some(commands::Randomizer::Bag) => rules.randomizer = Randomizer::Bag,
        Some(commands::Randomizer::Uniform) => rules.randomizer = Randomizer::Uniform,
        Some(_) => return Err(Refusal::BadFields("this engine does not have that `randomizer`")),
    }
    if let Some(finite_queue) = overrides.finite_queue {
        description.mode.finite_queue = finite_queue;
    }
    Ok(())
}

fn override_timing(description: &mut Description, overrides: &Overrides) -> Result<(), Refusal> {
    let rules = &mut description.rules;
    if let Some(rows_per_second) = overrides.rows_per_second {
        rules.fixed_row_time = Some(row_time(rows_per_second)?);
        description.mode.gravity = true;
    }
    if let Some(gravity) = overrides.gravity {
        description.mode.gravity = gravity;
    }
    if let Some(ms) = overrides.lock_delay_ms {
        rules.lock_delay_ms = within("lock_delay_ms", ms, LOCK_DELAYS_MS)?;
        if rules.locking != Locking::AfterDelay {
            return Err(Unplayable::NoLockDelay(rules.name.clone()).into());
        }
    }
    if let Some(auto_lock) = overrides.auto_lock {
        description.auto_lock = auto_lock;
    }
    Ok(())
}

/// Returns the ticks that a row takes.
fn row_time(rows_per_second: f64) -> Result<u64, Refusal> {
    if !ROWS_PER_SECOND.contains(&rows_per_second) {
        let expected = format!("{} to {}", ROWS_PER_SECOND.start(), ROWS_PER_SECOND.end());
        return Err(Refusal::OutOfRange { field: "rows_per_second", found: format!("{rows_per_second:?}"), expected });
    }
    Ok((SECOND as f64 / rows_per_second).round() as u64)
}

fn override_garbage(mode: &mut Mode, overrides: &Overrides) -> Result<(), Refusal> {
    if let Some(rows) = overrides.refill_rows {
        let rows = within("refill_rows", rows, REFILL_ROWS)?;
        mode.refill = Some(Refill { rows, rows_after_clear: rows });
    }
    if let Some(rows) = overrides.refill_rows_after_clear {
        let rows = within("refill_rows_after_clear", rows, REFILL_ROWS_AFTER_CLEAR)?;
        mode.refill.as_mut().ok_or(Unplayable::NoRefill)?.rows_after_clear = rows;
    }
    if let Some(ms) = overrides.rising_garbage_ms {
        mode.rising_garbage_ms = Some(within("rising_garbage_ms", ms, RISING_GARBAGE_MS)?);
    }
    Ok(())
}
