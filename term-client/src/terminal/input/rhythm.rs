//! Tells a held key by the rhythm of its strokes, on a terminal that reports no releases.
//!
//! Only the strokes of a spent key are ever dropped or delayed.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::packet::Arrival;
use crate::terminal::key::{Key, KeyEvent};

/// Strokes this close together were typed earlier and arrived as one packet.
const SAME_PACKET: Duration = Duration::from_millis(5);
/// Auto-repeat comes at least this fast, and fingers do not.
const REPEAT_GAP: Duration = Duration::from_millis(95);
pub const TOO_FAST_FOR_A_FINGER: Range<Duration> = SAME_PACKET..REPEAT_GAP;
/// Once a key is known to be held, a network may stall this long between its repeats.
const LONGEST_STALL: Duration = Duration::from_millis(180);
/// A held key first repeats this long after it went down. Players set a very short delay, since it is their DAS.
const FIRST_REPEAT: Range<Duration> = SAME_PACKET..Duration::from_millis(1100);

#[derive(Default)]
pub struct Rhythm {
    /// Only the key that was struck last can repeat.
    last: Option<Stroke>,
}

pub struct Stroke {
    pub event: KeyEvent,
    pub arrival: Arrival,
    verdict: Verdict,
    is_spent: bool,
    is_held_back: bool,
}

/// What a stroke is taken for.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Deliberate,
    /// It came when a first auto-repeat would. Only the repeats that follow, or their absence, can tell.
    InDoubt,
    AutoRepeat,
}

impl Rhythm {
    /// Notes a stroke, and returns whether a screen should see it now.
    pub fn admit(&mut self, event: KeyEvent, arrival: Arrival) -> bool {
        let verdict = self.judge(&event, arrival.at);
        let is_spent = verdict != Verdict::Deliberate && self.last.as_ref().is_some_and(|last| last.is_spent);
        let is_held_back = is_spent && verdict == Verdict::InDoubt;
        self.last = Some(Stroke { event, arrival, verdict, is_spent, is_held_back });
        !is_spent
    }

    pub fn is_repeat(&self, event: &KeyEvent, at: Instant) -> bool {
        self.judge(event, at) == Verdict::AutoRepeat
    }

    /// Returns whether the latest stroke is known to be an auto-repeat. A key's first repeat never is.
    pub fn is_held(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.verdict == Verdict::AutoRepeat)
    }

    fn judge(&self, event: &KeyEvent, at: Instant) -> Verdict {
        let Some(last) = &self.last else { return Verdict::Deliberate };
        if last.event != *event {
            return Verdict::Deliberate;
        }

        let gap = at - last.arrival.at;
        let is_too_fast = TOO_FAST_FOR_A_FINGER.contains(&gap);
        match last.verdict {
            Verdict::AutoRepeat if gap < LONGEST_STALL => Verdict::AutoRepeat,
            Verdict::InDoubt if is_too_fast => Verdict::AutoRepeat,
            _ if FIRST_REPEAT.contains(&gap) => Verdict::InDoubt,
            _ => Verdict::Deliberate,
        }
    }

    pub fn spend(&mut self, key: Key) {
        if self.last.as_ref().is_some_and(|last| last.event.key == key) {
            self.spend_last();
        }
    }

    pub fn spend_last(&mut self) {
        if let Some(last) = &mut self.last {
            last.is_spent = true;
        }
    }

    /// If a stroke is held back, returns when it is too late for a repeat to follow it.
    pub fn deadline(&self) -> Option<Instant> {
        let last = self.last.as_ref()?;
        if last.is_held_back { Some(last.arrival.at + REPEAT_GAP) } else { None }
    }

    /// Returns the stroke that was held back, which has turned out to be meant.
    pub fn take_held_back(&mut self) -> Option<&Stroke> {
        let last = self.last.as_mut().filter(|last| last.is_held_back)?;
        last.verdict = Verdict::Deliberate;
        last.is_spent = false;
        last.is_held_back = false;
        Some(last)
    }
}
