//! JSON lines to and from a socket or a child process, without ever blocking.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use minoline_protocol::lines::Lines;
use minoline_protocol::text::printable;
use minoline_protocol::wire::write_line;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::wait::{PollFlags, Wait};

pub struct Channel {
    // Dropped in this order, so that a child sees its pipes close before it is waited for.
    writer: File,
    reader: File,
    process: Option<Process>,
    unsent: Vec<u8>,
    pub lines: Lines,
}

/// How a child is kept and ended.
#[derive(Clone, Copy)]
pub struct Custody {
    /// In a process group of its own, the terminal's signals pass it by, and all that it starts
    /// ends with it. Without one it can ask for a password.
    pub own_group: bool,
    /// How long it has to end by itself.
    pub grace: Duration,
}

struct Process {
    child: Child,
    custody: Custody,
    /// The end of its stderr, once that closes.
    last_words: Option<JoinHandle<Vec<u8>>>,
    status: Option<ExitStatus>,
}

pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(command);
    shell
}

impl Channel {
    pub fn on_socket(stream: UnixStream, line_limit: usize) -> io::Result<Self> {
        Self::new(stream.try_clone()?.into(), stream.into(), None, line_limit)
    }

    pub fn spawn(mut command: Command, custody: Custody, line_limit: usize) -> io::Result<Self> {
        let ((stdin, writer), (reader, stdout), (errors, stderr)) = (io::pipe()?, io::pipe()?, io::pipe()?);
        if custody.own_group {
            command.process_group(0);
        }
        let last_words = Some(thread::Builder::new().spawn(move || tail(errors))?);
        let child = command.stdin(Stdio::from(stdin)).stdout(stdout).stderr(stderr).spawn()?;
        Self::new(writer.into(), reader.into(), Some(Process { child, custody, last_words, status: None }), line_limit)
    }

    fn new(writer: OwnedFd, reader: OwnedFd, process: Option<Process>, line_limit: usize) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&writer, true)?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self {
            writer: writer.into(),
            reader: reader.into(),
            process,
            unsent: Vec::new(),
            lines: Lines::new(line_limit),
        })
    }

    pub fn send(&mut self, message: &impl serde::Serialize) {
        write_line(&mut self.unsent, message);
        self.flush();
    }

    fn flush(&mut self) {
        while !self.unsent.is_empty() {
            match self.writer.write(&self.unsent) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return,
                // Reading will find out that the other side has gone, and what it said last.
                Err(_) => self.unsent.clear(),
            }
        }
    }

    /// Writes what waits, and reads once into `lines`.
    pub fn exchange(&mut self) {
        self.flush();
        let mut buffer = [0; 16 << 10];
        match self.reader.read(&mut buffer) {
            Ok(count @ 1..) => self.lines.push(&buffer[..count]),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => self.lines.end(),
        }
    }

    pub fn add_to<'a>(&'a self, wait: &mut Wait<'a>) {
        wait.on(&self.reader, PollFlags::IN);
        if !self.unsent.is_empty() {
            wait.on(&self.writer, PollFlags::OUT);
        }
    }

    /// Ends a child whose output has ended, and says how it went.
    pub fn post_mortem(&mut self) -> Option<String> {
        let process = self.process.as_mut()?;
        let status = process.end()?;
        wait_until(Duration::from_millis(200), || process.last_words.as_ref().is_none_or(JoinHandle::is_finished));
        let words = process.last_words.take_if(|reader| reader.is_finished()).and_then(|reader| reader.join().ok());
        Some(match String::from_utf8_lossy(&words.unwrap_or_default()).lines().rfind(|line| !line.trim().is_empty()) {
            Some(line) => format!("{status}; it said: {}", printable(line.trim(), 300)),
            None => status.to_string(),
        })
    }
}

/// Only for a child that is ending, which gives nothing to sleep on.
fn wait_until(patience: Duration, is_done: impl Fn() -> bool) {
    let give_up = Instant::now() + patience;
    while !is_done() && Instant::now() < give_up {
        thread::sleep(Duration::from_millis(1));
    }
}

fn tail(mut stream: impl Read) -> Vec<u8> {
    let (mut tail, mut buffer) = (Vec::new(), [0; 1024]);
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        tail.drain(..tail.len().saturating_sub(buffer.len()));
        tail.extend_from_slice(&buffer[..count]);
    }
    tail
}

impl Process {
    fn end(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            let pid = Pid::from_child(&self.child);
            // Not reaped until its group is killed, so that the number cannot be someone else's.
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            wait_until(self.custody.grace, || !matches!(waitid(WaitId::Pid(pid), peek), Ok(None)));
            if self.custody.own_group {
                let _ = kill_process_group(pid, Signal::KILL);
            }
            let _ = self.child.kill();
            self.status = self.child.wait().ok();
        }
        self.status
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
