//! A game's title and note, which tell the player what to do.

use minoline_protocol::types::State;

use super::colors::{ANSI_BRIGHT_WHITE, Theme};
use super::text::wrap;
use crate::terminal::canvas::{Canvas, Rect};
use crate::terminal::style::Style;

/// Draws the caption in a column of its own, a little above the middle.
pub fn draw_beside_game(canvas: &mut Canvas, area: Rect, state: &State, theme: &Theme) {
    let lines = lines(state, area, theme);
    let top = area.y + (area.height - lines.len() as i32) / 3;
    for (y, (text, style)) in (top..).zip(lines) {
        canvas.put(area.x, y, &text, style);
    }
}

/// Draws the caption on the backdrop of a well, where a narrow screen has no other room for it.
pub fn draw_in_well(canvas: &mut Canvas, area: Rect, state: &State, theme: &Theme) {
    let color = theme.color(theme.backdrop.highlight, ANSI_BRIGHT_WHITE);
    for (y, (text, _)) in (area.y..).zip(lines(state, area, theme)) {
        canvas.fill(Rect { y, height: 1, ..area }, theme.well_color());
        canvas.put_centred(area, y, &text, Style::fg(color).on(theme.well_color()));
    }
}

/// The note keeps its own lines, unless it then has more than fit.
fn lines(state: &State, area: Rect, theme: &Theme) -> Vec<(String, Style)> {
    let mut lines = Vec::new();
    if let Some(title) = &state.title {
        lines.extend(wrap(title, area.width).into_iter().map(|line| (line, theme.accent)));
        lines.push((String::new(), Style::PLAIN));
    }

    let note = state.note.as_deref().unwrap_or_default();
    let mut note_lines = wrap_each_line(note, area.width);
    if lines.len() + note_lines.len() > area.height as usize {
        note_lines = wrap(note, area.width);
    }
    lines.extend(note_lines.into_iter().map(|line| (line, Style::PLAIN)));
    lines.truncate(area.height.max(0) as usize);
    lines
}

fn wrap_each_line(text: &str, columns: i32) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.trim().lines() {
        if line.trim().is_empty() {
            lines.push(String::new());
        }
        lines.extend(wrap(line, columns));
    }
    lines
}
