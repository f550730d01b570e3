//! When a key arrived, and with which others.

use std::rc::Rc;
use std::time::Instant;

use crate::terminal::key::KeyEvent;

/// A key's place in its packet, which is what one read of the terminal brought.
#[derive(Clone)]
pub struct Arrival {
    pub at: Instant,
    presses: Rc<[KeyEvent]>,
    earlier_count: usize,
}

impl Arrival {
    /// Returns the place of the first key in a packet that has these presses.
    pub(super) fn first_of(presses: Rc<[KeyEvent]>, at: Instant) -> Self {
        Self { at, presses, earlier_count: 0 }
    }

    pub(super) fn move_to_next_press(&mut self) {
        self.earlier_count += 1;
    }

    /// Returns all the presses of the packet.
    pub fn presses(&self) -> &[KeyEvent] {
        &self.presses
    }

    /// Returns the presses of the packet that came before this key.
    pub fn earlier_presses(&self) -> &[KeyEvent] {
        &self.presses[..self.earlier_count]
    }
}
