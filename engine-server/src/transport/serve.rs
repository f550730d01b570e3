//! Opens what an engine serves, and runs the event loop on it.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use mio::unix::SourceFd;
use mio::{Interest, Poll, Waker};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use super::error::{ListenError, TransportError};
use super::event_loop::{EventLoop, JOBS, LISTENER, SIGNALS};
use super::listener::Listener;
use super::stdio;
use crate::config::Config;
use crate::jobs::{JobRunner, Workers};
use crate::log::log;
use crate::session::Session;

pub fn serve(config: &Config) -> Result<(), TransportError> {
    let poll = Poll::new()?;
    let _signals = catch_signals(&poll)?;
    let listener = open_listener(config, &poll)?;
    let socket = listener.as_ref().map(|listener| listener.path().display().to_string());

    // An engine on stdio belongs to a program, and only a daemon has someone who reads its log.
    let is_daemon = !config.stdio;
    if is_daemon && let Some(socket) = &socket {
        log(format_args!("listening on {socket}"));
    }

    let waker = Waker::new(poll.registry(), JOBS)?;
    // Waking fails only if the loop is gone.
    let workers = Workers::new(JobRunner::new(&config.data_dir), move || drop(waker.wake()));
    let session = Session::new(config.session_settings(socket));
    let mut event_loop = EventLoop::new(poll, session, workers, listener);
    if config.stdio {
        let stream = stdio::open().map_err(TransportError::Stdio)?;
        event_loop.add_stdio(stream).map_err(TransportError::Stdio)?;
    }

    let ending = event_loop.run()?;
    if is_daemon {
        log(format_args!("stopped: {}", ending.reason));
    }
    match ending.stdio_error {
        Some(error) => Err(TransportError::Stdio(error)),
        None => Ok(()),
    }
}

fn open_listener(config: &Config, poll: &Poll) -> Result<Option<Listener>, ListenError> {
    let Some(path) = &config.socket else { return Ok(None) };
    match Listener::open(path, config.group, config.max_connections, poll.registry(), LISTENER) {
        Ok(listener) => Ok(Some(listener)),
        Err(error) if config.socket_is_optional => {
            log(format_args!("nobody can watch: {error}"));
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Returns a stream that becomes readable when a signal asks the engine to stop.
fn catch_signals(poll: &Poll) -> io::Result<UnixStream> {
    let (reader, writer) = UnixStream::pair()?;
    poll.registry().register(&mut SourceFd(&reader.as_raw_fd()), SIGNALS, Interest::READABLE)?;
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    // Once caught, a file size limit is a failed write like a full disk, and no longer fatal.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Ok(reader)
}
