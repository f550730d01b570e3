//! The left panel. From the top it has the player, hold, the main figures, the callouts, the keys of a
//! piece, and the mode or the wins.

use minoline_protocol::types::{Action, Match, State};

use super::card::{Preview, put_card};
use super::figures::main_figures;
use super::keys::draw_keys;
use super::panel::Panel;
use crate::draw::colors::block_of;
use crate::draw::scene::Scene;
use crate::draw::tiles::Fill;
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::style::Style;

const HOLD_SLOTS: i32 = 1;

pub fn draw(canvas: &mut Canvas, panel: &Panel) {
    let Scene { state, theme, grid, .. } = panel.scene();
    panel.put_text(canvas, panel.heading_row(), &state.player, Style::BOLD);

    let mut row = grid.top_of_walls();
    if state.actions.contains(&Action::Hold) {
        row = draw_hold(canvas, panel);
    }
    for figure in main_figures(state, theme) {
        row = panel.put_figure(canvas, row, &figure);
    }
    row = draw_callouts(canvas, panel, row);
    draw_keys(canvas, panel, row);

    match &state.r#match {
        Some(versus) => panel.put_text(canvas, panel.last_row(), &wins(versus, panel.area().width), theme.accent),
        None => panel.put_text(canvas, panel.last_row(), name_of_game(state), theme.muted),
    }
}

/// A title that comes with a note is shown with that.
fn name_of_game(state: &State) -> &str {
    match &state.title {
        Some(_) if state.note.is_some() => "",
        Some(title) => title,
        None => &state.mode,
    }
}

/// Returns the first row below it.
fn draw_hold(canvas: &mut Canvas, panel: &Panel) -> i32 {
    let state = panel.scene().state;
    // Between two pieces nothing can be held, but to show that would only flicker.
    let is_used_up = !state.can_hold && state.piece.is_some();
    let held = state.hold.map(|kind| {
        let fill = if is_used_up { Fill::Ghost(block_of(kind)) } else { Fill::Sample(block_of(kind)) };
        Preview { kind, fill }
    });
    put_card(canvas, panel, "HOLD", held.as_slice(), HOLD_SLOTS)
}

/// Draws as many callouts as fit above the last row. Once they have gone, a back-to-back chain still shows.
/// Returns the first row below them.
fn draw_callouts(canvas: &mut Canvas, panel: &Panel, first_free_row: i32) -> i32 {
    let Scene { state, effects, theme, .. } = panel.scene();
    let callouts = effects.callouts();
    let has_spare_row = first_free_row + (callouts.len() as i32) < panel.last_row();
    let first_row = if has_spare_row { first_free_row + 1 } else { first_free_row };

    for (row, callout) in (first_row..panel.last_row()).zip(callouts) {
        let has_room = width(&callout.long) <= panel.area().width;
        let text = if has_room { &callout.long } else { &callout.short };
        panel.put_text(canvas, row, text, if callout.is_feat { theme.accent } else { Style::PLAIN });
    }
    if callouts.is_empty() && state.back_to_back_count > 0 {
        panel.put_text(canvas, first_row, &format!("B2B x{}", state.back_to_back_count), theme.muted);
        return first_row + 1;
    }
    if callouts.is_empty() { first_free_row } else { first_row + callouts.len() as i32 }
}

/// Returns a mark for each round that must be won, or a count where those do not fit.
fn wins(versus: &Match, columns: i32) -> String {
    match versus.first_to {
        Some(first_to) if first_to <= (columns as u64).div_ceil(2) => {
            let marks: Vec<&str> = (0..first_to).map(|win| if win < versus.wins { "●" } else { "○" }).collect();
            marks.join(" ")
        }
        _ => format!("WINS {}", versus.wins),
    }
}
