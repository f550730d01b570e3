//! The bytes that have come from one peer, on their way to being commands.

use minoline_protocol::codec::lines::MAX_LINE;
use minoline_protocol::codec::{Received, Requests};

use crate::budget::{Charge, Need};

/// Bytes are looked at in pieces of this size, so that even a flood of blank lines ends a turn in time.
const PIECE_BYTES: usize = 2 << 10;
/// A longer line has to find room in the budget, and is parsed off the event loop.
const LONG_LINE_BYTES: usize = 16 << 10;

pub struct Inbox {
    /// None while a long line is being parsed elsewhere.
    requests: Option<Requests>,
    /// The last read, of which `requests` has been given the first `given` bytes.
    read: Vec<u8>,
    given: usize,
    /// How much of the unfinished line `requests` has been given.
    line_bytes: usize,
    has_peer_stopped: bool,
    /// Whether `next` has found nothing since the last read.
    is_used_up: bool,
    charge: Charge,
}

#[allow(clippy::large_enum_variant, reason = "it is matched at once, and never stored")]
pub enum Next {
    Request(Received),
    /// A long line is complete. Have its request taken out, and then [give this back](Inbox::give_back).
    LongLine(Requests),
    /// Some work was done, and more is left.
    AskAgain,
    Nothing,
}

impl Inbox {
    pub fn new(charge: Charge) -> Self {
        let requests = Some(Requests::default());
        Self { requests, read: Vec::new(), given: 0, line_bytes: 0, has_peer_stopped: false, is_used_up: true, charge }
    }

    /// Bytes are taken only when the last ones are used up, which keeps the memory bounded.
    pub fn wants_bytes(&self) -> bool {
        self.is_used_up && !self.has_peer_stopped
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.read.clear();
        self.read.extend_from_slice(bytes);
        self.given = 0;
        self.is_used_up = false;
    }

    pub fn end(&mut self) {
        self.has_peer_stopped = true;
        self.is_used_up = false;
    }

    pub fn is_used_up(&self) -> bool {
        self.is_used_up
    }

    pub fn is_parsing_elsewhere(&self) -> bool {
        self.requests.is_none()
    }

    /// Whether the peer has stopped writing, and all its commands have been taken.
    pub fn has_ended(&self) -> bool {
        self.has_peer_stopped && self.is_used_up
    }

    /// The line stays charged until `next` is called again, because its command lives until it is answered.
    pub fn give_back(&mut self, requests: Requests) {
        self.requests = Some(requests);
    }

    pub fn next(&mut self) -> Next {
        let Some(requests) = &mut self.requests else { return Next::Nothing };
        if let Some(received) = requests.next_request() {
            return Next::Request(received);
        }

        let is_long = self.line_bytes > LONG_LINE_BYTES;
        // A buffer that grows takes up to twice what it holds.
        let held_bytes = if is_long { 2 * self.line_bytes.min(MAX_LINE) } else { 0 };
        if self.charge.try_set(Need::Extra, held_bytes).is_err() {
            requests.refuse_line();
            self.line_bytes = 0;
            return Next::AskAgain;
        }

        let piece = &self.read[self.given..self.read.len().min(self.given + PIECE_BYTES)];
        self.given += piece.len();
        requests.push(piece);

        let last_newline = piece.iter().rposition(|&byte| byte == b'\n');
        if let Some(last_newline) = last_newline {
            self.line_bytes = piece.len() - last_newline - 1;
        } else if !piece.is_empty() {
            self.line_bytes += piece.len();
            return Next::AskAgain;
        } else if self.has_peer_stopped && !requests.has_ended() {
            requests.end();
            self.line_bytes = 0;
        } else {
            self.is_used_up = true;
            return Next::Nothing;
        }

        // A line has just become complete.
        match self.requests.take_if(|_| is_long) {
            Some(requests) => Next::LongLine(requests),
            None => Next::AskAgain,
        }
    }
}
