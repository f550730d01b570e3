//! The one event loop, which gives every peer its turn.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token};

use super::connection::{Connection, Work};
use super::listener::Listener;
use super::{LISTENER, SIGNALS, TransportError};
use crate::log;
use crate::session::{PeerId, Session};

/// How many watchers are written to before the loop looks for commands again.
const FLUSHES_IN_TURN: usize = 16;
/// How long peers get to take their last messages.
const FAREWELL: Duration = Duration::from_secs(1);

/// Why the engine ends: the reason for the peers, and the result for the user.
type Ending = (&'static str, Result<(), TransportError>);

pub struct Server {
    poll: Poll,
    events: Events,
    session: Session,
    listener: Option<Listener>,
    connections: BTreeMap<PeerId, Connection>,
    stdio: Option<PeerId>,
    /// The connections that may have commands to handle, in turn.
    ready: VecDeque<PeerId>,
    max_connections: usize,
    started: Instant,
    buffer: Vec<u8>,
    ending: Option<Ending>,
}

impl Server {
    pub fn new(poll: Poll, session: Session, listener: Option<Listener>, max_connections: usize) -> Self {
        Self {
            poll,
            events: Events::with_capacity(256),
            session,
            listener,
            connections: BTreeMap::new(),
            stdio: None,
            ready: VecDeque::new(),
            max_connections,
            started: Instant::now(),
            buffer: vec![0; 64 << 10],
            ending: None,
        }
    }

    /// The engine ends when this connection does.
    pub fn add_stdio(&mut self, connection: Connection) -> io::Result<()> {
        self.add(connection, false).map(|peer| self.stdio = Some(peer))
    }

    pub fn run(mut self) -> io::Result<Ending> {
        loop {
            match self.ending.take() {
                Some(ending) => return self.say_farewell(ending.0).map(|()| ending),
                None => self.turn()?,
            }
        }
    }

    fn turn(&mut self) -> io::Result<()> {
        let accept_at = self.listener.as_ref().and_then(Listener::next_accept);
        let deadline = accept_at.into_iter().chain(self.session.next_wake().map(|at| self.started + at)).min();
        let is_busy = !self.ready.is_empty() || self.session.has_output();
        self.wait(if is_busy { Some(self.started) } else { deadline })?;
        self.accept();
        for _ in 0..self.ready.len() {
            self.run_timers();
            if let Some(peer) = self.ready.pop_front() {
                self.handle_commands(peer);
            }
        }
        // The kernel tends to wake a player on this core, expecting the engine to sleep now.
        if self.session.owes_watchers() {
            std::thread::yield_now();
        }
        self.run_timers();
        self.flush_some();
        Ok(())
    }

    /// Readiness is edge-triggered, so each event is noted here and used up later in fair shares.
    fn wait(&mut self, until: Option<Instant>) -> io::Result<()> {
        match self.poll.poll(&mut self.events, until.map(|at| at.saturating_duration_since(Instant::now()))) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            result => result?,
        }
        for event in &self.events {
            match event.token() {
                SIGNALS => self.ending = Some(("the engine was asked to stop", Ok(()))),
                LISTENER => self.listener.iter_mut().for_each(Listener::wake),
                Token(peer) => {
                    if self.connections.get_mut(&(peer as PeerId)).is_some_and(|connection| connection.wake(event)) {
                        self.ready.push_back(peer as PeerId);
                    }
                }
            }
        }
        Ok(())
    }

    fn run_timers(&mut self) {
        if self.session.next_wake().is_some() {
            self.session.set_time(self.started.elapsed());
            self.session.run_timers();
        }
    }

    fn accept(&mut self) {
        for _ in 0..64 {
            let has_room = self.connections.len() < self.max_connections + usize::from(self.stdio.is_some());
            let limit = (!has_room).then_some(self.max_connections);
            let Some(accepted) = self.listener.as_mut().and_then(|listener| listener.accept(limit)) else { return };
            if let Some(Err(error)) = accepted.map(|stream| self.add(Connection::on_socket(stream), true)) {
                log(format_args!("cannot take a connection: {error}"));
            }
        }
    }

    fn add(&mut self, mut connection: Connection, on_socket: bool) -> io::Result<PeerId> {
        let peer = self.session.connect(on_socket);
        connection
            .register(self.poll.registry(), Token(peer as usize))
            .inspect_err(|_| self.session.disconnect(peer))?;
        self.connections.insert(peer, connection);
        self.ready.push_back(peer);
        Ok(peer)
    }

    /// One peer's turn: at most one read, and its commands until the time is up.
    fn handle_commands(&mut self, peer: PeerId) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        let (mut now, mut has_read) = (self.started.elapsed(), false);
        let time_up = connection.turn().map(|turn| now + turn);
        let has_more = loop {
            if time_up.is_some_and(|at| now > at) || !self.session.has_room(peer) {
                break true;
            }
            if let Some(received) = connection.requests.next_request() {
                self.session.set_time(now);
                self.session.handle(peer, received);
                if time_up.is_some() {
                    now = self.started.elapsed();
                }
            } else if has_read || !connection.is_readable() {
                break connection.is_readable();
            } else if let Err(error) = connection.read(&mut self.buffer) {
                return self.remove(peer, Some(error));
            } else {
                has_read = true;
            }
        };
        connection.work = match has_more {
            true => Work::Stalled,
            false if connection.requests.lines.has_ended() => Work::Done,
            false => Work::Idle,
        };
        self.flush(peer);
    }

    fn flush_some(&mut self) {
        self.session.fan_out();
        for _ in 0..FLUSHES_IN_TURN {
            let Some(peer) = self.session.next_to_flush() else { return };
            self.flush(peer);
        }
    }

    /// Every write to a peer is here, so this is also where a stalled one goes on.
    fn flush(&mut self, peer: PeerId) {
        let Some(connection) = self.connections.get_mut(&peer) else { return };
        match connection.write(self.session.outbox(peer), self.poll.registry(), Token(peer as usize)) {
            Ok(count) => self.session.sent(peer, count),
            Err(error) => return self.remove(peer, Some(error)),
        }
        match connection.work {
            Work::Stalled if self.session.has_room(peer) => {
                connection.work = Work::Queued;
                self.ready.push_back(peer);
            }
            Work::Done if self.session.outbox(peer).is_empty() => self.remove(peer, None),
            _ => {}
        }
    }

    fn remove(&mut self, peer: PeerId, error: Option<io::Error>) {
        if let Some(connection) = self.connections.remove(&peer) {
            connection.close(self.poll.registry());
        }
        self.session.set_time(self.started.elapsed());
        self.session.disconnect(peer);
        if self.stdio == Some(peer) {
            // A reader that has seen enough, as `head` does, is a normal end.
            let is_fault =
                |error: &io::Error| !matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset);
            self.ending = Some((
                "its player has left",
                error.filter(is_fault).map_or(Ok(()), |error| Err(TransportError::Stdio(error))),
            ));
        }
    }

    fn say_farewell(&mut self, reason: &str) -> io::Result<()> {
        self.listener = None;
        self.session.set_time(self.started.elapsed());
        self.session.shut_down(reason);
        let give_up = Instant::now() + FAREWELL;
        loop {
            for peer in self.connections.keys().copied().collect::<Vec<_>>() {
                self.connections.entry(peer).and_modify(|connection| connection.work = Work::Done);
                self.flush(peer);
            }
            if self.connections.is_empty() || Instant::now() >= give_up {
                return Ok(());
            }
            self.wait(Some(give_up))?;
        }
    }
}
