//! One peer: the commands that have come from it, and the bytes that wait for it.

use std::io;

use minoline_protocol::codec::{Received, Requests};
use mio::event::Event;
use mio::{Registry, Token};

use super::outbox::Outbox;
use super::stream::{ReadResult, Stream};

pub struct Connection {
    stream: Stream,
    token: Token,
    requests: Requests,
    /// Whether bytes have been read since `next_request` last found no command in them.
    may_have_requests: bool,
    outbox: Outbox,
}

impl Connection {
    pub fn open(stream: Stream, registry: &Registry, token: Token) -> io::Result<Self> {
        stream.register(registry, token)?;
        Ok(Self { stream, token, requests: Requests::default(), may_have_requests: false, outbox: Outbox::default() })
    }

    pub fn close(self, registry: &Registry) {
        self.stream.deregister(registry);
    }

    pub fn note_event(&mut self, event: &Event) {
        self.stream.note_event(event);
    }

    /// Reads once, unless commands from the last read are left. That keeps the memory bounded.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        if self.may_have_requests || !self.can_read() {
            return Ok(());
        }
        match self.stream.read(buffer)? {
            ReadResult::Bytes(count) => self.requests.push(&buffer[..count]),
            ReadResult::Ended => self.requests.end(),
            ReadResult::NothingYet => return Ok(()),
        }
        self.may_have_requests = true;
        Ok(())
    }

    fn can_read(&self) -> bool {
        self.stream.is_readable() && !self.requests.has_ended()
    }

    /// The next command among the bytes that have been read.
    pub fn next_request(&mut self) -> Option<Received> {
        let request = self.requests.next_request();
        self.may_have_requests = request.is_some();
        request
    }

    /// Whether another turn might find a command, without an event coming first.
    pub fn may_have_input(&self) -> bool {
        self.may_have_requests || self.can_read()
    }

    /// Whether the peer has stopped writing, and all its commands have been taken.
    pub fn has_input_ended(&self) -> bool {
        self.requests.has_ended() && !self.may_have_requests
    }

    pub fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    pub fn outbox_mut(&mut self) -> &mut Outbox {
        &mut self.outbox
    }

    /// Writes as much of the outbox as the peer takes without waiting.
    pub fn flush(&mut self, registry: &Registry) -> io::Result<()> {
        if !self.outbox.bytes().is_empty() {
            let count = self.stream.write(self.outbox.bytes(), registry, self.token)?;
            self.outbox.remove_sent(count);
        }
        Ok(())
    }
}
