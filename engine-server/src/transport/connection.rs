//! One peer's stream, with what has come from it and what waits for it.

use std::io;

use mio::event::Event;
use mio::{Registry, Token};

use super::inbox::Inbox;
use super::outbox::Outbox;
use super::stream::{ReadResult, Stream};
use crate::budget::Budget;

/// A peer that reads fast is written no more than this in one turn.
const BYTES_IN_A_WRITE: usize = 256 << 10;

pub struct Connection {
    pub inbox: Inbox,
    pub outbox: Outbox,
    stream: Stream,
    token: Token,
    /// Whether the session has been told that the peer is congested.
    is_congested: bool,
}

impl Connection {
    pub fn open(stream: Stream, registry: &Registry, token: Token, budget: &Budget) -> io::Result<Self> {
        stream.register(registry, token)?;
        let inbox = Inbox::new(budget.empty_charge());
        let outbox = Outbox::new(budget.empty_charge());
        Ok(Self { inbox, outbox, stream, token, is_congested: false })
    }

    /// Returns the inbox, which holds the charge for the peer's last command.
    pub fn close(self, registry: &Registry) -> Inbox {
        self.stream.deregister(registry);
        self.inbox
    }

    pub fn note_event(&mut self, event: &Event) {
        self.stream.note_event(event);
    }

    /// Reads once, if there is something to read and the inbox wants it.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        if self.inbox.wants_bytes() && self.stream.is_readable() {
            match self.stream.read(buffer)? {
                ReadResult::Bytes(count) => self.inbox.add(&buffer[..count]),
                ReadResult::Ended => self.inbox.end(),
                ReadResult::NothingYet => {}
            }
        }
        Ok(())
    }

    /// Writes what the peer takes without waiting.
    pub fn write(&mut self, registry: &Registry) -> io::Result<()> {
        let ready = self.outbox.ready();
        if !ready.is_empty() {
            let count = self.stream.write(&ready[..ready.len().min(BYTES_IN_A_WRITE)], registry, self.token)?;
            self.outbox.note_sent(count);
        }
        Ok(())
    }

    /// Returns whether the peer is congested, if that has changed since the last call.
    pub fn take_congestion_change(&mut self) -> Option<bool> {
        if self.outbox.is_full() == self.is_congested {
            return None;
        }
        self.is_congested = !self.is_congested;
        Some(self.is_congested)
    }

    /// A peer that does not read is not read from.
    pub fn takes_commands(&self) -> bool {
        !self.is_congested && !self.outbox.has_gap() && !self.inbox.is_parsing_elsewhere()
    }

    pub fn has_lost_reader(&self) -> bool {
        self.stream.has_lost_reader()
    }

    /// Whether another turn might find a command, without an event coming first.
    pub fn may_have_input(&self) -> bool {
        !self.inbox.is_used_up() || (self.inbox.wants_bytes() && self.stream.is_readable())
    }

    /// Whether another turn could write more, without an event coming first.
    pub fn can_write_more(&self) -> bool {
        !self.outbox.ready().is_empty() && !self.stream.is_blocked()
    }
}
