//! The Unix socket: who may open it, and what happens when there is no room for one more.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use minoline_protocol::wire::{Message, write_line};
use mio::unix::SourceFd;
use mio::{Interest, Registry, Token};
use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};

use crate::log;

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("the socket path {} is too long: it has {} bytes, and a socket path holds about 100; choose a shorter one", .0.display(), .0.as_os_str().len())]
    TooLong(PathBuf),
    #[error("{} exists and is not a socket, so it is left alone; choose another path", .0.display())]
    NotASocket(PathBuf),
    #[error("something is already listening on {}; stop it or choose another path", .0.display())]
    InUse(PathBuf),
    #[error("cannot listen on {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

pub struct Listener {
    socket: UnixListener,
    path: PathBuf,
    /// The file that was created, which is the only one to remove.
    inode: u64,
    /// Given up for a moment when descriptors run out, so that a peer can be told why.
    spare: Option<File>,
    /// When to try `accept` next, if a peer may be waiting.
    next_accept: Option<Instant>,
    /// Whether the log already says that peers are being refused.
    is_refusing: bool,
}

impl Listener {
    pub fn open(path: &Path, group: Option<u32>, registry: &Registry, token: Token) -> Result<Self, ListenError> {
        let failed = |source| ListenError::Io { path: path.into(), source };
        SocketAddr::from_pathname(path).map_err(|_| ListenError::TooLong(path.into()))?;
        if let Ok(existing) = fs::symlink_metadata(path) {
            if !existing.file_type().is_socket() {
                return Err(ListenError::NotASocket(path.into()));
            }
            match UnixStream::connect(path) {
                Ok(_) => return Err(ListenError::InUse(path.into())),
                Err(error) if error.kind() == ErrorKind::ConnectionRefused => fs::remove_file(path).map_err(failed)?,
                Err(error) => return Err(failed(error)),
            }
        }
        // The usual soft limit of 1,024 descriptors is less than the limit on connections.
        let files = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
        Self::bind(path, group, registry, token).map_err(failed)
    }

    fn bind(path: &Path, group: Option<u32>, registry: &Registry, token: Token) -> io::Result<Self> {
        // Born private, so that nobody can connect before its permissions are set.
        let old_mask = umask(Mode::RWXG | Mode::RWXO);
        let bound = UnixListener::bind(path);
        umask(old_mask);
        let (socket, inode) = (bound?, fs::metadata(path)?.ino());
        let listener =
            Self { socket, path: path.into(), inode, spare: open_spare(), next_accept: None, is_refusing: false };
        if group.is_some() {
            std::os::unix::fs::chown(path, None, group)?;
        }
        fs::set_permissions(path, Permissions::from_mode(if group.is_some() { 0o660 } else { 0o600 }))?;
        listener.socket.set_nonblocking(true)?;
        registry.register(&mut SourceFd(&listener.socket.as_raw_fd()), token, Interest::READABLE)?;
        Ok(listener)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn wake(&mut self) {
        self.next_accept = Some(Instant::now());
    }

    pub fn next_accept(&self) -> Option<Instant> {
        self.next_accept
    }

    /// None if nobody waits. Otherwise the next peer, unless it had to be turned away.
    pub fn accept(&mut self, limit_reached: Option<usize>) -> Option<Option<UnixStream>> {
        self.next_accept.filter(|&at| at <= Instant::now())?;
        let (accepted, refusal) = match self.socket.accept() {
            Err(error) if error.kind() != ErrorKind::WouldBlock && self.spare.take().is_some() => {
                (self.socket.accept(), Some(format!("the engine cannot take another connection: {error}")))
            }
            accepted => {
                (accepted, limit_reached.map(|limit| format!("the engine is at its limit of {limit} connections")))
            }
        };
        let peer = match accepted.and_then(|(stream, _)| stream.set_nonblocking(true).map(|()| stream)) {
            Ok(stream) => Some(self.admit(stream, refusal)),
            Err(error) => {
                self.next_accept =
                    (error.kind() != ErrorKind::WouldBlock).then(|| Instant::now() + Duration::from_millis(100));
                None
            }
        };
        self.spare = self.spare.take().or_else(open_spare);
        peer
    }

    fn admit(&mut self, mut stream: UnixStream, refusal: Option<String>) -> Option<UnixStream> {
        let was_refusing = std::mem::replace(&mut self.is_refusing, refusal.is_some());
        let Some(refusal) = refusal else { return Some(stream) };
        if !was_refusing {
            log(format_args!("refusing connections: {refusal}"));
        }
        let mut line = Vec::new();
        write_line(&mut line, &Message::Error { code: "limit".into(), message: format!("{refusal}; try again later") });
        let _ = stream.write_all(&line);
        None
    }
}

fn open_spare() -> Option<File> {
    File::open("/dev/null").ok()
}

impl Drop for Listener {
    fn drop(&mut self) {
        if fs::symlink_metadata(&self.path).is_ok_and(|file| file.ino() == self.inode) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
