//! Accepts peers on the Unix socket, and turns them away when there is no room for one more.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::time::{Duration, Instant};

use minoline_protocol::codec::write_line;
use minoline_protocol::messages::{Message, Refusal};
use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};

use super::error::ListenError;
use super::socket_file::SocketFile;
use crate::budget::Need;
use crate::log::log;
use crate::open_files::{FileSlot, OpenFiles};

/// After `accept` has failed, it is tried again this much later. No event would say when it works again.
const RETRY_AFTER: Duration = Duration::from_millis(100);

pub struct Listener {
    file: SocketFile,
    socket: UnixListener,
    max_connections: usize,
    open_files: OpenFiles,
    /// This descriptor is given up for a moment if they run out all the same, so that a peer can be told why.
    spare: Option<File>,
    /// When to try `accept` next, if a peer may be waiting.
    next_accept: Option<Instant>,
    /// Whether the log already says that peers are being refused.
    is_refusing: bool,
}

pub enum Accepted {
    Peer(UnixStream, FileSlot),
    TurnedAway,
    Nobody,
}

impl Listener {
    pub fn open(
        path: &Path,
        group: Option<u32>,
        max_connections: usize,
        open_files: OpenFiles,
        registry: &Registry,
        token: Token,
    ) -> Result<Self, ListenError> {
        let (file, socket) = SocketFile::bind(path, group)?;
        let failed = |source| ListenError::Io { path: path.into(), source };
        socket.set_nonblocking(true).map_err(failed)?;
        registry.register(&mut SourceFd(&socket.as_raw_fd()), token, Interest::READABLE).map_err(failed)?;

        Ok(Self {
            file,
            socket,
            max_connections,
            open_files,
            spare: open_spare(),
            next_accept: None,
            is_refusing: false,
        })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    pub fn note_readable(&mut self) {
        self.next_accept = Some(Instant::now());
    }

    pub fn next_accept(&self) -> Option<Instant> {
        self.next_accept
    }

    /// Takes the next peer that waits. `connected` is how many the socket has now.
    pub fn accept(&mut self, connected: usize) -> Accepted {
        if self.next_accept.is_none_or(|time| time > Instant::now()) {
            return Accepted::Nobody;
        }
        let accepted = match self.admit(connected) {
            Ok(accepted) => accepted,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                self.next_accept = None;
                Accepted::Nobody
            }
            Err(_) => {
                self.next_accept = Some(Instant::now() + RETRY_AFTER);
                Accepted::Nobody
            }
        };
        if self.spare.is_none() {
            self.spare = open_spare();
        }
        accepted
    }

    fn admit(&mut self, connected: usize) -> io::Result<Accepted> {
        let stream = match self.next_stream() {
            Ok(stream) => stream,
            Err(error) if error.kind() != ErrorKind::WouldBlock && self.spare.is_some() => {
                self.spare = None;
                let stream = self.next_stream()?;
                return Ok(self.turn_away(stream, &format!("the engine cannot take another connection: {error}")));
            }
            Err(error) => return Err(error),
        };
        if connected >= self.max_connections {
            let cause = format!("the engine is at its limit of {} connections", self.max_connections);
            return Ok(self.turn_away(stream, &cause));
        }
        let file_slot = match self.open_files.reserve(Need::Game) {
            Ok(file_slot) => file_slot,
            Err(error) => return Ok(self.turn_away(stream, &error.to_string())),
        };
        self.is_refusing = false;
        Ok(Accepted::Peer(stream, file_slot))
    }

    fn next_stream(&self) -> io::Result<UnixStream> {
        let (stream, _) = self.socket.accept()?;
        stream.set_nonblocking(true)?;
        Ok(stream)
    }

    fn turn_away(&mut self, mut stream: UnixStream, cause: &str) -> Accepted {
        if !self.is_refusing {
            log(format_args!("refusing connections: {cause}"));
            self.is_refusing = true;
        }
        let mut refusal = Refusal::default();
        refusal.code = "limit".into();
        refusal.message = format!("{cause}; try again later");

        let mut line = Vec::new();
        write_line(&mut line, &Message::Error(refusal));
        // A peer that has already gone needs no reason.
        let _ = stream.write_all(&line);
        Accepted::TurnedAway
    }
}

fn open_spare() -> Option<File> {
    File::open("/dev/null").ok()
}
