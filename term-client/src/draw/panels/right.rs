//! The right panel. From the top it has the watchers, the queue, three rates and the rule set.

use super::panel::{Panel, Preview};
use crate::draw::scene::Scene;
use crate::terminal::canvas::{Canvas, width};
use crate::terminal::style::Style;

/// The panel has room for this many pieces of the queue.
const MAX_PREVIEWS: usize = 5;
/// The three rates and a blank row must fit above the last row.
const ROWS_FOR_RATES: i32 = 4;
/// A rate's label takes this many columns, and so does its value.
const ROOMY_RATE_WIDTH: usize = 6;
const NARROW_RATE_WIDTH: usize = 4;

pub fn draw(canvas: &mut Canvas, panel: &Panel) {
    let Scene { state, theme, .. } = panel.scene();

    let queue: Vec<Preview> = state.next.iter().map(|&kind| Preview { kind, look: theme.piece(kind) }).collect();
    let slots = queue.len().clamp(1, MAX_PREVIEWS) as i32;
    panel.put_stack(canvas, "NEXT", &queue, slots);

    let below_queue = panel.row_below_stack(slots) + 1;
    draw_rates(canvas, panel, below_queue.min(panel.last_row() - ROWS_FOR_RATES));

    panel.put_text(canvas, panel.last_row(), &state.rules, theme.muted);
}

/// Where the panel is too narrow for the count, it reaches over the corner of the well.
pub fn draw_watchers(canvas: &mut Canvas, panel: &Panel) {
    let Scene { state, theme, .. } = panel.scene();
    let Some(count) = state.watchers else { return };

    let text = format!("{count} watching");
    let area = panel.area();
    let x = area.x.min(area.right() - width(&text));
    canvas.put(x, area.y + panel.heading_row(), &text, theme.accent);
}

fn draw_rates(canvas: &mut Canvas, panel: &Panel, first_row: i32) {
    let stats = &panel.scene().state.stats;
    let faults_label = if panel.is_roomy() { "FAULTS" } else { "FLT" };
    put_rate(canvas, panel, first_row, "PPS", &in_four_columns(stats.pieces_per_second));
    put_rate(canvas, panel, first_row + 1, "KPP", &in_four_columns(stats.keys_per_piece));
    put_rate(canvas, panel, first_row + 2, faults_label, &stats.finesse_faults.to_string());
}

fn put_rate(canvas: &mut Canvas, panel: &Panel, row: i32, label: &str, value: &str) {
    let columns = if panel.is_roomy() { ROOMY_RATE_WIDTH } else { NARROW_RATE_WIDTH };
    let x = panel.area().x;
    let y = panel.area().y + row;
    canvas.put(x, y, label, panel.scene().theme.muted);
    canvas.put(x + columns as i32, y, &format!("{value:>columns$}"), Style::PLAIN);
}

fn in_four_columns(rate: f64) -> String {
    if rate < 10.0 { format!("{rate:.2}") } else { format!("{rate:.0}") }
}
