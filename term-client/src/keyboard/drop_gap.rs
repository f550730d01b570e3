//! Keeps the engine's guard against a double drop from taking a drop that a slow network has delayed.
//!
//! The engine blocks a hard drop that reaches it within `drop_gap_ms` of the last. A network that stalls
//! delivers together what was typed apart, before this client or after it. For such a drop the gap is lifted.

use std::time::{Duration, Instant};

use minoline_protocol::commands::{Command, Handling};
use minoline_protocol::messages::{Event, Message};

use crate::terminal::input::Arrival;
use crate::terminal::key::KeyEvent;

#[derive(Default)]
pub struct DropGap {
    gap_ms: u64,
    last_drop: Option<LastDrop>,
}

struct LastDrop {
    typed_at: Instant,
    /// When the engine told what became of it. The engine's gap began no later than this.
    answered_at: Option<Instant>,
}

impl DropGap {
    pub fn new(handling: &Handling) -> Self {
        Self { gap_ms: handling.drop_gap_ms.unwrap_or(0), last_drop: None }
    }

    /// Returns the commands to send for a hard drop.
    pub fn commands_for(&mut self, drop: Command, event: &KeyEvent, arrival: &Arrival) -> Vec<Command> {
        let is_delayed = self.is_delayed(event, arrival);
        self.last_drop = Some(LastDrop { typed_at: arrival.at, answered_at: None });

        // Changing the gap ends the one that is running.
        if is_delayed { vec![set_gap(0), set_gap(self.gap_ms), drop] } else { vec![drop] }
    }

    /// Returns whether a drop that is meant might reach the engine within the gap.
    fn is_delayed(&self, event: &KeyEvent, arrival: &Arrival) -> bool {
        let Some(last) = &self.last_drop else { return false };
        let gap = Duration::from_millis(self.gap_ms);

        let is_meant = arrival.at - last.typed_at >= gap || is_part_of_burst(event, arrival);
        let may_be_blocked = last.answered_at.is_none_or(|answered_at| arrival.at - answered_at < gap);
        self.gap_ms > 0 && is_meant && may_be_blocked
    }

    pub fn note_message(&mut self, message: &Message) {
        if let Some(last) = &mut self.last_drop
            && last.answered_at.is_none()
            && let Message::Delta(delta) = message
            && delta
                .events
                .iter()
                .any(|event| matches!(event, Event::Lock(_) | Event::TakenBack(_) | Event::Blocked(_)))
        {
            last.answered_at = Some(Instant::now());
        }
    }
}

/// A key that bounces comes with no other key. On a basic terminal its strokes come apart, too.
fn is_part_of_burst(event: &KeyEvent, arrival: &Arrival) -> bool {
    if event.has_release {
        arrival.earlier_presses().last().is_some_and(|previous| previous.key != event.key)
    } else {
        arrival.presses().len() > 1
    }
}

fn set_gap(gap_ms: u64) -> Command {
    let mut handling = Handling::default();
    handling.drop_gap_ms = Some(gap_ms);
    handling.into()
}
