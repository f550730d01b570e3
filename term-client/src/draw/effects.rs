//! What shows for a moment after an event. It is only drawn over the state, so it delays nothing.

use std::time::{Duration, Instant};

use minoline_protocol::messages::{Clear, Event, Lock};
use minoline_protocol::types::Spin;

const FLASH: Duration = Duration::from_millis(90);
const CALLOUT: Duration = Duration::from_millis(2000);

#[derive(Default)]
pub struct Effects {
    /// The rows that have just cleared.
    pub flash: Vec<u8>,
    /// The names of what has just happened, each long and short.
    pub callout: Vec<[String; 2]>,
    flash_ends: Option<Instant>,
    callout_ends: Option<Instant>,
}

impl Effects {
    pub fn note(&mut self, events: &[Event]) {
        let mut callout = Vec::new();
        let mut name = |long: &str, short: &str| callout.push([long.into(), short.into()]);
        for event in events {
            match event {
                Event::Lock(Lock { spin: Spin::Full, .. }) => name("T-SPIN", "T-SPIN"),
                Event::Lock(Lock { spin: Spin::Mini, .. }) => name("MINI T-SPIN", "T-MINI"),
                Event::Clear(Clear { lines, rows, combo, back_to_back, perfect, .. }) => {
                    let size = ["SINGLE", "DOUBLE", "TRIPLE", "QUAD"][(*lines as usize).clamp(1, 4) - 1];
                    name(size, size);
                    let run = format!("COMBO {combo}");
                    let extras = [
                        (*perfect, "PERFECT CLEAR", "PERFECT"),
                        (*back_to_back, "BACK-TO-BACK", "B2B"),
                        (*combo > 0, &run, &run),
                    ];
                    extras.into_iter().filter(|extra| extra.0).for_each(|(_, long, short)| name(long, short));
                    (self.flash, self.flash_ends) = (rows.clone(), Some(Instant::now() + FLASH));
                }
                Event::LevelUp(_) => name("LEVEL UP", "LEVEL UP"),
                _ => {}
            }
        }
        if !callout.is_empty() {
            (self.callout, self.callout_ends) = (callout, Some(Instant::now() + CALLOUT));
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.flash_ends.into_iter().chain(self.callout_ends).min()
    }

    pub fn expire(&mut self, now: Instant) {
        if self.flash_ends.take_if(|ends| *ends <= now).is_some() {
            self.flash.clear();
        }
        if self.callout_ends.take_if(|ends| *ends <= now).is_some() {
            self.callout.clear();
        }
    }
}
