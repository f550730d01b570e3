//! The field with its walls, the piece and its ghost.

use minoline_protocol::wire::{EMPTY, State, Status, WIDTH};

use super::game::{COUNT_MS, Scene};
use super::text::verdict;
use super::theme::Look;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

pub const VISIBLE_ROWS: i32 = 20;
/// Two more rows are shown above the walls, so that a new piece is wholly visible.
pub const SHOWN_ROWS: i32 = VISIBLE_ROWS + 2;

/// With the walls and the floor.
pub fn size(scale: i32) -> (i32, i32) {
    (2 * scale * WIDTH as i32 + 2, scale * SHOWN_ROWS + 1)
}

pub fn put_block(canvas: &mut Canvas, x: i32, y: i32, scale: i32, (text, style): Look) {
    for (dx, dy) in (0..scale).flat_map(|dx| (0..scale).map(move |dy| (dx, dy))) {
        canvas.put(x + 2 * dx, y + dy, text, style);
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

fn draw_cells(canvas: &mut Canvas, area: Rect, scale: i32, scene: &Scene) {
    let Scene { state, theme, .. } = *scene;
    let piece = state.piece.as_ref().map(|piece| (piece.r#type.letter(), piece.cells));
    let ghost = state.ghost.filter(|_| scene.display.ghost);
    for y in 0..SHOWN_ROWS as i8 {
        let is_flashing = scene.display.effects && scene.effects.flash.contains(&(y as u8));
        for (x, &letter) in (0..).zip(&state.board.0[y as usize]) {
            let (left, top) = (area.x + 1 + 2 * scale * i32::from(x), area.bottom() - 1 - scale * (i32::from(y) + 1));
            let look = match piece {
                Some((letter, cells)) if cells.contains(&[x, y]) => theme.block(letter),
                _ if is_flashing => ("  ", Style::REVERSE),
                _ if letter != EMPTY => theme.block(letter),
                Some((letter, _)) if ghost.is_some_and(|cells| cells.contains(&[x, y])) => theme.ghost(letter),
                _ => {
                    if i32::from(y) < VISIBLE_ROWS {
                        // In one style with its space, so that the two are painted in one go.
                        canvas.put(left + scale - 1, top + scale / 2, " ·", theme.faint);
                    }
                    continue;
                }
            };
            put_block(canvas, left, top, scale, look);
        }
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
