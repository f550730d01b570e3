//! Columns of numbers as bars, each one character wide.

use super::colors::Theme;
use super::page::{Line, Span};
use crate::terminal::style::Style;

/// A character filled from the bottom, in as many steps as a terminal has.
const EIGHTHS: &[char] = &[' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HALVES: &[char] = &[' ', '▄', '█'];
const IN_ASCII: &[char] = &[' ', '_', '.', '-', '=', '#'];

/// A chart reaches from its lowest value to its highest, so that small changes show.
#[derive(Clone, Copy)]
pub struct Scale {
    pub lowest: f64,
    pub highest: f64,
}

impl Scale {
    /// Returns None if there is no value.
    pub fn of(values: &[Option<f64>]) -> Option<Self> {
        let known = || values.iter().flatten().copied();
        Some(Self { lowest: known().reduce(f64::min)?, highest: known().reduce(f64::max)? })
    }

    pub fn height_of(self, value: f64) -> f64 {
        if self.lowest < self.highest { (value - self.lowest) / (self.highest - self.lowest) } else { 1.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Bar {
    /// From 0 to 1. Even a bar of 0 shows, so that it differs from a gap.
    pub height: f64,
    pub style: Style,
}

/// Returns the rows of a chart, the top one first. A bar that is None is a gap.
pub fn rows_of(bars: &[Option<Bar>], rows: usize, theme: &Theme) -> Vec<Line> {
    let fills = if theme.has_thin_lines { EIGHTHS } else { HALVES };
    let steps_in_a_row = fills.len() - 1;

    let mut lines = Vec::new();
    for row in (0..rows).rev() {
        let mut line = Line::new();
        for bar in bars {
            let all_steps = bar.map_or(0, |bar| steps_of(bar.height, rows * steps_in_a_row));
            let steps = all_steps.saturating_sub(row * steps_in_a_row).min(steps_in_a_row);
            line.push(Span::new(fills[steps], bar.map_or(Style::PLAIN, |bar| bar.style)));
        }
        lines.push(line);
    }
    lines
}

/// Returns a chart of one row, as plain text.
pub fn sparkline(values: &[Option<f64>], scale: Scale, has_unicode: bool) -> String {
    let fills = if has_unicode { EIGHTHS } else { IN_ASCII };
    let steps = |value| steps_of(scale.height_of(value), fills.len() - 1);
    values.iter().map(|value| fills[value.map_or(0, steps)]).collect()
}

fn steps_of(height: f64, most: usize) -> usize {
    1 + (height.clamp(0.0, 1.0) * (most - 1) as f64).round() as usize
}
