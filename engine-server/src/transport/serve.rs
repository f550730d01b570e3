//! Opens what an engine serves, and runs the event loop on it.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::sync::Arc;

use minoline_protocol::process::unless_ignored;
use mio::unix::SourceFd;
use mio::{Interest, Poll, Waker};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use super::error::{ListenError, TransportError};
use super::event_loop::{EventLoop, LISTENER, SIGNALS, WORKERS};
use super::listener::Listener;
use super::offload::Offload;
use super::stdio;
use super::switchboard::Switchboard;
use crate::config::Config;
use crate::jobs::{JobRunner, Workers};
use crate::log::log;
use crate::open_files::{self, OpenFiles};
use crate::session::{Link, Session, Settings};

pub fn serve(config: &Config) -> Result<(), TransportError> {
    let poll = Poll::new()?;
    let signals = catch_signals(&poll)?;
    open_files::raise_system_limit();
    if config.socket.is_some() {
        open_files::make_room_for(config.max_connections.saturating_add(config.max_games), &signals);
    }
    let mut settings = config.session_settings();
    let listener = open_listener(config, &settings.open_files, &poll)?;
    settings.socket = listener.as_ref().map(|listener| listener.path().display().to_string());

    // An engine on stdio belongs to a program, and only a daemon has someone who reads its log.
    let is_daemon = !config.stdio;
    if is_daemon && let Some(socket) = &settings.socket {
        log(format_args!("listening on {socket}"));
    }

    let mut switchboard = switchboard(config, settings, &poll)?;
    if config.stdio {
        let stream = stdio::open().map_err(TransportError::Stdio)?;
        switchboard.add(stream, Link::Private).map_err(TransportError::Stdio)?;
    }

    let ending = EventLoop::new(poll, switchboard, listener).run()?;
    if is_daemon {
        log(format_args!("stopped: {}", ending.reason));
    }
    ending.stdio_result.map_err(TransportError::Stdio)
}

fn switchboard(config: &Config, settings: Settings, poll: &Poll) -> io::Result<Switchboard> {
    let waker = Arc::new(Waker::new(poll.registry(), WORKERS)?);
    // Waking fails only if the loop is gone.
    let wake_loop = move || drop(waker.wake());

    let budget = settings.budget.clone();
    let workers = Workers::new(JobRunner::new(&config.data_dir, budget.clone()), wake_loop.clone());
    let offload = Offload::new(wake_loop);
    Ok(Switchboard::new(Session::new(settings), workers, offload, poll.registry().try_clone()?, budget))
}

fn open_listener(config: &Config, open_files: &OpenFiles, poll: &Poll) -> Result<Option<Listener>, ListenError> {
    let Some(path) = &config.socket else { return Ok(None) };
    match Listener::open(path, config.group, config.max_connections, open_files.clone(), poll.registry(), LISTENER) {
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
    for signal in unless_ignored(&[SIGINT, SIGTERM, SIGHUP]) {
        signal_hook::low_level::pipe::register(signal, writer.try_clone()?)?;
    }
    // Once caught, a file size limit is a failed write like a full disk, and no longer fatal.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    Ok(reader)
}
