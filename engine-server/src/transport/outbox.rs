//! The bytes that wait for one peer.

use minoline_protocol::codec::write_line;
use minoline_protocol::messages::Envelope;

use crate::session::OUTPUT_LIMIT;

/// An empty outbox keeps at least this much memory, which is enough for an ordinary delta.
const SMALLEST_CAPACITY: usize = 1024;

#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
}

impl Outbox {
    pub fn add_message(&mut self, envelope: &Envelope) {
        write_line(&mut self.bytes, envelope);
    }

    pub fn add_line(&mut self, line: &[u8]) {
        self.bytes.extend_from_slice(line);
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= OUTPUT_LIMIT
    }

    pub fn remove_sent(&mut self, count: usize) {
        self.bytes.drain(..count);
        // One large reply must not keep its memory for as long as the connection lasts.
        if self.bytes.is_empty() {
            self.bytes.shrink_to(SMALLEST_CAPACITY.max(2 * count));
        }
    }
}
