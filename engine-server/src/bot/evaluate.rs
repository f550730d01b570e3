//! What a move and a position are worth.
//!
//! The features and their first weights are those of BCTS (Thiery and Scherrer, 2009), which only
//! survives. The rest makes it fight: a well kept open, slots for T-spins, and a price on attack.

use super::search::Position;
use crate::game::field::{ROWS, WIDTH};
use crate::game::piece::{Kind, Piece, Spin};
use crate::game::plane::FULL_ROW;
use crate::game::scoring::Clear;

const LANDING_HEIGHT: f32 = -2.0;
const ROW_TRANSITION: f32 = -9.22;
const COLUMN_TRANSITION: f32 = -12.0;
const HOLE: f32 = -13.08;
const WELL: f32 = -8.0;
const HOLE_DEPTH: f32 = -1.61;
const ROW_WITH_HOLES: f32 = -24.04;

const ATTACK: f32 = 45.0;
/// A line cleared by anything but a four or a spin.
const BURNT_LINE: f32 = -22.0;
const WASTED_T: f32 = -25.0;
const BACK_TO_BACK: f32 = 35.0;
/// A row that lacks only the cell in the main well.
const READY_ROW: f32 = 12.0;
/// A T-spin slot, by the lines that it would clear.
const SLOT: [f32; 3] = [15.0, 35.0, 90.0];
const BUMP: f32 = -3.0;
/// Times the square of the rows above `SAFE_HEIGHT`.
const DANGER: f32 = -5.0;
const SAFE_HEIGHT: usize = 9;

pub fn lock(piece: Piece, clear: &Clear) -> f32 {
    let burnt = if clear.lines < 4 && clear.spin == Spin::None { clear.lines } else { 0 };
    let wasted_t = piece.kind == Kind::T && (clear.spin != Spin::Full || clear.lines == 0);
    LANDING_HEIGHT * f32::from(piece.y)
        + ATTACK * clear.attack() as f32
        + BURNT_LINE * burnt as f32
        + WASTED_T * f32::from(u8::from(wasted_t))
}

/// `t_is_near` says whether a slot could be used soon.
pub fn position(position: &Position, t_is_near: bool) -> f32 {
    let mut rows = [0; ROWS as usize];
    let height = position.field.height() as usize;
    (0..height).for_each(|y| rows[y] = position.field.row(y as i8));
    let rows = &mut rows[..height];

    let mut value = DANGER * height.saturating_sub(SAFE_HEIGHT).pow(2) as f32;
    value += BACK_TO_BACK * f32::from(u8::from(position.streak.back_to_back));
    // A slot looks like a hole under an overhang, so the stack is judged with the T already in it.
    if let Some(lines) = fill_slot(rows) {
        value += SLOT[lines] * if t_is_near { 1.0 } else { 0.5 };
    }
    value + stack(rows)
}

/// Puts a T into the lowest open slot for a spin that points down. Returns the rows that it fills.
fn fill_slot(rows: &mut [u64]) -> Option<usize> {
    for y in 0..rows.len().saturating_sub(2) {
        let (stem, arms, roof) = (rows[y], rows[y + 1], rows[y + 2]);
        let fits = !stem & stem << 1 & stem >> 1 & !(arms | arms << 1 | arms >> 1);
        let mut slots = fits & !roof & (roof << 1 ^ roof >> 1);
        while slots != 0 {
            let centre = 1 << slots.trailing_zeros();
            slots ^= centre;
            let way_in = (centre << 1 | centre | centre >> 1) & !roof;
            if rows[y + 2..].iter().all(|row| row & way_in == 0) {
                rows[y] |= centre;
                rows[y + 1] |= centre << 1 | centre | centre >> 1;
                return Some(rows[y..y + 2].iter().filter(|&&row| row == FULL_ROW).count());
            }
        }
    }
    None
}

fn stack(rows: &[u64]) -> f32 {
    const COLUMNS: usize = WIDTH as usize;
    let (mut row_transitions, mut column_transitions, mut holes, mut hole_depth, mut rows_with_holes) = (0, 0, 0, 0, 0);
    let rows = || rows.iter().copied().filter(|&row| row != FULL_ROW);
    let (mut heights, mut y) = ([0; COLUMNS], rows().count() as i32);
    let (mut covered, mut above) = (0, 0);
    for row in rows().rev() {
        let walled = row << 1 | 1 | 1 << (WIDTH + 1);
        row_transitions += ((walled ^ walled >> 1) & (FULL_ROW << 1 | 1)).count_ones().saturating_sub(2);
        columns(row & !covered).for_each(|x| heights[x] = y);
        let hidden = covered & !row;
        if hidden != 0 {
            column_transitions += 2 * (above & !row).count_ones();
            holes += hidden.count_ones();
            hole_depth += columns(hidden).map(|x| heights[x] - y).sum::<i32>();
            rows_with_holes += 1;
        }
        (covered, above, y) = (covered | row, row, y - 1);
    }

    // The lowest column is the well for fours, and is not held against the stack.
    let main_well = (0..COLUMNS).min_by_key(|&x| heights[x]).unwrap_or(0);
    let ready_rows =
        rows().skip(heights[main_well] as usize).take(4).take_while(|row| row | 1 << main_well == FULL_ROW).count();
    let height_at = |x: usize| heights.get(x).copied().unwrap_or(ROWS.into());
    let well_at = |x: usize| {
        let depth = (height_at(x.wrapping_sub(1)).min(height_at(x + 1)) - heights[x]).max(0);
        depth * (depth + 1) / 2
    };
    let wells = (0..COLUMNS).map(well_at).sum::<i32>() - well_at(main_well);
    let others: [i32; COLUMNS - 1] = std::array::from_fn(|x| heights[x + usize::from(x >= main_well)]);
    let bumps: i32 = others.windows(2).map(|pair| (pair[0] - pair[1]).abs()).sum();

    ROW_TRANSITION * row_transitions as f32
        + COLUMN_TRANSITION * column_transitions as f32
        + HOLE * holes as f32
        + WELL * wells as f32
        + HOLE_DEPTH * hole_depth as f32
        + ROW_WITH_HOLES * rows_with_holes as f32
        + READY_ROW * ready_rows as f32
        + BUMP * bumps as f32
}

fn columns(mut row: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let x = (row != 0).then(|| row.trailing_zeros() as usize)?;
        row &= row - 1;
        Some(x)
    })
}
