//! Moves bytes between connections and the session, and knows no command. This file opens them.

mod connection;
mod listener;
mod server;
mod stdio;

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use mio::unix::SourceFd;
use mio::{Interest, Poll, Token};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use crate::session::Session;
use crate::{Config, log};
use listener::{ListenError, Listener};
use server::Server;

/// Peers are numbered from 1, and a peer's number is its token.
const LISTENER: Token = Token(0);
const SIGNALS: Token = Token(usize::MAX - 1);

#[derive(Debug, thiserror::Error)]
pub enum TransportError {
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[error("cannot use stdin or stdout: {0}")]
    Stdio(io::Error),
    #[error("the event loop failed: {0}")]
    Loop(#[from] io::Error),
}

pub fn serve(config: &Config) -> Result<(), TransportError> {
    let poll = Poll::new()?;
    let _signals = catch_signals(&poll)?;
    let listener =
        match config.socket.as_ref().map(|path| Listener::open(path, config.group, poll.registry(), LISTENER)) {
            Some(Err(error)) if config.socket_is_optional => {
                log(format_args!("nobody can watch: {error}"));
                None
            }
            opened => opened.transpose()?,
        };
    let socket = listener.as_ref().map(|listener| listener.path().display().to_string());
    if let Some(socket) = socket.as_ref().filter(|_| !config.stdio) {
        log(format_args!("listening on {socket}"));
    }
    let mut server = Server::new(poll, Session::new(config, socket), listener, config.max_connections);
    if config.stdio {
        stdio::open().and_then(|connection| server.add_stdio(connection)).map_err(TransportError::Stdio)?;
    }
    let (reason, result) = server.run()?;
    if !config.stdio {
        log(format_args!("stopped: {reason}"));
    }
    result
}

/// The stream becomes readable when a signal asks the engine to stop.
fn catch_signals(poll: &Poll) -> io::Result<UnixStream> {
    let (wakes, writer) = UnixStream::pair()?;
    poll.registry().register(&mut SourceFd(&wakes.as_raw_fd()), SIGNALS, Interest::READABLE)?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    // Once caught, a file size limit is a failed write like a full disk, and no longer fatal.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Ok(wakes)
}
