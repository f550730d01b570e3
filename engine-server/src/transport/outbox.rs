//! The bytes that wait for one peer.

use minoline_protocol::codec::write_line;
use minoline_protocol::messages::Envelope;

use crate::budget::{Charge, Need};
use crate::session::OUTPUT_LIMIT;

/// When memory is short, this much left to read makes a peer congested already.
const OUTPUT_LIMIT_IN_NEED: usize = 4 << 10;
/// An empty outbox keeps this much memory, which is enough for a turn of ordinary deltas.
const KEPT_CAPACITY: usize = 8 << 10;

const USUAL_MESSAGE_BYTES: usize = 1 << 10;

pub struct Outbox {
    /// The first `sent` of these have been written.
    bytes: Vec<u8>,
    sent: usize,
    gap: Option<Gap>,
    charge: Charge,
}

/// The place of a large reply that is being encoded elsewhere.
struct Gap {
    rough_size: usize,
    /// What comes after that reply.
    following: Vec<u8>,
}

impl Outbox {
    pub fn new(charge: Charge) -> Self {
        Self { bytes: Vec::new(), sent: 0, gap: None, charge }
    }

    pub fn add_message(&mut self, envelope: &Envelope) {
        write_line(self.end_with_space(USUAL_MESSAGE_BYTES), envelope);
        self.update_charge();
    }

    pub fn add_line(&mut self, line: &[u8]) {
        self.end_with_space(line.len()).extend_from_slice(line);
        self.update_charge();
    }

    fn end_with_space(&mut self, space: usize) -> &mut Vec<u8> {
        let end = match &mut self.gap {
            Some(gap) => &mut gap.following,
            None => &mut self.bytes,
        };
        // The outboxes of a room's watchers grow in step. If all doubled at once, they would jump past any budget.
        if end.capacity() - end.len() < space {
            end.reserve_exact(space + end.len() / 4);
        }
        end
    }

    /// Keeps the place of a reply. There can be one gap at a time.
    pub fn open_gap(&mut self, rough_size: usize) {
        self.gap = Some(Gap { rough_size, following: Vec::new() });
        self.update_charge();
    }

    pub fn fill_gap(&mut self, mut reply: Vec<u8>) {
        let Some(gap) = self.gap.take() else { return };
        reply.extend(gap.following);
        // Nearly always nothing else waits, and then the large reply need not be copied.
        if self.ready().is_empty() {
            self.bytes = reply;
            self.sent = 0;
        } else {
            self.bytes.extend(reply);
        }
        self.update_charge();
    }

    pub fn has_gap(&self) -> bool {
        self.gap.is_some()
    }

    /// The bytes that can be written now.
    pub fn ready(&self) -> &[u8] {
        &self.bytes[self.sent..]
    }

    pub fn is_empty(&self) -> bool {
        self.waiting_bytes() == 0
    }

    pub fn is_full(&self) -> bool {
        match self.waiting_bytes() {
            ..OUTPUT_LIMIT_IN_NEED => false,
            OUTPUT_LIMIT.. => true,
            _ => self.charge.budget().check(Need::Queue, 0).is_err(),
        }
    }

    pub fn note_sent(&mut self, count: usize) {
        self.sent += count;
        // Moving the rest to the front is put off until that is short, so that a large reply is not moved again and again.
        if self.ready().len() <= self.sent.min(OUTPUT_LIMIT) {
            self.bytes.drain(..self.sent);
            self.sent = 0;
            self.bytes.shrink_to(KEPT_CAPACITY.max(2 * self.bytes.len()));
            self.update_charge();
        }
    }

    fn waiting_bytes(&self) -> usize {
        self.ready().len() + self.gap.as_ref().map_or(0, |gap| gap.rough_size + gap.following.len())
    }

    fn update_charge(&mut self) {
        // Until it is encoded, a reply takes about three times its size as JSON.
        let of_gap = self.gap.as_ref().map_or(0, |gap| 3 * gap.rough_size + gap.following.capacity());
        self.charge.set(self.bytes.capacity().saturating_sub(KEPT_CAPACITY) + of_gap);
    }
}
