//! What stands beside the field: hold, the queue, the counts and the names of clears.

use minoline_protocol::types::{Action, Kind, Orientation, State, Status};

use super::game::Scene;
use super::text::{fit, time, time_gap};
use super::well::{is_hidden, put_block};
use crate::terminal::canvas::{Canvas, Rect, width};
use crate::terminal::style::Style;

/// The width of a panel whose pieces stand in boxes, with the gap to the field.
pub fn boxed_width(scale: i32) -> i32 {
    8 * scale + 6
}

/// One side of the field. Text is aligned towards the field.
pub struct Panel<'a> {
    pub canvas: &'a mut Canvas,
    pub scene: &'a Scene<'a>,
    /// Without the gap to the field.
    pub area: Rect,
    pub scale: i32,
    pub is_boxed: bool,
    pub is_left: bool,
}

impl Panel<'_> {
    fn text(&mut self, row: i32, text: &str, style: Style) {
        let text = fit(text, self.area.width);
        let x = if self.is_left { self.area.right() - width(&text) } else { self.area.x };
        self.canvas.put(x, self.area.y + row, &text, style);
    }

    /// Returns the first row below the box.
    fn pieces(&mut self, title: &str, pieces: &[Kind], slots: i32, is_usable: bool) -> i32 {
        let (theme, scale) = (self.scene.theme, self.scale);
        let (top, inner) = (2 * scale, 8 * scale);
        let bottom = top + scale * (3 * slots - 1) + 1;
        let outer = if self.is_boxed { inner + 4 } else { inner };
        let x = if self.is_left { self.area.right() - outer } else { self.area.x };
        if self.is_boxed {
            let (y, rule) = (self.area.y, "─".repeat(outer as usize - 2));
            self.canvas.put(x, y + top, &format!("╭{rule}╮"), theme.faint);
            self.canvas.put(x, y + bottom, &format!("╰{rule}╯"), theme.faint);
            for row in top + 1..bottom {
                self.canvas.put(x, y + row, "│", theme.faint);
                self.canvas.put(x + outer - 1, y + row, "│", theme.faint);
            }
            self.canvas.put_centred(Rect { x, width: outer, ..self.area }, y + top, &format!(" {title} "), theme.muted);
        } else {
            self.text(top, title, theme.muted);
        }
        for (kind, slot) in pieces.iter().zip(0..slots).filter(|_| !is_hidden(self.scene.state)) {
            let cells = kind.offsets(Orientation::North).map(|cell| cell.map(i32::from));
            let (left, right) = cells.iter().fold((0, 0), |(left, right), [x, _]| (left.min(*x), right.max(*x)));
            let origin = x + outer / 2 - scale * (left + right + 1);
            let look = if is_usable { theme.block(kind.letter() as u8) } else { theme.ghost(kind.letter() as u8) };
            for [dx, dy] in cells {
                put_block(
                    self.canvas,
                    origin + 2 * scale * dx,
                    self.area.y + top + 1 + scale * (3 * slot + 1 - dy),
                    scale,
                    look,
                );
            }
        }
        bottom + 1
    }

    pub fn draw_left(&mut self) {
        let Scene { state, theme, effects, .. } = *self.scene;
        self.text(2 * self.scale - 1, &state.player, Style::BOLD);
        let mut row = 2 * self.scale;
        // Without boxes, this hold would read as part of the first game's queue.
        if self.scene.is_second && !self.is_boxed {
            row += 4;
        } else if state.actions.contains(&Action::Hold) {
            row =
                self.pieces("HOLD", state.hold.as_slice(), 1, state.can_hold || state.piece.is_none()) + self.scale - 1;
        }
        for (label, value) in counts(state) {
            self.text(row, label, theme.muted);
            self.text(row + 1, &value, Style::BOLD);
            row += 3;
        }
        if let Some((split, is_ahead)) = last_split(state) {
            self.text(row - 1, &split, if is_ahead { theme.good } else { theme.bad });
        }
        let floor = self.area.height - 1;
        self.text(floor, &state.mode, theme.muted);
        for (names, row) in effects.callout.iter().zip(row..floor) {
            self.text(row, &names[usize::from(width(&names[0]) > self.area.width)], theme.accent);
        }
    }

    pub fn draw_right(&mut self) {
        let Scene { state, theme, .. } = *self.scene;
        if let Some(count) = state.watchers.filter(|_| self.scene.is_last) {
            // Where the panel is too narrow, it reaches over the corner of the field.
            let text = format!("{count} watching");
            self.canvas.put(
                self.area.x.min(self.area.right() - width(&text)),
                self.area.y + 2 * self.scale - 1,
                &text,
                theme.accent,
            );
        }
        let slots = state.next.len().clamp(1, 5) as i32;
        let floor = self.area.height - 1;
        let row = (self.pieces("NEXT", &state.next, slots, true) + 1).min(floor - 4);
        let (stats, value_width) = (&state.stats, if self.is_boxed { 6 } else { 4 });
        let rate = |value: f64| format!("{value:.*}", if value < 10.0 { 2 } else { 0 });
        let faults = (if self.is_boxed { "FAULTS" } else { "FLT" }, stats.finesse_faults.to_string());
        let lines = [("PPS", rate(stats.pieces_per_second)), ("KPP", rate(stats.keys_per_piece)), faults];
        for ((label, value), y) in lines.into_iter().zip(self.area.y + row..) {
            self.canvas.put(self.area.x, y, label, theme.muted);
            self.canvas.put(self.area.x + value_width, y, &format!("{value:>0$}", value_width as usize), Style::PLAIN);
        }
        self.text(floor, &state.rules, theme.muted);
    }
}

fn counts(state: &State) -> [(&'static str, String); 4] {
    let goal = state.goal.clone().unwrap_or_default();
    let decimals = match state.status {
        Status::Over => 3,
        _ => usize::from(state.timed),
    };
    let clock = match goal.time_ms {
        Some(limit) => ("LEFT", time(limit.saturating_sub(state.time_ms), decimals)),
        None => ("TIME", time(state.time_ms, decimals)),
    };
    let lines = match (goal.garbage_left, goal.lines) {
        (Some(left), _) => ("TO DIG", left.to_string()),
        (_, Some(goal)) => ("LINES", format!("{}/{goal}", state.lines)),
        _ => ("LINES", state.lines.to_string()),
    };
    match &state.r#match {
        Some(versus) => [("SENT", versus.sent.to_string()), lines, ("WINS", versus.wins.to_string()), clock],
        None => [("SCORE", state.score.to_string()), lines, ("LEVEL", state.level.to_string()), clock],
    }
}

/// The latest split against the personal best's, and whether it is ahead.
fn last_split(state: &State) -> Option<(String, bool)> {
    let (&own, &best) = state.splits_ms.as_ref()?.iter().zip(&state.best.as_ref()?.splits_ms).next_back()?;
    Some((time_gap(own, best), own <= best))
}
