//! The right panel. From the top it has the watchers, the queue, the figures of quad play, the rates and the rule set.

use super::card::{Preview, put_card};
use super::figures::{quad_figures, rates};
use super::panel::Panel;
use crate::draw::colors::block_of;
use crate::draw::scene::Scene;
use crate::draw::tiles::Fill;
use crate::terminal::canvas::{Canvas, width};

/// The panel has room for this many pieces of the queue.
const MAX_PREVIEWS: usize = 5;
/// The three rates and a blank row must fit above the last row.
const ROWS_FOR_RATES: i32 = 4;

pub fn draw(canvas: &mut Canvas, panel: &Panel) {
    let Scene { state, theme, .. } = panel.scene();

    let queue: Vec<Preview> =
        state.next.iter().map(|&kind| Preview { kind, fill: Fill::Sample(block_of(kind)) }).collect();
    let slots = queue.len().clamp(1, MAX_PREVIEWS) as i32;
    let mut row = put_card(canvas, panel, "NEXT", &queue, slots);

    if let Some(quad_play) = &state.quad_play
        && slots == 1
    {
        for figure in quad_figures(quad_play, theme) {
            row = panel.put_figure(canvas, row, &figure);
        }
        row += 1;
    }

    let first_row = row.min(panel.last_row() - ROWS_FOR_RATES);
    for (row, rate) in (first_row..).zip(rates(state, panel.is_roomy())) {
        panel.put_pair(canvas, row, &rate);
    }
    panel.put_text(canvas, panel.last_row(), &state.rules, theme.muted);
}

/// The count is broken in two where the panel is too narrow for it.
pub fn draw_watchers(canvas: &mut Canvas, panel: &Panel) {
    let Scene { state, theme, .. } = panel.scene();
    let Some(count) = state.watchers else { return };

    let text = format!("{count} watching");
    if width(&text) <= panel.area().width {
        panel.put_text(canvas, panel.heading_row(), &text, theme.accent);
    } else {
        panel.put_text(canvas, panel.heading_row() - 1, &count.to_string(), theme.accent);
        panel.put_text(canvas, panel.heading_row(), "watching", theme.accent);
    }
}
