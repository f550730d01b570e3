//! JSON lines to and from a socket or a child process, without ever blocking.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::child::Child;
use crate::codec::lines::{Line, Lines, write_line};

const READ_BYTES: usize = 16 << 10;

pub struct Channel {
    // Fields are dropped in this order, so a child sees its pipes close before it is waited for.
    writer: File,
    reader: File,
    child: Option<Child>,
    /// A copy of `reader`, which keeps the output of a child open while it ends.
    lingering_reader: Option<File>,
    unsent: Vec<u8>,
    /// This is kept, because clearing a new one for each read takes longer than the read.
    read_buffer: Vec<u8>,
    lines: Lines,
}

impl Channel {
    pub fn on_socket(stream: UnixStream, line_limit: usize) -> io::Result<Self> {
        Self::new(stream.try_clone()?.into(), stream.into(), None, line_limit)
    }

    /// Runs `command` and speaks on its stdin and stdout. Once the channel is dropped, the child has
    /// `grace` to end by itself. If it leads a process group, that whole group is then killed.
    pub fn spawn(command: Command, grace: Duration, line_limit: usize) -> io::Result<Self> {
        let (stdin, writer) = io::pipe()?;
        let (reader, stdout) = io::pipe()?;
        let child = Child::spawn(command, stdin, stdout, grace)?;
        Self::new(writer.into(), reader.into(), Some(child), line_limit)
    }

    fn new(writer: OwnedFd, reader: OwnedFd, child: Option<Child>, line_limit: usize) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&writer, true)?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        let read_buffer = vec![0; READ_BYTES];
        let lines = Lines::new(line_limit);
        Ok(Self {
            writer: writer.into(),
            reader: reader.into(),
            child,
            lingering_reader: None,
            unsent: Vec::new(),
            read_buffer,
            lines,
        })
    }

    /// Writes a message as a line. What the other side cannot take now waits for `exchange`.
    pub fn send(&mut self, message: &impl serde::Serialize) {
        write_line(&mut self.unsent, message);
        self.flush();
    }

    fn flush(&mut self) {
        while !self.unsent.is_empty() {
            match self.writer.write(&self.unsent) {
                Ok(count) => {
                    self.unsent.drain(..count);
                }
                Err(error) if is_worth_retrying(&error) => return,
                // Reading will find out that the other side has gone, and what it said last.
                Err(_) => self.unsent.clear(),
            }
        }
    }

    /// Writes what waits, and reads once. Take every line before the next call.
    pub fn exchange(&mut self) {
        self.flush();
        match self.reader.read(&mut self.read_buffer) {
            Ok(count @ 1..) => self.lines.push(&self.read_buffer[..count]),
            Err(error) if is_worth_retrying(&error) => {}
            Ok(0) | Err(_) => self.lines.end(),
        }
    }

    pub fn next_line(&mut self) -> Option<Line<'_>> {
        self.lines.next_line()
    }

    pub fn set_line_limit(&mut self, limit: usize) {
        self.lines.set_limit(limit);
    }

    /// Whether the other side has closed its output.
    pub fn has_ended(&self) -> bool {
        self.lines.has_ended()
    }

    /// The descriptor that becomes readable when `exchange` has something to read.
    pub fn reader(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    /// While output waits, the descriptor that becomes writable when `exchange` can write more.
    pub fn blocked_writer(&self) -> Option<BorrowedFd<'_>> {
        if self.unsent.is_empty() { None } else { Some(self.writer.as_fd()) }
    }

    /// The child's process id. A socket has none.
    pub fn pid(&self) -> Option<Pid> {
        self.child.as_ref().map(Child::pid)
    }

    /// Has the end of the child's stderr written to a file once the channel is dropped, if there is any.
    pub fn keep_stderr_in(&mut self, path: PathBuf) {
        if let Some(child) = &mut self.child {
            child.stderr_file = Some(path);
        }
    }

    /// Gives the child another `grace`, during which it can still print without dying of a broken pipe.
    pub fn allow_time_to_end(&mut self, grace: Duration) {
        if let Some(child) = &mut self.child {
            child.grace = grace;
            self.lingering_reader = self.reader.try_clone().ok();
        }
    }

    /// Sends a signal to a child that leads a process group, and to all that it has started.
    pub fn signal_group(&self, signal: Signal) {
        if let Some(child) = &self.child {
            child.signal_group(signal);
        }
    }

    /// Ends a child whose output has ended, and says how it went. Returns None for a socket.
    pub fn describe_exit(&mut self) -> Option<String> {
        self.child.as_mut()?.describe_exit()
    }
}

fn is_worth_retrying(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
