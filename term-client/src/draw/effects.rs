//! What shows for a moment after an event. It is only drawn over the state, so it delays nothing.

use std::time::{Duration, Instant};

use minoline_protocol::messages::{Clear, Event};
use minoline_protocol::types::Spin;

const FLASH_TIME: Duration = Duration::from_millis(90);
const CALLOUT_TIME: Duration = Duration::from_millis(2000);

/// The name of something that the player has just done.
pub struct Callout {
    pub long: String,
    /// This is for a narrow panel.
    pub short: String,
}

impl Callout {
    fn new(name: &str) -> Self {
        Self::with_short_form(name, name)
    }

    fn with_short_form(long: &str, short: &str) -> Self {
        Self { long: long.into(), short: short.into() }
    }
}

/// The effects of one game.
#[derive(Default)]
pub struct Effects {
    flashing_rows: Vec<u8>,
    flash_ends: Option<Instant>,
    callouts: Vec<Callout>,
    callouts_end: Option<Instant>,
}

impl Effects {
    /// Starts the effects of one delta's events. They replace earlier effects of the same kind.
    pub fn start(&mut self, events: &[Event], now: Instant) {
        let mut callouts = Vec::new();
        for event in events {
            match event {
                Event::Lock(lock) => callouts.extend(spin_callout(lock.spin)),
                Event::Clear(clear) => {
                    callouts.extend(clear_callouts(clear));
                    self.flashing_rows = clear.rows.clone();
                    self.flash_ends = Some(now + FLASH_TIME);
                }
                Event::LevelUp(_) => callouts.push(Callout::new("LEVEL UP")),
                _ => {}
            }
        }

        if !callouts.is_empty() {
            self.callouts = callouts;
            self.callouts_end = Some(now + CALLOUT_TIME);
        }
    }

    /// Ends the effects whose time is over.
    pub fn expire(&mut self, now: Instant) {
        if self.flash_ends.is_some_and(|end| end <= now) {
            self.flashing_rows.clear();
            self.flash_ends = None;
        }
        if self.callouts_end.is_some_and(|end| end <= now) {
            self.callouts.clear();
            self.callouts_end = None;
        }
    }

    /// Returns when the next effect ends, or None if none is showing.
    pub fn deadline(&self) -> Option<Instant> {
        [self.flash_ends, self.callouts_end].into_iter().flatten().min()
    }

    /// Returns the numbers of the rows that have just cleared.
    pub fn flashing_rows(&self) -> &[u8] {
        &self.flashing_rows
    }

    pub fn callouts(&self) -> &[Callout] {
        &self.callouts
    }
}

fn spin_callout(spin: Spin) -> Option<Callout> {
    match spin {
        Spin::None => None,
        Spin::Mini => Some(Callout::with_short_form("MINI T-SPIN", "T-MINI")),
        Spin::Full => Some(Callout::new("T-SPIN")),
    }
}

fn clear_callouts(clear: &Clear) -> Vec<Callout> {
    let size = match clear.lines {
        0 | 1 => "SINGLE",
        2 => "DOUBLE",
        3 => "TRIPLE",
        _ => "QUAD",
    };
    let mut callouts = vec![Callout::new(size)];
    if clear.perfect {
        callouts.push(Callout::with_short_form("PERFECT CLEAR", "PERFECT"));
    }
    if clear.back_to_back {
        callouts.push(Callout::with_short_form("BACK-TO-BACK", "B2B"));
    }
    if clear.combo > 0 {
        callouts.push(Callout::new(&format!("COMBO {}", clear.combo)));
    }
    callouts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_flashes_and_is_named_and_then_needs_no_more_frames() {
        let mut clear = Clear::default();
        clear.lines = 2;
        clear.rows = vec![0, 1];
        clear.combo = 3;
        let start = Instant::now();
        let mut effects = Effects::default();

        effects.start(&[Event::Clear(clear)], start);
        assert_eq!(effects.flashing_rows(), [0, 1]);
        assert_eq!(effects.deadline(), Some(start + FLASH_TIME));

        effects.expire(start + FLASH_TIME);
        let names: Vec<&str> = effects.callouts().iter().map(|callout| callout.long.as_str()).collect();
        assert_eq!(names, ["DOUBLE", "COMBO 3"]);
        assert!(effects.flashing_rows().is_empty());

        effects.expire(start + CALLOUT_TIME);
        assert!(effects.callouts().is_empty());
        assert_eq!(effects.deadline(), None);
    }
}
