//! The figures by which the two players of a series are compared.

use std::cmp::Ordering;

use minoline_protocol::types::Totals;

/// One line of the comparison. In each, more is better.
pub struct Figure {
    pub label: &'static str,
    read: fn(&Totals) -> f64,
    decimals: usize,
}

pub const FIGURES: [Figure; 9] = [
    Figure { label: "Attack a minute", read: |totals| totals.attack_per_minute, decimals: 1 },
    Figure { label: "Pieces a second", read: |totals| totals.pieces_per_second, decimals: 2 },
    Figure { label: "Attack a piece", read: |totals| totals.attack_per_piece, decimals: 2 },
    Figure { label: "Lines sent", read: |totals| totals.sent as f64, decimals: 0 },
    Figure { label: "Lines cleared", read: |totals| totals.lines as f64, decimals: 0 },
    Figure { label: "Pieces", read: |totals| totals.pieces as f64, decimals: 0 },
    Figure { label: "Quads", read: |totals| totals.quads as f64, decimals: 0 },
    Figure { label: "T-spins", read: |totals| totals.t_spins as f64, decimals: 0 },
    Figure { label: "Best combo", read: |totals| totals.max_combo as f64, decimals: 0 },
];

/// One player's figure, measured against the other's.
pub struct Rating {
    pub text: String,
    /// The player's part of both figures together, from 0 to 1.
    pub share: f64,
    pub against_other: Ordering,
}

impl Figure {
    pub fn rate(&self, totals: &Totals, other_totals: &Totals) -> Rating {
        let value = self.rounded(totals);
        let other = self.rounded(other_totals);
        let both = value + other;
        Rating {
            text: format!("{value:.*}", self.decimals),
            share: if both > 0.0 { (value / both).clamp(0.0, 1.0) } else { 0.0 },
            against_other: value.total_cmp(&other),
        }
    }

    /// Two figures that read the same must count as equal.
    fn rounded(&self, totals: &Totals) -> f64 {
        let scale = 10_f64.powi(self.decimals as i32);
        ((self.read)(totals) * scale).round() / scale
    }
}
