//! The field with its walls, the piece and its ghost.

use minoline_protocol::types::{Cell, State, Status};

use super::game::{COUNT_MS, Scene};
use super::text::verdict;
use super::theme::Look;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

const WIDTH: usize = 10;
pub const VISIBLE_ROWS: i32 = 20;
/// Two more rows are shown above the walls, so that a new piece is wholly visible.
pub const SHOWN_ROWS: i32 = VISIBLE_ROWS + 2;

/// With the walls and the floor.
pub fn size(scale: i32) -> (i32, i32) {
    (2 * scale * WIDTH as i32 + 2, scale * SHOWN_ROWS + 1)
}

pub fn put_block(canvas: &mut Canvas, x: i32, y: i32, scale: i32, (text, style): Look) {
    for dy in 0..scale {
        for dx in 0..scale {
            canvas.put(x + 2 * dx, y + dy, text, style);
        }
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, scale: i32, scene: &Scene) {
    let Scene { state, theme, .. } = *scene;
    let floor = area.bottom() - 1;
    let pending = state.r#match.as_ref().map_or(0, |versus| versus.pending.min(VISIBLE_ROWS as u64) as i32);
    for height in 1..=VISIBLE_ROWS * scale {
        // The left wall is the meter of the garbage that is coming.
        let (left, style) = if height <= pending * scale { ("█", theme.bad) } else { ("┃", theme.muted) };
        canvas.put(area.x, floor - height, left, style);
        canvas.put(area.right() - 1, floor - height, "┃", theme.muted);
    }
    canvas.put(area.x, floor, &format!("┗{}┛", "━".repeat(area.width as usize - 2)), theme.muted);

    if !is_hidden(state) {
        draw_cells(canvas, area, scale, scene);
        draw_countdown(canvas, area, scale, scene);
    }
    if let Some((banner, style)) = banner(scene) {
        let (inside, middle) = (Rect { x: area.x + 1, width: area.width - 2, ..area }, area.y + area.height / 2 - 2);
        for y in middle - 1..=middle + 1 {
            canvas.put(inside.x, y, &" ".repeat(inside.width as usize), Style::PLAIN);
        }
        canvas.put_centred(inside, middle, &banner, style);
    }
}

/// A pause is no time to think, so it hides the pieces. A replay has nothing to hide.
pub fn is_hidden(state: &State) -> bool {
    state.status == Status::Paused && state.playback.is_none()
}

/// In layers, from the back.
fn draw_cells(canvas: &mut Canvas, area: Rect, scale: i32, scene: &Scene) {
    let Scene { state, theme, .. } = *scene;
    let top = |y: i32| area.bottom() - 1 - scale * (y + 1);
    // A dot has one style with its spaces, so that they are painted in one go.
    let dots = format!("{0} ·{0}", " ".repeat(scale as usize - 1)).repeat(WIDTH);
    for y in 0..VISIBLE_ROWS {
        canvas.put(area.x + 1, top(y) + scale / 2, &dots, theme.faint);
    }
    let mut put = |x: i32, y: i32, look| {
        if (0..WIDTH as i32).contains(&x) && (0..SHOWN_ROWS).contains(&y) {
            put_block(canvas, area.x + 1 + 2 * scale * x, top(y), scale, look);
        }
    };
    if let (Some(piece), Some(ghost), true) = (&state.piece, state.ghost, scene.display.ghost) {
        ghost.iter().for_each(|&[x, y]| put(x.into(), y.into(), theme.ghost(piece.r#type.letter() as u8)));
    }
    for (row, y) in state.board.rows().iter().zip(0..SHOWN_ROWS) {
        for (&cell, x) in row.cells().iter().zip(0..).filter(|&(&cell, _)| cell != Cell::Empty) {
            put(x, y, theme.block(cell.letter() as u8));
        }
    }
    for &y in scene.effects.flash.iter().filter(|_| scene.display.effects) {
        (0..WIDTH as i32).for_each(|x| put(x, y.into(), ("  ", Style::REVERSE)));
    }
    if let Some(piece) = &state.piece {
        piece.cells.iter().for_each(|&[x, y]| put(x.into(), y.into(), theme.block(piece.r#type.letter() as u8)));
    }
}

/// The digits 1 to 3, side by side.
const DIGITS: [&str; 5] = ["## ######", " #   #  #", " # ######", " # #    #", "#########"];

fn draw_countdown(canvas: &mut Canvas, area: Rect, scale: i32, scene: &Scene) {
    let Some(left) = scene.state.countdown_ms else { return };
    let digit = left.div_ceil(COUNT_MS).clamp(1, 3) as usize - 1;
    let (corner, look) = (area.centred(6 * scale, 9 * scale), scene.theme.block(b"SOZ"[digit]));
    for (row, y) in DIGITS.iter().zip(0..) {
        for (_, x) in row[3 * digit..][..3].chars().zip(0..).filter(|&(cell, _)| cell == '#') {
            put_block(canvas, corner.x + 2 * scale * x, corner.y + scale * y, scale, look);
        }
    }
}

fn banner(scene: &Scene) -> Option<(String, Style)> {
    let Scene { state, theme, .. } = *scene;
    Some(match state.status {
        Status::Waiting => ("WAITING".into(), Style::BOLD),
        Status::Over if scene.announces_end => {
            (verdict(state).into(), if state.won == Some(true) { theme.good } else { theme.bad })
        }
        _ if is_hidden(state) => ("PAUSED".into(), Style::BOLD),
        _ => return None,
    })
}
