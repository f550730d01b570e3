//! Which figures a game shows, and which of them lead. The state decides that, and never a mode's name.

use minoline_protocol::types::{QuadPlay, State};

use crate::draw::colors::Theme;
use crate::draw::text::{time, time_gap};
use crate::terminal::style::Style;

/// From this many pieces without an I, players speak of a drought.
const LONG_DROUGHT: u64 = 13;

pub struct Figure {
    pub label: &'static str,
    pub value: String,
    pub style: Style,
    pub rank: Rank,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rank {
    /// It matters most in this game, and gets large digits.
    Leading,
    Other,
}

fn leading(label: &'static str, value: impl ToString) -> Figure {
    Figure { label, value: value.to_string(), style: Style::BOLD, rank: Rank::Leading }
}

fn other(label: &'static str, value: impl ToString) -> Figure {
    Figure { rank: Rank::Other, ..leading(label, value) }
}

/// Returns up to four figures, of which the first two lead.
pub fn main_figures(state: &State, theme: &Theme) -> Vec<Figure> {
    if let Some(versus) = &state.r#match {
        return vec![
            leading("APM", format!("{:.1}", state.stats.attack_per_minute)),
            leading("APP", format!("{:.2}", state.stats.attack_per_piece)),
            other("SENT", versus.sent),
            other("TIME", time(state.time_ms, 0)),
        ];
    }

    let goal = state.goal.clone().unwrap_or_default();
    if let Some(limit_ms) = goal.time_ms {
        let time_left = leading("LEFT", time(limit_ms.saturating_sub(state.time_ms), 1));
        return vec![
            leading("SCORE", state.score),
            time_left,
            other("LINES", state.lines),
            other("LEVEL", state.level),
        ];
    }
    if state.timed {
        let to_go = match goal.garbage_left {
            Some(rows) => leading("TO DIG", rows),
            None => leading("TO GO", goal.lines.unwrap_or(0).saturating_sub(state.lines)),
        };
        let mut figures = vec![to_go, leading("TIME", time(state.time_ms, 1)), other("PIECES", state.pieces)];
        figures.extend(latest_split(state, theme));
        return figures;
    }

    let lines = match goal.lines {
        Some(target) => format!("{}/{target}", state.lines),
        None => state.lines.to_string(),
    };
    let clock = other("TIME", time(state.time_ms, 0));
    vec![leading("SCORE", state.score), leading("LEVEL", state.level), other("LINES", lines), clock]
}

/// Returns how the latest split compares with that of the player's best game.
fn latest_split(state: &State, theme: &Theme) -> Option<Figure> {
    let mut splits_of_both = state.splits_ms.as_ref()?.iter().zip(&state.best.as_ref()?.splits_ms);
    let (&own_ms, &best_ms) = splits_of_both.next_back()?;
    let style = if own_ms <= best_ms { theme.good } else { theme.bad };
    Some(Figure { style, ..other("SPLIT", time_gap(own_ms, best_ms)) })
}

pub fn quad_figures(quad_play: &QuadPlay, theme: &Theme) -> [Figure; 3] {
    let style = if quad_play.drought >= LONG_DROUGHT { theme.bad } else { Style::BOLD };
    [
        leading("QUADS", format!("{}%", quad_play.quad_rate)),
        Figure { style, ..leading("DROUGHT", quad_play.drought) },
        other("BURN", quad_play.burn),
    ]
}

/// A bot places its pieces without keys, so it has only the first of these.
pub fn rates(state: &State, has_long_labels: bool) -> Vec<Figure> {
    let stats = &state.stats;
    let rate = |label, value| Figure { style: Style::PLAIN, ..other(label, value) };
    let mut rates = vec![rate("PPS", in_four_columns(stats.pieces_per_second))];
    if stats.keys > 0 {
        rates.push(rate("KPP", in_four_columns(stats.keys_per_piece)));
        rates.push(rate(if has_long_labels { "FAULTS" } else { "FLT" }, stats.finesse_faults.to_string()));
    }
    rates
}

fn in_four_columns(rate: f64) -> String {
    if rate < 10.0 { format!("{rate:.2}") } else { format!("{rate:.0}") }
}
