//! The left panel. From the top it has the player, hold, four counts, the callouts and the mode.

use minoline_protocol::types::{Action, State, Status};

use super::panel::{Panel, Preview};
use crate::draw::scene::Scene;
use crate::draw::text::{time, time_gap};
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::style::Style;

const HOLD_SLOTS: i32 = 1;
/// A count takes a row for its label, one for its value and a blank one.
const ROWS_PER_COUNT: i32 = 3;

/// What stands to the left of the panel.
#[derive(Clone, Copy, PartialEq)]
pub enum Neighbour {
    Nothing,
    AnotherGame,
}

pub fn draw(canvas: &mut Canvas, panel: &Panel, neighbour: Neighbour) {
    let Scene { state, theme, grid, .. } = panel.scene();
    panel.put_text(canvas, panel.heading_row(), &state.player, Style::BOLD);

    let mut row = grid.top_of_walls();
    if neighbour == Neighbour::AnotherGame && !panel.is_roomy() {
        // Without a box, this hold would read as a part of the other game's queue, so its place stays empty.
        row = row_below_hold(panel);
    } else if state.actions.contains(&Action::Hold) {
        draw_hold(canvas, panel);
        row = row_below_hold(panel);
    }

    for count in counts(state) {
        panel.put_text(canvas, row, count.label, theme.muted);
        panel.put_text(canvas, row + 1, &count.value, Style::BOLD);
        row += ROWS_PER_COUNT;
    }
    // The last count is the clock, and the split goes in the blank row under it.
    draw_split(canvas, panel, row - 1);

    draw_callouts(canvas, panel, row);
    panel.put_text(canvas, panel.last_row(), &state.mode, theme.muted);
}

/// A larger picture gets a larger gap below the box.
fn row_below_hold(panel: &Panel) -> i32 {
    panel.row_below_stack(HOLD_SLOTS) + panel.scene().grid.scale - 1
}

fn draw_hold(canvas: &mut Canvas, panel: &Panel) {
    let Scene { state, theme, .. } = panel.scene();
    // Between two pieces nothing can be held, but to show that would only flicker.
    let is_used_up = !state.can_hold && state.piece.is_some();
    let held = state.hold.map(|kind| {
        let look = if is_used_up { theme.ghost(kind) } else { theme.piece(kind) };
        Preview { kind, look }
    });
    panel.put_stack(canvas, "HOLD", held.as_slice(), HOLD_SLOTS);
}

/// Shows how the latest split compares with that of the player's best game.
fn draw_split(canvas: &mut Canvas, panel: &Panel, row: i32) {
    let Scene { state, theme, .. } = panel.scene();
    let Some(own_splits) = &state.splits_ms else { return };
    let Some(best) = &state.best else { return };

    let mut splits_of_both = own_splits.iter().zip(&best.splits_ms);
    if let Some((&own_ms, &best_ms)) = splits_of_both.next_back() {
        let style = if own_ms <= best_ms { theme.good } else { theme.bad };
        panel.put_text(canvas, row, &time_gap(own_ms, best_ms), style);
    }
}

/// Draws as many callouts as fit between `first_row` and the last row.
fn draw_callouts(canvas: &mut Canvas, panel: &Panel, first_row: i32) {
    let Scene { effects, theme, .. } = panel.scene();
    for (row, callout) in (first_row..panel.last_row()).zip(effects.callouts()) {
        let has_room = width(&callout.long) <= panel.area().width;
        let text = if has_room { &callout.long } else { &callout.short };
        panel.put_text(canvas, row, text, theme.accent);
    }
}

struct Count {
    label: &'static str,
    value: String,
}

impl Count {
    fn new(label: &'static str, value: impl ToString) -> Self {
        Self { label, value: value.to_string() }
    }
}

fn counts(state: &State) -> [Count; 4] {
    match &state.r#match {
        Some(versus) => [Count::new("SENT", versus.sent), lines(state), Count::new("WINS", versus.wins), clock(state)],
        None => [Count::new("SCORE", state.score), lines(state), Count::new("LEVEL", state.level), clock(state)],
    }
}

fn lines(state: &State) -> Count {
    if let Some(goal) = &state.goal {
        if let Some(rows) = goal.garbage_left {
            return Count::new("TO DIG", rows);
        }
        if let Some(target) = goal.lines {
            return Count::new("LINES", format!("{}/{target}", state.lines));
        }
    }
    Count::new("LINES", state.lines)
}

fn clock(state: &State) -> Count {
    let decimals = match state.status {
        Status::Over => 3,
        _ if state.timed => 1,
        _ => 0,
    };
    match state.goal.as_ref().and_then(|goal| goal.time_ms) {
        Some(limit_ms) => Count::new("LEFT", time(limit_ms.saturating_sub(state.time_ms), decimals)),
        None => Count::new("TIME", time(state.time_ms, decimals)),
    }
}
