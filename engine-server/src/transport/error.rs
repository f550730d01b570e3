//! Why an engine could not start, or had to stop.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum TransportError {
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error("cannot use stdin or stdout: {0}")]
    Stdio(io::Error),
    #[error("the event loop failed: {0}")]
    Loop(#[from] io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error(
        "the socket path {} is too long: it has {} bytes, and a socket path holds about 100; choose a shorter one",
        .0.display(),
        .0.as_os_str().len()
    )]
    TooLong(PathBuf),
    #[error("{} exists and is not a socket, so it is left alone; choose another path", .0.display())]
    NotASocket(PathBuf),
    #[error("something is already listening on {}; stop it or choose another path", .0.display())]
    InUse(PathBuf),
    #[error("cannot listen on {}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}
