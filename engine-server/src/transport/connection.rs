//! One peer's bytes, and what is known of its readiness.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use minoline_protocol::wire::Requests;
use mio::event::Event;
use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};

use super::stdio::Borrowed;

pub struct Connection {
    input: File,
    /// None if output goes to `input`, as on a socket.
    output: Option<File>,
    /// False for a file, which is always ready and cannot be polled.
    polls_input: bool,
    _borrowed: Vec<Borrowed>,
    pub requests: Requests,
    readable: bool,
    /// The peer has stopped writing, and no further event will say so.
    hung_up: bool,
    /// Asked for only while output waits. Otherwise every read by the peer would wake the engine.
    wants_writable: bool,
    pub work: Work,
}

/// Where a connection's commands stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// All that has come is handled.
    Idle,
    /// It is in the loop's queue.
    Queued,
    /// More may wait, and gets a turn once the outbox has room.
    Stalled,
    /// Its input has ended and has all been handled.
    Done,
}

impl Connection {
    pub fn new(input: File, polls_input: bool, output: Option<File>, borrowed: Vec<Borrowed>) -> Self {
        Self {
            input,
            output,
            polls_input,
            _borrowed: borrowed,
            requests: Requests::default(),
            readable: true,
            hung_up: false,
            wants_writable: false,
            work: Work::Queued,
        }
    }

    pub fn on_socket(stream: UnixStream) -> Self {
        Self::new(OwnedFd::from(stream).into(), true, None, Vec::new())
    }

    pub fn register(&mut self, registry: &Registry, token: Token) -> io::Result<()> {
        if self.polls_input {
            registry.register(&mut SourceFd(&self.input.as_raw_fd()), token, Interest::READABLE)?;
        }
        Ok(())
    }

    /// Notes an event. Returns whether the connection must now be put in the loop's queue.
    pub fn wake(&mut self, event: &Event) -> bool {
        self.hung_up |= event.is_read_closed();
        self.readable |= event.is_readable() || event.is_read_closed() || event.is_error();
        std::mem::replace(&mut self.work, Work::Queued) != Work::Queued
    }

    /// How long its commands may keep the loop before its replies are written and the others get a
    /// turn. It is short, so that a script reads the start of a batch while the rest is handled.
    /// Nobody waits behind a file, whose turn is a whole read, and spares a look at the clock a command.
    pub fn turn(&self) -> Option<Duration> {
        self.polls_input.then_some(Duration::from_micros(100))
    }

    pub fn is_readable(&self) -> bool {
        self.readable && !self.requests.lines.has_ended()
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        match self.input.read(buffer) {
            Ok(0) => self.requests.lines.end(),
            Ok(count) => {
                self.requests.lines.push(&buffer[..count]);
                // A short read has emptied a pipe or a socket, which saves the read that would say so.
                self.readable = count == buffer.len() || self.hung_up || !self.polls_input;
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock => self.readable = false,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Writes as much as the peer takes without waiting, and returns how much that was.
    pub fn write(&mut self, bytes: &[u8], registry: &Registry, token: Token) -> io::Result<usize> {
        let mut output = self.output.as_ref().unwrap_or(&self.input);
        let mut written = 0;
        while written < bytes.len() {
            match output.write(&bytes[written..]) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => written += count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        let waits = written < bytes.len();
        if std::mem::replace(&mut self.wants_writable, waits) != waits {
            let source = &mut SourceFd(&output.as_raw_fd());
            match (&self.output, waits) {
                (Some(_), true) => registry.register(source, token, Interest::WRITABLE),
                (Some(_), false) => registry.deregister(source),
                (None, true) => registry.reregister(source, token, Interest::READABLE | Interest::WRITABLE),
                (None, false) => registry.reregister(source, token, Interest::READABLE),
            }?;
        }
        Ok(written)
    }

    /// Closing a copy of stdin or stdout would leave it registered.
    pub fn close(self, registry: &Registry) {
        for file in self.output.iter().chain([&self.input]) {
            let _ = registry.deregister(&mut SourceFd(&file.as_raw_fd()));
        }
    }
}
