//! The names of what the player has just done.

use minoline_protocol::messages::{Clear, Event};
use minoline_protocol::types::Spin;

pub struct Callout {
    pub long: String,
    /// This is for a narrow panel.
    pub short: String,
    /// Whether it is more than an ordinary clear.
    pub is_feat: bool,
}

impl Callout {
    fn feat(long: impl Into<String>, short: impl Into<String>) -> Self {
        Self { long: long.into(), short: short.into(), is_feat: true }
    }
}

/// Returns the callouts of one delta's events. If several pieces locked, the last that earned any counts.
pub fn callouts_of(events: &[Event]) -> Vec<Callout> {
    let mut callouts = Vec::new();
    let is_lock = |event: &Event| matches!(event, Event::Lock(_));
    for events_of_a_piece in events.chunk_by(|_, next| !is_lock(next)) {
        let earned = callouts_of_a_piece(events_of_a_piece);
        if !earned.is_empty() {
            callouts = earned;
        }
    }
    callouts
}

fn callouts_of_a_piece(events: &[Event]) -> Vec<Callout> {
    let mut callouts = Vec::new();
    for event in events {
        match event {
            Event::Lock(lock) => callouts.extend(spin_callout(lock.spin)),
            Event::Clear(clear) => callouts.extend(clear_callouts(clear)),
            Event::Attack(attack) if attack.sent > 0 => {
                callouts.push(Callout::feat(format!("+{} SENT", attack.sent), format!("+{} SENT", attack.sent)));
            }
            Event::Attack(attack) if attack.cancelled > 0 => {
                let lines = attack.cancelled;
                callouts.push(Callout::feat(format!("{lines} CANCELLED"), format!("BLOCK {lines}")));
            }
            Event::LevelUp(_) => callouts.push(Callout::feat("LEVEL UP", "LEVEL UP")),
            _ => {}
        }
    }
    callouts
}

fn spin_callout(spin: Spin) -> Option<Callout> {
    match spin {
        Spin::None => None,
        Spin::Mini => Some(Callout::feat("MINI T-SPIN", "T-MINI")),
        Spin::Full => Some(Callout::feat("T-SPIN", "T-SPIN")),
    }
}

fn clear_callouts(clear: &Clear) -> Vec<Callout> {
    let size = match clear.lines {
        0 | 1 => "SINGLE",
        2 => "DOUBLE",
        3 => "TRIPLE",
        _ => "QUAD",
    };
    let is_feat = clear.lines >= 4 || clear.spin != Spin::None;
    let mut callouts = vec![Callout { is_feat, ..Callout::feat(size, size) }];
    if clear.perfect {
        callouts.push(Callout::feat("PERFECT CLEAR", "PERFECT"));
    }
    if clear.back_to_back {
        let count = clear.back_to_back_count;
        callouts.push(Callout::feat(format!("BACK-TO-BACK x{count}"), format!("B2B x{count}")));
    }
    if clear.combo > 0 {
        callouts.push(Callout::feat(format!("COMBO {}", clear.combo), format!("COMBO {}", clear.combo)));
    }
    callouts
}
